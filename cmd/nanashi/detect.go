package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"math"
	"os"

	"nanashi"

	"nanashi/internal/format/labelled"
	"nanashi/internal/pipeline"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

type detectCommand struct {
	inputFlags
	detectorFlags
	Tokens bool `help:"Add each text's words, with part of speech, base form and reading."`
}

// A detection is a labelled document with the details of its spans.
type detection struct {
	ID     json.RawMessage `json:"id"`
	Text   string          `json:"text"`
	Label  [][3]any        `json:"label"`
	Spans  []record.Span   `json:"spans"`
	Tokens []token         `json:"tokens,omitzero"`
}

type token struct {
	Start   int    `json:"start"`
	End     int    `json:"end"`
	Text    string `json:"text"`
	Tag     string `json:"tag"`
	Base    string `json:"base,omitempty"`
	Reading string `json:"reading,omitempty"`
}

func (c detectCommand) Run(ctx context.Context) error {
	engine, err := c.engine(c.Encoding)
	if err != nil {
		return err
	}
	in, err := c.input()
	if err != nil {
		return err
	}
	var bar progress
	if update := bar.onTerminal(); update != nil {
		in.Progress = func(pass string, done, total int64) {
			if pass != pipeline.Writing {
				update(pass, done, total)
			} else {
				bar.clear() // The last pass writes to standard output as it goes.
			}
		}
	}
	out := bufio.NewWriter(os.Stdout)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	err = engine.DetectFiles(ctx, in, func(d labelled.Document) error { return encoder.Encode(c.describe(d)) })
	bar.clear()
	if failures, some := errors.AsType[nanashi.LeftOut](err); some {
		err = reportFailures(failures)
	}
	return errors.Join(err, out.Flush())
}

func (c detectCommand) describe(d labelled.Document) detection {
	line := detection{ID: d.ID, Text: d.Text, Label: [][3]any{}, Spans: []record.Span{}}
	for _, s := range d.Spans {
		s.Score = math.Round(s.Score*1e4) / 1e4
		line.Label, line.Spans = append(line.Label, [3]any{s.Start, s.End, s.Label}), append(line.Spans, s)
	}
	if c.Tokens {
		line.Tokens = tokensOf(d.Text)
	}
	return line
}

func tokensOf(s string) []token {
	original, folded := []rune(s), text.Fold(s)
	tokens := []token{}
	for _, w := range text.TaggedInFull(folded.Runes) {
		start, end := folded.Original(w.Start, w.End)
		tokens = append(tokens, token{start, end, string(original[start:end]), w.Tag, w.Base, w.Reading})
	}
	return tokens
}
