// Command blend learns how the scores of the CRF and an encoder join, and measures
// them together, on labelled files that neither was trained on. See training/README.md.
package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"nanashi/internal/detect"
	"nanashi/internal/detect/tagger"
	"nanashi/internal/format/labelled"
	"nanashi/internal/record"
	"nanashi/training/lesson"
)

var (
	crf     = flag.String("crf", "", "a CRF to take in place of the built-in one")
	ask     = flag.String("ask", "", "only write the files as one lesson, for answer.py")
	answers = flag.String("answers", "", "answers to that lesson, which take the place of the built-in encoder")
	changes = flag.String("blend", "{}", "changes to the built-in blend, as JSON")
	fit     = flag.Bool("fit", false, "learn the blend on the files first, and print it")
	fast    = flag.Bool("fast", false, "measure the CRF alone")
)

func main() {
	flag.Parse()
	if err := run(flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(paths []string) (err error) {
	files := make([][]labelled.Document, len(paths))
	for i, path := range paths {
		if files[i], err = lesson.ReadDocuments(path); err != nil {
			return err
		}
	}
	if *ask != "" {
		return lesson.Write(*ask, slices.Concat(files...))
	}
	model, err := chosenModel(slices.Concat(files...))
	if err != nil {
		return err
	}
	for i, documents := range files {
		report(filepath.Base(paths[i]), detect.New(detect.Options{Model: model}), documents)
	}
	return nil
}

func chosenModel(documents []labelled.Document) (*tagger.Model, error) {
	model, err := chosenCRF()
	if err != nil {
		return nil, err
	}
	if *fast {
		return model.Fast(), nil
	}
	blend := tagger.BuiltinBlend
	if err := json.Unmarshal([]byte(*changes), &blend); err != nil {
		return nil, err
	}
	var heard []tagger.Example
	if *answers != "" {
		if heard, err = lesson.ReadAnswers(*answers, documents); err != nil {
			return nil, err
		}
	}
	if *fit {
		var loss float64
		blend, loss = model.Trying(blend, heard).FitBlend(slices.Collect(detect.Examples(documents)))
		fmt.Printf("loss %.0f with %+v\n", loss, blend)
	}
	return model.Trying(blend, heard), nil
}

func chosenCRF() (*tagger.Model, error) {
	if *crf == "" {
		return tagger.Builtin(), nil
	}
	file, err := os.ReadFile(*crf)
	if err != nil {
		return nil, err
	}
	return tagger.Load(bytes.NewReader(file))
}

func report(name string, detector *detect.Detector, documents []labelled.Document) {
	all, named := labelled.NewScorer(record.IdentifierLabels), labelled.NewScorer([]record.Label{record.Name, record.Address, record.Facility})
	for _, document := range documents {
		spans := detector.Detect(document.Text)
		all.Add(document, spans)
		named.Add(document, spans)
	}
	a, n := all.Figures(), named.Figures()
	fmt.Printf("%-34s recall %s, precision %s, kept %s, false_10k %s; names, places and facilities %s, %s\n",
		name, show(a.Recall), show(a.Precision), show(a.Kept), show(a.False10k), show(n.Recall), show(n.Precision))
}

func show(figure *float64) string {
	if figure == nil {
		return "none"
	}
	return fmt.Sprintf("%.4f", *figure)
}
