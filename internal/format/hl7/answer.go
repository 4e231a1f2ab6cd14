package hl7

import (
	"strings"

	"nanashi/internal/format/column"
	"nanashi/internal/record"
)

// answerLabel returns the kind of identifier that the value of an OBX is, by the
// name of the observation and its unit, or "".
func (p *parser) answerLabel(kind string, values []string) record.Label {
	component := p.Delimiters.component()
	value := values[5]
	if kind == "SN" {
		_, value, _ = strings.Cut(value, component)
	} else if kind != "NM" && kind != "TX" && kind != "result" {
		return ""
	}
	if strings.ContainsAny(value, string(p.Delimiters)) {
		return ""
	}
	unit, _, _ := strings.Cut(at(values, 6), component)
	if kind == "NM" && unit == "" && len(value) == len("20060102") && isTime(value, len(value)) {
		return record.Date
	}
	return column.Answer(at(strings.Split(values[3], component), 1), value, unit)
}

// answer reads such a value. Where a number is due, a replacement that is none is left out.
func (p *parser) answer(kind string, label record.Label, raw string) {
	if kind == "SN" {
		comparator, number, _ := strings.Cut(raw, p.Delimiters.component())
		p.composite("code", comparator, "")
		p.shape, raw = append(p.shape, p.Delimiters.component()...), number
	}
	p.add(valueMark, "text", raw, style{Numeric: kind == "NM" || kind == "SN"})
	if f := &p.record.Fields[len(p.record.Fields)-1]; f.Treatment != record.Treatment(label) {
		f.Treatment, f.Kind = record.Treatment(label), ""
	}
}
