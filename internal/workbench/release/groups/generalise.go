package groups

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"nanashi/internal/lang"
	"nanashi/internal/lang/calendar"
	"nanashi/internal/text"
)

// generalise returns what is written for each value of a column at a level.
func (d *Data) generalise(at int, level Level, k int, out []bool) []string {
	write, written := d.writer(at, level, k, out), make([]string, len(d.columns[at].values))
	for i, v := range d.columns[at].values {
		written[i] = write(v)
	}
	return written
}

// writer returns what generalises any value as a column's are. Pools, top and bottom
// coding and wording follow the subjects that are not out.
func (d *Data) writer(at int, level Level, k int, out []bool) func(value) string {
	c, holders := d.columns[at], d.holders(at, out)
	japanese := isJapanese(c.Header)
	for i, v := range c.values {
		japanese = japanese || holders[i] > 0 && isJapanese(v.text)
	}
	step, size := level.parts()
	var banded func(value) string
	if step == band {
		banded = d.band(at, size, k, out, japanese)
	}
	isCommon := func(v value) bool {
		i, counted := c.index[v]
		return counted && holders[i] >= size
	}
	return func(v value) (written string) {
		switch {
		case step == Hidden:
		case step == Exact, step == pool && isCommon(v), strings.TrimSpace(v.text) == "", step != pool && lang.IsPlaceholder(v.text):
			return v.text
		case step == pool && v.form == anyText:
			written = pick(japanese, "その他", "other")
		case step == band:
			written = banded(v)
		case step == month, step == years:
			written = period(v, size, japanese)
		case step == prefix:
			written = cut(v, size)
		case step != pool:
			written = placeOf(v.text, step)
		}
		// What a level cannot read is hidden. A typed field has no valid mark for that, and is emptied.
		if written == "" && v.form == anyText {
			return hiddenMark
		}
		return written
	}
}

const hiddenMark = "*"

func isJapanese(s string) bool { return strings.ContainsFunc(s, text.IsJapanese) }

func pick(japanese bool, ja, en string) string {
	if japanese {
		return ja
	}
	return en
}

func fold(s string) string { return strings.TrimSpace(text.FoldString(s)) }

var (
	typedDate = regexp.MustCompile(`^(\d{4})(?:-?(\d\d)(?:-?(\d\d))?)?`)
	isoClock  = regexp.MustCompile(`^\d{4}-\d\d-\d\dT`)
)

func dateOf(v value, japanese bool) (date calendar.Date, ok bool) {
	if v.form == anyText {
		date, ok = calendar.Read(v.text, japanese)
	} else if m := typedDate.FindStringSubmatch(v.text); m != nil && v.form == typedTime {
		date, ok = calendar.Date{Year: integer(m[1]), Month: integer(m[2]), Day: integer(m[3])}, true
	}
	return date, ok && date.Year != 0
}

// period widens a date to so many years or, for 0, to its month. A month is not
// written 2024-03 or 2024年3月, which a spreadsheet would take for its first day.
func period(v value, span int, japanese bool) string {
	date, ok := dateOf(v, japanese)
	if !ok {
		return ""
	}
	if span > 0 {
		date = calendar.Date{Year: date.Year - date.Year%span}
	}
	switch {
	case v.form == typedTime:
		return typedPeriod(v.text, date)
	case span > 1:
		return fmt.Sprintf(pick(japanese, "%d～%d年", "%d to %d"), date.Year, date.Year+span-1)
	case date.Month == 0:
		return fmt.Sprintf(pick(japanese, "%d年", "%d"), date.Year)
	}
	return fmt.Sprintf(pick(japanese, "%d年%d月中", "%d-M%02d"), date.Year, date.Month)
}

// typedPeriod writes the start of a period in the form of an HL7 or ISO 8601 original.
func typedPeriod(original string, date calendar.Date) string {
	date.Day = 0
	layout := "200601"
	switch {
	case isoClock.MatchString(original):
		layout = time.RFC3339 // It may be a FHIR instant, which must be complete.
	case date.Month == 0:
		layout = "2006"
	case original[len("2006")] == '-':
		layout = "2006-01"
	}
	return date.Time().Format(layout)
}

func placeOf(address string, level Level) string {
	var place string
	switch level {
	case municipality:
		place, _ = lang.Municipality(address)
	case prefecture:
		place, _ = lang.Prefecture(address)
	default:
		place, _ = lang.Region(address)
	}
	return place
}

// icdCategory is the length of the one prefix that is itself a code.
const icdCategory = 3

var (
	codeShape = regexp.MustCompile(`^[A-Z]{0,4}-?\d[A-Z\d]*(?:[-. ][A-Z\d]+){0,3}$`)
	icdShape  = regexp.MustCompile(`^[A-Z]\d\d(?:\.?[A-Z\d]{1,4})?$`)
)

// codeOf returns a postal or other code in capitals, or nothing.
func codeOf(v value) string {
	code := strings.ToUpper(strings.TrimSpace(strings.TrimPrefix(fold(v.text), "〒")))
	if v.form == anyText && codeShape.MatchString(code) || v.form == typedText && icdShape.MatchString(code) {
		return code
	}
	return ""
}

func withoutMarks(r rune) rune {
	if strings.ContainsRune("-. ", r) {
		return -1
	}
	return r
}

// cut keeps the first letters and digits of a code, so that E11.9 and E119 agree.
func cut(v value, length int) string {
	code := strings.Map(withoutMarks, codeOf(v))
	switch {
	case code == "", v.form != anyText && length != icdCategory:
		return ""
	case v.form != anyText:
		return code[:length]
	}
	return code[:min(length, len(code))] + "*"
}
