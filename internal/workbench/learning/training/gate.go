package training

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strconv"
	"unicode/utf8"

	"nanashi/internal/detect/tagger"
	"nanashi/internal/format/labelled"
	"nanashi/internal/workbench/learning"
)

// A Case is a confirmed record. A higher ID is taken to be a newer one.
type Case struct {
	ID int64
	// Subject names the patient. Without one, the record is its own subject.
	Subject string
	// Documents has one document for each free-text field.
	Documents []labelled.Document
}

const (
	maxMisses = 200

	leastTrained, leastHeldOut, leastHeldOutIdentifiers = 10, 3, 10

	// These bound an attempt's time and memory, in characters.
	maxTrained, maxHeldOut, maxReplayed = 1_000_000, 250_000, 50_000
)

// Attempt trains a model on four fifths of the subjects and judges it against
// current, which is nil for the built-in model. It uses one core. The model is
// returned even if it is refused, except for the reason TooLittleData.
func Attempt(ctx context.Context, current *tagger.Model, cases []Case) (*tagger.Model, learning.Report, error) {
	trained, heldOut := split(cases)
	report := learning.Report{Reasons: []string{}, NewlyMissed: []learning.Miss{}}
	if len(trained) < leastTrained || len(heldOut) < leastHeldOut ||
		countIdentifiers(trained) == 0 || countIdentifiers(heldOut) < leastHeldOutIdentifiers {
		report.Reasons = append(report.Reasons, learning.TooLittleData)
		return nil, report, nil
	}
	var documents []labelled.Document
	for _, c := range trained {
		documents = append(documents, c.Documents...)
	}
	model, err := Train(ctx, documents)
	if err != nil {
		return nil, learning.Report{}, err
	}
	report.Trained = len(trained)
	if err := judge(ctx, &report, current, model, heldOut, sample(trained)); err != nil {
		return nil, learning.Report{}, err
	}
	return model, report, nil
}

// split holds a subject out by its name alone, so that it stays held out as the
// project grows and no earlier model has seen it either.
func split(cases []Case) (trained, heldOut []Case) {
	for _, c := range slices.SortedFunc(slices.Values(cases), func(a, b Case) int { return cmp.Compare(b.ID, a.ID) }) {
		if hash(cmp.Or(c.Subject, "\x00"+strconv.FormatInt(c.ID, 10)))%5 == 0 {
			heldOut = append(heldOut, c)
		} else {
			trained = append(trained, c)
		}
	}
	return within(trained, maxTrained), within(heldOut, maxHeldOut)
}

// sample draws old and new records alike for the replay.
func sample(cases []Case) []Case {
	rank := func(c Case) uint64 { return hash(strconv.FormatInt(c.ID, 10)) }
	return within(slices.SortedFunc(slices.Values(cases), func(a, b Case) int { return cmp.Compare(rank(a), rank(b)) }), maxReplayed)
}

func hash(s string) uint64 {
	sum := sha256.Sum256([]byte(s))
	return binary.BigEndian.Uint64(sum[:])
}

// within returns the first cases that fit into a number of characters.
func within(cases []Case, room int) []Case {
	var kept []Case
	for _, c := range cases {
		size := 0
		for _, d := range c.Documents {
			size += utf8.RuneCountInString(d.Text)
		}
		if size <= room {
			kept, room = append(kept, c), room-size
		}
	}
	return kept
}

func countIdentifiers(cases []Case) (n int) {
	for _, c := range cases {
		for _, d := range c.Documents {
			for _, span := range d.Spans {
				if span.Label.IsIdentifier() {
					n++
				}
			}
		}
	}
	return n
}

// judge fills in the figures and the decision.
func judge(ctx context.Context, r *learning.Report, current, model *tagger.Model, heldOut, replayed []Case) error {
	site, builtin := newContest(current, model), newContest(current, model)
	var err error
	if r.HeldOut, err = site.compare(ctx, heldOut); err != nil {
		return err
	}
	if r.Replay, err = site.compare(ctx, replayed); err != nil {
		return err
	}
	if r.Regression, err = builtin.compare(ctx, regressionCases()); err != nil {
		return err
	}
	r.NewlyMissed = append(r.NewlyMissed, site.missed[:min(len(site.missed), maxMisses)]...)

	// The yardstick is the built-in model, or small losses would add up over versions.
	r.Judge(builtinScore(), site.dropsSureMasks())
	return nil
}
