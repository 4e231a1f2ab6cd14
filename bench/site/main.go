// Site simulates a site whose reviewer corrects every note, and measures what
// learning saves. docs/figures.md explains the figures.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"nanashi/internal/format/labelled"
	"nanashi/internal/workbench/learning/training"
)

// The site is scored as it stands after firstRecords, on the rest.
const records, firstRecords, trainEvery, timedRecords = 250, 100, 50, 1000

func main() {
	seed := flag.Uint64("seed", 1, "the seed of the site's notes")
	plotFile := flag.String("plot", "", "write the plot to this SVG `file`")
	dev := flag.String("dev", "", "a `folder` of labelled .jsonl files, scored before and after learning")
	flag.Parse()
	runtime.GOMAXPROCS(1)
	if err := run(context.Background(), *seed, *plotFile, *dev); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, seed uint64, plotFile, dev string) error {
	notes := writeNotes(seed, timedRecords)
	first, rest := notes[:firstRecords], notes[firstRecords:records]
	var untaught, learning site
	early, err := learning.review(ctx, first)
	if err != nil {
		return err
	}
	taught := learning
	late, err := learning.review(ctx, rest)
	if err != nil {
		return err
	}
	without, with := untaught.frozen(notes[:records]), slices.Concat(early, late)

	fmt.Println("\ncorrections per record   without  with learning")
	for i := 0; i < records; i += trainEvery {
		mean := func(counts []int) float64 { return float64(sum(counts[i:i+trainEvery])) / trainEvery }
		fmt.Printf("  records %3d to %3d %11.2f %5.2f\n", i+1, i+trainEvery, mean(without), mean(with))
	}
	fmt.Printf("\ncorrections on the %d records after the first %d\n", len(rest), len(first))
	fmt.Println("  no learning          ", sum(without[firstRecords:]))
	fmt.Println("  their lessons alone  ", sum((&site{learned: taught.learned}).frozen(rest)))
	fmt.Println("  their weights alone  ", sum((&site{model: taught.model}).frozen(rest)))
	fmt.Println("  both                 ", sum(taught.frozen(rest)))
	fmt.Println("  both, still learning ", sum(late))

	names, leakedBefore, falseBefore := weightsAlone(nil, first, rest)
	_, leakedAfter, falseAfter := weightsAlone(taught.model, first, rest)
	fmt.Printf("\nwithout dictionaries and propagation: of %d new names, leaked %d -> %d; false masks %d -> %d\n",
		names, leakedBefore, leakedAfter, falseBefore, falseAfter)

	if dev != "" {
		if err := scoreFolder(dev, &untaught, &taught); err != nil {
			return err
		}
	}
	if plotFile != "" {
		if err := os.WriteFile(plotFile, []byte(plot(without, with)), 0o600); err != nil {
			return err
		}
	}
	return timeTraining(ctx, notes)
}

func timeTraining(ctx context.Context, notes []labelled.Document) error {
	characters := 0
	for _, note := range notes {
		characters += len([]rune(note.Text))
	}
	start := time.Now()
	if _, err := training.Train(ctx, notes); err != nil {
		return err
	}
	fmt.Printf("\ntraining on %d records (%d characters): %.1f s\n", len(notes), characters, time.Since(start).Seconds())
	return nil
}

func scoreFolder(folder string, before, after *site) error {
	paths, err := filepath.Glob(filepath.Join(folder, "*.jsonl"))
	if err != nil || len(paths) == 0 {
		return errors.New("-dev names no folder with .jsonl files")
	}
	for _, path := range paths {
		old, err := score(path, before)
		if err != nil {
			return err
		}
		now, err := score(path, after)
		if err != nil {
			return err
		}
		fmt.Printf("%s: recall %.4f -> %.4f, precision %.4f -> %.4f\n", filepath.Base(path), *old.Recall, *now.Recall, *old.Precision, *now.Precision)
	}
	return nil
}

func score(path string, s *site) (labelled.Figures, error) {
	file, err := os.Open(path)
	if err != nil {
		return labelled.Figures{}, err
	}
	defer file.Close() //nolint:errcheck // Only read.
	d, scorer := s.detector(), labelled.NewScorer(nil)
	for document, err := range labelled.Read(file) {
		if err != nil {
			return labelled.Figures{}, fmt.Errorf("%s: %w", path, err)
		}
		scorer.Add(document, d.Detect(document.Text))
	}
	figures := scorer.Figures()
	if figures.Recall == nil || figures.Precision == nil {
		return figures, fmt.Errorf("%s: no identifiers to score", path)
	}
	return figures, nil
}

func sum(counts []int) (total int) {
	for _, n := range counts {
		total += n
	}
	return total
}
