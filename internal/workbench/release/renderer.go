package release

import (
	"cmp"
	"slices"

	"nanashi/internal/detect"
	"nanashi/internal/fault"
	"nanashi/internal/pipeline"
	"nanashi/internal/record"
	"nanashi/internal/replace"
	"nanashi/internal/replace/surrogate"
	"nanashi/internal/store"
	"nanashi/internal/workbench/release/rarity"
	"nanashi/internal/workbench/review"
)

// A renderer makes output from one view of a project.
type renderer struct {
	meter *meter
	pipeline.Replacer
	// Version is that of the live model.
	Version int64
	// Readable is that of store.Setup.
	Readable map[string]bool
	project  int64
	view     *store.View
	rare     *rarity.Accepted
	key      replace.Key
	// err is the first failure of Number or Real. No output may be used once it is set.
	err  error
	real *surrogate.Real
	// known holds recent subjects of whom much is known, with knownValues values in all.
	known       map[string]*detect.Known
	knownValues int
	// disregarded lists in order the records whose overrides came after the release that is repeated.
	disregarded []int64
}

// Number makes the renderer the replace.Tokens of its scopes.
func (r *renderer) Number(value string) int {
	number, err := r.view.IDNumber(value)
	r.err = cmp.Or(r.err, err)
	return number
}

// Key is the project's own unless a release has another, so that exports shift dates alike.
func (r *renderer) Key() replace.Key { return r.key }

// scopeOf starts a subject's numbering with the overrides of its confirmed records but one.
func (r *renderer) scopeOf(subject string, last bool, except int64) (*replace.Scope, error) {
	scope, fresh := r.ScopeOf(subject, last)
	if !fresh || subject == "" {
		return scope, nil
	}
	all, err := r.overridesOf(subject, except)
	return scope, cmp.Or(err, override(scope, all))
}

// overridesOf puts the first last, so that it holds and a later one changes no record but its own.
func (r *renderer) overridesOf(subject string, except int64) (all []review.Override, err error) {
	err = r.view.Overrides(subject, func(id int64, overrides []review.Override) {
		if _, later := slices.BinarySearch(r.disregarded, id); !later && id != except {
			all = append(all, overrides...)
		}
	})
	slices.Reverse(all)
	return all, err
}

func override(scope *replace.Scope, overrides []review.Override) error {
	for _, o := range overrides {
		if err := scope.Override(o.Original, o.Replacement); err != nil {
			return fault.New(fault.Invalid, "override-contains-original.release", "%v", err)
		}
	}
	return nil
}

// applyOwn is scope.Apply with a record's own overrides ahead of its subject's.
func applyOwn(scope *replace.Scope, own []review.Override, rec record.Record, spans [][]record.Span) ([]record.Output, error) {
	if len(own) > 0 {
		defer scope.SaveOverrides()()
	}
	if err := override(scope, own); err != nil {
		return nil, err
	}
	return scope.Apply(rec, spans), nil
}

// resultOf returns a record's decision or, for want of one, its candidates.
func (r *renderer) resultOf(s store.Stored) (review.Result, error) {
	switch {
	case s.State == review.Confirmed:
		return decisionOf(s)
	case !hasText(s.Record):
		return review.Empty(s.Record), nil
	}
	return r.candidates(s.Record, s.Findings)
}

func hasText(rec record.Record) bool {
	return slices.ContainsFunc(rec.Fields, func(f record.Field) bool { return f.Treatment.Examined() && f.Text != "" })
}

// decisionOf refuses a decision that would leave a field unexamined.
func decisionOf(s store.Stored) (review.Result, error) {
	if s.Decision == nil || len(s.Decision.Spans) != len(s.Record.Fields) {
		return review.Result{}, fault.New(fault.Conflict, "damaged-decision", "the decision on record %d does not fit it: reopen and confirm it again", s.ID)
	}
	for i, spans := range s.Decision.Spans {
		s.Decision.Spans[i] = rarity.Unmarked(spans)
	}
	return review.Result{Spans: confirmed(s.Decision.Spans), Overrides: s.Decision.Overrides}, nil
}

// confirmed returns spans without the machine's doubts, which a person has settled.
func confirmed(spans [][]record.Span) [][]record.Span {
	settled := make([][]record.Span, len(spans))
	for i := range spans {
		settled[i] = slices.Clone(spans[i])
		for j := range settled[i] {
			settled[i][j].Score = max(settled[i][j].Score, record.Sure)
		}
	}
	return settled
}

func (r *renderer) candidates(rec record.Record, stored record.Findings) (review.Result, error) {
	findings := r.findingsOf(rec, stored)
	known, err := r.knownOf(rec, findings)
	if err != nil {
		return review.Result{}, err
	}
	return review.Result{Spans: r.Detector.Resolve(rec, findings, known)}.Fitted(rec), nil
}

func (r *renderer) knownOf(rec record.Record, findings record.Findings) (*detect.Known, error) {
	known := r.known[rec.Subject]
	if known == nil {
		values, err := r.view.Known(rec.Subject)
		if err != nil {
			return nil, err
		}
		known = detect.KnownOf(values)
		r.keepKnown(rec.Subject, known)
		known.Learn(rec, findings) // A record without a subject has nothing stored.
	}
	return known, nil
}

// keepKnown keeps what is costly to read again, in bounded memory. A subject of very many
// values counts as one of fewer, so that two such do not evict each other.
func (r *renderer) keepKnown(subject string, known *detect.Known) {
	const mostValues = 100_000
	values := len(known.Values())
	if values < store.ManyValues {
		return
	}
	if r.knownValues += min(values, mostValues/100); r.knownValues > mostValues {
		clear(r.known)
		r.knownValues = 0
	}
	r.known[subject] = known
}

// findingsOf examines a record that has no stored findings.
func (r *renderer) findingsOf(rec record.Record, stored record.Findings) record.Findings {
	if len(stored) == len(rec.Fields) {
		return stored
	}
	return r.Detector.Examine(rec)
}
