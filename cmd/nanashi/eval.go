package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"nanashi/internal/format/labelled"
	"nanashi/internal/pipeline"
	"nanashi/internal/record"
)

type evalCommand struct {
	Gold string `arg:"" help:"Labelled documents, as JSON Lines."`
	detectorFlags
	Labels []string `placeholder:"LABEL" help:"Score only these identifiers, for a file that marks only some."`
	Errors bool     `help:"List each leak, false mask and lost term, with the text around it."`
	JSON   bool     `name:"json" help:"Print the figures as JSON."`
}

func (c evalCommand) Run() error {
	var labels []record.Label
	for _, name := range c.Labels {
		label, _ := record.ParseLabel(name)
		if !label.IsIdentifier() {
			return fmt.Errorf("--labels: %q is not one of %v", name, record.IdentifierLabels)
		}
		labels = append(labels, label)
	}
	engine, err := c.engine("")
	if err != nil {
		return err
	}
	figures, err := parseTextFile(c.Gold, func(r io.Reader) (labelled.Figures, error) {
		scorer, documents := labelled.NewScorer(labels), 0
		err := pipeline.Predict(context.Background(), engine.Detect, pipeline.Jobs(int(c.Jobs)), labelled.Read(r), func(gold labelled.Document, predicted []record.Span) error {
			documents++
			if mistakes := scorer.Add(gold, predicted); c.Errors {
				return printMistakes(gold, mistakes)
			}
			return nil
		})
		if err == nil && documents == 0 {
			err = errors.New("there is no document to measure")
		}
		return scorer.Figures(), err
	})
	if err != nil {
		return err
	}
	if c.JSON {
		return json.NewEncoder(os.Stdout).Encode(figures)
	}
	_, err = fmt.Println(figures)
	return err
}

func printMistakes(gold labelled.Document, mistakes []labelled.Error) error {
	const around = 12
	var id string
	if json.Unmarshal(gold.ID, &id) != nil {
		id = string(gold.ID)
	}
	runes := []rune(gold.Text)
	for _, m := range mistakes {
		start, end := m.Span.Start, m.Span.End
		excerpt := string(runes[max(0, start-around):start]) + "⟦" + string(runes[start:end]) + "⟧" + string(runes[end:min(len(runes), end+around)])
		if _, err := fmt.Printf("%s\t%s\t%s\t%s\n", m.Kind, id, m.Span.Label, strings.Join(strings.Fields(excerpt), " ")); err != nil {
			return err
		}
	}
	return nil
}
