package mail

import (
	"bytes"
	"strconv"
	"strings"
)

// The standard library refuses much that mailers send, such as raw Japanese in a header or a file
// name in ISO-2022-JP, and quotes the input in its errors. So MIME is taken apart here.

// An entity is a message or a part as it was sent.
type entity struct {
	headers []rawHeader
	body    []byte
}

// A rawHeader has its name in lower case, and its value unfolded.
type rawHeader struct{ name, value string }

var headerStart = lazily(`^[!-9;-~]+[ \t]*:`)

func startsHeader(line []byte) bool { return headerStart().Match(line) }

func readEntity(raw []byte) (e entity, err error) {
	if !startsHeader(raw) && !bytes.HasPrefix(raw, []byte("\n")) && !bytes.HasPrefix(raw, []byte("\r\n")) {
		return entity{body: raw}, nil
	}
	var unfolded [][]byte
	read := 0
	for line := range bytes.Lines(raw) {
		if read += len(line); read > maxHeaderBytes {
			return e, errTooLarge()
		}
		if line = bytes.TrimRight(line, "\r\n"); len(line) == 0 {
			break
		} else if last := len(unfolded) - 1; last >= 0 && (line[0] == ' ' || line[0] == '\t') {
			unfolded[last] = append(unfolded[last], line...)
		} else if startsHeader(line) {
			unfolded = append(unfolded, bytes.Clone(line))
		} else {
			return e, errDamaged() // A header after it might say how the body is encoded.
		}
	}
	for _, line := range unfolded {
		name, value, _ := strings.Cut(string(line), ":")
		e.headers = append(e.headers, rawHeader{strings.ToLower(strings.TrimSpace(name)), strings.Trim(value, " \t")})
	}
	e.body = raw[read:]
	return e, nil
}

func (e entity) get(name string) string {
	for _, h := range e.headers {
		if h.name == name {
			return h.value
		}
	}
	return ""
}

var (
	firstWord = lazily(`^[\s"]*([^\s;("]*)`)
	// A parameter's value may hold runs of raw ISO-2022-JP, whose bytes look like quotes and semicolons.
	parameter = lazily(`[;\s]\s*([\w*-]+)\s*=\s*(?:"((?:\x1b\$[^\x1b]*|\\.|[^"])*)"|((?:\x1b\$[^\x1b]*|[^;])*))`)
	comment   = lazily(`\s+\([^()]*\)$`)
)

type parameters map[string]string

// field returns the first word of a header such as Content-Type, and its parameters, still encoded.
func (e entity) field(name string) (string, parameters) {
	value, found := e.get(name), parameters{}
	for _, m := range parameter().FindAllStringSubmatch(value, -1) {
		if key := strings.ToLower(m[1]); found[key] == "" {
			found[key] = m[2] + comment().ReplaceAllString(strings.TrimSpace(m[3]), "")
		}
	}
	return strings.ToLower(firstWord().FindStringSubmatch(value)[1]), found
}

// joined returns the bytes of a parameter that RFC 2231 may have split and escaped, and their character set.
func (ps parameters) joined(name string) (value, charset string) {
	var all []byte
	add := func(section string, first bool) {
		if split := strings.SplitN(section, "'", 3); first && len(split) == 3 {
			charset, section = split[0], split[2]
		}
		all = appendUnescaped(all, []byte(section), '%')
	}
	if whole, ok := ps[name+"*"]; ok {
		add(whole, true)
		return string(all), charset
	}
	for i := 0; ; i++ {
		key := name + "*" + strconv.Itoa(i)
		if section, ok := ps[key+"*"]; ok {
			add(section, i == 0)
		} else if section, ok := ps[key]; ok {
			all = append(all, section...)
		} else if i == 0 {
			return ps[name], ""
		} else {
			return string(all), charset
		}
	}
}

// splitParts returns the parts of a multipart body, and the text before and after them.
func splitParts(body []byte, boundary string) (parts [][]byte, before, after []byte, err error) {
	delimiter, start, read := []byte("--"+boundary), -1, 0
	for line := range bytes.Lines(body) {
		at := read
		read += len(line)
		rest, ok := bytes.CutPrefix(line, delimiter)
		rest, isLast := bytes.CutPrefix(rest, []byte("--"))
		if !ok || len(bytes.TrimSpace(rest)) > 0 {
			continue
		}
		if start < 0 {
			before = body[:at]
		} else if parts = append(parts, withoutLineEnd(body[start:at])); len(parts) > maxParts {
			return nil, nil, nil, errTooLarge()
		}
		if start = read; isLast {
			return parts, before, body[read:], nil
		}
	}
	if start < 0 || boundary == "" {
		return nil, nil, nil, errDamaged()
	}
	return append(parts, body[start:]), before, nil, nil
}
