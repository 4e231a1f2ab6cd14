package server

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/testkit/marker"
	"nanashi/internal/workbench/review"
	"nanashi/internal/workbench/review/desk"
)

// marked puts both names for each @ of a text.
func marked(text string) string { return strings.ReplaceAll(text, "@", marker.Both) }

func jsonOf(value any) string { return string(succeed(json.Marshal(value))) }

// A caller calls the routes of a clinic, written as in accessRules, as one of its people.
type caller struct {
	clinic
	*site
	name string
}

func (c caller) do(route, body string, headers ...string) reply {
	return c.call(c.fill(apiTarget(route), nil), c.fill(body, nil), append(headers, c.cookies[c.name])...)
}

func (c caller) must(route, body string, headers ...string) reply {
	c.t.Helper()
	r := c.do(route, body, headers...)
	if r.Code >= http.StatusMultipleChoices {
		c.t.Fatalf("%s: %d %s", route, r.Code, r.Body)
	}
	return r
}

func (c caller) upload(name, content string) int64 {
	c.t.Helper()
	form := "--b0undary\r\nContent-Disposition: form-data; name=\"file\"; filename=\"" + name + "\"\r\n\r\n" + content + "\r\n--b0undary--\r\n"
	return decodeReply[uploadReceipt](c.call(c.fill(apiTarget("POST P/uploads"), nil), form, c.cookies[c.name], uploadType+"0undary").want(http.StatusOK)).ID
}

// markedNotes has the names in its headers, subjects, names and free text.
func markedNotes(first, rows int) string {
	content := "患者ID,経過記録,氏名,@\n"
	for i := first; i < first+rows; i++ {
		content += fmt.Sprintf("@%d,@さんに電話で説明した。発熱はなく、連絡先は090-0000-%04d。,@,@\n", i, i)
	}
	return marked(content)
}

// decide sends a record's draft. Unless it is careless, it marks more than the machine did, which teaches a learned term, and overrides the name.
func (c caller) decide(id int64, action, more string, careless bool) {
	c.t.Helper()
	path := fmt.Sprintf("POST P/records/%d/", id)
	draft := decodeReply[review.Draft](c.must(path+"open", ""))
	note := &draft.Result.Spans[1]
	if *note = []record.Span{}; !careless {
		*note = append(*note, record.Span{End: utf8.RuneCountInString(marked("@さん")), Label: record.Name, Score: 1, Reason: record.ByReviewer})
		draft.Result.Overrides = []review.Override{{Original: marker.Both, Replacement: marked("@さん")}}
		if refused := c.do(path+"preview", jsonOf(previewRequest{Result: draft.Result})); refused.Code != http.StatusUnprocessableEntity {
			c.t.Errorf("an override that holds its original: %d", refused.Code)
		}
		draft.Result.Overrides[0].Replacement = "甲"
	}
	c.must(path+action, "{"+more+jsonOf(draft)[1:])
}

// markedClinic takes marked records through import, review, learning, rarity, groups, the sweep and a
// release. The placeholders of the clinic that it returns stand for marked things.
func (w *watch) markedClinic(t *testing.T) clinic {
	c := newClinic(t)
	s := w.open(t, c.place, Options{})
	s.Store.Chance = func(n int) int { return n - 1 } // No candidate is withheld.
	root, reviewer := caller{c, s, "root"}, caller{c, s, "reviewer"}
	for _, route := range []string{"POST /projects", "POST /me/tokens"} {
		root.must(route, marked(`{"name":"@"}`))
		root.do(route, marked(`{"name":"@"}`))
	}
	// These users never act, since the audit log is meant to name those who do.
	for _, name := range []string{marker.Japanese, marker.Latin, marker.Latin} {
		root.do("POST /users", signInBody(name, sitePassword))
		root.do("PUT P/members", `{"name":"`+name+`","role":"reviewer"}`)
	}

	c.values["{source}"] = jsonOf(marked("[strings]\n\"@病院\" = \"甲病院\"\n"))
	c.values["{name}"] = marker.Latin
	root.must("PUT P/tables", `{"name":"{name}","source":{source}}`)
	root.must("PUT P/tables", marked(`{"name":"@","source":{source}}`))
	root.must("PATCH P", marked(`{"table":"@"}`))
	root.must("POST P/dictionaries/protected/terms", marked(`{"term":"@病","label":"DISEASE"}`))
	root.must("POST P/dictionaries/rare/import", marked("@症候群\n"))
	root.must("POST P/imports", fmt.Sprintf(`{"uploads":[%d]}`, root.upload(marked("@/@.csv"), markedNotes(0, 6))))
	c.values["{upload}"] = fmt.Sprint(root.upload(marked("@.csv"), markedNotes(10, 2)))
	runJobs(s)

	records := decodeReply[desk.RecordPage](root.must("POST P/records/search", marked(`{"query":"@"}`))).Records
	if len(records) != 6 {
		t.Fatalf("%d marked records", len(records))
	}
	reviewer.decide(records[0].ID, "confirm", "", true)
	reviewer.decide(records[1].ID, "confirm", "", false)
	reviewer.decide(records[2].ID, "hold", marked(`"reason":"@",`), false)
	c.values["{confirmed}"], c.values["{record}"] = fmt.Sprint(records[1].ID), fmt.Sprint(records[3].ID)
	maps.Copy(c.values, draftValues(reviewer.must("POST P/records/{record}/open", "")))
	root.must("POST P/models", "")
	runJobs(s)
	root.must("POST P/lessons/search", `{}`).wantText(marker.Japanese)

	root.must("POST P/columns/preview", marked(`{"header":"@","treatment":"keep"}`))
	root.must("PUT P/columns", marked(`{"header":"@","treatment":"keep"}`))
	root.must("POST P/dictionaries/identifiers/terms", marked(`{"term":"@","label":"NAME"}`))
	root.do("POST P/releases", `{}`).wantProblem(http.StatusConflict, "sweep-hits")
	decision := matchDecision{Decision: "masked"}
	for _, group := range decodeReply[struct{ Groups []struct{ ID string } }](root.must("GET P/sweep", "").wantText(marker.Japanese)).Groups {
		decision.Groups = append(decision.Groups, group.ID)
	}
	root.must("POST P/sweep/verdict", jsonOf(decision))
	root.must("GET P/sweep/stored?settled=true", "").wantText(marker.Japanese)
	root.must("PUT P/rarity/settings", marked(`{"k":3,"columns":["@"]}`))
	root.must("POST P/rarity/count", "")
	root.must("POST P/rarity/search", `{}`).wantText(marker.Japanese)
	root.do("POST P/releases", `{}`)
	root.must("POST P/rarity/decide", `{"status":"accepted","matching":{}}`)
	root.must("PUT P/groups", marked(`{"plan":{"k":2,"columns":[{"header":"@"}]},"unreviewed":true}`))
	root.do("POST P/releases", `{"unreviewed":true}`)
	root.must("DELETE P/groups", "")
	root.must("POST P/sweep/task", "")
	root.must("POST P/release-task", `{"newKey":true}`)
	runJobs(s)
	c.values["{release}"] = fmt.Sprint(decodeReply[[]store.Release](root.must("GET P/releases", ""))[0].ID)
	root.must("POST P/releases/{release}/mapping", `{}`).wantText(marker.Japanese)
	labels := slices.Collect(strings.Lines(root.must("GET P/labels", "").wantText(marker.Japanese).Body.String()))
	c.values["{labels}"] = labels[len(labels)-1]

	w.searchTables(s)
	w.searchMetrics(s)
	succeed(0, s.Store.Close())
	return c
}

// erase removes a marked subject, and then each project.
func (w *watch) erase(t *testing.T, c clinic) {
	root := caller{c, w.open(t, c.place.Copy(t), Options{}), "root"}
	root.must("POST P/erase-subjects", marked(`{"subjects":["@1","@"]}`)).wantText(`"subjects":1`)
	root.do("POST P/releases/{release}/download", `{}`)
	root.do("POST P/releases/{release}/mapping", `{}`)
	root.must("POST P/releases/{release}/look-up", marked(`{"token":"@"}`))
	runJobs(root.site)
	w.searchTables(root.site)
	for _, project := range decodeReply[[]store.Project](root.must("GET /projects", "").wantText(marker.Japanese)) {
		root.must(fmt.Sprintf("POST /projects/%d/erase", project.ID), jsonOf(newProject{project.Name}))
	}
	w.search("audit log", "its export", root.must("GET /audit/export", "").wantText("erase").Body.String())
	w.searchTables(root.site)
	w.searchMetrics(root.site)
}
