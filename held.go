package nanashi

import (
	"context"

	"nanashi/internal/detect"
	"nanashi/internal/pipeline"
	"nanashi/internal/record"
)

// A HeldFile is a file in memory, read into Records, for a person to correct. Its Write method takes
// what [Engine.Apply] returns.
type HeldFile = pipeline.Held

// HoldFile reads the content of a file with an extension such as "docx", and the encoding of one of text.
func HoldFile(content []byte, extension, encoding string) (*HeldFile, error) {
	return pipeline.Hold(content, extension, encoding, func(record.Record) bool { return true })
}

// A Proposal has, for each field of a record, the Spans that were found, the Matches of the sweep, and the NearMisses.
type Proposal = pipeline.Proposal

// Corrections are the Spans of each field of each record, and the Overrides of the table, as a person has decided them.
type Corrections = pipeline.Corrections

// Propose returns what the engine would hide in each record of a file. It adds nothing to a mapping.
func (e *Engine) Propose(ctx context.Context, file *HeldFile) ([]Proposal, error) {
	return pipeline.Propose(ctx, e.tools, file.Records, e.jobs, e.output)
}

// Apply replaces what the corrections mark, and detects nothing. It returns the result of each field of each record.
func (e *Engine) Apply(ctx context.Context, file *HeldFile, c Corrections) ([][]Result, error) {
	if err := c.Check(file.Records); err != nil {
		return nil, err
	}
	output := e.output
	output.Corrections = &c
	return pipeline.AnonymizeRecords(ctx, e.tools, file.Records, e.jobs, output)
}

// Occurrences returns, for each field of a record, where a string that was marked in one of them stands as a whole word.
func (e *Engine) Occurrences(r record.Record, field int, mark Finding) [][]Finding {
	return detect.Occurrences(r, e.tools.Detector.Examine(r), field, mark)
}
