package text

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A Reading is a folded text as a person would read it: with escapes decoded,
// without inline markup, and with wrapped lines and letter-spaced words joined.
type Reading struct {
	Folded
	// Literal says that the reading has the offsets of Fold.
	Literal bool
	// Breaks are the line ends that were kept, but may lie inside a word.
	Breaks []int
}

// dropped stands in Runes for what is about to be left out.
const dropped = -1

// Read folds s, and undoes the forms in which it was stored or laid out.
func Read(s string) Reading {
	escapes := findEscapes(s)
	r := Reading{Folded: fold(s, escapes)}
	length := len(r.Runes)
	if r.dropLongBlanks() {
		r.compact(nil)
	}
	breaks := r.unwrap(s)
	r.closeSpacing()
	r.compact(breaks)
	r.Literal = len(escapes) == 0 && len(r.Runes) == length
	return r
}

// dropLongBlanks cuts short a run of blank lines or spaces, whose rest says nothing more
// and would cost as much to examine as words do. It reports whether there was one.
func (f Folded) dropLongBlanks() (found bool) {
	const mostLines, longest = 16, 2 * widest
	var lines, length int
	for i, r := range f.Runes {
		if r > ' ' && r != '>' {
			lines, length = 0, 0
			continue
		}
		if lines, length = lines+count(r == '\n'), length+1; lines > mostLines || length > longest && r != '\n' {
			f.Runes[i], found = dropped, true
		}
	}
	return found
}

// compact leaves out the dropped runes, and renumbers the sorted breaks.
func (r *Reading) compact(breaks []int) {
	if !slices.Contains(r.Runes, dropped) {
		r.Breaks = breaks
		return
	}
	kept := 0
	for i, c := range r.Runes {
		if len(breaks) > 0 && breaks[0] == i {
			r.Breaks, breaks = append(r.Breaks, kept), breaks[1:]
		}
		if c != dropped {
			r.Runes[kept], r.starts[kept], r.ends[kept] = c, r.starts[i], r.ends[i]
			kept++
		}
	}
	r.Runes, r.starts, r.ends = r.Runes[:kept], r.starts[:kept], r.ends[:kept]
}

// Cover returns the runes that come from any of the code points from start to end.
func (f Folded) Cover(start, end int) (int, int) {
	first, _ := slices.BinarySearch(f.ends, int32(start+1))
	return first, max(first, f.Index(end))
}

func (f Folded) at(i int) rune {
	if i < 0 || i >= len(f.Runes) {
		return '\n'
	}
	return f.Runes[i]
}

// closeSpacing joins letters that stand one by one: Y A M A D A, 山 田 太 郎.
func (f Folded) closeSpacing() {
	for i := 0; i+1 < len(f.Runes); i++ {
		if f.Runes[i+1] != ' ' || f.at(i+3) != ' ' || IsWordy(f.at(i-1)) || f.at(i-1) == dropped {
			continue
		}
		class, fewest := IsLatin, 4
		if IsJapanese(f.Runes[i]) {
			class, fewest = IsJapanese, 3
		}
		last := i - 2
		for class(f.at(last+2)) && !IsWordy(f.at(last+3)) && (last < i || f.Runes[last+1] == ' ') {
			last += 2
		}
		if last-i >= 2*(fewest-1) && !isRowOfMarks(f.Runes[i:last+1]) {
			for gap := i + 1; gap < last; gap += 2 {
				f.Runes[gap] = dropped
			}
			if f.at(last+1) == ' ' && f.at(last+2) == ' ' && class(f.at(last+3)) && f.at(last+4) == ' ' {
				f.Runes[last+1] = dropped // The wider gap between two words.
			}
		}
		i = max(i, last)
	}
}

// isRowOfMarks tells the cells of a table from a word: S S R I, 日 夜 明 休 日.
func isRowOfMarks(spaced []rune) bool {
	const longestWord = 24
	if len(spaced) > 2*longestWord {
		return true
	}
	letters := strings.ToLower(strings.ReplaceAll(string(spaced), " ", ""))
	distinct := slices.Compact(slices.Sorted(slices.Values([]rune(letters))))
	return 4*len(distinct) < len(spaced) || IsLatin(spaced[0]) && !strings.ContainsAny(letters, "aeiouy") ||
		strings.Contains("月火水木金土日月火水木金土", letters)
}

// Bare returns what a marked stretch of text says, without its escapes, and the
// line ends, quote marks and markup inside it, which should outlast its replacement.
func Bare(s string) (bare, layout string) {
	escapes := findEscapes(s)
	if len(escapes) == 0 && !strings.ContainsAny(s, "\r\n") {
		return s, ""
	}
	var said, kept strings.Builder
	write := func(part string) {
		said.WriteString(part)
		kept.WriteString(strings.Join(lineEnd.FindAllString(part, -1), ""))
	}
	read := 0
	for _, e := range escapes {
		write(s[read:e.start])
		if said.WriteString(e.text); strings.Trim(e.text, "\r\n\t") == "" && s[e.start] != '=' || s[e.start] == '<' {
			kept.WriteString(s[e.start:e.end])
		}
		read = e.end
	}
	write(s[read:])
	var joined []rune
	for line := range strings.FieldsFuncSeq(said.String(), func(r rune) bool { return r == '\r' || r == '\n' }) {
		next := []rune(strings.TrimLeft(line, ">＞ \t"))
		if len(joined) > 0 && len(next) > 0 && needsSpace(joined[len(joined)-1], next[0]) {
			joined = append(joined, ' ')
		}
		joined = append(joined, next...)
	}
	return string(joined), kept.String()
}

var lineEnd = regexp.MustCompile(`[\r\n](?:[>＞] ?)*`)

// needsSpace reports whether a line end between two characters of one identifier stood for a space.
func needsSpace(before, after rune) bool {
	switch {
	case before == ',':
		return true
	case IsLatin(before):
		return IsDigit(after) || unicode.IsUpper(after)
	}
	return (IsDigit(before) || before == '.') && unicode.IsUpper(after)
}
