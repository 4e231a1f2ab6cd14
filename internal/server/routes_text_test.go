package server

import (
	"net/http"
	"strings"
	"testing"

	"nanashi/internal/record"
)

func TestStatelessCalls(t *testing.T) {
	s := newSite(t, Options{})
	s.addUser("aoi", false)
	cookie := s.signIn("aoi")
	const text = `"text":"𠮷 連絡先は090-0000-4172です。"`

	spans := decodeReply[detectResponse](s.call("POST /api/detect", "{"+text+"}", cookie).want(http.StatusOK)).Spans
	if len(spans) == 0 {
		t.Fatal("no spans")
	}
	if last := spans[len(spans)-1]; last.Label != record.Phone || last.Start != 6 || last.End != 19 {
		t.Errorf("got %+v", spans)
	}
	outputs := map[string]bool{}
	for _, table := range []string{"", "Symbols"} {
		output := decodeReply[record.Output](s.call("POST /api/anonymize", "{"+text+`,"table":"`+table+`"}`, cookie).want(http.StatusOK))
		if strings.Contains(output.Text, "4172") || !strings.Contains(output.Text, "連絡先は") || outputs[output.Text] {
			t.Errorf("table %q: %s", table, output.Text)
		}
		outputs[output.Text] = true
	}
	if empty := s.call("POST /api/anonymize", `{"text":""}`, cookie).want(http.StatusOK).Body.String(); empty != `{"text":"","replacements":[]}`+"\n" {
		t.Error(empty)
	}
	s.call("POST /api/anonymize", "{"+text+`,"table":"tgas"}`, cookie).wantProblem(http.StatusUnprocessableEntity, "bad-table")
	s.call("POST /api/anonymize", "{\"text\":\"\x8eR\x93c\"}", cookie).wantProblem(http.StatusUnprocessableEntity, "wrong-encoding")
}
