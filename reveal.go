package nanashi

import (
	"context"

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
