package server

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"nanashi"

	"nanashi/internal/record"
	"nanashi/internal/replace"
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

// emptyMapping has no rows, and is written for a JSON string.
const emptyMapping = `subject,label,original,replacement,state (nanashi-mapping-1 standard= scope=subject secret=0123 key=)\r\n`

type object = map[string]any

func TestABatchContinuesAMappingAndIsRevealed(t *testing.T) {
	s := newSite(t, Options{})
	s.addUser("aoi", false)
	cookie := s.signIn("aoi")
	anonymize := func(body object) anonymizeResponse {
		t.Helper()
		return decodeReply[anonymizeResponse](s.call("POST /api/anonymize", jsonOf(body), cookie).want(http.StatusOK))
	}
	first := anonymize(object{"mapping": "", "subject": "1001", "texts": []object{
		{"text": "ぽんぽこは山田太郎さんと来院。", "known": []object{{"term": "ぽんぽこ"}}},
		{"text": "鈴木花子さんが来院。", "subject": "1002"},
	}})
	if len(first.Results) != 2 || first.Text != nil || strings.Contains(first.Results[0].Text, "ぽんぽこ") || first.Results[1].Text != "[氏名1]さんが来院。" {
		t.Fatalf("got %+v", first)
	}
	second := anonymize(object{"mapping": first.Mapping, "subject": "1001", "text": "山田さんが退院。"})
	if *second.Text != "[氏名2]さんが退院。" {
		t.Errorf("got %s", *second.Text)
	}
	reveal := func(subject string) reply {
		return s.call("POST /api/reveal", jsonOf(object{"mapping": second.Mapping, "subject": subject, "text": "**[氏名1]**さんへ"}), cookie)
	}
	if got := decodeReply[nanashi.Revealed](reveal("1002").want(http.StatusOK)); got.Text != "**鈴木花子**さんへ" || len(got.Restored) != 1 {
		t.Errorf("got %+v", got)
	}
	if got := decodeReply[nanashi.Revealed](reveal("").want(http.StatusOK)); len(got.Restored) != 0 || len(got.Unplaced) != 1 {
		t.Errorf("it guessed the subject: %+v", got)
	}
	reveal("9999").wantProblem(http.StatusUnprocessableEntity, "subject-not-in-mapping")

	key := replace.NewKeyFile()
	keyed := object{"key": string(key), "subject": "1001", "table": "roles", "text": "2024年3月5日に入院。"}
	if a, b := anonymize(keyed), anonymize(keyed); *a.Text != *b.Text || a.Mapping != "" {
		t.Errorf("with one key: %+v and %+v", a, b)
	}
	kamei := anonymize(object{"mapping": "", "table": "kamei", "text": "山田太郎さん"}).Mapping
	for _, refused := range []struct {
		route, code string
		body        object
	}{
		{"anonymize", "bad-request", object{}},
		{"anonymize", "bad-request", object{"text": "", "texts": []object{}}},
		{"anonymize", "too-large", object{"texts": slices.Repeat([]object{{"text": ""}}, maxBatchTexts+1)}},
		{"anonymize", "too-large", object{"texts": slices.Repeat([]object{{"text": strings.Repeat("a", maxTextLength/2+1)}}, 2)}},
		{"anonymize", "bad-known", object{"text": "", "known": []object{{"term": "a", "label": "DRUG"}}}},
		{"anonymize", "bad-key", object{"text": "", "key": "a"}},
		{"anonymize", "key-not-allowed", object{"text": "", "key": string(key), "table": "tokumei"}},
		{"anonymize", "mapping-not-continued", object{"text": "", "mapping": "", "table": "safe-harbor"}},
		{"anonymize", "mapping-not-continued", object{"text": "", "mapping": first.Mapping, "key": string(key)}},
		{"anonymize", "bad-mapping", object{"text": "", "mapping": strings.Replace(first.Mapping, "山田", "山口", 1)}},
		{"anonymize", "mapping-too-large", object{"text": "", "mapping": strings.Repeat("a", maxMappingBytes+1)}},
		{"reveal", "not-a-mapping", object{"text": "", "mapping": ""}},
		{"reveal", "not-a-mapping", object{"text": "", "mapping": strings.Replace(first.Mapping, "standard=", "standard=山田", 1)}},
		{"reveal", "reveal-forbidden", object{"text": "", "mapping": kamei}},
	} {
		if got := decodeReply[Problem](s.call("POST /api/"+refused.route, jsonOf(refused.body), cookie)); got.Code != refused.code {
			t.Errorf("want %s, got %+v", refused.code, got)
		}
	}
}
