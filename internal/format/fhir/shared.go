package fhir

import (
	"strings"

	"nanashi/internal/record"
)

// This file is for CDA, whose data types are FHIR's ancestors.

// IsPublic reports whether a standards body gave out a URI, with no facility's or person's code in it.
func IsPublic(uri string) bool { return isPublic(uri) }

// IsHarmless reports whether a part of a name or address, such as "prefix" or "state", identifies nobody.
func IsHarmless(part, text string) bool {
	for _, owner := range []string{"HumanName.", "Address."} {
		if pattern := harmless[owner+part]; pattern != nil {
			return pattern.MatchString(text)
		}
	}
	return false
}

// IsPrescriptionOrder reports whether an identifier only numbers a group of a prescription, or a drug in one.
func IsPrescriptionOrder(system, value string) bool {
	return prescriptionOrders.MatchString(system) && len(value) <= 3 && isVersion.MatchString(value)
}

// ContactLabel says what a way to reach somebody is, where nothing else does.
func ContactLabel(text string) record.Label { return contactLabel("", text) }

// Marked returns the text of a token's field for a number that people use. Unmarked undoes it.
func Marked(number string) string {
	if len(number) < 4 {
		return markedID(number)
	}
	return number
}

// FullName joins the parts of a name in the order of its language.
func FullName(family string, given []string) string {
	if isJapanese.MatchString(family) {
		return family + " " + strings.Join(given, " ")
	}
	return strings.Join(given, " ") + " " + family
}
