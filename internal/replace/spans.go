package replace

import (
	"slices"

	"nanashi/internal/lang"
	"nanashi/internal/record"
)

// spansToReplace returns the spans of each field. Some operations reach beyond the given
// ones: those that shift or cut dates take in weekdays and ranges, and age-band lower ages.
func (s *Scope) spansToReplace(a *surroundings) [][]record.Span {
	counts := s.table.uses(record.Date, daysOperation)
	shifts, bands := counts || s.table.uses(record.Date, shiftOperation), s.table.uses(record.Age, ageBandOperation)
	cuts := s.table.uses(record.Date, yearMonthOperation) || s.table.uses(record.Date, yearOperation)
	all := make([][]record.Span, len(a.record.Fields))
	for i, f := range a.record.Fields {
		label, whole := f.Treatment.Label()
		switch {
		case bands && label == record.Age && lang.IsExactAge(f.Text):
			all[i] = trimmedField(f)
		case whole:
			all[i] = wholeField(f)
		case (shifts || cuts && s.table.standard != "") && f.Treatment.Examined() && !a.record.Heading && isWeekdayCell(f):
			f.Treatment = record.Treatment(record.Date)
			all[i] = trimmedField(f)
		case f.Treatment.Examined() && i < len(a.spans):
			all[i] = a.spans[i]
			if shifts || cuts || bands {
				all[i] = slices.DeleteFunc(slices.Clone(all[i]), func(span record.Span) bool { return !span.Label.IsIdentifier() })
			}
			if shifts || cuts {
				all[i] = s.widenDates(a, i, all[i], shifts)
			}
			if bands && !a.record.Heading {
				all[i] = addSpans(all[i], a.lowerAges(i))
			}
		}
	}
	if shifts {
		a.daysBack = s.offset(a.record, a.key.Secret)
		a.survey(all)
		a.complete()
	}
	if a.replaced = all; counts {
		s.findDayZero(a)
	}
	return all
}

// isDoubtful reports whether a span may as well be a measurement.
func (a *surroundings) isDoubtful(field int, span record.Span) bool {
	return span.Score < record.Sure && span.IsDoubtfulNumber(a.slice(field, span.Start, span.End))
}

func (t *Table) uses(label record.Label, op *operation) bool {
	return t.rules[indexOf(label)].operation == op
}

// isFixed reports whether the table or a reviewer has given the text a replacement of its own.
func (s *Scope) isFixed(original string, label record.Label) bool {
	keys := keysOf(original, label)
	_, inTable := s.table.strings.find(keys)
	_, overridden := s.overrides.find(keys)
	return inTable || overridden
}

// addSpans returns the sorted spans with those of the sorted more that overlap none.
func addSpans(spans, more []record.Span) []record.Span {
	var merged []record.Span
	var read int
	for _, span := range more {
		for ; len(spans) > 0 && spans[0].Start < span.End; spans = spans[1:] {
			merged, read = append(merged, spans[0]), max(read, spans[0].End)
		}
		if span.Start >= read {
			merged, read = append(merged, span), span.End
		}
	}
	return append(merged, spans...)
}

// runes returns the code points of a field. It keeps those of the last one asked for.
func (a *surroundings) runes(field int) []rune {
	if a.decoded == nil || a.decodedField != field {
		a.decoded, a.decodedField = []rune(a.record.Fields[field].Text), field
	}
	return a.decoded
}

// slice returns the code points from start to end of a field, as far as it has them.
func (a *surroundings) slice(field, start, end int) string {
	runes := a.runes(field)
	end = min(end, len(runes))
	return string(runes[min(max(start, 0), end):end])
}
