package pattern

import "nanashi/internal/text"

var (
	initialTitles = list("before-initial")
	titlesAfter   = list("after-initial")
)

// initial reads a capital that stands for a person beside a title: Dr.K, M氏.
func (s *scan) initial(i int) {
	if !isUpper(s.at(i)) || isAlnum(s.at(i+1)) || s.is(i+1, "/&-'") || s.at(i+1) == '.' && isLetter(s.at(i+2)) {
		return
	}
	lead := s.backOver(i, " ")
	title := initialTitles.start(s, lead)
	// After a space, I and A are also words.
	before := title < lead && isUpper(s.at(title)) && (isLower(s.at(title+1)) || lead == i) && (lead == i || !s.is(i, "IA")) && !isUpper(s.at(s.over(i+1, ". ")))
	if before || titlesAfter.end(s, i+1) > i+1 && s.at(i-1) != '.' && s.slice(i+1, i+3) != "様式" && !text.IsKatakana(s.at(i-1)) {
		s.add(initialRule, i, i+1, plausible)
	}
}
