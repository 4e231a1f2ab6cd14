// Command workbench measures how quickly the server answers the requests of every page
// in a large project. From the repository's root:
//
//	go run ./bench/workbench
//
// It builds the binary, imports fictional notes with it and serves them. Each time
// runs from sending a request over loopback to the last byte of its answer.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"slices"
	"strings"
	"time"

	"nanashi/bench/rig"
	"nanashi/internal/store"
)

func main() {
	records := flag.Int("records", 100_000, "short notes in the project")
	keep := flag.Bool("keep", false, "leave the workspace")
	flag.Parse()
	log.SetFlags(0)
	if *records < 100 {
		log.Fatal("-records must be at least 100")
	}
	if err := rig.InNewWorkspace(*keep, func(w rig.Workspace) error { return run(context.Background(), w, *records) }); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, w rig.Workspace, records int) error {
	began := time.Now()
	header, rows, _ := strings.Cut(shortNotes(records), "\n")
	lines := slices.Collect(strings.Lines(rows))
	reviewed := records * 9 / 10
	long, _ := longNote()
	for _, file := range [][2]string{
		{"reviewed.csv", header + "\n" + strings.Join(lines[:reviewed], "")},
		{"waiting.csv", header + "\n" + strings.Join(lines[reviewed:], "")},
		{"long.txt", long},
	} {
		if err := w.Import(file[0], file[1]); err != nil {
			return err
		}
	}
	if err := seedReviews(ctx, w); err != nil {
		return err
	}
	fmt.Printf("%d records imported and examined, and %d of them confirmed, in %.1f s\n", records, reviewed, time.Since(began).Seconds())
	tokens, err := w.AddMembers(ctx, 1, store.Admin)
	if err != nil {
		return err
	}
	_, err = w.Serve("--fast", func(project string) error {
		c := client{Client: rig.Client{Project: project, Token: tokens[0]}}
		return c.measure(records)
	})
	return err
}

// seedReviews leaves the first file as months of review would. In one record of five people added
// every mark, in one of fifty they missed them all, and one of ten had a second reviewer.
func seedReviews(ctx context.Context, w rig.Workspace) error {
	const unmarked = `'{"spans":[[],[],[]],"overrides":[]}'`
	if err := w.ConfirmAll(ctx); err != nil {
		return err
	}
	db, err := w.SQL()
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, `UPDATE decisions SET decided_at = 1000 * record_id, result = CASE WHEN record_id % 50 = 1 THEN `+unmarked+` ELSE result END;
		UPDATE records SET updated_at = 1000 * id, additions = CASE WHEN id % 5 = 0 THEN 2 ELSE 0 END WHERE state = 'confirmed';
		INSERT INTO reviews (record_id, user_id, project_id, candidates, draft, version, leased_until, submitted_at, touched, closed, first_result, first_at, first_active_ms)
		SELECT record_id, people.id, 1, CASE WHEN record_id % 5 = 0 THEN `+unmarked+` ELSE result END, result, 2, 0, decided_at, TRUE, TRUE, result, decided_at, 5000
		FROM decisions, (SELECT 1001 id UNION ALL SELECT 1002) people WHERE people.id = 1001 OR record_id % 10 = 2`)
	return errors.Join(err, db.Close())
}
