package fhir

import (
	"cmp"
	"strconv"
	"strings"

	"nanashi/internal/format/column"
	"nanashi/internal/record"
)

var answerOwners = set("Observation ObservationComponent QuestionnaireResponseItemAnswer")

// questionOf returns the name of an observation or of a questionnaire's item.
func questionOf(v *value) string {
	question := cmp.Or(v.str("text"), v.get("code").str("text"))
	for _, coding := range v.get("code").get("coding").list() {
		question = cmp.Or(question, coding.str("display"))
	}
	return question
}

// answerLabel returns the kind of identifier that a value is by its question, or "".
func (at place) answerLabel(text, unit string) record.Label {
	if !answerOwners[at.owner] || at.question == "" {
		return ""
	}
	return column.Answer(at.question, text, unit)
}

func amountOf(quantity *value) string {
	if amount := quantity.get("value"); amount != nil {
		return amount.text
	}
	return ""
}

// ageRoleOf returns the role of a quantity's value if it is an age in years, or 0.
func ageRoleOf(quantity *value, at place) role {
	question := ""
	if at.key == "valueQuantity" {
		question = at.question
	}
	unit := cmp.Or(quantity.str("code"), quantity.str("unit"))
	switch {
	case at.owner == "Age" && (quantity.str("code") == "" || unit == "a"):
		return ageRole
	case unit == "" || column.Answer(question, amountOf(quantity), unit) != record.Age:
		return 0
	case at.key == "low":
		return lowAgeRole
	}
	return ageRole
}

var unitsInYear = map[string]float64{"mo": 12, "wk": 52.18, "d": 365.25}

// isUnsayableAge reports whether a quantity is an age of 90 or more that cannot be written as
// "90 or more": the upper bound of a range, or one in smaller units.
func isUnsayableAge(quantity *value, at place) bool {
	const highAge = 90
	if at.key == "high" && column.Answer("", amountOf(quantity), cmp.Or(quantity.str("code"), quantity.str("unit"))) == record.Age {
		return true
	}
	amount, _ := strconv.ParseFloat(amountOf(quantity), 64) // What is no number is examined as text.
	inYear := unitsInYear[quantity.str("code")]
	return inYear > 0 && amount/inYear >= highAge
}

// holdsCode reports whether an extension's value is a code, other than a word such as IDE.
func holdsCode(extension *value) bool {
	return extension.get("valueCoding") != nil || extension.get("valueCodeableConcept") != nil || strings.ContainsAny(extension.str("valueCode"), "0123456789")
}
