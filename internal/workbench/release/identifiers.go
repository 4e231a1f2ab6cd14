package release

import (
	"cmp"
	"hash/maphash"

	"nanashi/internal/detect"
	"nanashi/internal/record"
	"nanashi/internal/store"
)

// An identifier is one that the project knows of, with where it comes from.
type identifier struct {
	record.Value
	// subject is empty for an entry of a dictionary, and in a record that names none.
	subject string
	// record is 0 unless one record gave the value.
	record int64
	trust  detect.Trust
}

// eachIdentifier visits every identifier confirmed or known in the project, inside a
// release or not: those of columns, decisions, imported labels, the identifier dictionary
// and learned terms, and the machine's guesses but for those that reviewers removed. Values are
// folded and may repeat. Dates are among them, and ages are not.
func (r *renderer) eachIdentifier(visit func(subject string, v record.Value)) error {
	_, err := r.eachSource(func(id identifier) { visit(id.subject, id.Value) })
	return err
}

// removals holds the guesses that reviewers removed.
type removals struct {
	seed  maphash.Seed
	texts map[uint64]bool
}

func (r removals) add(v record.Value)      { r.texts[maphash.String(r.seed, v.Text)] = true }
func (r removals) has(v record.Value) bool { return r.texts[maphash.String(r.seed, v.Text)] }

// marksOf returns what people marked in a record, here or before its import.
func marksOf(s store.Stored) [][]record.Span {
	if result := cmp.Or(s.Decision, s.Preset); result != nil {
		return result.Spans
	}
	return nil
}

// eachSource is eachIdentifier that tells where each comes from.
func (r *renderer) eachSource(visit func(identifier)) (removals, error) {
	// A guess that was removed here and confirmed there is visited as a decision.
	removed := removals{maphash.MakeSeed(), map[uint64]bool{}}
	err := r.view.AllRecords(func(s store.Stored) error {
		r.meter.step()
		for _, v := range detect.Marked(s.Record, marksOf(s)) {
			visit(identifier{v, s.Record.Subject, s.ID, trustOf(v, detect.ByStatement)})
		}
		if s.Decision == nil {
			return nil
		}
		for _, v := range detect.Guessed(s.Record, s.Findings, marksOf(s)) {
			removed.add(v)
		}
		return nil
	})
	if err != nil {
		return removed, err
	}
	guess := func(subject string, id int64, v record.Value) {
		if !removed.has(v) {
			visit(identifier{v, subject, id, detect.ByGuess})
		}
	}
	if err := r.view.Guesses(func(subject string, v record.Value) { guess(subject, 0, v) }); err != nil {
		return removed, err
	}
	err = r.view.UndecidedWithoutSubject(func(s store.Stored) error {
		for _, v := range detect.Guessed(s.Record, s.Findings, nil) {
			guess("", s.ID, v)
		}
		return nil
	})
	if err != nil {
		return removed, err
	}
	return removed, r.view.ListedIdentifiers(func(listed record.Value) {
		if v, ok := detect.NewValue(listed.Text, listed.Label, listed.Stated); ok {
			visit(identifier{Value: v, trust: trustOf(v, detect.ByList)})
		}
	})
}

// trustOf returns ifStated for a stated value. Any other comes from a mark.
func trustOf(v record.Value, ifStated detect.Trust) detect.Trust {
	if v.Stated {
		return ifStated
	}
	return detect.ByMark
}
