package release_test

import (
	"errors"
	"strings"
	"testing"

	"nanashi/internal/store"
	"nanashi/internal/workbench/review"
)

// BenchmarkOpenLong opens a record of 50,000 characters and 1,000 marks that has a draft.
func BenchmarkOpenLong(b *testing.B) {
	surnames := strings.Fields("佐藤 鈴木 高橋 田中 伊藤 渡辺 山本 中村 小林 加藤 吉田 山田 松本 井上 木村 清水")
	remarks := strings.Fields("発熱なし、食事は全量摂取。 血圧は安定している。 リハビリを継続する。 夜間は良眠。 創部の発赤なし。")
	var note strings.Builder
	for i := range 1000 {
		line := []rune(surnames[i%len(surnames)] + "先生が回診。" + strings.Repeat(remarks[i%len(remarks)], 10))
		note.WriteString(string(line[:49]) + "\n")
	}
	f := newFixture(b, map[string]string{"long.txt": note.String()})
	_, err := f.store.SaveDraft(b.Context(), f.actor, f.project, 1, f.marked(1, "回診"))
	f.ok(err)
	for b.Loop() {
		f.open(1)
	}
}

func TestADraftThatWasWorkedOnOpensWithoutCandidates(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "佐藤先生が回診。"})
	draft := f.marked(1, "回診")
	must(f.store.SaveDraft(t.Context(), f.actor, f.project, 1, draft))
	opened, err := f.store.OpenRecord(t.Context(), f.actor, f.project, 1, func(store.Examined) (review.Result, error) {
		return review.Result{}, errors.New("candidates were asked for")
	})
	if err != nil || len(opened.Result.Spans[0]) != len(draft.Result.Spans[0]) || !opened.Editable {
		t.Errorf("opened %+v (%v), want %+v", opened.Result, err, draft.Result)
	}
}
