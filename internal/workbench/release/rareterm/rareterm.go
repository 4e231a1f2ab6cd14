// Package rareterm says what a rare term is, and what can be decided on one. Package rarity finds them.
package rareterm

import (
	"strings"
	"unicode"

	"nanashi/internal/text"
)

// A Kind says what a term is.
type Kind string

// The kinds. Other is a term that is known from a list only.
const (
	Disease  Kind = "disease"
	Drug     Kind = "drug"
	Facility Kind = "facility"
	Value    Kind = "value"
	Other    Kind = "other"
)

// A Reason says why a term is listed.
type Reason string

// The reasons, of which the first that applies is given.
const (
	OnList       Reason = "rare-list"
	FewInProject Reason = "few-in-project"
	FewInRelease Reason = "few-in-release"
	// WasAccepted keeps a term that is no longer rare in sight, since it is still replaced.
	WasAccepted Reason = "accepted-earlier"
)

// A Status says what is to be done about a listed term, or what was.
type Status string

// The statuses. Counting gives the first three, and a manager the others.
const (
	Undecided Status = "undecided"
	// Replaced terms are marked as identifiers wherever they occur.
	Replaced Status = "replaced"
	// Unreleased terms can be read only in records that the release leaves out.
	Unreleased Status = "unreleased"
	Accept     Status = "accepted"
	Clear      Status = "cleared"
)

// A Term is a listed term with its counts.
type Term struct {
	Text string
	Kind Kind
	// Subjects hold the term in the project, and Released would show it in the release.
	Subjects, Released int32
	Reason             Reason
	Status             Status
	Example            Place
}

// A Place is a stretch of a record's field, in code points.
type Place struct {
	Record            int64
	Field, Start, End int32
}

// Settings say what is counted.
type Settings struct {
	K       int     `json:"k" minimum:"2" maximum:"1000" doc:"A term is listed if fewer subjects hold it."`
	Columns Columns `json:"columns" nullable:"false" doc:"The headers of the columns whose values are counted."`
}

// Columns are the headers of the columns whose values are counted.
type Columns []string

// Key is equal for the spellings of one term: it ignores width, letter case,
// variant kanji, spaces and the marks that join words, as in ギラン・バレー.
func Key(term string) string { return KeyOf(text.Fold(term).Runes) }

// KeyOf is Key for folded text.
func KeyOf(runes []rune) string {
	var key strings.Builder
	for i, r := range runes {
		if !IsJoiner(runes, i) {
			key.WriteRune(unicode.ToLower(r))
		}
	}
	return key.String()
}

// IsJoiner leaves a mark before a number alone, since 1-2 is not 12, nor -1 1.
func IsJoiner(runes []rune, i int) bool {
	switch runes[i] {
	case '-', '・', '=', '_', '\'':
		return i+1 == len(runes) || !text.IsDigit(runes[i+1]) || i > 0 && unicode.IsLetter(runes[i-1])
	}
	return unicode.IsSpace(runes[i])
}
