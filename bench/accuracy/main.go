// Command accuracy scores the built-in model on the development notes, as they were
// written and in other forms. The notes are for measuring: nothing may be trained on them.
package main

import (
	"bytes"
	"embed"
	"flag"
	"fmt"
	"log"
	"os"

	"nanashi/internal/detect"
	"nanashi/internal/detect/tagger"
	"nanashi/internal/format/labelled"
	"nanashi/internal/record"
)

//go:embed notes/*.jsonl
var notes embed.FS

var sets = []string{"ja-long", "en-long", "ja", "en"}

func main() {
	fast := flag.Bool("fast", false, "leave out the encoder")
	trial := flag.String("model", "", "a trial model instead of the built-in one")
	flag.Parse()
	model := tagger.Builtin()
	if *trial != "" {
		file, err := os.ReadFile(*trial)
		if err == nil {
			model, err = tagger.Load(bytes.NewReader(file))
		}
		if err != nil {
			log.Fatal(err)
		}
	}
	if *fast {
		model = model.Fast()
	}
	detector := detect.New(detect.Options{Model: model})
	fmt.Println("notes    form        recall  precision  kept")
	for _, set := range sets {
		for _, f := range forms {
			figures, err := score(detector, set, f)
			if err != nil {
				log.Fatal(err)
			}
			fmt.Printf("%-8s %-11s %.4f  %.4f     %.4f\n", set, f.name, *figures.Recall, *figures.Precision, *figures.Kept)
		}
	}
}

func score(detector *detect.Detector, set string, f form) (labelled.Figures, error) {
	file, err := notes.ReadFile("notes/" + set + ".jsonl")
	if err != nil {
		return labelled.Figures{}, err
	}
	scorer := labelled.NewScorer(record.IdentifierLabels)
	for document, err := range labelled.Read(bytes.NewReader(file)) {
		if err != nil {
			return labelled.Figures{}, err
		}
		document = f.apply(document)
		scorer.Add(document, detector.Detect(document.Text))
	}
	return scorer.Figures(), nil
}
