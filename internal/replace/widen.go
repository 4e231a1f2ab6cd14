package replace

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"nanashi/internal/lang/calendar"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

var (
	// strayDay is a day that no span holds, though its weekday or 同月 shows it to be a date.
	strayDay = regexp.MustCompile(`(?:^|[^\d月/.])((?:同月)?\d\d?日 ?\([日月火水木金土](?:曜日?)?(?:・祝)?\)|同月\d\d?日)`)
	// strayWeekday is a weekday with no date beside it.
	strayWeekday = regexp.MustCompile(`([日月火水木金土]曜日?|\([日月火水木金土]\)|\b(?:sun|mon|tues|wednes|thurs|fri|satur)day\b)`)
	// Weekdays that recur tell no date: 毎週月曜, 月水金曜, every Friday, Monday to Friday.
	recursBefore = regexp.MustCompile(`(?:[毎隔]週の?|第\d|[月火水木金土曜][・、,~]?|every (?:other )?|each |day(?:,| and| to| ?-) ?)$`)
	recursAfter  = regexp.MustCompile(`^(?:[・、,~と][月火水木金土日]曜|ごと|大工|(?:,| and| to| ?-) ?[a-z]{3,6}day\b)`)

	weekdayHeader = regexp.MustCompile(`曜日?$|weekday|day_?of_?(?:the_?)?week|^dow$`)
)

// isWeekdayCell reports whether f holds the weekday of a date in another column.
func isWeekdayCell(f record.Field) bool {
	const longest = 24
	if len(f.Text) > longest || !weekdayHeader.MatchString(text.Key(f.Column)) {
		return false
	}
	_, ok := calendar.ShiftWeekday(f.Text, 0)
	return ok
}

// widenDates returns the spans of a field with each date widened over its weekday and the
// rest of its range, which would otherwise tell the offset, or the day that was cut off.
func (s *Scope) widenDates(a *surroundings, field int, spans []record.Span, shifts bool) []record.Span {
	var widened []record.Span
	var read int
	for i, span := range spans {
		if span.End <= read {
			continue
		}
		free := func(start, end int) bool {
			for _, next := range spans[i+1:] {
				if next.Start >= end {
					break
				}
				if next.Label != record.Date || next.End > end {
					return false
				}
			}
			return start >= read
		}
		if span.Label == record.Date && span.End <= len(a.runes(field)) && !a.isDoubtful(field, span) && !s.isFixed(a.slice(field, span.Start, span.End), span.Label) {
			span.Start, span.End = calendar.Widen(a.runes(field), span.Start, span.End, a.habits(field, span), shifts, free)
			if wider := a.withRelation(field, span); shifts && free(wider.Start, wider.End) {
				span = wider
			}
		}
		widened, read = append(widened, span), span.End
	}
	source := a.record.Fields[field].Text
	if slices.ContainsFunc([]string{"同月", "日(", "日（", "日 ", "日　"}, func(mark string) bool { return strings.Contains(source, mark) }) {
		widened = addSpans(widened, strays(strayDay, source))
	}
	if !shifts && s.table.standard != "" {
		widened = addSpans(widened, strays(strayWeekday, source))
	}
	return widened
}

func strays(pattern *regexp.Regexp, source string) (found []record.Span) {
	text.EachMatch(pattern, source, func(start, end int, before, _, after string) {
		if pattern == strayDay || !recursBefore.MatchString(before) && !recursAfter.MatchString(after) {
			found = append(found, record.Span{Start: start, End: end, Label: record.Date, Score: 1, Reason: record.Rule("date")})
		}
	})
	return found
}

// withRelation widens a date over the word that says its year or month.
func (a *surroundings) withRelation(field int, span record.Span) record.Span {
	const reach = 28
	wider := span
	wider.Start -= utf8.RuneCountInString(relationBefore.FindString(a.slice(field, span.Start-4, span.Start)))
	wider.End += len(relationAfter.FindString(a.slice(field, span.End, span.End+reach)))
	if wider != span {
		if _, ok := a.phraseAt(field, wider); ok {
			return wider
		}
	}
	return span
}
