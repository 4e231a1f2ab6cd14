package nanashi

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"nanashi/internal/format/column"
	"nanashi/internal/format/labelled"
	"nanashi/internal/pipeline"
)

// Input says which files to read, and how.
type Input struct {
	// Paths are files and folders. Without any, Reader is read.
	Paths  []string
	Reader io.Reader
	// Format is text, csv, tsv, jsonl, json, parquet, xlsx, docx, hl7, fhir or ssmix2. The default follows the extension.
	Format string
	// Encoding is utf-8 (the default), cp932, euc-jp, iso-2022-jp or windows-1252.
	Encoding string
	// Columns overrule what is decided for a column, each as HEADER=HOW. HOW is a label, text, keep or drop.
	Columns []string
	// Subject is the header of the column that says whose record a row is. The default is the patient ID.
	Subject string
	// Progress, if set, is told how far each pass over the records has come.
	Progress func(pass string, done, total int64)
}

// Output says where to write.
type Output struct {
	// Path is a file for one input file, and a folder otherwise. Without it, one file goes to Writer.
	Path   string
	Writer io.Writer
	// Force overwrites earlier output, though never an input or one of the files in Spare.
	Force bool
	Spare []string
}

// A Summary counts the Files and Records that were written and what was Replaced, by label. It says how
// the Columns were treated, and which parts were Omitted because they cannot be examined.
type Summary = pipeline.Summary

// A Failure is the Path of a file that was left out, or of which a record was, with the reason in Err.
type Failure = pipeline.Failure

// LeftOut is the error of a call that could not read or write some of its files or records. The others were written.
type LeftOut []Failure

func (l LeftOut) Error() string {
	return fmt.Sprintf("files or records left out: %d, first %v", len(l), l[0])
}

func leftOut(failures []Failure, err error) error {
	if err == nil && len(failures) > 0 {
		return LeftOut(failures)
	}
	return err
}

func (e *Engine) input(in Input) (pipeline.Input, error) {
	if in.Reader == nil && (len(in.Paths) == 0 || slices.Contains(in.Paths, "-")) {
		return pipeline.Input{}, errors.New("there is no file to read")
	}
	rules, err := column.ParseRules(in.Columns, in.Subject)
	return pipeline.Input{Paths: in.Paths, Stdin: in.Reader, Format: in.Format, Encoding: in.Encoding, Rules: rules, Jobs: e.jobs, Progress: in.Progress}, err
}

// AnonymizeFiles writes a copy of each file in its own format, as `nanashi anonymize` does. With an
// error other than [LeftOut], the whole run was refused or broken off.
func (e *Engine) AnonymizeFiles(ctx context.Context, in Input, out Output) (Summary, error) {
	input, err := e.input(in)
	if err == nil && out.Writer == nil && (out.Path == "" || out.Path == "-") {
		err = errors.New("the output needs a path or a writer")
	}
	if err != nil {
		return Summary{}, err
	}
	output := e.output
	output.Path, output.Stdout, output.Force, output.Spare = out.Path, out.Writer, out.Force, out.Spare
	summary, err := pipeline.Anonymize(ctx, e.tools, input, output)
	return summary, leftOut(summary.Failures, err)
}

// A Document is a Text of a file with its Spans, and an ID in JSON that says where it stands.
type Document = labelled.Document

// DetectFiles calls visit with each text of the files, in order, as `nanashi detect` does.
func (e *Engine) DetectFiles(ctx context.Context, in Input, visit func(Document) error) error {
	input, err := e.input(in)
	if err != nil {
		return err
	}
	return leftOut(pipeline.Detect(ctx, e.tools, input, visit))
}
