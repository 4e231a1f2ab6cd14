// Command subject measures what a confirmation costs when its subject has very many notes.
// From the repository's root:
//
//	go run ./bench/subject
//
// One reviewer confirms, in turns of ten, notes of patients who have five, of one whose other
// notes all wait, and of one whose other notes are all confirmed. Each time runs from sending
// the confirmation to the last byte of the next record.
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"log"
	"net/http"
	"strings"
	"time"

	"nanashi/bench/fiction"
	"nanashi/bench/rig"
	"nanashi/internal/workbench/review"
	"nanashi/internal/workbench/review/desk"
)

const turns, perTurn = 20, 10

// A kind of subject has the columns that replace those of the fictional notes. The usual has none.
type kind struct{ name, columns string }

var (
	usual     = kind{"five notes", ""}
	waiting   = kind{"the others wait", "WAITING,東雲 一郎,70,東京都港区"}
	confirmed = kind{"the others are confirmed", "CONFIRMED,如月 花代,80,東京都北区"}
	kinds     = []kind{usual, waiting, confirmed}
)

func main() {
	notes := flag.Int("notes", 20_000, "notes of each of the two subjects")
	flag.Parse()
	log.SetFlags(0)
	if err := rig.InNewWorkspace(false, func(w rig.Workspace) error { return run(w, *notes) }); err != nil {
		log.Fatal(err)
	}
}

// A writer gives fictional notes, none of them twice.
type writer struct {
	header  string
	written int
}

func (w *writer) notes(k kind, count int) string {
	var file bytes.Buffer
	_ = fiction.NotesFrom(&file, w.written, count) // A buffer takes all.
	w.written += count + fiction.NotesPerPatient
	header, rows, _ := strings.Cut(file.String(), "\n")
	if w.header = header + "\n"; k == usual {
		return rows
	}
	var own strings.Builder
	for row := range strings.Lines(rows) {
		// The number keeps equal notes from counting as one record.
		fmt.Fprintf(&own, "%s,#%d %s", k.columns, w.written+own.Len(), row[strings.LastIndex(row, ",")+1:])
	}
	return own.String()
}

func run(w rig.Workspace, notes int) error {
	ctx, write := context.Background(), new(writer)
	history, queue := write.notes(confirmed, notes), ""
	for turn := range turns * len(kinds) {
		queue += write.notes(kinds[turn%len(kinds)], perTurn)
	}
	if err := w.Import("history.csv", write.header+history); err != nil {
		return err
	}
	if err := w.Import("queue.csv", write.header+queue+write.notes(waiting, notes)); err != nil {
		return err
	}
	if err := w.ConfirmAll(ctx); err != nil {
		return err
	}
	tokens, err := w.AddReviewers(ctx, 1)
	if err != nil {
		return err
	}
	_, err = w.Serve("--fast", func(project string) error { return measure(rig.Client{Project: project, Token: tokens[0]}, notes) })
	return err
}

func measure(c rig.Client, notes int) error {
	var next desk.Next
	_, err := c.Call(http.MethodPost, "/next", struct{}{}, &next)
	times, first := map[kind][]time.Duration{}, map[kind]time.Duration{}
	for i := 1; i < turns*len(kinds)*perTurn && err == nil; i++ {
		r, k := next.Review, kinds[i/perTurn%len(kinds)]
		var took time.Duration
		next = desk.Next{}
		took, err = c.Call(http.MethodPost, fmt.Sprintf("/records/%d/confirm", r.ID), review.Draft{Version: r.Version, Result: r.Result}, &next)
		if first[k] == 0 {
			first[k] = took
		} else if i%perTurn != 0 {
			times[k] = append(times[k], took)
		}
	}
	if err != nil {
		return err
	}
	fmt.Printf("%8s %8s %8s %10s  with %d notes\n", "first ms", "p50 ms", "p95 ms", "p50/usual", notes)
	for _, k := range kinds {
		median := rig.Percentile(times[k], 50)
		fmt.Printf("%8d %8.1f %8.1f %10.2f  %s\n", first[k].Milliseconds(), median, rig.Percentile(times[k], 95), median/rig.Percentile(times[usual], 50), k.name)
	}
	return nil
}
