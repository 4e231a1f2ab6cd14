// Package replace turns spans into output, as a replacement table says.
package replace

import (
	"cmp"
	"embed"
	"fmt"
	"hash/crc32"
	"slices"

	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
)

//go:embed tables/*.toml
var builtIn embed.FS

// guide ends every built-in table, for those who edit a copy.
//
//go:embed tables/guide.txt
var guide string

// Names lists the built-in tables, the default first.
func Names() []string {
	return []string{"tags", "letters", "symbols", "roles", "surrogate", "kamei", "tokumei", "safe-harbor"}
}

// Source returns the TOML of a built-in table.
func Source(name string) (string, bool) {
	source, err := builtIn.ReadFile("tables/" + name + ".toml")
	if err != nil {
		return "", false
	}
	return string(source) + guide, true
}

// A Table says what replaces each label and each particular string. It does
// not change once parsed, and is safe for concurrent use.
type Table struct {
	rules    [labelCount]rule
	entries  []lexicon.Entry
	strings  substitutes
	standard Standard
}

// Entries returns the table's particular strings, for the detector to find.
func (t *Table) Entries() []lexicon.Entry { return slices.Clone(t.entries) }

// A rule is an operation with its argument.
type rule struct {
	*operation
	argument string
	// sequence is the counter that numbers this rule's identifiers. Rules whose
	// output looks alike share one, so that two identifiers never meet.
	sequence labelIndex
}

// A labelIndex is a position in record.IdentifierLabels.
type labelIndex uint8

const labelCount = 10

func indexOf(l record.Label) labelIndex { return labelIndex(slices.Index(record.IdentifierLabels, l)) }

func (i labelIndex) label() record.Label { return record.IdentifierLabels[i] }

// complete gives a tag to each label without a rule, and a sequence to every rule.
func (t *Table) complete() {
	for i := range t.rules {
		r := &t.rules[i]
		if r.operation == nil {
			r.operation = tagOperation
		}
		r.sequence = labelIndex(i)
		if r.numbered && r.operation != tagOperation && r.operation != roleOperation {
			r.sequence = labelIndex(slices.IndexFunc(t.rules[:], func(other rule) bool {
				return other.operation != nil && cmp.Or(other.countsAs, other.name) == cmp.Or(r.countsAs, r.name) && other.argument == r.argument
			}))
		}
	}
}

// Operation names the operation for an identifier label, without its argument.
func (t *Table) Operation(label record.Label) string { return t.rules[indexOf(label)].name }

// TypedDateOperation names the operation that the table's treatment of typed dates amounts to.
func (t *Table) TypedDateOperation() string {
	switch t.typedDateDigits() {
	case yearDigits:
		return "year"
	case monthDigits:
		return "year-month"
	}
	if t.uses(record.Date, daysOperation) {
		return "days"
	}
	return "shift"
}

// RulesDigest is equal for tables that treat every label alike, whatever particular strings they list.
func (t *Table) RulesDigest() string {
	h := crc32.NewIEEE()
	for _, r := range t.rules {
		_, _ = fmt.Fprintf(h, "%q%q", r.name, r.argument)
	}
	return fmt.Sprintf("%08x", h.Sum32())
}
