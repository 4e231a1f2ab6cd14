package lexicon

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"nanashi/internal/fault"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

const (
	// MaxTermRunes bounds a term, since matching reads up to its length at each position of a text.
	MaxTermRunes = 500
	maxLineBytes = 1 << 16
	separators   = "\t,;，；"
)

// ReadList reads a user's list from decoded text: a term a line, optionally with
// a label after a tab, comma or semicolon. A term without one gets fallback,
// which also says whether the labels must be identifiers or protected ones.
// Empty lines, # comments, a header line and CSV quoting are understood.
// An error gives the line and never its text.
func ReadList(r io.Reader, fallback record.Label) ([]Entry, error) {
	var entries []Entry
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxLineBytes)
	lines.Split(scanLines)
	number, headed, labelled := 0, false, false
	for lines.Scan() {
		number++
		line := strings.Trim(lines.Text(), "\uFEFF 　")
		// Spreadsheets pad rows with the separators of empty cells.
		trimmed := strings.TrimRight(line, separators+" ")
		if strings.TrimSpace(trimmed) == "" || isComment(line) {
			continue
		}
		if len(entries) == 0 && IsListHeader(line) && (!headed || line[0] != '"') {
			headed, labelled = true, strings.ContainsAny(trimmed, separators)
			continue
		}
		entry, err := parseLine(trimmed, fallback, labelled && trimmed == line)
		if err != nil {
			return nil, fault.AtLine(number, err)
		}
		entries = append(entries, entry)
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return nil, fault.Errorf("list-long-line", "line %d: longer than %d bytes; write one term a line", number+1, maxLineBytes)
	}
	if err := lines.Err(); err != nil {
		return nil, fault.AtLine(number+1, err)
	}
	return entries, nil
}

// WriteList writes entries as CSV that Excel opens and ReadList reads back the same.
// A term that a spreadsheet might evaluate gets an apostrophe before it.
func WriteList(w io.Writer, entries []Entry) error {
	out := bufio.NewWriter(w)
	_, _ = out.WriteString("\uFEFFterm,label\r\n") // Flush repeats any error.
	for _, e := range entries {
		if opensFormula(e.Term) {
			e.Term = "'" + e.Term
		}
		// Always quoted, so that no term reads as a comment.
		_, _ = fmt.Fprintf(out, "\"%s\",%s\r\n", strings.ReplaceAll(e.Term, `"`, `""`), e.Label)
	}
	return out.Flush()
}

// opensFormula looks past apostrophes, so that adding one can always be undone.
func opensFormula(term string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(term, "' \uFEFF"))
	return strings.ContainsRune("=+-@＝＋－＠", first)
}

// scanLines also ends a line at a lone CR, as Excel for Mac writes it.
func scanLines(data []byte, atEOF bool) (int, []byte, error) {
	i := slices.IndexFunc(data, func(b byte) bool { return b == '\r' || b == '\n' })
	if i >= 0 && i+1 < len(data) && data[i] == '\r' && data[i+1] != '\n' {
		return i + 1, data[:i], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// isComment takes #12345 for a term, since numbers are written so.
func isComment(line string) bool {
	return line[0] == '#' && (len(line) == 1 || !text.IsDigit(rune(line[1])))
}

var (
	termHeaders  = strings.Fields("term terms word words text string value name 用語 単語 語 語句 文字列 名称 名前 氏名")
	labelHeaders = strings.Fields("label labels type kind category tag ラベル 種類 種別 分類 区分 タグ")
)

// IsListHeader reports whether a line heads a list of terms, with or without their labels.
func IsListHeader(line string) bool {
	cells := strings.FieldsFunc(text.Key(strings.ReplaceAll(line, "\t", ",")), func(r rune) bool {
		return r == '"' || isSeparator(r)
	})
	return len(cells) > 0 && slices.Contains(termHeaders, cells[0]) &&
		(len(cells) == 1 || slices.Contains(labelHeaders, cells[1]))
}

// parseLine reads a line; labelled says that a header announced a label column.
func parseLine(line string, fallback record.Label, labelled bool) (Entry, error) {
	term, cell := splitLine(line, labelled)
	entry := Entry{strings.TrimSpace(term), fallback}
	if opensFormula(entry.Term) {
		entry.Term = strings.TrimPrefix(entry.Term, "'")
	}
	if cell != "" {
		label, ok := parseLabelCell(cell)
		if !ok || label.IsIdentifier() != fallback.IsIdentifier() {
			allowed := record.ProtectedLabels
			if fallback.IsIdentifier() {
				allowed = record.IdentifierLabels
			}
			return Entry{}, fault.Errorf("list-bad-label", "the second column must be one of the labels %v", allowed)
		}
		entry.Label = label
	}
	switch {
	case entry.Term == "":
		return Entry{}, fault.Errorf("list-no-term", "the term is missing")
	case utf8.RuneCountInString(entry.Term) > MaxTermRunes:
		return Entry{}, fault.Errorf("list-long-term", "the term is longer than %d characters; write one term a line", MaxTermRunes)
	}
	return entry, nil
}

// splitLine returns the term and the label's cell, which may be empty.
func splitLine(line string, labelled bool) (term, cell string) {
	if term, rest, ok := cutQuoted(line); ok {
		return term, firstCell(rest)
	}
	if term, cell, ok := strings.Cut(line, "\t"); ok {
		return term, firstCell(cell)
	}
	for i, r := range line[:min(len(line), MaxTermRunes*utf8.UTFMax)] {
		if isSeparator(r) {
			if _, ok := parseLabelCell(firstCell(line[i:])); ok {
				return line[:i], firstCell(line[i:])
			}
		}
	}
	if i := strings.LastIndexAny(line, separators); i >= 0 && labelled {
		return line[:i], firstCell(line[i:])
	}
	return line, ""
}

// firstCell returns the first cell that is not empty. Later ones are remarks.
func firstCell(cells string) string {
	for cell := range strings.FieldsFuncSeq(cells, isSeparator) {
		return cell
	}
	return ""
}

func isSeparator(r rune) bool { return strings.ContainsRune(separators, r) }

// cutQuoted reads a quoted CSV cell. A line whose quotes enclose less than a
// cell, as in `"Bud" Smith`, is not one.
func cutQuoted(line string) (cell, rest string, ok bool) {
	if line[0] != '"' {
		return "", "", false
	}
	for i := 1; i < len(line); i++ {
		if line[i] != '"' {
			continue
		}
		if i++; i < len(line) && line[i] == '"' {
			continue
		}
		rest = strings.TrimLeft(line[i:], " ")
		next, _ := utf8.DecodeRuneInString(rest)
		return strings.ReplaceAll(line[1:i-1], `""`, `"`), rest, rest == "" || isSeparator(next)
	}
	return "", "", false
}

func parseLabelCell(cell string) (record.Label, bool) {
	return record.ParseLabel(strings.Trim(text.Key(cell), `"`))
}
