package detect

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nanashi/internal/detect/pattern"
	"nanashi/internal/format/column"
	"nanashi/internal/format/hl7"
	"nanashi/internal/lang"
	"nanashi/internal/lang/wordclass"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// byLayout returns the identifiers that their place gives away: under the header of a pasted
// table, in a named element, key or field of HL7, as the speaker of a chat, or beside a name. p has the model's findings.
func (p *passage) byLayout() []record.Span {
	lines := p.split(record.Span{End: len(p.runes)}, '\n')
	return slices.Concat(p.tableCells(lines), p.speakers(lines), p.namedValues(), p.segmentValues(lines), p.listedBeside(), p.readingsBeside(), p.agesAfterNames())
}

func (p *passage) textOf(span record.Span) string { return string(p.runes[span.Start:span.End]) }

// split cuts a span at each separator, and takes the spaces off its parts. A space stands for two or more.
func (p *passage) split(whole record.Span, separator rune) []record.Span {
	var parts []record.Span
	start := whole.Start
	for i := start; i <= whole.End; i++ {
		if i < whole.End && (p.runes[i] != separator || separator == ' ' && (p.at(i-1) != ' ' || p.at(i+1) == ' ')) {
			continue
		}
		part := record.Span{Start: start, End: i}
		for part.Len() > 0 && p.runes[part.Start] == ' ' {
			part.Start++
		}
		for part.Len() > 0 && p.runes[part.End-1] == ' ' {
			part.End--
		}
		parts, start = append(parts, part), i+1
	}
	return parts
}

func placed(span record.Span, label record.Label) record.Span {
	return record.Span{Start: span.Start, End: span.End, Label: label, Score: pattern.Certain, Reason: record.Rule("layout")}
}

// tableCells has each table's columns judged as those of a file are.
func (p *passage) tableCells(lines []record.Span) (found []record.Span) {
	const longestHeader = 400
	for i := 0; i+1 < len(lines); i++ {
		for _, separator := range "\t|│,; " {
			if lines[i].Len() > longestHeader || !slices.Contains(p.runes[lines[i].Start:lines[i].End], separator) {
				continue
			}
			rows := [][]record.Span{p.split(lines[i], separator)}
			if len(rows[0]) < 2 || len(p.split(lines[i+1], separator)) != len(rows[0]) || !p.isHeaderRow(rows[0]) {
				continue
			}
			for ; i+1 < len(lines); i++ {
				row := p.split(lines[i+1], separator)
				if len(row) != len(rows[0]) {
					break
				}
				rows = append(rows, row)
			}
			found = append(found, p.identifierCells(rows[0], rows[1:])...)
			break
		}
	}
	return found
}

// isHeaderRow tells a header from a caption beside its value, of which at most half is well known.
func (p *passage) isHeaderRow(cells []record.Span) bool {
	var filled, known, valued int
	for _, cell := range cells {
		if written := p.textOf(cell); written != "" {
			filled++
			if column.IsHeader(written) {
				known++
			} else if strings.Contains(written, ":") || slices.ContainsFunc(nearby(p.findings, cell), isSureOfName) {
				valued++
			}
		}
	}
	return valued == 0 && known > 0 && (filled > 2 || known == 2)
}

func isSureOfName(span record.Span) bool { return isNamed(span.Label) && span.Score >= record.Sure }

func (p *passage) identifierCells(header []record.Span, rows [][]record.Span) (found []record.Span) {
	const sampleRows = 100
	sample := make([]record.Record, min(len(rows), sampleRows))
	for i := range sample {
		for j, cell := range rows[i] {
			sample[i].Fields = append(sample[i].Fields, record.Field{Column: p.textOf(header[j]), Text: p.textOf(cell)})
		}
	}
	for _, c := range column.Settle(sample, column.Rules{}).Columns {
		for j := range header {
			for _, row := range rows {
				if label, ok := c.Treatment.Label(); ok && c.Header == p.textOf(header[j]) && p.fits(row[j], label) {
					found = append(found, placed(p.trim(row[j]), label))
				}
			}
		}
	}
	return found
}

var (
	highAge   = regexp.MustCompile(`(?i)^(?:9\d|1[01]\d) ?(?:[歳才]|y|yrs?|years?)?$`)
	idValue   = regexp.MustCompile(`^[\w/ -]*\d[\w/ -]*\d[\w/ -]*\d[\w/ -]*$`)
	nameValue = regexp.MustCompile(`^[\pL〓][\pL〓 ,.'・=-]{0,40}$`)
)

// fits reports whether a value is one of its caption's kind. Typed text is looser than a
// file's column, and the rules and the model know the other kinds by their own shape.
func (p *passage) fits(value record.Span, label record.Label) bool {
	written := strings.Trim(p.textOf(value), `"`)
	if lang.IsPlaceholder(written) {
		return false
	}
	switch label {
	case record.Age:
		return highAge.MatchString(written)
	case record.ID, record.Phone:
		return idValue.MatchString(written)
	case record.Name:
		return nameValue.MatchString(written) && !column.IsHeader(written) && !p.isSureInside(value) && !p.isOrdinary(p.trim(value))
	}
	return false
}

// isSureInside reports whether the model has found the name in a value, and so knows its edges better.
func (p *passage) isSureInside(value record.Span) bool {
	return slices.ContainsFunc(nearby(p.findings, value), func(span record.Span) bool {
		return isSureOfName(span) && (span.Start == value.Start || p.isOrdinary(record.Span{Start: value.Start, End: span.Start})) &&
			(span.End == value.End || p.isOrdinary(record.Span{Start: span.End, End: value.End}))
	})
}

// isOrdinary reports whether a span is made of words that are nobody's name: 本人, PT, night nurse.
func (p *passage) isOrdinary(span record.Span) bool {
	if span.Len() <= 0 {
		return true
	}
	runes := p.runes[span.Start:span.End]
	return !slices.ContainsFunc(text.Words(runes), func(w text.Word) bool {
		word := string(runes[w.Start:w.End])
		if first := runes[w.Start]; !text.IsLatin(first) {
			return text.IsWordy(first) && (w.Kind != text.Ordinary || text.KindsWithReadings(word)&(text.Surname|text.GivenName) != 0)
		}
		lower := strings.ToLower(word)
		return len(word) > 3 && !wordclass.Lookup([]rune(lower)).Everyday() || len(word) == 3 && unicode.IsUpper(runes[w.Start]) && word[1:] == lower[1:] && !wordclass.Lookup([]rune(lower)).Everyday()
	})
}

// chatLine has a time, a speaker and a message, as chat programs export them.
var chatLine = regexp.MustCompile(`^\[?(?:[\d/.-]{5,10},? )?(?:午[前後])?\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?(?:\t([^\t\d:]{1,30})\t|\] ([^\t\d:]{1,30}): | - ([^\t\d:]{1,30}): )\S`)

// speakers returns those who speak in a chat under anything but their role.
func (p *passage) speakers(lines []record.Span) []record.Span {
	const longestOpening = 64
	var found []record.Span
	for _, line := range lines {
		if first := p.at(line.Start); first != '[' && first != '午' && !text.IsDigit(first) {
			continue
		}
		opening := string(p.runes[line.Start:min(line.End, line.Start+longestOpening)])
		if m := chatLine.FindStringSubmatchIndex(opening); m != nil {
			found = append(found, placed(p.trim(runeSpan(opening, line.Start, max(m[2], m[4], m[6]), max(m[3], m[5], m[7]))), record.Name))
		}
	}
	// A chart has times and items too. A chat has a name among its speakers.
	if !slices.ContainsFunc(found, func(speaker record.Span) bool {
		return slices.ContainsFunc(nearby(p.findings, speaker), func(s record.Span) bool { return s.Label == record.Name && s.Score >= ruleThreshold })
	}) {
		return nil
	}
	return slices.DeleteFunc(found, func(speaker record.Span) bool {
		return speaker.Len() == 0 || column.IsHeader(p.textOf(speaker)) || p.isSureInside(speaker) || p.isOrdinary(speaker)
	})
}

// runeSpan turns a range of bytes of s, which begins at offset, into runes.
func runeSpan(s string, offset, start, end int) record.Span {
	first := offset + utf8.RuneCountInString(s[:start])
	return record.Span{Start: first, End: first + utf8.RuneCountInString(s[start:end])}
}

// namedValue is an XML element or a JSON member.
var namedValue = regexp.MustCompile(`^(?:<([\pL_:-]+)(?: [^<>]*)?>([^<>\n]+)</|"([\pL_ -]+)": ?\[?"?([^"\n,{}\]]+))`)

// namedValues judges the values of elements and keys as cells under those headers.
func (p *passage) namedValues() (found []record.Span) {
	const longest = 120
	for i, r := range p.runes {
		if r != '<' && r != '"' || !unicode.IsLetter(p.at(i+1)) {
			continue
		}
		ahead := string(p.runes[i:min(len(p.runes), i+longest)])
		m := namedValue.FindStringSubmatchIndex(ahead)
		if m == nil {
			continue
		}
		key, value := ahead[max(m[2], m[6]):max(m[3], m[7])], p.trim(runeSpan(ahead, i, max(m[4], m[8]), max(m[5], m[9])))
		if key == "family" || key == "given" {
			key += " name" // As HL7 and FHIR call a name's parts.
		}
		cell := record.Record{Fields: []record.Field{{Column: key, Text: p.textOf(value)}}}
		if label, ok := column.Settle([]record.Record{cell}, column.Rules{}).Columns[0].Treatment.Label(); ok && value.Len() > 0 && p.fits(value, label) {
			found = append(found, placed(value, label))
		}
	}
	return found
}

// segmentValues reads the lines that are HL7 segments by their fields' types.
func (p *passage) segmentValues(lines []record.Span) (found []record.Span) {
	const nameLength = len("PID")
	for _, line := range lines {
		bar := slices.Index(p.runes[line.Start:line.End], '|')
		start := line.Start + bar - nameLength
		// A log may have its time before the first segment.
		if bar < nameLength || bar > nameLength && p.at(line.Start+bar+1) != '^' || p.at(line.Start+bar+1) == ' ' {
			continue
		}
		for _, span := range hl7.Locate(string(p.runes[start:line.End])) {
			found = append(found, placed(shift(span, start), span.Label))
		}
	}
	return found
}
