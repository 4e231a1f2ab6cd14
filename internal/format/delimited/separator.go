package delimited

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// separatorLine matches the line with which a file names its separator to Excel.
var separatorLine = regexp.MustCompile(`^(?i:sep=([,;|\t:^~])|"sep=([,;|\t:^~])")[,;|\t]*(?:\r\n|\n|\r)`)

const separators = ",\t;|"

// findSeparator returns the separator that makes the best table of a file's
// first rows, or the usual one for its format if none makes a table.
func findSeparator(data []byte, atEOF bool, usual byte, isHeader func(string) bool) byte {
	data = withoutQuotedSeparators(data, atEOF)
	best, bestScore := usual, tableScore(data, usual, atEOF, isHeader)
	for _, candidate := range []byte(separators) {
		if score := tableScore(data, candidate, atEOF, isHeader); slices.Compare(score, bestScore) > 0 {
			best, bestScore = candidate, score
		}
	}
	return best
}

// withoutQuotedSeparators returns a copy with spaces for the separators inside quoted cells.
// A note may hold a pasted table, which must not pass for the file's own.
func withoutQuotedSeparators(data []byte, atEOF bool) []byte {
	data = bytes.Clone(data)
	isEdge := func(i int) bool { return i < 0 || i >= len(data) || strings.IndexByte(separators+"\r\n", data[i]) >= 0 }
	for i := 0; i < len(data); i++ {
		if data[i] != '"' || !isEdge(i-1) {
			continue
		}
		switch end := i + closingQuote(data[i:]); {
		case end < i && !atEOF && i > len(data)/2:
			return data[:i] // The sample ends inside this cell.
		case end > i && isEdge(end+1):
			for ; i < end; i++ {
				if strings.IndexByte(separators, data[i]) >= 0 {
					data[i] = ' '
				}
			}
		}
	}
	return data
}

// tableScore rates a separator by the well-known headers that it splits apart,
// and then by the rows that it gives one width. It is nil for no table.
func tableScore(data []byte, separator byte, atEOF bool, isHeader func(string) bool) []int {
	const sampleRows = 100
	rowsOfWidth := map[int]int{}
	rows, known, even := 0, 0, 0
	oneColumn := false
	for rows < sampleRows {
		data = bytes.TrimLeft(data, "\r\n")
		row, n := parseRow(data, separator, atEOF)
		if n == 0 {
			break
		}
		data = data[n:]
		if len(row.Fields) == 1 {
			oneColumn = oneColumn || even == 0 && isHeader(row.Fields[0].Text)
			// Rows above the first that splits may be titles.
			rows += min(even, 1)
			continue
		}
		rows++
		rowsOfWidth[len(row.Fields)]++
		even = max(even, rowsOfWidth[len(row.Fields)])
		headers := 0
		for _, f := range row.Fields {
			if isHeader(f.Text) {
				headers++
			}
		}
		known = max(known, headers)
	}
	if known == 0 && (oneColumn || even < 2 || even*2 <= rows) {
		return nil
	}
	return []int{known, even}
}
