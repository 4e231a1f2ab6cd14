package column

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"nanashi/internal/lang"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// LongestCaption is the most bytes that a cell of a document may have to be taken for a caption.
const LongestCaption = 60

// These match the folded cells after a caption, each followed by a bar.
var boxShapes = map[record.Label]*regexp.Regexp{
	record.ID:      regexp.MustCompile(`^(?:[A-Za-z\d-]\|){5,}`),
	record.Phone:   regexp.MustCompile(`^(?:(?:[\d()-]\|){9,}|0\d{1,4}\|(?:[-()]\|)?\d{1,4}\|(?:[-()]\|)?\d{4}\|)`),
	record.Address: regexp.MustCompile(`^(?:〒\|)?(?:(?:\d\|){3}(?:-\|)?(?:\d\|){4}|\d{3}\|(?:-\|)?\d{4}\|)`),
	record.Age:     regexp.MustCompile(`^(?:満\|)?(?:(?:\d{1,3}\|){1,3}[歳才]\|$|(?:\d\|){1,3}[歳才]\||(?:9\|\d|1\|[01]\|\d)\|$)`),
	record.Name:    regexp.MustCompile(`^(?:[\p{Katakana}\p{Han}\p{Hiragana}ー]\|+){3,}`),
	record.Date: regexp.MustCompile(`^(?:(?i:西暦|` + lang.AnyOf("eras") + `)\|)?` +
		`(?:(?:[\d元]{1,4}\|){1,4}[年/.-]\|(?:\d{1,2}\|){1,2}[月/.-]\|(?:\d{1,2}\|){1,2}(?:日生?\|)?|(?:\d\|){6}(?:(?:\d\|){2})?$)`),
}

// Boxes counts the cells after a caption that spell one identifier, as on a form with a box
// for each character, and returns that identifier. The count is 0 if they do not.
func Boxes(caption string, cells []string) (n int, label record.Label, joined string) {
	const mostBoxes, longestBox = 24, 12
	if len(cells) < 2 || len(cells[0]) > longestBox || cells[0] == "" {
		return 0, "", ""
	}
	if label = captionLabel(caption); boxShapes[label] == nil {
		return 0, "", ""
	}
	var barred string
	for _, cell := range cells[:min(len(cells), mostBoxes)] {
		if len(cell) > longestBox || IsHeader(cell) && utf8.RuneCountInString(cell) > 1 && !strings.Contains("西暦", cell) {
			break
		}
		barred += strings.ReplaceAll(fold(cell), "|", "_") + "|"
	}
	boxes := strings.Split(strings.TrimRight(boxShapes[label].FindString(strings.TrimRight(barred, "|")+"|"), "|"), "|")
	if joined = strings.Join(boxes, ""); label == record.Phone && len(boxes) == 3 {
		joined = strings.Join(boxes, "-")
	}
	// Cases may stand side by side, numbered from 1, and a header's cells may be single characters.
	if len(boxes) < 2 || strings.Contains("123456789", joined) ||
		label == record.Name && !IsPersonName(joined) && strings.ContainsFunc(joined, text.IsKanji) {
		return 0, "", ""
	}
	return len(boxes), label, joined
}

// captionLabel returns the kind of identifier that a well-known caption stands for, if any.
func captionLabel(caption string) record.Label {
	const longest = 48
	if len(caption) > longest || !strings.ContainsFunc(caption, unicode.IsLetter) && !strings.ContainsAny(caption, "〒℡☎№") || !IsHeader(caption) {
		return ""
	}
	s := meaningOf(caption).sense
	if s == subjectNumber {
		return record.ID
	}
	return labels[s]
}

// joinBoxes puts each identifier that a row spells in boxes into its first box, and empties the others.
func joinBoxes(row *record.Record) (found bool) {
	const shortestCaption = 2
	var cells []string
	for i := 0; i+2 < len(row.Fields); i++ {
		caption, next := row.Fields[i], row.Fields[i+1]
		if caption.Typed || caption.Kind != "" || len(caption.Text) < shortestCaption || len(next.Text) > 12 || captionLabel(caption.Text) == "" {
			continue
		}
		if cells == nil {
			for _, f := range row.Fields {
				cells = append(cells, f.Text)
			}
		}
		n, _, joined := Boxes(caption.Text, cells[i+1:])
		for box := i + 1; box <= i+n; box++ {
			row.Fields[box].Text, row.Fields[box].Kind = "", ""
		}
		if n > 0 {
			row.Fields[i+1].Text, row.Fields[i+1].Kind = joined, record.KindBoxes
			i, found = i+n, true
		}
	}
	return found
}

// withoutBoxes joins the boxes of a table's row. A form's row may have been taken for the header,
// and the columns are then named by their places.
func (p *Planner) withoutBoxes(row record.Record) record.Record {
	if slices.ContainsFunc(row.Fields, func(f record.Field) bool { return f.Kind == record.KindKey }) {
		return row
	}
	if joinBoxes(&row) && row.Heading {
		p.isForm = true
	}
	for i := 0; p.isForm && i < len(row.Fields); i++ {
		if row.Fields[i].Column != "" {
			row.Fields[i].Column = "#" + strconv.Itoa(i+1)
		}
	}
	return row
}
