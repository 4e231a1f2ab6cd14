package reveal

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nanashi/internal/detect"
	"nanashi/internal/detect/pattern"
	"nanashi/internal/lang"
	"nanashi/internal/lang/names"
	"nanashi/internal/lang/wordclass"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// A phrase is a replacement without a shape of its own: a surrogate, a letter, a shifted date.

// phraseKey keeps the letters and digits of folded text, in lower case.
func phraseKey(runes []rune) string {
	var key []byte
	for _, r := range runes {
		if text.IsWordy(r) {
			key = utf8.AppendRune(key, unicode.ToLower(r))
		}
	}
	return string(key)
}

// starts has, for the first two runes of keys, a bit for each length that begins so.
type starts map[[2]rune]uint64

// longestPhrase bounds the work at one place of a text.
const longestPhrase = 1000

func lengthBit(length int) uint64 { return 1 << min(length-1, 63) }

func (s starts) add(key string) {
	if runes := append([]rune(key), 0); key != "" && !strings.HasPrefix(key, tagMark) {
		s[[2]rune(runes)] |= lengthBit(len(runes) - 1)
	}
}

// overGap steps over the spaces and punctuation inside a phrase.
func overGap(runes []rune, i int) int {
	for n := 0; n < 4 && i < len(runes) && !text.IsWordy(runes[i]); n++ {
		i++
	}
	return i
}

// findPhrases returns the longest phrase at each place: of a subject or, for nil, of anybody.
func (x *Index) findPhrases(l *line, s *Subject) (finds []find) {
	pool, sought := x.pool(s), []starts{x.starts}
	if pool != nil {
		pool.arrange()
		sought[0] = pool.starts
	}
	if s != nil && s != pool {
		s.arrange()
		sought = append(sought, s.starts)
	}
	var key []byte
	for start, first := range l.runes {
		if !text.IsWordy(first) || text.SameRun(at(l.runes, start-1), first) {
			continue
		}
		var lengths uint64
		first, second := unicode.ToLower(first), unicode.ToLower(at(l.runes, overGap(l.runes, start+1)))
		for _, starts := range sought {
			lengths |= starts[[2]rune{first}] | starts[[2]rune{first, second}]
		}
		longest := bits.Len64(lengths)
		if key = key[:0]; longest == 64 {
			longest = longestPhrase
		}
		var best find
		for i, n := start, 1; n <= longest && text.IsWordy(at(l.runes, i)); i, n = overGap(l.runes, i+1), n+1 {
			if key = utf8.AppendRune(key, unicode.ToLower(l.runes[i])); lengths&lengthBit(n) == 0 {
				continue
			}
			if f, ok := l.match(start, i+1, x.candidates(string(key), s)); ok {
				best, best.key = f, string(key)
			}
		}
		if best.key != "" {
			finds = append(finds, best)
		}
	}
	return finds
}

// candidates returns a subject's entries for a key or, for nil, those of whoever has it first.
func (x *Index) candidates(key string, s *Subject) []*entry {
	switch h := x.holders[key]; {
	case x.shared != nil:
		return slices.Concat(x.shared.find(key), s.find(key))
	case s != nil:
		return s.find(key)
	case h.several:
		return []*entry{h.first}
	default:
		return h.subject.find(key)
	}
}

// match keeps the entries that are written from start to end to the letter or, failing those, loosely.
func (l *line) match(start, end int, candidates []*entry) (f find, ok bool) {
	for _, e := range candidates {
		written := text.Fold(e.replacement).Runes
		from := start - slices.IndexFunc(written, text.IsWordy)
		if to := from + len(written); from >= 0 && to <= len(l.runes) && slices.Equal(l.runes[from:to], written) && (f.entries == nil || from == f.start && to == f.end) {
			f.start, f.end, f.entries = from, to, append(f.entries, e)
		}
	}
	if f.entries == nil {
		f.start, f.end = start, end
		f.entries = slices.DeleteFunc(slices.Clone(candidates), func(e *entry) bool { return !isRespelled(l.runes[start:end], e) })
	}
	if len(f.entries) == 0 {
		return f, false
	}
	ok, f.doubtful = l.stands(f, record.Span{Start: start, End: end, Label: f.entries[0].label})
	return f, ok
}

// isRespelled allows a surrogate other spaces, hyphens and capitals, unless that could make it a word or a value.
func isRespelled(written []rune, e *entry) bool {
	const shortest = 4
	if e.how != surrogate || slices.ContainsFunc(written, func(r rune) bool { return !text.IsWordy(r) && !strings.ContainsRune(" ・-()*_\\", r) }) {
		return false
	}
	if text.IsLatin(written[0]) {
		return unicode.IsUpper(written[0]) && len(written) >= shortest
	}
	return len(phraseKey(written)) > 2*shortest
}

// stands reports whether a match is the phrase, and no part of another word or number, and whether that is in doubt.
func (l *line) stands(f find, span record.Span) (ok, doubtful bool) {
	e, word := f.entries[0], l.runes[span.Start:span.End]
	before, after := at(l.runes, f.start-1), at(l.runes, f.end)
	isNamed := e.label == record.Name || e.label == record.Facility
	isShort := len(word) <= 3 && !slices.ContainsFunc(word, text.IsJapanese) && f.end-f.start == len(word)
	switch {
	case e.isDate():
		return l.standsAsDate(f, span)
	case l.isWhole(f) && (!isShort || l.label != ""):
		return true, false
	case l.isWhole(f):
		return !l.isKept, true
	case continuesNumber(l.runes, f.start-1, -1), continuesNumber(l.runes, f.end, 1), text.SameRun(word[len(word)-1], at(l.runes, span.End)):
		return false, false
	case isNamed && (l.label == e.label || hasTitle(l.runes, f.end) && !text.IsKatakana(before) || followsTitle(l.runes, f.start)) && (isShort || e.how != surrogate):
		return !isAlphanumeric(before), false
	case !detect.IsWholeWord(l.runes, span), text.IsDigit(word[0]) && pattern.IsFinding(l.runes, span):
		return false, false
	case isShort && (e.how != surrogate || len(word) < 3 || text.IsDigit(word[0])):
		// ビタミンA, A型, HbA1c, A patient.
		isArticle := strings.Contains("AI", string(word)) && after == ' ' && unicode.IsLower(at(l.runes, f.end+1))
		return !isArticle && !text.IsKatakana(before) && !text.IsKanji(after) && !text.IsKatakana(after) && !isAlphanumeric(before) && !isAlphanumeric(after) && after != '-' && after != '/' && before != '/', true
	case len(word) == 1: // 森 is also a forest.
		titled := hasTitle(l.runes, f.end)
		return titled || !text.IsKanji(before) && !text.IsKanji(after) && !text.IsDigit(before), !titled && strings.ContainsRune("のをでへ", after) && text.Kinds(string(word))&text.Ordinary != 0
	case e.cutOut && text.IsLatin(word[0]): // Brown stool.
		opens := strings.ContainsRune(".:!?\n", at(l.runes, skip(l.runes, f.start-1, -1, " *-#")))
		return true, opens && !followsTitle(l.runes, f.start) && wordclass.Lookup([]rune(strings.ToLower(string(word)))).Everyday()
	}
	return true, false
}

var (
	titles        = slices.Concat(lang.Words("honorifics"), lang.Words("job-titles"), []string{"-san"})
	notTitles     = lang.Words("not-titles")
	englishTitles = names.SetOf("english-titles")
)

// hasTitle reports whether an honorific or a job's title begins at i.
func hasTitle(runes []rune, i int) bool {
	after := strings.TrimLeft(string(runes[i:min(i+8, len(runes))]), "* ")
	opens := func(word string) bool { return strings.HasPrefix(after, word) }
	return slices.ContainsFunc(titles, opens) && !slices.ContainsFunc(notTitles, opens)
}

// followsTitle reports whether Mr or Dr stands before i. MR and MS are findings.
func followsTitle(runes []rune, i int) bool {
	before := strings.TrimRight(string(runes[max(i-12, 0):i]), " .*")
	word := before[len(strings.TrimRightFunc(before, text.IsLatin)):]
	return englishTitles[strings.ToLower(word)] && word != strings.ToUpper(word)
}
