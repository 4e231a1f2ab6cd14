// Package nanashi finds and replaces the identifiers in Japanese and English free text.
//
// [New] makes an [Engine], which takes a text, records or files. [Anonymize] and [Detect] are its
// short forms. All are safe for concurrent use. The first call loads the built-in dictionary and
// model, which takes about a second.
package nanashi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"nanashi/internal/detect"
	"nanashi/internal/detect/tagger"
	"nanashi/internal/format/charset"
	"nanashi/internal/pipeline"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// Options say what an Engine finds, and how it replaces that. The zero value is what
// `nanashi anonymize` does without flags.
type Options struct {
	// Table says what replaces each identifier. Without one, each gets a numbered tag.
	Table *Table
	// Key makes tokens and date offsets the same in every call. Without one, each call has a secret of its own.
	Key *Key
	// Scope says how far equal identifiers get equal replacements within a call.
	Scope Scope
	// Model takes the place of the built-in one.
	Model *Model
	// Fast leaves out the model's encoder: several times faster, with more errors.
	Fast bool
	// Protected terms survive, and Identifiers are replaced wherever they occur.
	// Without a label, the former are diseases and the latter names.
	Protected, Identifiers []Term
	// Jobs is how many texts are examined at once. The default is one for each core.
	Jobs int
}

// An Engine anonymizes with fixed options. Nothing carries over from one call to the next.
type Engine struct {
	tools  pipeline.Tools
	output pipeline.Output
	jobs   int
}

// New checks the options and prepares the dictionaries.
func New(o Options) (*Engine, error) {
	table := cmp.Or(o.Table, defaultTable())
	e := &Engine{output: pipeline.Output{Scope: o.Scope}, jobs: pipeline.Jobs(o.Jobs)}
	if key := cmp.Or(o.Key, table.key); key != nil {
		if err := table.replacements.Standard().CheckKey(); err != nil {
			return nil, err
		}
		e.output.Key = key.key
	}
	if !slices.Contains([]Scope{"", PerRecord, PerSubject, PerRun}, o.Scope) {
		return nil, errors.New("the scope is not record, subject or run")
	}
	options := detect.Options{Model: o.Model}
	if o.Fast {
		options.Model = cmp.Or(o.Model, tagger.Builtin()).Fast()
	}
	var protectedErr, identifiersErr error
	options.Protected, protectedErr = withLabels(o.Protected, Disease)
	options.Identifiers, identifiersErr = withLabels(o.Identifiers, Name)
	if err := cmp.Or(protectedErr, identifiersErr); err != nil {
		return nil, err
	}
	e.tools = pipeline.NewTools(options, table.replacements)
	return e, nil
}

// withLabels gives the terms without a label the usual one, and refuses a label of the other sort.
func withLabels(terms []Term, usual Label) ([]Term, error) {
	terms = slices.Clone(terms)
	for i, term := range terms {
		label, known := record.ParseLabel(string(cmp.Or(term.Label, usual)))
		if !known || label.IsProtected() != usual.IsProtected() {
			return nil, fmt.Errorf("term %d has a label that its list does not take", i+1)
		}
		if terms[i].Label = label; !isText(term.Term) {
			return nil, ErrNotUTF8
		}
	}
	return terms, nil
}

// ErrNotUTF8 refuses text in another encoding, in which no name would be found.
var ErrNotUTF8 = errors.New("nanashi: the text is not UTF-8")

// isText also refuses NUL and the escapes by which UTF-16 and ISO-2022-JP pass for UTF-8.
func isText(s string) bool {
	return utf8.ValidString(s) && !strings.Contains(s, "\x00") && (!strings.Contains(s, "\x1b") || !charset.HasJISEscape([]byte(s)))
}

// Detect returns the identifiers and protected terms of a text, in order and without overlaps.
func (e *Engine) Detect(ctx context.Context, text string) ([]Finding, error) {
	if !isText(text) {
		return nil, ErrNotUTF8
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return e.tools.Detector.Detect(text), nil
}

// Anonymize replaces the identifiers in one text.
func (e *Engine) Anonymize(ctx context.Context, text string) (Result, error) {
	results, err := e.AnonymizeRecords(ctx, []Record{{Text: text}})
	if err != nil {
		return Result{}, err
	}
	return results[0], nil
}

// A Record is a text, with what is known beside it.
type Record struct {
	// Subject is the ID of the patient or customer, if known. The records of one subject share
	// their numbering and their date offset.
	Subject string
	Text    string
	// Known holds what identifier columns would: the subject's name, ID, phone. Without a label, a value is a name.
	Known []Term
}

// AnonymizeRecords treats records as the rows of one file: what any of them shows to be
// an identifier is sought in all.
func (e *Engine) AnonymizeRecords(ctx context.Context, records []Record) ([]Result, error) {
	rows := make([]record.Record, len(records))
	for i, r := range records {
		known, err := withLabels(r.Known, Name)
		if err == nil && !isText(r.Text) {
			err = ErrNotUTF8
		}
		if err != nil {
			return nil, err
		}
		rows[i].Subject = text.Key(r.Subject)
		for _, value := range known {
			rows[i].Fields = append(rows[i].Fields, record.Field{Column: string(value.Label), Text: value.Term, Treatment: record.Treatment(value.Label)})
		}
		rows[i].Fields = append(rows[i].Fields, record.Field{Text: r.Text})
	}
	outputs, err := pipeline.AnonymizeRecords(ctx, e.tools, rows, e.jobs, e.output)
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(outputs))
	for i, fields := range outputs {
		results[i] = fields[len(fields)-1]
	}
	return results, nil
}
