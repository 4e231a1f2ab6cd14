package column

import (
	"regexp"

	"nanashi/internal/record"
)

var (
	yearUnit = regexp.MustCompile(`^(?i:a|y|yrs?|years?|[歳才])$`)
	highAge  = regexp.MustCompile(`^(?:9\d|1[0-2]\d)(?:\.\d+)?$`)
	digits   = regexp.MustCompile(`^\d{6}(?:\d\d)?$`)
)

// Answer returns the kind of identifier that the value of an observation or a
// question is, by its name and unit, or "". It asks more of the value than a
// column's header does, since the names of tests end in any word.
func Answer(question, value, unit string) record.Label {
	m, value := meaningOf(question), fold(value)
	inYears := yearUnit.MatchString(unit)
	label := labels[m.sense]
	var fits bool
	switch {
	case highAge.MatchString(value) && (inYears || unit == "" && label == record.Age):
		return record.Age
	case label == record.Age:
		fits = !m.doubtful && isQuantity(value) && (inYears || unit == "")
	case unit != "":
	case m.sense == subjectNumber:
		label, fits = record.ID, isCode(value)
	case label == record.Date:
		fits = isDate(value) && !isQuantity(value) || digits.MatchString(value)
	case label == record.ID, label == record.Phone:
		fits = isCode(value) && hasLongRun(value)
	case label == record.Address:
		fits = isPostal(value) || !m.doubtful && !isFlag(value) && !isQuantity(value)
	case label == record.Name:
		fits = !m.doubtful && !isFlag(value) && !isQuantity(value) || IsPersonName(value)
	}
	if !fits {
		return ""
	}
	return label
}
