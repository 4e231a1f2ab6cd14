package server

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"nanashi/internal/store"
	"nanashi/internal/testkit/storetest"
	"nanashi/internal/workbench/jobs"
	"nanashi/internal/workbench/review/desk"
)

// callers rise in rank: each may do whatever those before may. The outsider is the admin of another project.
var callers = []string{"signed-out", "outsider", "reviewer", "manager", "admin", "root"}

// An accessRule names the lowest caller who may use a route, and a valid request.
type accessRule struct{ lowest, body, query, header string }

const (
	draftBody  = `"version":{version},"result":{result},"activeMs":1`
	uploadType = "Content-Type: multipart/form-data; boundary=b"
	uploadBody = "--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.csv\"\r\n\r\n" +
		"患者ID,本文\n1001,電話は090-0000-1111です。\n1002,電話は090-0000-2222です。\n\r\n--b--\r\n"
)

// accessRules must list every route. P stands for /projects/{project}.
var accessRules = map[string]accessRule{
	"GET /sign-in":  {lowest: "signed-out"},
	"POST /sign-in": {lowest: "signed-out", body: signInBody("guest", sitePassword)},
	"POST /enter":   {lowest: "signed-out", body: `{"token":"{entry}"}`},
	// Once there is an administrator nobody may, whatever link they kept.
	"POST /set-up": {lowest: "nobody", body: `{"token":"{set-up}","name":"new","password":"another long one"}`},

	"POST /sign-out":            {lowest: "outsider"},
	"GET /me":                   {lowest: "outsider"},
	"PUT /me/password":          {lowest: "outsider", body: `{"current":"` + sitePassword + `","password":"another long one"}`},
	"GET /me/tokens":            {lowest: "outsider"},
	"POST /me/tokens":           {lowest: "outsider", body: `{"name":"etl"}`},
	"DELETE /me/tokens/{token}": {lowest: "outsider"},
	"POST /detect":              {lowest: "outsider", body: `{"text":"a"}`},
	"POST /anonymize":           {lowest: "outsider", body: `{"text":"a"}`},
	"GET /projects":             {lowest: "outsider"},

	"POST /reveal":               {lowest: "outsider", body: `{"text":"a","mapping":"` + emptyMapping + `"}`},
	"POST /document/mapping":     {lowest: "outsider", body: `{"mapping":"` + emptyMapping + `"}`},
	"POST /document/examine":     {lowest: "outsider", body: `{"document":{"text":"a"}}`},
	"POST /document/occurrences": {lowest: "outsider", body: `{"document":{"text":"a"},"mark":{"field":0,"start":0,"end":1,"label":"NAME"}}`},
	"POST /document/preview":     {lowest: "outsider", body: `{"document":{"text":"a"},"result":{"spans":[[]],"overrides":[]}}`},
	"POST /document/write":       {lowest: "outsider", body: `{"document":{"text":"a"},"result":{"spans":[[]],"overrides":[]}}`},

	"GET P":                                   {lowest: "reviewer"},
	"POST P/next":                             {lowest: "reviewer", body: `{}`},
	"POST P/records/search":                   {lowest: "reviewer", body: `{"query":"090"}`},
	"POST P/records/{record}/open":            {lowest: "reviewer"},
	"POST P/records/{record}/leave":           {lowest: "reviewer"},
	"POST P/records/{record}/reopen":          {lowest: "reviewer"},
	"PUT P/records/{record}/draft":            {lowest: "reviewer", body: `{` + draftBody + `}`},
	"POST P/records/{record}/confirm":         {lowest: "reviewer", body: `{` + draftBody + `}`},
	"POST P/records/{record}/hold":            {lowest: "reviewer", body: `{` + draftBody + `,"reason":"unsure"}`},
	"POST P/records/{record}/preview":         {lowest: "reviewer", body: `{"result":{result}}`},
	"POST P/records/{record}/occurrences":     {lowest: "reviewer", body: `{"field":1,"start":0,"end":2,"label":"NAME"}`},
	"GET P/settings":                          {lowest: "reviewer"},
	"GET P/tables":                            {lowest: "reviewer"},
	"POST P/tables/form":                      {lowest: "reviewer", body: `{"source":{source},"rules":[{"label":"NAME","op":"fixed","argument":"a"}],"add":[{"term":"b1","label":"NAME"}]}`},
	"POST P/tables/preview":                   {lowest: "reviewer", body: `{"source":{source},"text":"a"}`},
	"POST P/dictionaries/{dictionary}/search": {lowest: "reviewer", body: `{}`},
	"GET P/dictionaries/{dictionary}/export":  {lowest: "reviewer"},

	"POST P/records/{record}/take-over":                   {lowest: "manager"},
	"PUT P/settings":                                      {lowest: "manager", body: `{"reviewers":2,"secondShare":0,"maxRounds":2,"uncertainFirst":false,"learning":true,"trainEvery":50}`},
	"PATCH P":                                             {lowest: "manager", body: `{"table":"symbols"}`},
	"PUT P/tables":                                        {lowest: "manager", body: `{"name":"new","source":{source}}`},
	"DELETE P/tables/{name}":                              {lowest: "manager"},
	"POST P/dictionaries/{dictionary}/terms":              {lowest: "manager", body: `{"term":"橋本病","label":"DISEASE"}`},
	"DELETE P/dictionaries/{dictionary}/terms/{term}":     {lowest: "manager"},
	"POST P/dictionaries/{dictionary}/columns":            {lowest: "manager", body: "病名,コード\n橋本病,E063\n"},
	"POST P/dictionaries/{dictionary}/import":             {lowest: "manager", body: "橋本病\n"},
	"POST P/uploads":                                      {lowest: "manager", body: uploadBody, header: uploadType},
	"DELETE P/uploads/{upload}":                           {lowest: "manager"},
	"POST P/uploads/{upload}/preview":                     {lowest: "manager", body: `{}`},
	"POST P/imports/survey":                               {lowest: "manager", body: `{"uploads":[{upload}]}`},
	"POST P/imports":                                      {lowest: "manager", body: `{"uploads":[{upload}]}`},
	"GET P/imports":                                       {lowest: "manager"},
	"DELETE P/imports/{import}":                           {lowest: "manager", query: "?discardReviews=true"},
	"GET P/imports/{import}/undo":                         {lowest: "manager"},
	"POST P/columns/preview":                              {lowest: "manager", body: `{"header":"患者ID","treatment":"keep"}`},
	"GET P/dictionaries/{dictionary}/imports":             {lowest: "manager"},
	"DELETE P/dictionaries/{dictionary}/imports/{import}": {lowest: "manager"},
	"GET P/columns":                                       {lowest: "manager"},
	"PUT P/columns":                                       {lowest: "manager", body: `{"header":"患者ID","treatment":"drop"}`},
	"GET P/labels":                                        {lowest: "manager"},
	"POST P/labels":                                       {lowest: "manager", body: "{labels}"},
	"GET P/estimate":                                      {lowest: "manager"},
	"GET P/dashboard":                                     {lowest: "manager"},
	"GET P/export/summary":                                {lowest: "manager"},
	"GET P/export":                                        {lowest: "manager"},

	"GET P/export/readiness":             {lowest: "manager"},
	"GET P/releases":                     {lowest: "manager"},
	"POST P/releases":                    {lowest: "manager", body: `{}`},
	"POST P/releases/{release}/download": {lowest: "manager", body: `{}`},
	"GET P/releases/{release}/report":    {lowest: "manager"},
	"GET P/releases/{release}/manifest":  {lowest: "manager"},
	"POST P/releases/{release}/finalise": {lowest: "manager"},
	"POST P/releases/{release}/mapping":  {lowest: "admin", body: `{}`},
	"POST P/releases/{release}/look-up":  {lowest: "admin", body: `{"token":"ID000001"}`},

	"GET P/exercises": {lowest: "reviewer"},

	"GET P/doubts":           {lowest: "manager"},
	"GET P/doubts/count":     {lowest: "manager"},
	"POST P/doubts/count":    {lowest: "manager"},
	"POST P/doubts/settle":   {lowest: "manager", body: `{"text":"東棟","label":"FACILITY","readable":true}`},
	"GET P/doubts/settled":   {lowest: "manager"},
	"POST P/doubts/unsettle": {lowest: "manager", body: `{"id":1}`},

	"GET P/rarity":          {lowest: "manager"},
	"PUT P/rarity/settings": {lowest: "manager", body: `{"k":3,"columns":["患者ID"]}`},
	"POST P/rarity/count":   {lowest: "manager"},
	"POST P/rarity/search":  {lowest: "manager", body: `{}`},
	"POST P/rarity/decide":  {lowest: "manager", body: `{"status":"accepted","matching":{}}`},

	"GET P/model":                 {lowest: "manager"},
	"PUT P/model":                 {lowest: "manager", body: `{"version":0}`},
	"GET P/models":                {lowest: "manager"},
	"POST P/models":               {lowest: "manager"},
	"GET P/models/{model}/misses": {lowest: "manager"},

	"POST P/lessons/search":           {lowest: "reviewer", body: `{}`},
	"GET P/lessons/waiting":           {lowest: "manager"},
	"POST P/lessons/accept":           {lowest: "manager", body: `{"lesson":1}`},
	"POST P/lessons/remove":           {lowest: "manager", body: `{"lesson":1}`},
	"GET P/sweep":                     {lowest: "manager"},
	"POST P/sweep/verdict":            {lowest: "manager", body: `{"groups":[],"verdict":"none"}`},
	"POST P/sweep/task":               {lowest: "manager"},
	"GET P/sweep/task":                {lowest: "manager"},
	"GET P/sweep/stored":              {lowest: "manager"},
	"GET P/sweep/stored/{record}":     {lowest: "manager"},
	"GET P/outlook":                   {lowest: "reviewer"},
	"POST P/release-task":             {lowest: "manager", body: `{}`},
	"GET P/release-task":              {lowest: "manager"},
	"GET P/releases/{release}/zip":    {lowest: "manager"},
	"DELETE P/releases/{release}/zip": {lowest: "manager"},
	"GET P/flags":                     {lowest: "manager"},
	"POST P/flags/restore":            {lowest: "manager", body: `{"flag":1}`},
	"POST P/flags/dismiss":            {lowest: "manager", body: `{"flag":1}`},

	"POST P/erase-subjects": {lowest: "admin", body: `{"subjects":["1"],"dryRun":true}`},
	"POST P/erase":          {lowest: "admin", body: `{"name":"ours"}`},
	"GET P/groups":          {lowest: "manager"},
	"GET P/groups/columns":  {lowest: "manager"},
	"POST P/groups/trial":   {lowest: "manager", body: `{"plan":{"k":2,"columns":[{"facilities":true}]}}`},
	"PUT P/groups":          {lowest: "manager", body: `{"plan":{"k":2,"columns":[{"facilities":true}]},"unreviewed":true}`},
	"DELETE P/groups":       {lowest: "manager"},

	"GET P/members":           {lowest: "admin"},
	"GET P/non-members":       {lowest: "admin"},
	"POST P/members":          {lowest: "admin", body: `{"name":"root","role":"reviewer"}`},
	"PUT P/members":           {lowest: "admin", body: `{"name":"guest","role":"admin"}`},
	"DELETE P/members/{user}": {lowest: "admin"},
	"GET P/audit/search":      {lowest: "admin"},
	"GET P/audit/export":      {lowest: "admin"},
	"POST P/audit/verify":     {lowest: "admin", body: `{}`},
	"GET P/audit":             {lowest: "admin"},

	"POST /projects":      {lowest: "root", body: `{"name":"new"}`},
	"GET /jobs":           {lowest: "root"},
	"POST /jobs/retry":    {lowest: "root"},
	"GET P/jobs":          {lowest: "manager"},
	"POST P/jobs/retry":   {lowest: "manager"},
	"GET /users":          {lowest: "root"},
	"POST /users":         {lowest: "root", body: `{"name":"new","password":"another long one","admin":true}`},
	"PATCH /users/{user}": {lowest: "root", body: `{"admin":true}`},
	"GET /audit/search":   {lowest: "root"},
	"GET /audit/export":   {lowest: "root"},
	"POST /audit/verify":  {lowest: "root", body: `{}`},
	"GET /audit":          {lowest: "root"},
}

// A clinic is a workspace with two projects, of which the first has one of everything.
type clinic struct {
	place           storetest.Place
	cookies, tokens map[string]string
	// values fill the {placeholders} of paths and bodies.
	values map[string]string
}

func newClinic(t *testing.T) clinic {
	s := newSite(t, Options{})
	c := clinic{s.place, map[string]string{}, map[string]string{"signed-out": "1"}, map[string]string{"{dictionary}": "protected", "{name}": "ours"}}
	var err error
	if c.values["{set-up}"], err = s.Store.SetUpLink(t.Context()); err != nil {
		t.Fatal(err)
	}
	idOf := func(r reply) string { return fmt.Sprint(decodeReply[struct{ ID int64 }](r.want(http.StatusOK)).ID) }
	for _, name := range callers[1:] {
		s.addUser(name, name == "root")
		c.cookies[name] = s.signIn(name)
		c.tokens[name] = idOf(s.call("POST /api/me/tokens", `{"name":"etl"}`, c.cookies[name]))
	}
	guest := s.addUser("guest", false)
	c.values["{user}"] = fmt.Sprint(guest.ID)
	if c.values["{entry}"], err = s.Store.EntryLink(t.Context(), guest.ID); err != nil {
		t.Fatal(err)
	}

	as := func(caller string) func(route, body string, headers ...string) reply {
		return func(route, body string, headers ...string) reply {
			return s.call(c.fill(apiTarget(route), nil), c.fill(body, nil), append(headers, c.cookies[caller])...)
		}
	}
	root, reviewer := as("root"), as("reviewer")
	c.values["{other}"] = idOf(root("POST /projects", `{"name":"other"}`))
	root("PUT /projects/{other}/members", `{"name":"outsider","role":"admin"}`).want(http.StatusNoContent)
	project := decodeReply[store.Project](root("POST /projects", `{"name":"ours"}`).want(http.StatusOK))
	c.values["{project}"] = fmt.Sprint(project.ID)
	for name, role := range map[string]string{"guest": "reviewer", "reviewer": "reviewer", "manager": "manager", "admin": "admin"} {
		root("PUT P/members", fmt.Sprintf(`{"name":%q,"role":%q}`, name, role)).want(http.StatusNoContent)
	}
	c.values["{source}"] = string(decodeReply[[]struct{ Source json.RawMessage }](root("GET P/tables", ""))[0].Source)
	root("PUT P/tables", `{"name":"{name}","source":{source}}`).want(http.StatusOK)
	root("POST P/dictionaries/protected/import", "梶浦症候群\n")
	c.values["{term}"] = idOf(root("POST P/dictionaries/protected/terms", `{"term":"川崎病","label":"DISEASE"}`))
	c.values["{import}"] = idOf(root("POST P/imports", `{"uploads":[`+idOf(root("POST P/uploads", uploadBody, uploadType))+`]}`))
	c.values["{upload}"] = idOf(root("POST P/uploads", uploadBody, uploadType))

	runner, err := jobs.Start(t.Context(), s.Store, s.Projects, s.Ingest, 1)
	if err != nil {
		t.Fatal(err)
	}
	err = runner.Wait(t.Context(), project.ID, nil)
	if runner.Stop(); err != nil {
		t.Fatal(err)
	}
	records := decodeReply[desk.RecordPage](root("POST P/records/search", `{}`).want(http.StatusOK)).Records
	c.values["{confirmed}"], c.values["{record}"] = fmt.Sprint(records[0].ID), fmt.Sprint(records[1].ID)
	maps.Copy(c.values, draftValues(reviewer("POST P/records/{confirmed}/open", "").want(http.StatusOK)))
	reviewer("POST P/records/{confirmed}/confirm", `{`+draftBody+`,"skip":[{record}]}`).want(http.StatusOK)
	c.values["{model}"] = "1"
	if err := s.Store.SaveModel(t.Context(), store.TrainJob{Project: project.ID, Version: 1}, store.Trained{}); err != nil {
		t.Fatal(err)
	}
	root("POST P/release-task", `{"newKey":true}`).want(http.StatusOK)
	runJobs(s)
	c.values["{release}"] = "1"
	c.values["{labels}"] = root("GET P/labels", "").want(http.StatusOK).Body.String()
	if err := s.Store.Close(); err != nil {
		t.Fatal(err)
	}
	return c
}

func draftValues(opened reply) map[string]string {
	draft := decodeReply[struct{ Version, Result json.RawMessage }](opened)
	return map[string]string{"{version}": string(draft.Version), "{result}": string(draft.Result)}
}

func apiTarget(route string) string {
	return strings.Replace(strings.Replace(route, " P", " /projects/{project}", 1), " /", " /api/", 1)
}

var placeholder = regexp.MustCompile(`\{[a-z-]+\}`)

func (c clinic) fill(template string, preferred map[string]string) string {
	return placeholder.ReplaceAllStringFunc(template, func(name string) string { return cmp.Or(preferred[name], c.values[name], name) })
}

// visit serves a copy of the clinic, so that no call depends on another's changes.
func (c clinic) visit(t *testing.T) *site {
	return openSite(t, c.place.Copy(t), Options{})
}

// try calls a route. swapped replaces some of the values.
func (c clinic) try(s *site, caller, route string, swapped map[string]string) reply {
	rule, values := accessRules[route], map[string]string{"{token}": c.tokens[caller]}
	if strings.HasSuffix(route, "/reopen") {
		values["{record}"] = c.values["{confirmed}"]
	}
	if strings.Contains(rule.body, "{result}") {
		if opened := s.call(c.fill(apiTarget("POST P/records/{record}/open"), nil), "", c.cookies[caller]); opened.Code == http.StatusOK {
			maps.Copy(values, draftValues(opened))
		}
	}
	maps.Copy(values, swapped)
	r := s.call(c.fill(apiTarget(route), values)+rule.query, c.fill(rule.body, values), c.cookies[caller], rule.header)
	r.target += " as " + caller
	return r
}

func documentedRoutes(s *site) (routes []string) {
	document := decodeReply[struct{ Paths map[string]map[string]any }](s.call("GET /api/openapi.json", "").want(http.StatusOK))
	for path, methods := range document.Paths {
		for method := range methods {
			routes = append(routes, strings.ToUpper(method)+" "+strings.Replace(path, "/projects/{project}", "P", 1))
		}
	}
	slices.Sort(routes)
	return routes
}

func TestEveryRouteAdmitsOnlyWhomItShould(t *testing.T) {
	c := newClinic(t)
	routes := documentedRoutes(c.visit(t))
	for route := range accessRules {
		if !slices.Contains(routes, route) {
			t.Errorf("%s has a rule but is no route", route)
		}
	}
	for _, route := range routes {
		t.Run(route, func(t *testing.T) {
			t.Parallel()
			rule, listed := accessRules[route]
			if !listed {
				t.Fatal("say in accessRules who may use this route")
			}
			s := c.visit(t)
			if rule.lowest == "nobody" {
				for _, caller := range callers {
					c.try(s, caller, route, nil).wantProblem(http.StatusUnprocessableEntity, "bad-link")
				}
				return
			}
			rank := slices.Index(callers, rule.lowest)
			c.checkRefusals(s, route, callers[:rank])
			for i, caller := range callers[rank:] {
				if i > 0 && !strings.HasPrefix(route, "GET ") {
					s = c.visit(t)
				}
				if r := c.try(s, caller, route, nil); r.Code != http.StatusOK && r.Code != http.StatusNoContent {
					t.Errorf("%s: got %d %s", r.target, r.Code, r.Body)
				}
			}
		})
	}
}

// ownedID matches the ids of what belongs to one project.
var ownedID = regexp.MustCompile(` P.*\{(record|import|upload|term|name|user|model)\}`)

// checkRefusals also has the outsider ask for the first project's things under their own project or account.
func (c clinic) checkRefusals(s *site, route string, refused []string) {
	log := func() string {
		return s.call("GET /api/audit", "", c.cookies["root"]).want(http.StatusOK).Body.String()
	}
	before := log()
	for _, caller := range refused {
		switch r := c.try(s, caller, route, nil); {
		case caller == "signed-out":
			r.wantProblem(http.StatusUnauthorized, "signed-out")
		case caller == "outsider" && strings.Contains(route, " P"):
			r.wantProblem(http.StatusNotFound, "not-found")
		default:
			r.wantProblem(http.StatusForbidden, "forbidden")
		}
	}
	if ownedID.MatchString(route + accessRules[route].body) {
		c.try(s, "outsider", route, map[string]string{"{project}": c.values["{other}"]}).want(http.StatusNotFound)
	}
	if strings.Contains(route, "{token}") {
		c.try(s, "outsider", route, map[string]string{"{token}": c.tokens["root"]}).want(http.StatusNotFound)
	}
	if log() != before {
		s.t.Error("a refused call did something that the audit log shows")
	}
}

func TestOwnProjectShowsNothingOfAnother(t *testing.T) {
	c := newClinic(t)
	s := c.visit(t)
	theirs := regexp.MustCompile(`090-0000|川崎病|患者ID|a\.csv|"ours"|"guest"|"confirmed":[1-9]`)
	for _, route := range documentedRoutes(s) {
		// Posted labels would bring the other project's text along. The names of users are the workspace's, and say nothing of their projects.
		if route == "POST P/labels" || route == "GET P/non-members" || !strings.Contains(route, " P") && route != "GET /projects" {
			continue
		}
		if r := c.try(s, "outsider", route, map[string]string{"{project}": c.values["{other}"]}); theirs.MatchString(r.Body.String()) {
			t.Errorf("%s: %s", r.target, r.Body)
		}
	}
}

func TestReviewerCannotReopenAColleaguesDecision(t *testing.T) {
	c := newClinic(t)
	s := c.visit(t)
	c.cookies["guest"] = s.signIn("guest")
	c.try(s, "guest", "POST P/records/{record}/reopen", nil).wantProblem(http.StatusForbidden, "forbidden")
}
