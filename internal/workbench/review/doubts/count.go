// Package doubts finds the strings that the machine is unsure of, so that a manager
// can settle each once for all the records that nobody has opened.
package doubts

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"nanashi/internal/detect"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/project"
)

const (
	// mostListed is more than anybody settles. The next count lists those that follow the masked ones.
	mostListed = 1000
	// mostContexts are kept of a string's candidates, and as many of its near misses.
	mostContexts = 3
)

// A Counter does a store.DoubtJob.
type Counter struct {
	Store    *store.Store
	Projects *project.Cache
}

// Work counts, and stores the most frequent strings.
func (c Counter) Work(ctx context.Context, job store.DoubtJob) error {
	all := tallies{}
	for after, read := int64(0), 0; ; {
		batch, values, err := c.Store.Unopened(ctx, job.Project, after)
		if err != nil {
			return err
		}
		if len(batch) == 0 {
			return c.Store.SaveDoubts(ctx, job.Project, all.mostFrequent())
		}
		tools, err := c.Projects.Get(ctx, job.Project)
		if err != nil {
			return err
		}
		known := map[string]*detect.Known{}
		for _, s := range batch {
			subject := s.Record.Subject
			if subject == "" || known[subject] == nil {
				known[subject] = detect.KnownOf(values[subject])
				known[subject].Learn(s.Record, s.Findings) // A record without a subject has nothing stored.
			}
			all.add(s, tools.Detector.Doubts(s.Record, s.Findings, known[subject]))
		}
		after, read = batch[len(batch)-1].ID, read+len(batch)
		if err := c.Store.NoteDoubtProgress(ctx, job.Project, read); err != nil {
			return err
		}
	}
}

// Keys returns the store.DoubtKey of each of a record's doubts.
func Keys(rec record.Record, doubts []detect.Doubt) []string {
	keys, runes := make([]string, len(doubts)), make([][]rune, len(rec.Fields))
	for i, doubt := range doubts {
		if runes[doubt.Field] == nil {
			runes[doubt.Field] = []rune(rec.Fields[doubt.Field].Text)
		}
		keys[i] = store.DoubtKey(string(runes[doubt.Field][doubt.Span.Start:doubt.Span.End]))
	}
	return keys
}

type tallies map[string]*tally

type tally struct {
	store.DoubtTally
	// subjects has whose each context is.
	subjects []string
}

// add counts each string once a record, as a candidate if it is one anywhere in it.
func (all tallies) add(s store.Stored, doubts []detect.Doubt) {
	first := map[string]detect.Doubt{}
	for i, key := range Keys(s.Record, doubts) {
		if earlier, seen := first[key]; key != "" && (!seen || doubts[i].Marked && !earlier.Marked) {
			first[key] = doubts[i]
		}
	}
	for key, doubt := range first {
		if all[key] == nil {
			all[key] = &tally{DoubtTally: store.DoubtTally{Key: key}}
		}
		all[key].add(s, doubt)
	}
}

func (t *tally) add(s store.Stored, doubt detect.Doubt) {
	t.Records++
	places := &t.NearMisses
	if doubt.Marked {
		t.Marked++
		places = &t.Candidates
	}
	// One subject's notes are often copies, which would all show the same sentence.
	subject := s.Record.Subject
	if len(*places) == 0 || len(*places) < mostContexts && (subject == "" || !slices.Contains(t.subjects, subject)) {
		*places = append(*places, store.Place{Record: s.ID, Field: doubt.Field, Span: doubt.Span})
		t.subjects = append(t.subjects, subject)
	}
}

func (all tallies) mostFrequent() (listed []*store.DoubtTally) {
	sorted := slices.SortedFunc(maps.Values(all), func(a, b *tally) int {
		return cmp.Or(b.Records-a.Records, b.Marked-a.Marked, cmp.Compare(a.Key, b.Key))
	})
	for _, t := range sorted[:min(len(sorted), mostListed)] {
		listed = append(listed, &t.DoubtTally)
	}
	return listed
}
