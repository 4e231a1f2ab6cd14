package replace

import (
	"cmp"
	"regexp"
	"slices"

	"nanashi/internal/lang"
	"nanashi/internal/lang/calendar"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// A timeline is what the dates of a record tell about each other.
type timeline struct {
	// mentions are the record's dates in order, but for birth dates and doubtful numbers.
	mentions []mention
	// anchors are those in free text that have a year, a month and a day.
	anchors []mention
	// fallback gives a year to a field without anchors: the first date column, if there is one.
	fallback calendar.Date
	// column is the first date column, and latest the last whole date anywhere.
	column, latest calendar.Date
	// hasDay says that some date has a month and a day, or a year and a month.
	hasDay bool
}

// A mention is one span's date, or range of dates.
type mention struct {
	field int
	span  record.Span
	phrase
	// first and last are the dates meant, with a guess at a missing year. They are zero for
	// a day that nothing settles.
	first, last calendar.Date
	// entry is the date at the head of the record's entry that the mention stands in, or zero.
	entry calendar.Date
	// heads says that the mention is such a date itself.
	heads bool
	// note is equal for the mentions of one note. A lone day takes its month from no other.
	note int
	// leansOn is the date beside a lone day from which a reader takes its month, or zero.
	leansOn calendar.Date
}

func (m mention) compare(field, offset int) int { return cmp.Or(m.field-field, m.span.Start-offset) }

func search(mentions []mention, field, offset int) (int, bool) {
	return slices.BinarySearchFunc(mentions, 0, func(m mention, _ int) int { return m.compare(field, offset) })
}

// nearest returns the date that gives a year to one without.
func (t *timeline) nearest(field, offset int) calendar.Date {
	next, _ := search(t.anchors, field, offset)
	date, least := t.fallback, -1
	for _, m := range t.anchors[max(next-1, 0):min(next+1, len(t.anchors))] {
		if distance := max(m.span.Start-offset, offset-m.span.Start); m.field == field && (least < 0 || distance < least) {
			date, least = m.first, distance
		}
	}
	return date
}

// survey learns the record's habits and its timeline from the dates among spans.
func (a *surroundings) survey(spans [][]record.Span) {
	t := &timeline{}
	a.timeline = t
	var all []mention
	for i := range spans {
		for _, span := range spans[i] {
			if span.Label != record.Date || a.isDoubtful(i, span) {
				continue
			}
			if p, ok := a.phraseAt(i, span); ok {
				all = append(all, mention{field: i, span: span, phrase: p})
				if !p.lone {
					a.learned.Learn(p.written)
				}
			}
		}
	}
	var inText, byWeekday calendar.Date
	for _, m := range all {
		// The habits may change the reading of a date that came before its like.
		if m.phrase, _ = a.phraseAt(m.field, m.span); m.written == nil || a.isBirthDate(m.field, m.span) {
			continue
		}
		date, certain := m.written.Anchor()
		switch {
		case m.lone:
		case !certain:
			byWeekday = cmp.Or(byWeekday, date)
		case a.record.Fields[m.field].Treatment.Examined():
			m.first, inText = date, cmp.Or(inText, date)
			t.anchors = append(t.anchors, m)
		default:
			t.column = cmp.Or(t.column, date)
		}
		if certain && date.Time().After(t.latest.Time()) {
			t.latest = date
		}
		date = m.written.Date()
		t.hasDay = t.hasDay || date.Month != 0 && (date.Day != 0 || date.Year != 0)
		t.mentions = append(t.mentions, m)
	}
	t.fallback = cmp.Or(t.column, inText, byWeekday)
}

// complete gives each mention its dates: first those that have a month, and then the lone days.
func (a *surroundings) complete() {
	t := a.timeline
	for i := range t.mentions {
		m := &t.mentions[i]
		if !m.lone {
			dates := m.written.Dates(t.nearest(m.field, m.span.Start))
			m.first, m.last = dates[0], dates[len(dates)-1]
		}
		m.heads = m.written.Date().Day != 0 && m.relation == nil && a.headsEntry(m.field, m.span)
	}
	a.numberNotes()
	a.settleLists()
	var head *mention
	for i := range t.mentions {
		m := &t.mentions[i]
		if head == nil || head.field != m.field {
			m.entry = t.column
		} else if head.note == m.note || !m.lone {
			m.entry = head.first
		}
		if m.lone && m.first.Month == 0 {
			m.first, m.leansOn = a.settleDay(i)
			m.last = m.first
		}
		if m.heads {
			head = m
		}
	}
	a.settleLists() // The last of 13~15日 has its month only now.
}

// settleLists goes backwards, because the days of "2, 9 and 16 October" lean on the next.
func (a *surroundings) settleLists() {
	mentions := a.timeline.mentions
	for i := len(mentions) - 2; i >= 0; i-- {
		if mentions[i].first.Month == 0 {
			a.settleByNext(&mentions[i], mentions[i+1])
		}
	}
}

var (
	entryLead = regexp.MustCompile(`(?:^|\n)[-\s・*#>\[【(<●○■□◆◇]*$|(?:記載|記録|記入|作成|発行|報告|送信)日時?[\s:】\]]*$|(?:^|\n)[\s【\[]*(?:検査|撮影|診察)日時?[\s:】\]]*$|本日[\s(]*$|(?i:(?:^|\n)\s*(?:date|sent|日付|日時)\s*:\s*)$`)
	entryTail = regexp.MustCompile(`^(?:$|[\s:\]】)>(])`)
)

// headsEntry reports whether a date says when the text after it was written.
func (a *surroundings) headsEntry(field int, span record.Span) bool {
	const reach = 16
	before := a.folded(field, span.Start-reach, span.Start)
	if span.Start > reach {
		before = "…" + before
	}
	return entryLead.MatchString(before) && entryTail.MatchString(a.folded(field, span.End, span.End+1))
}

func (a *surroundings) folded(field, start, end int) string {
	return string(text.Read(a.slice(field, start, end)).Runes)
}

// habits returns how to read the date at span.
func (a *surroundings) habits(field int, span record.Span) calendar.Habits {
	h := a.learned
	h.Japanese, h.Today, h.Past = a.japanese, a.key.Today, a.isBirthDate(field, span)
	return h
}

var (
	birthHeader = regexp.MustCompile(`生年|誕生日|出生日|birth|born|(?:^|[^a-z])[dy]\.?o\.?b|dob$|seinengappi`)
	birthBefore = regexp.MustCompile(`(?:生年月?日?|誕生日|出生日?|生まれは?|birth(?:date|day)?|born(?:on|in)?|d\.?o\.?b|\(b)[-.:()]*$`)
	birthAfter  = regexp.MustCompile(`^に?(?:生まれ|出生|生(?:$|[^\p{Han}じ]|[男女]))`)
)

func (a *surroundings) isBirthDate(field int, span record.Span) bool {
	const reach = 16
	if !a.record.Fields[field].Treatment.Examined() {
		return birthHeader.MatchString(text.Key(a.record.Fields[field].Column))
	}
	return birthBefore.MatchString(text.Key(a.slice(field, span.Start-reach, span.Start))) ||
		birthAfter.MatchString(a.slice(field, span.End, span.End+reach))
}

// tellsHighAge reports whether d, as a birth date, may tell an age of lang.AgeLimit or more. That
// is judged at the record's own last date, or today if it has none. Safe Harbor bars every
// year that shows such an age, and the recipient knows today's date.
func (a *surroundings) tellsHighAge(d calendar.Date) bool {
	reaches := d.Time().AddDate(lang.AgeLimit, 0, 0)
	if d.Year == 0 || reaches.After(a.key.Today) {
		return false
	}
	latest := a.latestDate()
	// A last date from before hospitals had computers is rather somebody's unmarked birth date.
	const oldestRecord = 40
	return a.scope.table.standard == SafeHarbor || latest.Year < a.key.Today.Year()-oldestRecord || !reaches.After(latest.Time())
}

// latestDate returns the last whole date of the record, in its text or its typed fields.
func (a *surroundings) latestDate() calendar.Date {
	if a.timeline == nil {
		a.survey(a.replaced)
	}
	return a.timeline.latest
}
