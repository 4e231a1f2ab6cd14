package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"nanashi/internal/format/labelled"
	"nanashi/internal/format/output"
	"nanashi/internal/workbench/learning/training"
)

type trainCommand struct {
	Labelled []string `arg:"" sep:"none" help:"Labelled documents, as JSON Lines."`
	Output   string   `short:"o" required:"" placeholder:"MODEL" help:"Where to write the model. It holds words of the documents in effect: guard it as you do them."`
	Force    bool     `help:"Overwrite an earlier model."`
}

func (c trainCommand) Run(ctx context.Context) error {
	guard := output.Guard{Overwrite: c.Force}
	var documents []labelled.Document
	for _, path := range c.Labelled {
		more, err := parseTextFile(path, readAllDocuments)
		if err != nil {
			return err
		}
		if info, err := os.Stat(path); err == nil {
			guard.AddInput(info)
		}
		documents = append(documents, more...)
	}
	if err := guard.CheckFile(c.Output); err != nil {
		return err
	}
	model, err := training.Train(ctx, documents)
	if err != nil {
		return err
	}
	if err := output.WriteFile(c.Output, c.Force, model.Save); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "trained on %d documents; use it with --model %s\n", len(documents), c.Output)
	return nil
}

func readAllDocuments(r io.Reader) (documents []labelled.Document, err error) {
	for document, err := range labelled.Read(r) {
		if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
	return documents, nil
}
