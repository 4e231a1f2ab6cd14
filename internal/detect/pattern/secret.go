package pattern

import (
	"strings"

	"nanashi/internal/text"
)

var (
	passwordCaptions = list("password-captions")
	loginCaptions    = list("login-captions")
	wordlikeCaptions = list("wordlike-captions")
	secretStates     = list("secret-states")
	secretLinks      = list("secret-links")
)

// secret reads the password or account name after the caption that begins at i.
// Such a value has no shape, so the search starts from the caption.
func (s *scan) secret(i int) {
	r, caption := passwordRule, passwordCaptions.end(s, i)
	if caption == i {
		r, caption = idRule, loginCaptions.end(s, i)
	}
	if caption == i || text.IsKatakana(s.at(i)) && text.IsKatakana(s.at(i-1)) && caption-i < 3 {
		return
	}
	link := s.over(caption, " \"'")
	start := s.over(s.over(secretLinks.end(s, link), " :=、#\t"), "「『\"'(")
	end := start
	for s.at(end) > ' ' && s.at(end) < 0x7F && end-start < 2*window {
		end++
	}
	if quote := s.at(start - 1); quote == '"' || quote == '\'' {
		// A quoted secret ends with its quote, whatever it holds.
		closing := start
		for s.at(closing) != quote && s.at(closing) != '\n' && closing-start < 2*window {
			closing++
		}
		if s.at(closing) == quote && s.is(link, ":=") && closing-start > 2 {
			s.add(r, start, closing, certain)
			return
		}
	}
	for end > start && s.is(end-1, ".,;:)\"'(") {
		end--
	}
	declared := s.is(link, ":=") || s.is(start-1, "「『\"") || s.at(link) == 'は'
	if end == start && s.is(start-1, "「『") && wordlikeCaptions.end(s, i) < caption {
		for isWordRune(s.at(end)) && end-start < window {
			end++
		}
	}
	digits := s.count(start, end, text.IsDigit)
	// An ordinary word is letters alone, with no capital after the first.
	plain := s.count(start+1, end, isLower) == end-start-1 && digits == 0
	if end-start < 3 || s.at(start) == '@' || start == caption && digits < end-start && isLetter(s.at(i)) || s.unitAfter(end) && digits > 0 {
		return
	}
	dottedName := r == idRule && isLower(s.at(start)) && end-start > 4 && strings.ContainsAny(s.slice(start, end), "._")
	if !dottedName && wordlikeCaptions.end(s, i) == caption && (end-start < 4 || digits == 0 && (plain || !declared) || s.count(start, end, isSlashOrDot) > 0 && digits > end-start-3 || s.unitAfter(s.skip(start, text.IsDigit))) {
		return
	}
	if declared || !plain && s.count(start, end, isUpper) < end-start && s.count(start, end, isLower)+s.count(start, end, isJoiner) < end-start {
		s.add(r, start, end, certain)
	} else if s.slice(link, start) == "is " && s.is(end, ".\n") && secretStates.end(s, start) < end {
		s.add(r, start, end, plausible)
	}
}

func isJoiner(r rune) bool { return r == '-' || r == '/' || r == '\'' }

var (
	authSchemes   = list("auth-schemes")
	tokenPrefixes = list("token-prefixes")
)

func isTokenRune(r rune) bool {
	return isAlnum(r) || r == '-' || r == '_' || r == '.' || r == '+' || r == '/'
}

// accessToken reads a key without a caption: a long string whose letter case and digits change at random.
func (s *scan) accessToken(start int) {
	const shortest = 16
	if start < s.tokenRead {
		return
	}
	end := s.skip(start, isTokenRune)
	if s.tokenRead = end; end-start < shortest {
		return
	}
	end = s.over(s.trimEnd(start, end), "=")
	changes := 0
	for i := start + 1; i < end; i++ {
		a, b := s.at(i-1), s.at(i)
		if isAlnum(a) && isAlnum(b) && (text.IsDigit(a) != text.IsDigit(b) || isLower(a) && isUpper(b)) {
			changes++
		}
	}
	random := 3*changes > end-start && s.count(start, end, isLower) > 3 && s.count(start, end, isUpper) > 3 && 8*s.count(start, end, isAlnum) > 7*(end-start)
	if changes > 1 && (authSchemes.precedes(s, start) || tokenPrefixes.end(s, start) > start) || random && !s.isClinicalCode(start, end) {
		s.add(passwordRule, start, end, certain)
	}
}
