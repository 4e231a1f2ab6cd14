package pipeline

import (
	"iter"

	"nanashi/internal/detect"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/replace"
	"nanashi/internal/replace/surrogate"
	"nanashi/internal/text"
)

// Facts is the store.Pipeline. None of it depends on a model, a dictionary or a table in use.
type Facts struct{}

// Known returns what a record says of its subject. findings may be nil.
func (Facts) Known(r record.Record, findings record.Findings) []record.Value {
	if r.Subject == "" {
		return nil
	}
	return detect.KnownOf(detect.Values(r, findings)).Values()
}

// NeedsReading reports whether a person must review a record.
func (Facts) NeedsReading(r record.Record, findings record.Findings) bool {
	return detect.NeedsReading(r, findings)
}

// Uncertainty says how unsure the machine is of a record.
func (Facts) Uncertainty(findings record.Findings) int64 { return detect.Uncertainty(findings) }

// IDs returns the text.Key of each value of a record's ID columns.
func (Facts) IDs(r record.Record) (values []string) {
	for _, f := range r.Fields {
		if replace.TakesToken(f) {
			values = append(values, text.Key(f.Text))
		}
	}
	return values
}

// TableStrings returns the particular strings of a replacement table.
func (Facts) TableStrings(source string) ([]lexicon.Entry, error) {
	table, err := replace.Parse(source)
	if err != nil {
		return nil, err
	}
	return table.Entries(), nil
}

// Forget takes identifiers out of what a release's surrogates avoided.
func (Facts) Forget(avoided []uint64, identifiers iter.Seq2[string, record.Label]) []uint64 {
	return surrogate.Without(avoided, identifiers)
}
