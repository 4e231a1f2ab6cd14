package pattern

import "nanashi/internal/text"

var (
	services         = list("services")
	wordlikeServices = list("wordlike-services")
	accountWords     = list("account-words")
	accountKinds     = list("account-kinds")
	accountLinks     = list("account-links")
)

// account reads the user name, written without an @, after the service that begins at i.
func (s *scan) account(i int) {
	if text.IsHiragana(s.at(i)) || text.IsKatakana(s.at(i)) && text.IsKatakana(s.at(i-1)) {
		return
	}
	caption := accountWords.end(s, i)
	named := caption > i
	if !named {
		if caption = services.end(s, i); caption == i {
			return
		}
	}
	wordlike := wordlikeServices.end(s, i) == caption
	if kind := s.over(caption, " の_("); accountKinds.end(s, kind) > kind {
		caption, named = accountKinds.end(s, kind), true
	}
	link := s.over(caption, " )")
	start := s.over(accountLinks.end(s, link), " :=、→「『\"'(")
	end := start
	for (isHostRune(s.at(end)) || s.continued(end, "#")) && end-start < window {
		end++
	}
	end = s.trimEnd(start, end)
	letters, digits := s.count(start, end, isLetter), s.count(start, end, text.IsDigit)
	if end-start < 4 || letters < 2 || s.is(end, "@/") || start == caption && isLetter(s.at(i)) || s.endsInUnit(start, end) || clinicalPrefixes.end(s, start) > start {
		return
	}
	joined := s.count(start, end, func(r rune) bool { return r == '_' || r == '#' }) > 0
	shaped := joined || letters > 2 && isLetter(s.at(start)) && (digits > 0 || s.count(start, end, isSlashOrDot) > 0)
	declared := s.is(link, ":=はな") || s.is(start-1, "「『\"")
	closed := !isLetter(s.at(s.over(end, " ")))
	if joined || (named || !wordlike) && (shaped || declared && (named || closed) || named && closed && start > link) {
		s.add(handleRule, start, end, certain)
	}
}

var (
	hostCaptions = list("host-captions")
	siteCaptions = list("site-captions")
)

// isNamedHost reports whether a caption makes a name of any ending a host's.
func (s *scan) isNamedHost(start, end int) bool {
	if end-start < 5 || !isLetter(s.at(start)) {
		return false
	}
	top := s.skipBack(end, 12, isLower)
	dotted := s.at(top-1) == '.' && top > start+3 && end-top > 1
	numbered := text.IsDigit(s.at(end-1)) && s.count(start, end, isLetter) > 1
	return (dotted || numbered) && hostCaptions.precedes(s, start) || dotted && siteCaptions.precedes(s, start)
}

// share reads the network path that begins at i: \\files01\ward\list.xlsx.
func (s *scan) share(i int) {
	if i < s.urlEnd || s.at(i+1) != '\\' || !isAlnum(s.at(i+2)) || !isAlnum(s.at(i+3)) {
		return
	}
	s.urlEnd = s.trimEnd(i, s.skip(i, func(r rune) bool {
		return isHostRune(r) || r == '\\' || r == '$' || text.IsKanji(r) || text.IsKatakana(r)
	}))
	s.add(urlRule, i, s.urlEnd, certain)
}
