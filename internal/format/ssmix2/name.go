// Package ssmix2 reads an SS-MIX2 standard storage, a tree of HL7 files, as one
// source in which each file is a record. The parts of a file's name are the
// record's first fields, so that path and content get the same replacements.
package ssmix2

import (
	"fmt"
	"path"
	"regexp"
	"strings"
	"time"

	"nanashi/internal/fault"
	"nanashi/internal/record"
)

// The parts of a file's name, in order, and so the first fields of its record.
const (
	patientID = iota
	careDate
	dataType
	orderNumber
	timestamp
	department
	condition
	nameParts
)

// What the standard puts where there is no date or department, and no order.
const (
	absent  = "-"
	noOrder = "999999999999999"
)

const (
	dateLayout = "20060102"
	timeLayout = "20060102150405.000"
)

var (
	namePattern = regexp.MustCompile(`^([0-9A-Za-z-]+)_(-|[0-9]{8})_([A-Z]{3}(?:-[0-9]{2})?)_([0-9A-Za-z-]+)_([0-9]{14,17})_([0-9A-Za-z-]+)_([012])$`)
	// Anything longer than a department's code could be a name or a person's number.
	departmentCode = regexp.MustCompile(`^(?:[0-9A-Za-z]{1,3}|[0-9A-Za-z][0-9]{3}|-)$`)
)

// IsName reports whether a file is named as those of a standard storage are.
func IsName(name string) bool { return namePattern.MatchString(name) }

// fieldsOf returns the parts of a name that IsName accepts.
func fieldsOf(name string) ([]record.Field, error) {
	parts := namePattern.FindStringSubmatch(name)[1:]
	moment, err := parseTimestamp(parts[timestamp])
	if err == nil && parts[careDate] != absent {
		_, err = time.Parse(dateLayout, parts[careDate])
	}
	if err != nil {
		return nil, fault.Errorf("ssmix2-bad-date", "the date or the timestamp in its name is not a valid one")
	}
	field := func(caption, text string, label record.Label, kind record.Kind, kept bool) record.Field {
		if kept {
			return record.Field{Column: "Path: " + caption, Text: text, Treatment: record.Keep, Typed: true}
		}
		return record.Field{Column: "Path: " + caption, Text: text, Treatment: record.Treatment(label), Kind: kind, Typed: true}
	}
	order := parts[orderNumber]
	return []record.Field{
		field("patient ID", parts[patientID], record.ID, record.KindToken, false),
		field("date", parts[careDate], record.Date, record.KindTime, parts[careDate] == absent),
		field("data type", parts[dataType], "", "", true),
		field("order number", order, record.ID, record.KindToken, order == noOrder || order == absent),
		field("timestamp", moment.Format(timeLayout), record.Date, record.KindTime, false),
		field("department", parts[department], record.ID, record.KindToken, departmentCode.MatchString(parts[department])),
		field("condition flag", parts[condition], "", "", true),
	}, nil
}

func parseTimestamp(digits string) (time.Time, error) {
	digits = completed(digits)
	return time.Parse(timeLayout, digits[:14]+"."+digits[14:])
}

// completed gives a time of any precision the 17 digits of a timestamp.
func completed(moment string) string {
	const earliest = "00000101000000000"
	digits := strings.Replace(moment, ".", "", 1)
	return digits + earliest[min(len(digits), len(earliest)):]
}

// Paths hands out the paths of one patient's files. Its zero value is ready to use.
type Paths struct {
	// next leads from a name that is taken to the timestamp to try instead.
	next map[string]time.Time
}

var errNoName = fault.Errorf("ssmix2-path-treatments", "the parts of an SS-MIX2 path must keep their own treatments")

// Claim returns the path, with slashes, that the standard gives a record with
// these fields. Where replacing has made two names equal, the later file's
// timestamp moves on by a millisecond.
func (p *Paths) Claim(r record.Record) (string, error) {
	if len(r.Fields) < nameParts {
		return "", errNoName
	}
	var parts [nameParts]string
	for i := range parts {
		parts[i] = r.Fields[i].Text
	}
	if date := parts[careDate]; date == "" {
		parts[careDate] = absent // It was too early to be shifted.
	} else if date != absent {
		parts[careDate] = completed(date)[:len(dateLayout)]
	}
	moment, err := parseTimestamp(parts[timestamp])
	nameAt := func(moment time.Time) string {
		parts[timestamp] = completed(moment.Format(timeLayout))
		return strings.Join(parts[:], "_")
	}
	wanted := nameAt(moment)
	if err != nil || !IsName(wanted) {
		return "", errNoName
	}
	if p.next == nil {
		p.next = map[string]time.Time{}
	}
	name := wanted
	for later, taken := p.next[name]; taken; later, taken = p.next[name] {
		moment, name = later, nameAt(later)
	}
	p.next[name] = moment.Add(time.Millisecond)
	p.next[wanted] = p.next[name]
	id := fmt.Sprintf("%06s", parts[patientID])
	return path.Join(id[:3], id[3:6], parts[patientID], parts[careDate], parts[dataType], name), nil
}
