package nanashi

import (
	"context"
	"fmt"
)

// Anonymize returns text with its identifiers replaced by numbered tags.
func Anonymize(text string) (string, error) { return defaultTable().Anonymize(text) }

// Anonymize returns text with its identifiers replaced as t says. Numbers and
// letters start again with each call.
func (t *Table) Anonymize(text string) (string, error) { return t.AnonymizeSubject("", text) }

// AnonymizeSubject is Anonymize for a text about the patient or customer with that ID.
// With a key, each subject's dates move by an offset of its own, the same in every call.
func (t *Table) AnonymizeSubject(subject, text string) (string, error) {
	engine, err := t.engine()
	if err != nil {
		return "", err
	}
	results, err := engine.AnonymizeRecords(context.Background(), []Record{{Subject: subject, Text: text}})
	if err != nil {
		return "", err
	}
	return results[0].Text, nil
}

// WithKey returns a copy of t that uses key. Without one, each call has a secret of its own.
// It refuses a table whose standard is tokumei or safe-harbor.
func (t *Table) WithKey(key *Key) (*Table, error) {
	if err := t.replacements.Standard().CheckKey(); err != nil {
		return nil, fmt.Errorf("nanashi: %w", err)
	}
	return newTable(t.replacements, key), nil
}

// A Span is a Finding in plain types.
type Span struct {
	// Start and End count Unicode code points, not bytes. End is exclusive.
	Start, End int
	Label      string
	// Protected says that the span must survive, and is not replaced.
	Protected bool
	Score     float64
	Reason    string
}

// Detect returns the identifiers and protected terms of text, in order and without overlaps.
func Detect(text string) (spans []Span, err error) {
	engine, err := defaultTable().engine()
	if err != nil {
		return nil, err
	}
	findings, err := engine.Detect(context.Background(), text)
	for _, f := range findings {
		spans = append(spans, Span{f.Start, f.End, string(f.Label), f.Label.IsProtected(), f.Score, string(f.Reason)})
	}
	return spans, err
}
