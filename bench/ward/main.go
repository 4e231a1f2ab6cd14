// Command ward measures how much of a ward's notes is still shown as new when they copy
// forward. From the repository's root:
//
//	go run ./bench/ward
//
// Simulated reviewers make no mistake in new text, and never look at what is carried. The command
// fails unless every decision equals that of reading everything, which is the notes' true identifiers.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"

	"nanashi/internal/detect/tagger"
	"nanashi/internal/pipeline"
	"nanashi/internal/store"
)

func main() {
	patients := flag.Int("patients", 30, "patients on the ward")
	days := flag.Int("days", 14, "daily notes on each")
	flag.Parse()
	log.SetFlags(0)
	fmt.Println("rewritten  reviewers  written anew  shown as new  corrections  by carrying  decisions that differ")
	for _, c := range []struct {
		change    float64
		reviewers int
	}{{0.03, 1}, {0.1, 1}, {0.3, 1}, {0.1, 5}} {
		f, err := inNewWorkspace(wardNotes(1, *patients, *days, c.change), c.reviewers)
		if err != nil {
			log.Fatal(err)
		}
		share := func(n int) float64 { return 100 * float64(n) / float64(f.characters) }
		fmt.Printf("%8.0f%% %10d %12.1f%% %12.1f%% %12d %12d %10d of %d\n", 100*c.change, c.reviewers, share(f.written), share(f.shown), f.corrections, f.spared, f.differing, f.notes)
		if f.differing > 0 {
			log.Fatal("carrying has changed a decision")
		}
	}
	fmt.Print(legend)
}

const legend = `"rewritten" is the chance that a standing line changes from one day to the next. Reviewers take a day each in turn.
"written anew" is the share of characters in sentences and lines that no earlier note on the patient has.
"corrections" counts the marks that reviewers added or removed, and "by carrying" those that they were spared.
`

func inNewWorkspace(notes []note, reviewers int) (figures, error) {
	ctx := context.Background()
	folder, err := os.MkdirTemp("", "nanashi-ward-")
	if err != nil {
		return figures{}, err
	}
	defer os.RemoveAll(folder) //nolint:errcheck // Nothing depends on it.
	st, err := (store.Folder{Path: folder}).Create(ctx, pipeline.Facts{})
	if err != nil {
		return figures{}, err
	}
	defer st.Close() //nolint:errcheck // It is thrown away.
	return simulate(ctx, st, tagger.Builtin(), notes, reviewers)
}
