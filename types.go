package nanashi

import (
	"io"

	"nanashi/internal/detect/tagger"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/pipeline"
	"nanashi/internal/record"
)

// A Label says what kind of thing a text is. Its IsIdentifier and IsProtected methods tell the two sorts apart.
type Label = record.Label

// The labels of identifiers, which are replaced.
const (
	Facility = record.Facility
	Name     = record.Name
	Address  = record.Address
	ID       = record.ID
	Email    = record.Email
	Phone    = record.Phone
	Date     = record.Date
	Age      = record.Age
	URL      = record.URL
	Rare     = record.Rare
)

// The labels of protected terms, which survive.
const (
	Drug    = record.Drug
	Disease = record.Disease
	Test    = record.Test
	Regimen = record.Regimen
	Outcome = record.Outcome
)

// A Term is a string, Term, with its Label.
type Term = lexicon.Entry

// A Finding is an identifier or a protected term in a text. Start and End count Unicode code points,
// and End is exclusive. Score is from 0 to 1, and Reason names the rule, dictionary or model behind it.
type Finding = record.Span

// A Result has the anonymized Text, and its Replacements in order.
type Result = record.Output

// A Replacement ties Span, a Finding in the original, to the code points from Start to End of a Result.
type Replacement = record.Replacement

// A Scope says how far equal identifiers get equal replacements.
type Scope = pipeline.Scope

// The scopes. The default is PerSubject, under which a record without a subject stands alone.
const (
	PerRecord  = pipeline.PerRecord
	PerSubject = pipeline.PerSubject
	PerRun     = pipeline.PerRun
)

// A Model is the built-in model, adapted to a site.
type Model = tagger.Model

// ReadModel reads a file that `nanashi train` or `nanashi model export` wrote.
func ReadModel(file io.Reader) (*Model, error) { return tagger.Load(file) }
