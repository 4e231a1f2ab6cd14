package store

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"nanashi/internal/record"
	"nanashi/internal/workbench/review"
)

const (
	visited = "長女の桜井さんが面会に来られ、病状を説明した。"
	dosed   = "ツムラの漢方薬を朝と夕の食前に内服している。"
	slept   = "夜間は良眠しており、ナースコールはなかった。"
)

// A ward is a reviewRoom whose records are notes of one subject. The machine finds the words in finds.
type ward struct {
	*reviewRoom
	notes  []string
	finds  []string
	reason record.Reason
}

func newWard(t *testing.T, notes ...string) *ward {
	w := &ward{reviewRoom: newReviewRoom(t, len(notes)), notes: notes, finds: []string{"ツムラ"}, reason: record.ByModel}
	for i := range notes {
		w.belongs(int64(i+1), "P1")
	}
	return w
}

func (w *ward) sql(statement string, args ...any) {
	w.Helper()
	w.must(w.s.write(w.Context(), func(t *tx) error { return t.exec(statement, args...) }))
}

func (w *ward) belongs(id int64, subject string) {
	w.sql(`UPDATE records SET subject = $2 WHERE id = $1`, id, subject)
	w.sql(`UPDATE contents SET body = $2 WHERE record_id = $1`, id, asJSON(record.Record{Subject: subject, Fields: []record.Field{{Text: w.notes[id-1]}}}))
}

func (w *ward) marks(id int64, words ...string) review.Result {
	spans := []record.Span{}
	for _, word := range words {
		if before, _, found := strings.Cut(w.notes[id-1], word); found {
			start := utf8.RuneCountInString(before)
			spans = append(spans, record.Span{Start: start, End: start + utf8.RuneCountInString(word), Label: record.Name, Score: 1, Reason: w.reason})
		}
	}
	record.SortSpans(spans)
	return review.Result{Spans: [][]record.Span{spans}}
}

func (w *ward) open(a Actor, id int64) Opened {
	w.Helper()
	w.candidates = w.marks(id, w.finds...)
	opened, err := w.s.OpenRecord(w.Context(), a, w.project, id, w.propose)
	w.must(err)
	return opened
}

// decides opens a record and confirms it with those words marked.
func (w *ward) decides(a Actor, id int64, words ...string) {
	w.Helper()
	w.must(w.confirm(a, id, w.open(a, id).Version, w.marks(id, words...)))
}

// shows checks the text that is carried, and the words that are marked.
func (w *ward) shows(a Actor, id int64, carried string, words ...string) {
	w.Helper()
	opened, quiet := w.open(a, id), ""
	for _, c := range opened.Carried {
		quiet += string([]rune(w.notes[id-1])[c.Start:c.End])
	}
	if differences := review.Differences(opened.Record, []review.Result{opened.Result, w.marks(id, words...)}); quiet != carried || len(differences) > 0 {
		w.Fatalf("record %d carries %q with %v, want %q with %v", id, quiet, opened.Result.Spans, carried, words)
	}
}

func TestConfirmedPassagesCarryTheirDecisions(t *testing.T) {
	w := newWard(t, visited+dosed, slept+"\r\n"+dosed+"\n"+visited, strings.Replace(visited, "桜井", "桜田", 1)+dosed, visited+dosed, visited+dosed)
	w.belongs(5, "P2")
	w.decides(w.ann, 1, "桜井")
	w.shows(w.ann, 2, dosed+visited, "桜井")
	w.shows(w.ann, 3, dosed)
	w.shows(w.bob, 4, "", "ツムラ")
	w.shows(w.ann, 5, "", "ツムラ")
}

func TestAPassageWithANewFindingIsNewAgain(t *testing.T) {
	w := newWard(t, slices.Repeat([]string{visited + dosed}, 4)...)
	w.decides(w.ann, 1, "桜井")
	w.finds = []string{"ツムラ", "長女"}
	w.shows(w.ann, 2, dosed, "長女")
	w.decides(w.ann, 2, "桜井")
	// The machine has learned 桜井, which is marked already.
	w.finds = []string{"ツムラ", "長女", "桜井"}
	w.shows(w.ann, 3, visited+dosed, "桜井")
	w.finds, w.reason = []string{"ツムラ", "桜井"}, record.ByIdentifiers
	w.shows(w.ann, 4, visited, "桜井", "ツムラ")
}

func TestCarryingEndsWithTheRecordThatWasRead(t *testing.T) {
	for name, end := range map[string]func(*ward){
		"reopened":      func(w *ward) { w.must(w.reopen(w.ann, 1)) },
		"removed":       func(w *ward) { w.sql(`DELETE FROM records WHERE id = 1`) },
		"other subject": func(w *ward) { w.belongs(1, "P2") },
		"overruled":     func(w *ward) { w.decides(w.bob, 4, "ツムラ") },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWard(t, dosed, dosed, dosed, dosed)
			w.decides(w.ann, 1)
			w.decides(w.ann, 2) // It was only carried there.
			w.shows(w.ann, 3, dosed)
			end(w)
			w.shows(w.ann, 3, "", "ツムラ")
		})
	}
}

func TestACorrectionIsCarriedFromThenOn(t *testing.T) {
	w := newWard(t, visited, visited, visited)
	w.decides(w.ann, 1)
	w.decides(w.ann, 2, "桜井")
	w.shows(w.ann, 3, visited, "桜井")
	w.must(w.reopen(w.ann, 2))
	w.shows(w.ann, 2, "", "桜井")
}

func TestCarryingKeepsReviewsBlind(t *testing.T) {
	w := newWard(t, slices.Repeat([]string{visited + dosed}, 3)...)
	w.sql(`UPDATE projects SET reviewers = 2`)
	w.decides(w.ann, 1, "桜井")
	w.shows(w.bob, 1, "", "ツムラ")
	w.shows(w.bob, 2, "", "ツムラ")
	w.shows(w.ann, 2, visited+dosed, "桜井")
	w.must(w.reopen(w.ann, 1))
	w.shows(w.ann, 2, "", "ツムラ")

	w.decides(w.ann, 1, "桜井")
	w.decides(w.bob, 1)
	w.shows(w.bob, 2, "", "ツムラ")
	// Bob gives way in the dispute. What he took from Ann is not his own reading.
	w.decides(w.ann, 1, "桜井")
	w.decides(w.bob, 1, "桜井")
	w.shows(w.bob, 3, dosed)
	w.shows(w.ann, 3, visited+dosed, "桜井")
}
