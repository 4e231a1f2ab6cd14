package naming

import (
	"unicode/utf8"

	"nanashi/internal/detect"
	"nanashi/internal/record"
)

// Marks give each code point of a name the label of its identifier, or none.
type marks []record.Label

func (m marks) add(start, end int, label record.Label) {
	for i := start; i < end; i++ {
		if m[i] == "" {
			m[i] = label
		}
	}
}

// merge returns m with the marks of an earlier reading of the name laid over it.
// A person stays one, since only some of a folder's files may know them.
func (m marks) merge(earlier marks) marks {
	for i, label := range earlier {
		if label != "" && m[i] != record.Name {
			m[i] = label
		}
	}
	return m
}

func (m marks) spans() []record.Span {
	var spans []record.Span
	for i, label := range m {
		switch {
		case label == "":
		case i > 0 && m[i-1] == label:
			spans[len(spans)-1].End++
		default:
			spans = append(spans, record.Span{Start: i, End: i + 1, Label: label})
		}
	}
	return spans
}

// markName finds the identifiers in a file or folder name.
func markName(detector *detect.Detector, name string, known *detect.Known) marks {
	m := make(marks, utf8.RuneCountInString(name))
	r := record.Record{Fields: []record.Field{{Text: name, Kind: record.KindFileName}}}
	for _, s := range detector.Resolve(r, detector.Examine(r), known)[0] {
		if s.Label.IsIdentifier() {
			m.add(s.Start, s.End, s.Label)
		}
	}
	return m
}
