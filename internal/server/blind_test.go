package server

import (
	"net/http"
	"strings"
	"testing"

	"nanashi/internal/workbench/review"
	"nanashi/internal/workbench/review/desk"
)

func TestFirstReviewsAreBlind(t *testing.T) {
	c := newClinic(t)
	s := openSite(t, c.place, Options{})
	const one = "P/records/{record}"
	var draft map[string]string
	call := func(credential, route, body string) reply {
		return s.call(c.fill(apiTarget(route), nil), c.fill(body, draft), credential)
	}
	first, second, third := c.cookies["reviewer"], c.cookies["manager"], c.cookies["admin"]
	call(second, "PUT P/settings", accessRules["PUT P/settings"].body).want(http.StatusOK)

	// The first reviewer's marks can be told by their label and their replacement.
	const marks = `{"spans":[[],[{"start":0,"end":2,"label":"RARE","score":1,"reason":"reviewer"}]],"overrides":[{"original":"電話","replacement":"秘密"}]}`
	const marked = `{"version":{version},"result":` + marks
	showsMarks := func(r reply) bool {
		body := r.want(http.StatusOK).Body.String()
		return strings.Contains(body, "RARE") || strings.Contains(body, "秘密")
	}
	blind := func(credential string) {
		t.Helper()
		opened := call(credential, "POST "+one+"/open", "")
		draft = draftValues(opened)
		for _, r := range []reply{
			opened, call(credential, "POST P/next", `{}`), call(credential, "POST "+one+"/preview", `{"result":{result}}`),
			call(credential, "POST "+one+"/take-over", ""), call(credential, "POST P/records/{confirmed}/open", ""),
			call(credential, "POST P/records/search", `{}`), call(credential, "GET P/labels", ""), call(credential, "GET P/export", ""),
		} {
			if showsMarks(r) {
				t.Fatalf("%s shows %s", r.target, r.Body)
			}
		}
	}

	draft = draftValues(call(first, "POST "+one+"/open", ""))
	call(first, "POST "+one+"/hold", marked+`,"reason":"unsure"}`).want(http.StatusOK)
	blind(second)
	if showsMarks(call(second, "POST "+one+"/reopen", "")) {
		t.Fatal("reopening shows the holder's marks")
	}
	draft = draftValues(call(first, "POST "+one+"/open", ""))
	call(first, "POST "+one+"/confirm", marked+`}`).want(http.StatusOK)

	token := "Authorization: Bearer " + decodeReply[struct{ Secret string }](call(first, "POST /me/tokens", `{"name":"again"}`)).Secret
	again := call(token, "POST "+one+"/open", "").want(http.StatusOK)
	if own := decodeReply[desk.Review](again); own.Editable || !own.Submitted || own.State != review.Pending {
		t.Fatalf("the first reviewer sees %+v", own)
	}
	draft = draftValues(again)
	call(token, "POST "+one+"/confirm", marked+`}`).wantProblem(http.StatusConflict, "stale-draft")

	blind(third)
	blind(second)
	call(second, "POST "+one+"/confirm", `{`+draftBody+`}`).want(http.StatusOK)
	if !showsMarks(call(second, "POST P/next", `{}`)) || showsMarks(call(third, "POST "+one+"/open", "")) {
		t.Fatal("the differences are for the record's reviewers alone")
	}
	if body := call(third, "GET P/export/summary?unreviewed=true", "").Body.String(); !strings.Contains(body, `"unreviewed":0`) || !strings.Contains(body, `"disputed":1`) {
		t.Errorf("a disputed record is not left out: %s", body)
	}
	if !showsMarks(call(third, "POST "+one+"/take-over", "")) {
		t.Error("a manager who takes over does not see the sides")
	}
}
