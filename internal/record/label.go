// Package record holds the types that every stage shares: records, spans and
// labels. It imports nothing else from this module.
package record

import (
	"slices"
	"strings"
)

// A Label says what kind of thing a span is.
type Label string

// Identifier labels mark text that must be replaced.
const (
	Facility Label = "FACILITY"
	Name     Label = "NAME"
	Address  Label = "ADDRESS"
	ID       Label = "ID"
	Email    Label = "EMAIL"
	Phone    Label = "PHONE"
	Date     Label = "DATE"
	Age      Label = "AGE"
	URL      Label = "URL"
	Rare     Label = "RARE"
)

// Protected labels mark text that must survive.
const (
	Drug    Label = "DRUG"
	Disease Label = "DISEASE"
	Test    Label = "TEST"
	Regimen Label = "REGIMEN"
	Outcome Label = "OUTCOME"
)

// Ignore marks text of a labelled file that is neither trained on nor scored.
const Ignore Label = "IGNORE"

// IdentifierLabels is in the order of the review screen's shortcuts, 1 to 0.
var IdentifierLabels = []Label{Facility, Name, Address, ID, Email, Phone, Date, Age, URL, Rare}

// ProtectedLabels lists the kinds of protected term.
var ProtectedLabels = []Label{Drug, Disease, Test, Regimen, Outcome}

// IsIdentifier reports whether text under l is replaced.
func (l Label) IsIdentifier() bool { return slices.Contains(IdentifierLabels, l) }

// IsProtected reports whether text under l is a protected term.
func (l Label) IsProtected() bool { return slices.Contains(ProtectedLabels, l) }

var japaneseLabels = map[string]Label{
	"施設": Facility, "氏名": Name, "住所": Address, "メール": Email, "電話": Phone,
	"日付": Date, "年齢": Age, "希少": Rare,
	"薬剤": Drug, "病名": Disease, "検査": Test, "レジメン": Regimen, "治療結果": Outcome,
}

// ParseLabel reads a label as a user types it: in any letter case, or in Japanese.
func ParseLabel(s string) (Label, bool) {
	s = strings.TrimSpace(s)
	if l, ok := japaneseLabels[s]; ok {
		return l, true
	}
	if l := Label(strings.ToUpper(s)); l.IsIdentifier() || l.IsProtected() {
		return l, true
	}
	return "", false
}
