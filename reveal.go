package nanashi

import (
	"context"
	"errors"

	"nanashi/internal/pipeline"
	"nanashi/internal/pipeline/reveal"
)

// Revealed is a Text with its originals back. It says where those were Restored, and what is Unplaced.
type Revealed = reveal.Revealed

// Restored has the Label of an original, and its Start and End in code points of the revealed text.
type Restored = reveal.Restored

// Unplaced is a stretch from Start to End without a certain original. Text is as it came, and Why is unknown,
// several-subjects, several-originals or doubtful if it stayed so, or date-not-in-mapping if it was moved all the same.
type Unplaced = reveal.Unplaced

// Reveal puts the originals back into a text, such as a language model's answer. subject is the patient's
// ID or its token, for the lines that name nobody. It may be empty, and "-" means the records without one.
func Reveal(ctx context.Context, m *Mapping, subject, text string) (Revealed, error) {
	if !isText(text) {
		return Revealed{}, ErrNotUTF8
	}
	index, err := reveal.Load(ctx, m)
	if err != nil {
		return Revealed{}, err
	}
	given, err := index.Subject(subject)
	if err != nil {
		return Revealed{}, err
	}
	return index.Text(text, given), nil
}

// A RevealSummary counts the Files that were written and the originals Restored in them. It lists the first
// thousand that are Unplaced, each with its Path, Line, Text and Why, and counts how many More there are.
type RevealSummary = pipeline.RevealSummary

// ErrSubjectNeeded is the Err of a [Failure] whose file has replacements of several subjects, and does not say whose.
var ErrSubjectNeeded = pipeline.ErrSubjectNeeded

// RevealFiles writes a copy of each file with its originals back, as `nanashi reveal` does. subject is as for
// [Reveal]. With an error other than [LeftOut], the whole run was refused or broken off.
func RevealFiles(ctx context.Context, m *Mapping, subject string, in Input, out Output) (RevealSummary, error) {
	input, err := new(Engine).input(in)
	if err == nil && out.Writer == nil && (out.Path == "" || out.Path == "-") {
		err = errors.New("the output needs a path or a writer")
	}
	if err != nil {
		return RevealSummary{}, err
	}
	summary, err := pipeline.Reveal(ctx, input, pipeline.Output{Mapping: m, Path: out.Path, Stdout: out.Writer, Force: out.Force, Spare: out.Spare}, subject)
	return summary, leftOut(summary.Failures, err)
}
