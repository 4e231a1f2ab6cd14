package store

import (
	"iter"

	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
)

// A Pipeline works out what the store keeps beside a record, in the transaction that changes it.
type Pipeline interface {
	// Known returns what a record says of its subject. findings may be nil.
	Known(r record.Record, findings record.Findings) []record.Value
	// NeedsReading reports whether a person must review a record.
	NeedsReading(r record.Record, findings record.Findings) bool
	// Uncertainty puts first the records that the model is least sure of.
	Uncertainty(findings record.Findings) int64
	// IDs returns the values that a record's tokens number.
	IDs(r record.Record) []string
	// TableStrings returns the particular strings of a replacement table.
	TableStrings(source string) ([]lexicon.Entry, error)
	// Forget takes identifiers out of a Recipe's Avoided.
	Forget(avoided []uint64, identifiers iter.Seq2[string, record.Label]) []uint64
}
