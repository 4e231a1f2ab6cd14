package mail

import (
	"strings"
)

// plainText returns a body as its reader sees it, with LF for line ends.
func (p *parser) plainText(content []byte, ps parameters) (string, error) {
	body, err := p.decode(content, ps["charset"])
	if err != nil {
		return "", err
	}
	if body = strings.ReplaceAll(body, "\r\n", "\n"); strings.EqualFold(ps["format"], "flowed") {
		body = unflow(body, strings.EqualFold(ps["delsp"], "yes"))
	}
	body = p.withoutEncodedData(body)
	// Headers that were pasted into a body may still be encoded.
	return pastedWords().ReplaceAllStringFunc(body, func(words string) string {
		decoded, err := p.headerText(strings.ReplaceAll(words, ">", " "))
		if err != nil {
			p.omit("unknown content")
		}
		return decoded
	}), nil
}

// unflow joins the lines of each paragraph of RFC 3676, which may have been broken inside a name.
func unflow(body string, deleteSpace bool) string {
	var out strings.Builder
	openDepth := -1
	for line := range strings.Lines(body) {
		bare := strings.TrimLeft(line, ">")
		depth := len(line) - len(bare)
		unstuffed := strings.TrimPrefix(bare, " ")
		content, ended := strings.CutSuffix(unstuffed, "\n")
		isSignature := content == "-- "
		if depth != openDepth || isSignature {
			if openDepth >= 0 {
				out.WriteByte('\n')
			}
			if depth > 0 {
				out.WriteString(line[:len(line)-len(unstuffed)])
			}
		}
		flows := strings.HasSuffix(content, " ") && !isSignature
		if openDepth = depth; flows && deleteSpace {
			content = content[:len(content)-1]
		}
		if out.WriteString(content); !flows {
			if openDepth = -1; ended {
				out.WriteByte('\n')
			}
		}
	}
	return out.String()
}

var (
	pastedWords = lazily(`(?:` + encodedWordPattern + `)(?:[\s>]*` + encodedWordPattern + `)*|=\?[\w-]+\?[BbQq]\?\S*`)
	blockStart  = lazily(`^(?:-----BEGIN (?:PGP (?:MESSAGE|SIGNATURE|\w+ KEY BLOCK)|CERTIFICATE|PKCS7)-----|begin [0-7]{3} \S.*)$`)
	blockLine   = lazily(`^(?:[\w+/=]*|[A-Z]\w+: .*|[ -\x60]{1,62}|-----END .*)$`)
	base64Line  = lazily(`^[A-Za-z0-9+/]+={0,2}$`)
)

// withoutEncodedData leaves out PGP's blocks, uuencoded files and lines of base64, quoted or not,
// in which no detector would see a name.
func (p *parser) withoutEncodedData(body string) string {
	var out strings.Builder
	inBlock, inBase64, afterHeader := false, false, false
	for line := range strings.Lines(body) {
		bare := strings.TrimSpace(strings.TrimLeft(line, "> \t"))
		switch {
		case inBlock && blockLine().MatchString(bare):
			inBlock = bare != "end" && !strings.HasPrefix(bare, "-----END ")
		case blockStart().MatchString(bare):
			if inBlock = true; strings.Contains(bare, "PGP SIGNATURE") {
				p.omit("signature")
			} else {
				p.omit("binary")
			}
		case (inBase64 || afterHeader || looksRandom(bare)) && base64Line().MatchString(bare):
			if !inBase64 {
				p.omit("binary")
			}
			inBase64, afterHeader = len(bare) >= shortestBase64, false
		default:
			// The source of a message may have been pasted, whose body can be short.
			afterHeader = strings.EqualFold(bare, "Content-Transfer-Encoding: base64") || afterHeader && (bare == "" || startsHeader([]byte(bare)))
			inBlock, inBase64 = false, false
			out.WriteString(line)
		}
	}
	return out.String()
}

const shortestBase64 = 48

// looksRandom tells base64 from a gene sequence, a rule, or a list such as Na/K/Cl.
func looksRandom(line string) bool {
	return len(line) >= shortestBase64 && line != strings.ToUpper(line) && line != strings.ToLower(line) && strings.Count(line, "/") < len(line)/8
}
