package main

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"nanashi/bench/rig"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/review"
	"nanashi/internal/workbench/review/desk"
)

const (
	mostConfirmations = 1000
	repeats           = 20
	targetMs          = 200
)

// A client calls one project's API and times each call.
type client struct {
	rig.Client
	times []time.Duration
	// slow lists the reports of repeated calls that miss the target.
	slow []string
	// err is the first failure, after which no call is made.
	err error
}

func (c *client) call(method, path string, body, answer any) {
	if c.err == nil {
		var took time.Duration
		took, c.err = c.Call(method, path, body, answer)
		c.times = append(c.times, took)
	}
}

// report prints the calls since the last report.
func (c *client) report(what string) {
	if c.err != nil {
		return
	}
	at := func(percent int) float64 { return rig.Percentile(c.times, percent) }
	fmt.Printf("%6d %8.1f %8.1f %8.1f  %s\n", len(c.times), at(50), at(95), at(100), what)
	if len(c.times) > 1 && at(95) > targetMs {
		c.slow = append(c.slow, what)
	}
	c.times = nil
}

func (c *client) measure(records int) error {
	fmt.Printf("%6s %8s %8s %8s\n", "calls", "p50 ms", "p95 ms", "max ms")
	c.measureQueue(min(mostConfirmations, records/20))
	for _, state := range []review.State{"", review.Pending, review.Confirmed, review.Held} {
		for range repeats {
			c.call(http.MethodPost, "/records/search", store.RecordFilter{State: state}, new(desk.RecordPage))
		}
		c.report(fmt.Sprintf("list, state %q", state))
	}
	for range repeats {
		c.call(http.MethodPost, "/records/search", store.RecordFilter{After: int64(records * 9 / 10)}, new(desk.RecordPage))
	}
	c.report("list, a late page")
	for range repeats {
		c.call(http.MethodPost, "/records/search", store.RecordFilter{Query: surnames[0]}, new(desk.RecordPage))
	}
	c.report("search, a common name")
	c.measureRareSearch()
	c.measureLongRecord(int64(records + 1))
	c.measurePages()
	if c.err == nil {
		fmt.Printf("%d above %d ms at the 95th percentile: %s\n", len(c.slow), targetMs, strings.Join(c.slow, "; "))
	}
	return c.err
}

// measureQueue holds every twentieth record, so that the held list has rows too.
func (c *client) measureQueue(confirmations int) {
	var next desk.Next
	c.call(http.MethodPost, "/next", struct{}{}, &next)
	c.report("the first record after start-up")
	for i := 0; i < confirmations && c.err == nil; i++ {
		r, action := next.Review, "confirm"
		body := map[string]any{"version": r.Version, "result": r.Result}
		if i%20 == 0 {
			action, body["reason"] = "hold", "second opinion"
		}
		next = desk.Next{}
		c.call(http.MethodPost, fmt.Sprintf("/records/%d/%s", r.ID, action), body, &next)
	}
	c.report("confirm (or hold) and next")
}

func (c *client) measureRareSearch() {
	began, found := time.Now(), 0
	for range repeats {
		for filter := (store.RecordFilter{Query: rareWord}); ; {
			var page desk.RecordPage
			c.call(http.MethodPost, "/records/search", filter, &page)
			found += len(page.Records)
			if filter.After = page.After; page.After == 0 {
				break
			}
		}
	}
	if c.err == nil && found != repeats {
		c.err = fmt.Errorf("%d searches found the rare word %d times", repeats, found)
	}
	c.report(fmt.Sprintf("search, a rare word (%d ms to read all records)", time.Since(began).Milliseconds()/repeats))
}

func (c *client) measureLongRecord(id int64) {
	path := fmt.Sprintf("/records/%d/", id)
	_, result := longNote()
	var r desk.Review
	c.call(http.MethodPost, path+"open", struct{}{}, &r)
	c.report(fmt.Sprintf("%d characters: first open", longLength))
	for _, step := range []struct {
		method, action string
		body           func() any
	}{
		{http.MethodPut, "draft", func() any { return review.Draft{Version: r.Version, Result: result} }},
		{http.MethodPost, "open", func() any { return struct{}{} }},
		{http.MethodPost, "preview", func() any { return map[string]any{"result": result} }},
		{http.MethodPost, "occurrences", func() any { return map[string]any{"field": 0, "start": 0, "end": 2, "label": record.Name} }},
	} {
		for range repeats {
			c.call(step.method, path+step.action, step.body(), &r)
		}
		c.report(fmt.Sprintf("%d characters, %d spans: %s", longLength, longSpans, step.action))
	}
}
