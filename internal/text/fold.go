// Package text prepares text for matching: a folded copy with a map back to the
// original, and its sentences and words.
package text

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Folded is a copy of a text in which the ways of writing one character are
// made equal: width, variant kanji, selectors, dashes and line ends. Letter
// case is kept, because it is evidence.
type Folded struct {
	Runes []rune
	// The code points of the original that each rune came from.
	starts, ends []int32
}

// Original maps a non-empty range of Runes to code points of the original.
// Marks and selectors go with the character that they modify.
func (f Folded) Original(start, end int) (int, int) {
	return int(f.starts[start]), int(f.ends[end-1])
}

// Index returns the first rune that comes from the code point at offset or later.
func (f Folded) Index(offset int) int {
	i, _ := slices.BinarySearch(f.starts, int32(offset))
	return i
}

// Fold folds s.
func Fold(s string) Folded { return fold(s, nil) }

// FoldString is Fold without the offsets.
func FoldString(s string) string { return string(Fold(s).Runes) }

// fold reads each of the sorted escapes of s as what it stands for.
func fold(s string, escapes []escape) Folded {
	n := utf8.RuneCountInString(s)
	f := Folded{make([]rune, 0, n), make([]int32, 0, n), make([]int32, 0, n)}
	var at int32
	var previous rune
	for i := 0; i < len(s); {
		if len(escapes) > 0 && escapes[0].start == i {
			e := escapes[0]
			end := at + int32(utf8.RuneCountInString(s[i:e.end]))
			for _, r := range e.text {
				f.take(r, previous, at, end)
				previous = r
			}
			i, at, escapes = e.end, end, escapes[1:]
			continue
		}
		until := len(s)
		if len(escapes) > 0 {
			until = escapes[0].start
		}
		if size, count := f.takeSimple(s[i:until], at); size > 0 {
			i, at, previous = i+size, at+count, 0
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		f.take(r, previous, at, at+1)
		i, at, previous = i+size, at+1, r
	}
	f.settleDashes()
	return f
}

// takeSimple folds the characters at the start of s that become one rune each, whatever stands
// before them, which nearly all do. It returns their size in bytes and their count.
func (f *Folded) takeSimple(s string, at int32) (size int, count int32) {
	runes, starts, ends := f.Runes, f.starts, f.ends
	size = len(s)
	for i, r := range s {
		if r >= '！' && r <= '～' {
			r += '!' - '！'
		} else if (r < ' ' || r >= utf8.RuneSelf) && r != '、' && r != '。' && (!isCommonJapanese(r) || mayBeVariant[r%variantFilterSize]) {
			size = i
			break
		}
		runes, starts, ends = append(runes, r), append(starts, at+count), append(ends, at+count+1)
		count++
	}
	f.Runes, f.starts, f.ends = runes, starts, ends
	return size, count
}

// take folds r, which the code points from start to end of the original spell.
func (f *Folded) take(r, previous rune, start, end int32) {
	switch {
	case r == '\n' && previous == '\r', f.absorb(r):
		f.ends[len(f.ends)-1] = end
	case r == '　':
		f.add(' ', start, end)
	case isInvisible(r):
	case isPlain(r):
		f.add(foldRune(r), start, end)
	default:
		for _, part := range norm.NFKC.String(string(r)) {
			f.add(foldRune(part), start, end)
		}
	}
}

func (f *Folded) add(r rune, start, end int32) {
	f.Runes = append(f.Runes, r)
	f.starts = append(f.starts, start)
	f.ends = append(f.ends, end)
}

// absorb merges a voicing mark, accent or selector into the last rune.
func (f *Folded) absorb(r rune) bool {
	if r < 0x300 || len(f.Runes) == 0 {
		return false
	}
	last := &f.Runes[len(f.Runes)-1]
	switch {
	case r == 'ﾞ', r == '゛' && IsKana(*last):
		r = '\u3099'
	case r == 'ﾟ', r == '゜' && IsKana(*last):
		r = '\u309A'
	case isCommonJapanese(r), !unicode.Is(unicode.Mn, r):
		return false
	}
	if unicode.IsSpace(*last) {
		return false
	}
	*last, _ = utf8.DecodeRuneInString(norm.NFC.String(string([]rune{*last, r})))
	return true
}

// settleDashes reads a long-vowel mark between digits or letters as the hyphen
// that its typist meant.
func (f *Folded) settleDashes() {
	for i := 1; i+1 < len(f.Runes); i++ {
		before, after := f.Runes[i-1], f.Runes[i+1]
		if f.Runes[i] == 'ー' && (IsDigit(before) || IsLatin(before)) && (IsDigit(after) || IsLatin(after) || after == ' ') {
			f.Runes[i] = '-'
		}
	}
}

func isCommonJapanese(r rune) bool {
	return r >= 0x4E00 && r <= 0x9FFF || r >= 0x3041 && r <= 0x3096 || r >= 0x30A1 && r <= 0x30FC
}

// isPlain reports whether r skips NFKC: because that would not change it, or
// would wrongly join it to a number (10³, ①03-…) or split it into a space.
func isPlain(r rune) bool {
	return r < 0x80 || isCommonJapanese(r) || r == '、' || r == '。' ||
		unicode.Is(unicode.No, r) || r == '…' || r == '￣' || r == '´' || r == '゛' || r == '゜'
}

func isInvisible(r rune) bool {
	return r >= 0xAD && !isCommonJapanese(r) && unicode.Is(unicode.Cf, r)
}

func foldRune(r rune) rune {
	switch r {
	case '\r', '\v', '\f', '\u0085', '\u2028', '\u2029':
		return '\n'
	case '‐', '‑', '‒', '–', '—', '―', '−', '─', '━':
		return '-'
	case '〜':
		return '~'
	case '‘', '’', '´':
		return '\''
	case '“', '”':
		return '"'
	case utf8.RuneError:
		return '〓'
	}
	if r >= 0x3400 && mayBeVariant[r%variantFilterSize] {
		if common, ok := variantKanji[r]; ok {
			return common
		}
	}
	return r
}

// Key is the form in which two identifiers are compared: folded, in lower case
// and without spaces.
func Key(s string) string {
	var key strings.Builder
	for _, r := range Fold(s).Runes {
		if !unicode.IsSpace(r) {
			key.WriteRune(unicode.ToLower(r))
		}
	}
	return key.String()
}
