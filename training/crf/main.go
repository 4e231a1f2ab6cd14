// Command crf rebuilds the built-in model. See training/README.md.
package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"flag"
	"fmt"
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

	"nanashi/internal/detect"
	"nanashi/internal/detect/tagger"
	"nanashi/internal/format/labelled"
	"nanashi/internal/record"
)

var recipe = tagger.Recipe{Epochs: 5, Rate: 0.17, Anneal: true, Dropout: 0.3, MinCount: 3, MinWeight: 0.05}

var swappedCopies, folds, heldFold, encoderRounds = 4, 10, 0, 2

func main() {
	corpus := flag.String("corpus", "training/corpus", "folder of the project's labelled notes")
	public := flag.String("public", "", "folder of the public corpora (text/) and word lists (lists/)")
	out := flag.String("o", "internal/detect/tagger/builtin.model", "where to write the model")
	heldOut := flag.String("hold-out", "", "leave one fold of the notes out of training, and write it to this file")
	flag.IntVar(&folds, "folds", folds, "how many folds the notes are dealt into")
	flag.IntVar(&heldFold, "fold", heldFold, "which fold to hold out, from 0")
	flag.IntVar(&swappedCopies, "copies", swappedCopies, "how many copies of the notes get other names, places and drugs")
	examples := flag.String("examples", "", "instead of training, write the encoder's examples to this file")
	flag.IntVar(&encoderRounds, "rounds", encoderRounds, "how many rounds of examples to write for the encoder")
	flag.Parse()
	if *public == "" {
		log.Fatal("name the folder of public data with -public; training/README.md lists what goes in it")
	}
	if err := run(*corpus, *public, *out, *heldOut, *examples); err != nil {
		log.Fatal(err)
	}
}

func run(corpus, public, out, heldOutPath, examplesPath string) error {
	notes, err := readDocuments(filepath.Join(corpus, "*.jsonl"))
	if err != nil {
		return err
	}
	if heldOutPath != "" {
		if notes, err = holdOut(notes, heldOutPath); err != nil {
			return err
		}
	}
	prose, err := readProse(filepath.Join(public, "text"))
	if err != nil {
		return err
	}
	lists, err := readLists(filepath.Join(public, "lists"))
	if err != nil {
		return err
	}
	for i := range notes {
		unmarkMeasurements(&notes[i])
	}
	swapper := newSwapper(lists, slices.Concat(notes, prose))
	if examplesPath != "" {
		return writeEncoderExamples(examplesPath, encoderRounds, swapper, notes, prose)
	}
	documents := slices.Concat(notes, prose, swapper.copies(notes, swappedCopies), swapper.cells(notes), swapper.figures(notes))
	log.Printf("training on %d documents", len(documents))
	model, err := tagger.Train(context.Background(), withFewerHints(detect.Examples(documents)), recipe)
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := model.Save(&file); err != nil {
		return err
	}
	stored, err := uncompressed(&file)
	if err != nil {
		return err
	}
	return os.WriteFile(out, stored, 0o644)
}

// uncompressed rewrites a gzip stream as one that only stores its content. The built-in
// model shrinks little, and unpacking it would be a quarter of a short command's time.
func uncompressed(zipped io.Reader) ([]byte, error) {
	content, err := gzip.NewReader(zipped)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	stored, _ := gzip.NewWriterLevel(&file, gzip.NoCompression) // The level is valid.
	_, err = io.Copy(stored, content)
	err = errors.Join(err, stored.Close())
	return file.Bytes(), err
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
func withFewerHints(examples iter.Seq[tagger.Example]) iter.Seq[tagger.Example] {
	const hidden = 0.2
	random := rand.New(rand.NewPCG(3, 3))
	return func(yield func(tagger.Example) bool) {
		for example := range examples {
			example.Hints = slices.DeleteFunc(example.Hints, func(hint record.Span) bool {
				return hint.Label != record.Date && random.Float64() < hidden
			})
			if !yield(example) {
				return
			}
		}
	}
}

func readDocuments(pattern string) ([]labelled.Document, error) {
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		return nil, fmt.Errorf("no file matches %s", pattern)
	}
	var documents []labelled.Document
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		for document, err := range labelled.Read(bytes.NewReader(content)) {
			if err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			record.SortSpans(document.Spans)
			documents = append(documents, document)
		}
	}
	return documents, nil
}

var longNoteID = regexp.MustCompile(`-long-.*-(\d+)`)

func holdOut(notes []labelled.Document, path string) (kept []labelled.Document, err error) {
	var held []labelled.Document
	var short int
	for _, note := range notes {
		// A long note goes by its own number, so that no note changes its fold as the corpus grows.
		number := short
		if m := longNoteID.FindSubmatch(note.ID); m != nil {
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
	return kept, writeDocuments(path, held)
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
