package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"nanashi/bench/rig"
	"nanashi/internal/record"
	"nanashi/internal/workbench/review"
	"nanashi/internal/workbench/review/desk"
)

// review has the server run as it does by default: it learns learned terms, trains after
// every 50 confirmations and does the detection of an import.
func (p project) review(ctx context.Context) error {
	tokens, err := p.inHelper("reviewers")
	if err != nil {
		return err
	}
	if err := p.WriteNotes("more.csv", p.size, max(p.size/2, 100_000)); err != nil {
		return err
	}
	fmt.Printf("%d reviewers look at each record for %v to %v, and edit one in %d\n", len(tokens), *think/2, *think*3/2, editEvery)
	u, err := p.Serve("--fast", func(address string) error {
		people := make([]*person, len(tokens))
		for i, token := range tokens {
			people[i] = &person{Client: rig.Client{Project: address, Token: token}, random: rand.New(rand.NewPCG(1, uint64(i)))} //nolint:gosec // The same every time.
			if _, err := people[i].Call(http.MethodPost, "/next", struct{}{}, &people[i].next); err != nil {
				return err
			}
		}
		if err := p.round(ctx, "at rest", people, *think); err != nil {
			return err
		}
		if err := p.round(ctx, "without thinking", people, 0); err != nil {
			return err
		}
		return p.roundDuringImport(ctx, people)
	})
	if err != nil {
		return err
	}
	var trained, accepted, learned, refreshed int
	err = p.db.QueryRowContext(ctx, `SELECT (SELECT COUNT(*) FROM models), (SELECT COUNT(*) FROM models WHERE accepted),
		(SELECT COUNT(*) FROM lessons), (SELECT COUNT(*) FROM records WHERE model > 0)`).Scan(&trained, &accepted, &learned, &refreshed)
	fmt.Printf("%8.2f s, CPU %6.2f s, peak %4d MB  serve --fast: %d lessons, %d models trained, %d accepted, %d records examined by those\n",
		u.Wall.Seconds(), u.CPU.Seconds(), u.Peak>>20, learned, trained, accepted, refreshed)
	return err
}

// roundDuringImport begins once the import has checked its file and is storing it, and ends no later than the import.
func (p project) roundDuringImport(ctx context.Context, people []*person) error {
	importing := p.Command("import more.csv --fast --no-wait")
	if err := importing.Start(); err != nil {
		return err
	}
	running, ended := context.WithCancelCause(ctx)
	go func() { ended(importing.Wait()) }()
	defer func() {
		_ = importing.Process.Kill() // It may have ended.
		<-running.Done()
	}()
	before := p.size
	for before == p.size {
		time.Sleep(100 * time.Millisecond)
		var err error
		if before, err = p.count(running, ""); err != nil {
			return fmt.Errorf("the second import: %w", errors.Join(err, context.Cause(running)))
		}
	}
	began := time.Now()
	if err := p.round(running, "during an import", people, *think); err != nil {
		return err
	}
	after, err := p.count(ctx, "")
	fmt.Printf("    the import into the same project stored %.0f records/s meanwhile\n", float64(after-before)/time.Since(began).Seconds())
	return err
}

// round lasts for the period, or until ctx ends.
func (p project) round(ctx context.Context, name string, people []*person, thinking time.Duration) error {
	lasting, cancel := context.WithTimeout(ctx, *period)
	defer cancel()
	l, err := p.watch(context.WithoutCancel(ctx), func() error {
		failures := make([]error, len(people))
		var all sync.WaitGroup
		for i, person := range people {
			all.Go(func() { failures[i] = person.work(lasting, thinking) })
		}
		all.Wait()
		return errors.Join(failures...)
	})
	var times []time.Duration
	refused := 0
	for _, person := range people {
		times, refused = append(times, person.times...), refused+person.refused
	}
	if err != nil || len(times) == 0 {
		return errors.Join(err, fmt.Errorf("%s: stopped after %d confirmations", name, len(times)))
	}
	fmt.Printf("  confirm and next, %s: p50 %.0f ms, p95 %.0f ms, p99 %.0f ms, max %.0f ms; %d in %.0f s, %.1f/s, %d refused for their rate\n    %s\n", name,
		rig.Percentile(times, 50), rig.Percentile(times, 95), rig.Percentile(times, 99), rig.Percentile(times, 100),
		len(times), l.wall.Seconds(), float64(len(times))/l.wall.Seconds(), refused, l.per(len(times), "confirmation"))
	return nil
}

// A person is a simulated reviewer, with the figures of the last round.
type person struct {
	rig.Client
	random  *rand.Rand
	next    desk.Next
	times   []time.Duration
	refused int
}

const editEvery = 5

func (p *person) work(ctx context.Context, thinking time.Duration) error {
	p.times, p.refused = nil, 0
	// The first pause spreads the people over a whole cycle.
	for pause := p.random.Float64(); p.next.Review != nil; pause = 0.5 + p.random.Float64() {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Duration(pause * float64(thinking))):
		}
		if err := p.confirm(p.next.Review); errors.Is(err, rig.ErrTooFast) {
			p.refused++
			time.Sleep(100 * time.Millisecond)
		} else if err != nil {
			return err
		}
	}
	return errors.New("the reviewers have run out of records: raise -records or shorten -period")
}

func (p *person) confirm(r *desk.Review) error {
	path := fmt.Sprintf("/records/%d/", r.ID)
	if r.ID%editEvery == 0 {
		edit(r)
		if _, err := p.Call(http.MethodPost, path+"preview", map[string]any{"result": r.Result}, new(any)); err != nil {
			return err
		}
		if _, err := p.Call(http.MethodPut, path+"draft", review.Draft{Version: r.Version, Result: r.Result}, r); err != nil {
			return err
		}
	}
	var next desk.Next
	took, err := p.Call(http.MethodPost, path+"confirm", review.Draft{Version: r.Version, Result: r.Result}, &next)
	if err == nil {
		p.next, p.times = next, append(p.times, took)
	}
	return err
}

// edit gives a note's date a replacement of its own, and marks the invented name of a rare
// disease, which becomes a learned term to seek in all confirmed records.
func edit(r *desk.Review) {
	const nameLength = 4
	note := len(r.Fields) - 1
	spans := r.Result.Spans[note]
	date, _, _ := strings.Cut(r.Fields[note].Text, "、")
	r.Result.Overrides = []review.Override{{Original: date, Replacement: "某日"}}
	if before, _, rare := strings.Cut(r.Fields[note].Text, "症候群"); rare {
		end := utf8.RuneCountInString(before)
		mark := record.Span{Start: end - nameLength, End: end, Label: record.Name, Score: 1, Reason: record.ByReviewer}
		spans = append(slices.DeleteFunc(spans, mark.Overlaps), mark)
		record.SortSpans(spans)
	}
	r.Result.Spans[note] = spans
}
