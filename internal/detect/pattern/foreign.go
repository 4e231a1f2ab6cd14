package pattern

import "unicode"

// unreadScripts are those that the model cannot read. In Japanese or English text they mostly spell a name.
var unreadScripts = []*unicode.RangeTable{
	unicode.Hangul, unicode.Arabic, unicode.Cyrillic, unicode.Greek, unicode.Hebrew, unicode.Armenian, unicode.Georgian, unicode.Ethiopic,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan, unicode.Mongolian, unicode.Sinhala,
	unicode.Devanagari, unicode.Bengali, unicode.Gurmukhi, unicode.Gujarati, unicode.Oriya, unicode.Tamil, unicode.Telugu, unicode.Kannada, unicode.Malayalam,
}

func isUnread(r rune) bool {
	return r >= 0x370 && (r < 0x2000 || r >= 0xAC00) && unicode.In(r, unicode.L, unicode.M) && unicode.In(r, unreadScripts...)
}

// foreignWords masks the words in such a script that begin at start. A letter alone is a symbol or part of a face.
func (s *scan) foreignWords(start int) {
	end := s.skip(start, isUnread)
	if start < s.foreignEnd || end-start < 2 && s.at(end) != ' ' || unicode.Is(unicode.Greek, s.at(start)) && end-start < 4 {
		return
	}
	for s.is(end, " -・") && isUnread(s.at(end+1)) {
		end = s.skip(end+1, isUnread)
	}
	if s.foreignEnd = end; end-start > 1 {
		s.add(scriptRule, start, end, certain)
	}
}
