package naming

import (
	"regexp"
	"slices"

	"nanashi/internal/detect"
	"nanashi/internal/detect/filename"
	"nanashi/internal/record"
	"nanashi/internal/text"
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

// markName finds the identifiers in a file or folder name. A name has none of
// the context that the detector goes by, and losing a word of it costs little,
// so whatever looks like a person or a long number is marked as well.
func markName(detector *detect.Detector, name string, known *detect.Known) marks {
	runes := []rune(name)
	m := make(marks, len(runes))
	// What the file's own text calls a word outranks the model's guess at it alone.
	whole := record.Record{Fields: []record.Field{{Text: name}}}
	for _, s := range detector.Resolve(whole, make(record.Findings, 1), known)[0] {
		if s.Label.IsIdentifier() {
			m.add(s.Start, s.End, s.Label)
		}
	}
	var protected []record.Span
	for _, spelling := range slices.Compact([]string{name, filename.AsWords(runes)}) {
		r := record.Record{Fields: []record.Field{{Text: spelling}}}
		for _, s := range detector.Resolve(r, detector.Examine(r), known)[0] {
			if s.Reason == record.ByModel {
				s.End = s.Start + filename.WithoutKind(runes[s.Start:s.End])
				s.Label = reconsider(s, runes[s.Start:s.End])
			}
			if s.Label.IsIdentifier() {
				m.add(s.Start, s.End, s.Label)
			} else if s.Label.IsProtected() {
				protected = append(protected, s)
			}
		}
	}
	folded := text.Fold(filename.AsWords(runes))
	for _, s := range filename.Identifiers(folded.Runes) {
		s.Start, s.End = folded.Original(s.Start, s.End)
		if !slices.ContainsFunc(protected, func(p record.Span) bool { return p.Contains(s) && p.Len() > s.Len() }) {
			m.add(s.Start, s.End, s.Label)
		}
	}
	for i := 1; i+1 < len(m); i++ {
		if m[i-1] == record.Name && m[i+1] == record.Name && filename.IsSeparator(runes[i]) {
			m.add(i, i+1, record.Name)
		}
	}
	return m
}

// reconsider returns the label, if any, to give a span of the model, which has
// learnt from sentences and not from file names.
func reconsider(s record.Span, words []rune) record.Label {
	// A capital is a sign of a proper noun in a sentence, but of nothing here.
	const likelyName, likelyOther = 0.4, 0.8
	switch {
	case bareNumber.MatchString(string(words)):
		return "" // A short one is a year or a counter, and a long one is marked whole.
	case s.Label == record.Address && filename.IsJapaneseName(string(words)):
		return record.Name // Many surnames are places too, and files are named after people.
	case !text.IsLatin(words[0]):
	case s.Label.IsProtected():
		return record.Name // Smith alone is a person sooner than a test.
	case s.Score < likelyName, s.Score < likelyOther && s.Label != record.Name:
		return ""
	}
	return s.Label
}

var bareNumber = regexp.MustCompile(`^[0-9 _-]+$`)
