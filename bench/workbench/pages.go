package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"nanashi/internal/store"
	"nanashi/internal/workbench/release"
	"nanashi/internal/workbench/release/groups"
)

// pages has the requests that the other pages make on opening, below the project's address.
// A POST searches, with no conditions.
var pages = []struct{ name, requests string }{
	{"every page", " /outlook /jobs"},
	{"import", "/imports /columns"},
	{"dashboard", "/dashboard /estimate"},
	{"settings", "/settings /members"},
	{"tables", "/tables"},
	{"dictionaries", "POST/dictionaries/identifiers/search POST/dictionaries/protected/search /dictionaries/identifiers/imports POST/lessons/search /lessons/waiting /flags"},
	{"doubtful strings", "/doubts/count /doubts /doubts/settled"},
	{"model", "/model /models"},
	{"rare terms", "/rarity POST/rarity/search"},
	{"groups", "/groups /groups/columns"},
	{"release", "/export/readiness /releases /release-task"},
	{"sweep", "/sweep/task /sweep/stored /sweep/stored?after=25 /sweep/stored?settled=true"},
	{"audit log", "/audit /audit/search?action=hold"},
}

// measurePages goes on after a request that fails, since the workspace took long to fill.
func (c *client) measurePages() {
	if c.err != nil {
		return
	}
	var failures error
	goOn := func() { failures, c.err, c.times = errors.Join(failures, c.err), nil, nil }
	defer func() { c.err = failures }()
	c.await("/sweep/task", func(answer string) bool { return strings.Contains(answer, `"state":"done"`) })
	goOn()
	c.await("/doubts/count", func(answer string) bool { return strings.Contains(answer, `"running":false`) })
	var doubts store.DoubtPage
	if c.call(http.MethodGet, "/doubts", nil, &doubts); c.err == nil && len(doubts.Doubts) == 0 {
		c.err = errors.New("the list of doubtful strings is empty, so its time would say nothing")
	}
	goOn()
	began := time.Now()
	c.call(http.MethodPost, "/rarity/count", struct{}{}, new(json.RawMessage))
	c.finished("/rarity/count", began)
	goOn()
	for _, page := range pages {
		for request := range strings.SplitSeq(page.requests, " ") {
			method, body := http.MethodGet, any(nil)
			path, searches := strings.CutPrefix(request, "POST")
			if searches {
				method, body = http.MethodPost, struct{}{}
			}
			var answer json.RawMessage
			for range repeats {
				c.call(method, path, body, &answer)
			}
			c.report(fmt.Sprintf("%s: %s (%d bytes)", page.name, "."+path, len(answer)))
			goOn()
		}
	}
	c.measureGroupedRelease()
	goOn()
}

// measureGroupedRelease times the release page with a group plan, which reads every record once after each change.
func (c *client) measureGroupedRelease() {
	var answer json.RawMessage
	plan := groups.Plan{K: 2, Columns: []groups.Choice{{Facilities: true, History: true}}}
	c.call(http.MethodPut, "/groups", release.GroupTrial{Plan: plan}, &answer)
	c.report("groups: apply a plan")
	page := func(name string) {
		for range repeats {
			c.call(http.MethodGet, "/export/readiness?quick=true", nil, &answer)
		}
		c.report("release with a group plan: " + name)
	}
	page("after a change")
	c.call(http.MethodGet, "/export/readiness", nil, &answer)
	c.report("forming the groups behind that page")
	page("once they are formed")
}

// await starts long work, whose result a page then lists.
func (c *client) await(path string, done func(answer string) bool) {
	const longest = 30 * time.Minute
	began := time.Now()
	var answer json.RawMessage
	c.call(http.MethodPost, path, nil, &answer)
	for answer = nil; c.err == nil && !done(string(answer)); time.Sleep(100 * time.Millisecond) {
		if c.call(http.MethodGet, path, nil, &answer); time.Since(began) > longest || strings.Contains(string(answer), `"state":"failed"`) {
			c.err = errors.New(path + " does not finish: " + string(answer))
		}
	}
	c.finished(path, began)
}

func (c *client) finished(path string, began time.Time) {
	if c.err == nil {
		fmt.Printf("%33s  (.%s took %.1f s)\n", "", path, time.Since(began).Seconds())
	}
}
