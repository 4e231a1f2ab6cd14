// Command sweep measures the last sweep of a release on labelled documents, each
// taken for a confirmed record of a subject of its own.
//
//	go run ./bench/sweep [-show] FILE.jsonl...
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"nanashi/internal/detect"
	"nanashi/internal/format/labelled"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// In each of the rounds, a share of the identifiers is missed by model and reviewer alike.
const (
	rounds = 10
	share  = 0.02
)

type note struct {
	record          record.Record
	findings, marks []record.Span
	// gold has the identifiers as labelled, and what is not to be scored.
	gold, missed []record.Span
}

var detector = detect.New(detect.Options{})

func main() {
	show := flag.Bool("show", false, "print the false matches")
	flag.Parse()
	var notes []note
	for _, path := range flag.Args() {
		read, err := readNotes(path)
		if err != nil {
			log.Fatal(err)
		}
		notes = append(notes, read...)
	}
	measureNoise(notes, *show)
	measureGain(notes)
	measureUnreviewed(notes)
}

func readNotes(path string) (notes []note, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // Only read.
	for d, err := range labelled.Read(file) {
		if err != nil {
			return nil, err
		}
		record.SortSpans(d.Spans)
		r := record.Record{Fields: []record.Field{{Text: d.Text}}}
		notes = append(notes, note{record: r, findings: detector.Examine(r)[0], marks: d.Spans,
			gold: slices.DeleteFunc(slices.Clone(d.Spans), func(s record.Span) bool { return s.Label.IsProtected() })})
	}
	return notes, nil
}

// sweep visits each note with its matches, and returns how long the search took.
func sweep(notes []note, trust detect.Trust, visit func(note, []record.Span)) time.Duration {
	index := detect.NewIndex(nil, false)
	owners := make([]*detect.Owner, len(notes))
	for i, n := range notes {
		owners[i] = index.NewOwner()
		values := detect.Marked(n.record, [][]record.Span{n.marks})
		if trust == detect.ByGuess {
			values = detect.Guessed(n.record, record.Findings{n.findings}, nil)
		}
		for _, v := range values {
			index.Add(v, trust, int64(i))
			owners[i].Add(v, trust)
		}
	}
	start := time.Now()
	for i, n := range notes {
		visit(n, slices.Concat(detector.Sweep(owners[i], n.record, record.Findings{n.findings}, [][]record.Span{n.marks})...))
		owners[i] = nil
	}
	return time.Since(start)
}

func measureNoise(notes []note, show bool) {
	var matches, characters int
	words := map[string]bool{}
	took := sweep(notes, detect.ByMark, func(n note, found []record.Span) {
		runes := []rune(n.record.Fields[0].Text)
		characters += len(runes)
		for _, match := range found {
			matches, words[text.Key(string(runes[match.Start:match.End]))] = matches+1, true
			if show {
				fmt.Printf("%s %s %q\n", match.Label, match.Reason, string(runes[max(0, match.Start-14):match.Start])+"«"+string(runes[match.Start:match.End])+"»"+string(runes[match.End:min(len(runes), match.End+14)]))
			}
		}
	})
	fmt.Printf("%d notes of %d characters on average, %.0f a second\n", len(notes), characters/len(notes), float64(len(notes))/took.Seconds())
	fmt.Printf("false matches: %d on %d strings, %.1f per 1,000 notes\n", matches, len(words), 1000*float64(matches)/float64(len(notes)))
}

func measureGain(notes []note) {
	random := rand.New(rand.NewPCG(1, 2))
	missed, found := map[record.Label]int{}, map[record.Label]int{}
	for range rounds {
		flawed := slices.Clone(notes)
		for i := range flawed {
			flawed[i].miss(random)
		}
		sweep(flawed, detect.ByMark, func(n note, matches []record.Span) {
			for _, span := range n.missed {
				for _, label := range []record.Label{span.Label, "all"} {
					if missed[label]++; slices.ContainsFunc(matches, span.Overlaps) {
						found[label]++
					}
				}
			}
		})
	}
	for _, label := range slices.Sorted(maps.Keys(missed)) {
		fmt.Printf("%-8s found %4d of %4d missed, %4.1f%%\n", label, found[label], missed[label], 100*float64(found[label])/float64(missed[label]))
	}
}

// miss takes some identifiers out of a note's marks, and out of what the model found.
func (n *note) miss(random *rand.Rand) {
	for _, span := range n.gold {
		if !span.Label.IsIdentifier() || random.Float64() >= share {
			continue
		}
		n.missed = append(n.missed, span)
		n.marks = slices.DeleteFunc(slices.Clone(n.marks), span.Overlaps)
		inFolded := span
		folded := text.Fold(n.record.Fields[0].Text)
		inFolded.Start, inFolded.End = folded.Index(span.Start), folded.Index(span.End)
		n.findings = slices.DeleteFunc(slices.Clone(n.findings), func(f record.Span) bool { return f.Reason == record.ByModel && f.Overlaps(inFolded) })
	}
}

// measureUnreviewed counts what the sweep adds to the machine's own candidates.
func measureUnreviewed(notes []note) {
	notes = slices.Clone(notes)
	for i, n := range notes {
		var known detect.Known
		known.Learn(n.record, record.Findings{n.findings})
		notes[i].marks = detector.Resolve(n.record, record.Findings{n.findings}, &known)[0]
	}
	var right, wrong int
	sweep(notes, detect.ByGuess, func(n note, matches []record.Span) {
		for _, match := range matches {
			if slices.ContainsFunc(n.gold, match.Overlaps) {
				right++
			} else {
				wrong++
			}
		}
	})
	fmt.Printf("unreviewed: %d hits on identifiers, %d on other text\n", right, wrong)
}
