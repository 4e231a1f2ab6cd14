// Command crf rebuilds the built-in model. See training/README.md.
package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"flag"
	"io"
	"iter"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"unicode"
	"unicode/utf8"

	"nanashi/internal/detect"
	"nanashi/internal/detect/tagger"
	"nanashi/internal/format/labelled"
	"nanashi/internal/record"
	"nanashi/training/lesson"
)

var recipe = tagger.Recipe{Epochs: 8, Rate: 0.17, Anneal: true, Dropout: 0.3, MinCount: 7, MinWeight: 0.05}

var (
	swappedCopies, folds, heldFold, encoderRounds = 4, 10, 0, 45

	corpus      = flag.String("corpus", "training/corpus", "folder of the project's labelled notes")
	public      = flag.String("public", "", "folder of the public corpora (text/, unlabelled/) and word lists (lists/)")
	out         = flag.String("o", "", "write a model file to try, and leave the built-in model as it is")
	heldOutPath = flag.String("hold-out", "", "leave one fold of the notes out of training, and write it to this file")
	lessons     = flag.String("lessons", "", "instead of training, write the encoders' lessons into this folder")
	topUp       = flag.String("new", "", "with -lessons: keep the notes whose ID holds this, and only a sample of all else")
	answers     = flag.String("answers", "", "the teacher's answers to questions.jsonl of the lessons; without them, learn from the labels alone")
)

func main() {
	flag.IntVar(&folds, "folds", folds, "how many folds the notes are dealt into")
	flag.IntVar(&heldFold, "fold", heldFold, "which fold to hold out, from 0")
	flag.IntVar(&swappedCopies, "copies", swappedCopies, "how many copies of the notes get other names, places and drugs")
	flag.IntVar(&encoderRounds, "rounds", encoderRounds, "how many rounds of lessons to write")
	flag.Parse()
	if *public == "" {
		log.Fatal("name the folder of public data with -public; training/README.md lists what goes in it")
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

// texts is all that there is to learn from, and the notes that are held out.
type texts struct{ notes, held, prose, unlabelled []labelled.Document }

func readTexts() (t texts, err error) {
	if t.notes, err = lesson.ReadDocuments(filepath.Join(*corpus, "*.jsonl")); err != nil {
		return t, err
	}
	if *heldOutPath != "" {
		t.notes, t.held = holdOut(t.notes)
		if err := writeDocuments(*heldOutPath, t.held); err != nil {
			return t, err
		}
	}
	for _, notes := range [][]labelled.Document{t.notes, t.held} {
		for i := range notes {
			unmarkMeasurements(&notes[i])
		}
	}
	if t.prose, err = readProse(filepath.Join(*public, "text")); err != nil {
		return t, err
	}
	t.unlabelled, err = lesson.ReadDocuments(filepath.Join(*public, "unlabelled", "*.jsonl"))
	for i, d := range t.unlabelled {
		t.unlabelled[i].Spans = []record.Span{{End: utf8.RuneCountInString(d.Text), Label: record.Ignore}}
	}
	return t, err
}

func run() error {
	t, err := readTexts()
	if err != nil {
		return err
	}
	lists, err := readLists(filepath.Join(*public, "lists"))
	if err != nil {
		return err
	}
	swapper := newSwapper(lists, slices.Concat(t.notes, t.prose))
	if *lessons != "" {
		return writeLessons(*lessons, encoderRounds, swapper, t)
	}
	examples := slices.Collect(detect.Examples(slices.Concat(t.notes, t.prose, swapper.cells(t.notes), swapper.figures(t.notes))))
	if *answers == "" {
		examples = slices.AppendSeq(examples, detect.Examples(swapper.copies(t.notes, swappedCopies)))
	} else {
		taught, err := lesson.ReadAnswers(*answers, swapper.questions(t))
		if err != nil {
			return err
		}
		examples = append(examples, taught...)
	}
	log.Printf("training on %d windows", len(examples))
	model, err := tagger.Train(context.Background(), withFewerHints(examples), recipe)
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := model.Save(&file); err != nil {
		return err
	}
	if *out != "" {
		return os.WriteFile(*out, file.Bytes(), 0o644)
	}
	unzipped, err := gzip.NewReader(&file)
	if err != nil {
		return err
	}
	content, err := io.ReadAll(unzipped)
	if err != nil {
		return err
	}
	return os.WriteFile("internal/detect/tagger/builtin.bin", content, 0o644)
}

// unmarkMeasurements takes the labels off numbers that are marked for looking like an
// identifier. Most numbers of their kind are not, so the label cannot be learned.
func unmarkMeasurements(d *labelled.Document) {
	runes := []rune(d.Text)
	d.Spans = slices.DeleteFunc(d.Spans, func(span record.Span) bool {
		digits := len(slices.DeleteFunc(slices.Clone(runes[span.Start:span.End]), func(r rune) bool { return !unicode.IsDigit(r) }))
		return span.Label.IsProtected() && 3*digits > span.Len()
	})
}

// withFewerHints hides some rule matches and protected terms. The lists know the
// corpus better than they will know a site's text, and the model must not rely on that.
func withFewerHints(examples []tagger.Example) iter.Seq[tagger.Example] {
	const hidden = 0.2
	random := rand.New(rand.NewPCG(3, 3))
	return func(yield func(tagger.Example) bool) {
		for _, example := range examples {
			example.Hints = slices.DeleteFunc(example.Hints, func(hint record.Span) bool {
				return hint.Label != record.Date && random.Float64() < hidden
			})
			if !yield(example) {
				return
			}
		}
	}
}

var numberedID = regexp.MustCompile(`-(?:long|kinds|more|web)-.*-(\d+)`)

func holdOut(notes []labelled.Document) (kept, held []labelled.Document) {
	var short int
	for _, note := range notes {
		// A later note goes by its own number, so that no note changes its fold as the corpus grows.
		number := short
		if m := numberedID.FindSubmatch(note.ID); m != nil {
			number, _ = strconv.Atoi(string(m[1]))
		} else {
			short++
		}
		if number%folds == heldFold {
			held = append(held, note)
		} else {
			kept = append(kept, note)
		}
	}
	return kept, held
}

func writeDocuments(path string, documents []labelled.Document) error {
	var file bytes.Buffer
	for _, document := range documents {
		if err := labelled.Write(&file, document); err != nil {
			return err
		}
	}
	return os.WriteFile(path, file.Bytes(), 0o644)
}
