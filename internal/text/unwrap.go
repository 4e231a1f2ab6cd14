package text

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Text that a program has wrapped shows it by many lines that reach one margin and
// none that passes it. Japanese is cut at the margin; English before the word that would pass it.
const (
	// neighbours is how many lines on each side show a line's margin.
	neighbours = 24
	// Margins are in characters.
	narrowest, narrowestForWords, widest = 12, 28, 132
)

// A line is a range of folded text, whose end is its line feed.
type line struct {
	start, end int
	// chars and cells measure the original, in code points and on a terminal.
	chars, cells int
	japanese     bool
	// quote is the length of the marks that open a quoted line of a mail.
	quote int
	// runsOn says that nothing but the line end parts the line from the next.
	runsOn bool
	// nextWord is the length of the next line's first word.
	nextWord int
}

// unwrap marks the line ends that a margin put there as dropped, or makes them
// spaces. It returns those that it is unsure of.
func (f Folded) unwrap(original string) (unsure []int) {
	lines := f.lines(original)
	var around []line
	for i, l := range lines {
		if !l.runsOn {
			continue
		}
		// A reply and what it quotes were wrapped by different programs.
		around = append(around[:0], lines[max(0, i-neighbours):min(len(lines), i+neighbours+1)]...)
		around = slices.DeleteFunc(around, func(other line) bool { return other.quote != l.quote })
		var margin line
		for _, other := range around {
			margin.chars, margin.cells = max(margin.chars, other.chars), max(margin.cells, other.cells)
		}
		switch wrapOf(l, around, margin) {
		case cutAnywhere:
			f.join(l, !l.japanese && unicode.IsLower(f.at(l.end-1)) && unicode.IsUpper(f.at(l.end+1)))
		case cutBetweenWords:
			f.joinWords(l)
		case mayBeCut:
			unsure = append(unsure, l.end)
			if l.quote > 0 {
				f.closeUp(l)
			}
		case notCut:
		}
	}
	return unsure
}

func (l line) fillsChars(margin line) bool { return l.chars == margin.chars }

// fillsCells allows for a wide character that did not fit, or a comma that hangs over.
func (l line) fillsCells(margin line) bool { return l.japanese && l.cells >= margin.cells-2 }

func (l line) fillsWords(margin line) bool {
	return !l.japanese && l.chars+1+l.nextWord > margin.chars
}

type wrap int

const (
	notCut wrap = iota
	mayBeCut
	cutAnywhere
	cutBetweenWords
)

func wrapOf(l line, around []line, margin line) wrap {
	if margin.chars > widest || !l.fillsChars(margin) && !l.fillsCells(margin) && !l.fillsWords(margin) {
		if l.quote > 0 && l.japanese {
			return mayBeCut // A short quotation does not show its margin.
		}
		return notCut
	}
	var byChars, byCells, byWords, japanese int
	for _, other := range around {
		if other.runsOn {
			byChars, byCells, byWords = byChars+count(other.fillsChars(margin)), byCells+count(other.fillsCells(margin)), byWords+count(other.fillsWords(margin))
		}
		japanese += count(other.japanese)
	}
	switch {
	case japanese > 0 && (byChars >= 3 && l.fillsChars(margin) || byCells >= 4 && byCells > byChars+1 && l.fillsCells(margin)):
		return cutAnywhere
	case l.japanese:
		return mayBeCut
	case byChars >= 4 && 5*byChars >= 3*byWords:
		if l.fillsChars(margin) {
			return cutAnywhere
		}
	case (japanese == 0 || l.quote > 0) && margin.chars >= narrowestForWords:
		return cutBetweenWords
	}
	return notCut
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (f Folded) join(l line, spaced bool) {
	if f.Runes[l.end] = dropped; spaced {
		f.Runes[l.end] = ' '
	}
	f.dropQuoteMarks(l.end + 1)
}

// closeUp leaves nothing but the line end between the words of two quoted lines.
func (f Folded) closeUp(l line) {
	for i := l.end - 1; f.at(i) == ' '; i-- {
		f.Runes[i] = dropped
	}
	f.dropQuoteMarks(l.end + 1)
}

func (f Folded) dropQuoteMarks(start int) {
	for i := range f.quoteMarks(start) {
		f.Runes[start+i] = dropped
	}
}

var (
	// cutToken is a word, a number or an address with a line end inside it.
	cutToken = regexp.MustCompile(`\w-\n\w|@\n|\w\n@[\w-]+\.|\w[._]\w+\n[\w.]+@|@[\w-]+\.?\n[a-z.-]*\.[a-z]{2}|@[\w.-]+\.\n(?:com|org|net|edu|gov|jp|uk)\b|://\S+\n\S*[/=?&]`)
	// openingCaption begins a line of its own: "Plan:", "2. ".
	openingCaption = regexp.MustCompile(`^(?:[\pL/]+ ?){1,3}:(?:\s|$)|^\d\d?[.)] `)
)

func (f Folded) joinWords(l line) {
	next := l.end + 1 + f.quoteMarks(l.end+1)
	following := string(f.Runes[next:min(len(f.Runes), next+2*narrowestForWords)])
	// A caption in the middle of a wrapped line loses nothing by opening one.
	if openingCaption.MatchString(following) && !unicode.IsLower(f.at(next)) && strings.Index(following, ":") < l.nextWord {
		return
	}
	word := l.end
	for word > l.start && f.Runes[word-1] != ' ' {
		word--
	}
	first, _, _ := strings.Cut(following, " ")
	f.join(l, f.at(l.end-1) != ' ' && !cutToken.MatchString(string(f.Runes[word:l.end+1])+first))
	for ; f.at(next) == ' '; next++ {
		f.Runes[next] = dropped
	}
}

// quoteMarks returns the length of the marks that open a quoted line of a mail.
func (f Folded) quoteMarks(start int) int {
	end := start
	for f.at(end) == '>' {
		if end++; f.at(end) == ' ' {
			end++
		}
	}
	return end - start
}

// lines returns nil for a text of one line.
func (f Folded) lines(original string) []line {
	if !slices.Contains(f.Runes, '\n') {
		return nil
	}
	written := []rune(original)
	var lines []line
	for start := 0; start < len(f.Runes); {
		l := line{start: start, end: start, quote: f.quoteMarks(start)}
		var highest rune
		for _, r := range f.Runes[start:] {
			if r == '\n' {
				break
			}
			l.end, highest = l.end+1, max(highest, r)
		}
		l.japanese = highest >= 0x3000
		if l.end > start {
			from, to := f.Original(start, l.end)
			l.chars, l.cells = to-from, to-from
			for _, r := range written[from:to] {
				l.cells += count(r >= 0x2000 && (r < 'ｦ' || r > 'ﾟ'))
			}
		}
		lines, start = append(lines, l), l.end+1
	}
	for i := range len(lines) - 1 {
		l, next := &lines[i], lines[i+1]
		first := next.start + next.quote
		for first+l.nextWord < next.end && (f.Runes[first+l.nextWord] != ' ' || f.at(first+l.nextWord-1) <= ' ') {
			l.nextWord++
		}
		// A mail program that wraps a quoted line again may give its rest fewer marks.
		sameQuotation := next.quote == l.quote || next.quote < l.quote && unicode.IsLetter(f.at(l.end-1))
		// An escaped line end was put there by the writer, not by a margin.
		l.runsOn = l.chars >= narrowest && first < next.end && sameQuotation &&
			unicode.IsSpace(written[f.starts[l.end]]) && !f.opensItem(first) && !f.areRows(*l, next) && (i == 0 || !f.areRows(lines[i-1], *l))
	}
	return lines
}

func (f Folded) opensItem(i int) bool {
	return strings.ContainsRune("【■□●○◆◇▼★•", f.at(i)) || strings.ContainsRune("-*", f.at(i)) && f.at(i+1) == ' '
}

// areRows reports whether two lines of about one length are rows of a table, and so no prose.
func (f Folded) areRows(a, b line) bool {
	if max(a.chars-b.chars, b.chars-a.chars) > 3 && max(a.cells-b.cells, b.cells-a.cells) > 3 {
		return false
	}
	type marks struct{ tabs, bars, commas, gaps, numbers, words int }
	marksOf := func(l line) (m marks) {
		for i := l.start; i < l.end; i++ {
			r, before := f.Runes[i], f.at(i-1)
			m.tabs, m.bars = m.tabs+count(r == '\t'), m.bars+count(r == '|' || r == '│')
			m.commas += count(r == ',' && f.at(i+1) > ' ')
			m.gaps += count(r > ' ' && before == ' ' && f.at(i-2) == ' ')
			m.numbers += count(IsDigit(r) && before <= ' ')
			m.words += count(r > ' ' && before <= ' ')
		}
		return m
	}
	x, y := marksOf(a), marksOf(b)
	alike := func(m, n int) bool { return m == n && m >= 2 }
	return alike(x.tabs, y.tabs) || alike(x.bars, y.bars) || alike(x.commas, y.commas) || alike(x.gaps, y.gaps) ||
		alike(x.words, y.words) && x.numbers == y.numbers && 2*x.numbers >= x.words
}
