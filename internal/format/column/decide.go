package column

import (
	"strings"

	"nanashi/internal/record"
)

// The reasons in Column.Why.
const (
	// ByRule is the user's own choice.
	ByRule = "rule"
	// ByType means that the format knows the field's data type.
	ByType = "type"
	// ByHeader means that the header says what the column holds.
	ByHeader = "header"
	// ByValues means that the values decided, the header being doubtful or unknown.
	ByValues = "values"
	// AsCode keeps the cells that are codes, and examines any other.
	AsCode = "code"
	// AsMeasurement keeps the cells that are quantities, and examines any other.
	AsMeasurement = "measurement"
	// AsQuantity does the same where only the values show quantities, and so also examines a long number.
	AsQuantity = "quantity"
	// ByDefault is free text for want of any sign.
	ByDefault = "default"
)

type decision struct {
	treatment record.Treatment
	why       string
	// subject says that the column tells patients or customers apart.
	subject bool
}

func whole(label record.Label, why string) decision {
	return decision{treatment: record.Treatment(label), why: why}
}

var (
	textByValues  = decision{treatment: record.FreeText, why: ByValues}
	quantities    = decision{treatment: record.Keep, why: AsQuantity}
	textByDefault = decision{treatment: record.FreeText, why: ByDefault}
)

var labels = map[sense]record.Label{
	personName: record.Name, birthDate: record.Date, date: record.Date,
	age: record.Age, address: record.Address, phone: record.Phone, email: record.Email, url: record.URL,
	identifier: record.ID, facility: record.Facility,
}

// decide settles a column. Without values, a doubtful header counts as sure.
func decide(header string, v values) decision {
	m := meaningOf(header)
	if m.sense == unknown && v.most(isQuantity) && (isTerm(fold(header)) || v.runSmoothly() && isPlainWords(header)) {
		m.sense = measurement
	}
	switch m.sense {
	case subjectNumber:
		return decision{record.Treatment(record.ID), ByHeader, true}
	case subject, dossier, person:
		return decidePerson(m.sense, v)
	case contact:
		return decideContact(v)
	case code:
		return decideCode(m, v)
	case measurement:
		if len(v) == 0 || v.half(isQuantity) && !v.most(isCompactDate) {
			return decision{treatment: record.Keep, why: AsMeasurement}
		}
		return decideByValues(v)
	case numberOf:
		if v.most(isCode) && v.half(hasLongRun) {
			return whole(record.ID, ByValues)
		}
		return textByDefault
	case moment:
		if v.most(isEpochTime) || v.most(isSerialDay) && v.half(func(value string) bool { return strings.Contains(value, ".") }) {
			return whole(record.Date, ByValues)
		}
	}
	label, ok := labels[m.sense]
	switch {
	case !ok && m.sense != prose && m.sense != moment && v.areNames():
		return whole(record.Name, ByValues)
	case !ok:
		return decideByValues(v)
	case m.doubtful && len(v) > 0 && contradict(label, v):
		if d := decideByValues(v); d != textByDefault {
			return d
		}
		return textByValues
	}
	return whole(label, ByHeader)
}

// contradict reports whether the values are not what a doubtful header suggests.
func contradict(label record.Label, v values) bool {
	if v.half(isSentence) {
		return true
	}
	switch label {
	case record.Name:
		return v.half(isTerm) || v.areDrugs() || v.most(isFlag) || v.most(isQuantity) || v.areNoNames()
	case record.Facility, record.Email, record.URL:
		return v.most(isFlag) || v.most(isQuantity)
	case record.Address:
		return v.most(isFlag) || v.areQuantities() && !v.half(isPostal)
	case record.Date:
		return !v.half(isDate)
	case record.ID, record.Age:
		return false
	default:
		return v.most(isFlag)
	}
}

// decidePerson settles a header such as 患者 or doctor, which stands over names,
// numbers or notes.
func decidePerson(s sense, v values) decision {
	switch {
	case v.most(isCode) && (v.half(hasLongRun) || !v.most(isQuantity)):
		return decision{record.Treatment(record.ID), ByValues, s != person}
	case v.areQuantities():
		return quantities
	case s == dossier, contradict(record.Name, v):
		return textByValues
	}
	return whole(record.Name, ByHeader)
}

func decideContact(v values) decision {
	switch {
	case v.most(isPhone):
		return whole(record.Phone, ByValues)
	case v.most(isEmail):
		return whole(record.Email, ByValues)
	}
	return textByValues
}

// decideCode tells a catalogue's codes from the serial numbers that a header
// such as 検査ID may also stand over.
func decideCode(m meaning, v values) decision {
	switch {
	case m.doubtful && !v.most(isTestCode) && (len(v) == 0 || v.most(isCode) && (v.half(hasLongRun) || v.neverRepeat())):
		return whole(record.ID, ByValues)
	case len(v) == 0 || v.half(isCode):
		return decision{treatment: record.Keep, why: AsCode}
	}
	return textByDefault
}

func decideByValues(v values) decision {
	switch {
	case v.most(isCompactDate):
		return whole(record.Date, ByValues)
	case v.most(isMobile):
		return whole(record.Phone, ByValues)
	case v.areFixedWidthNumbers() && !v.most(isRound):
		return whole(record.ID, ByValues)
	case v.areQuantities():
		return quantities
	}
	return textByDefault
}
