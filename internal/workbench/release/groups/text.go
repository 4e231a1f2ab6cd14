package groups

import (
	"cmp"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"nanashi/internal/lang"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// A mentioned column has values that free text may give away.
type mentioned struct {
	at    int
	level Level
	// label is that of the identifiers in the text that are of the column's kind, if any are.
	label record.Label
	write func(value) string
}

var ageHeader = regexp.MustCompile(`年[齢令代]|(?:^|[^a-z])age(?:$|[^a-z])`)

func (o *Outcome) mentionedColumns() (columns []mentioned) {
	for at, choice := range o.plan.Columns {
		if choice.Level == Exact || choice.Facilities {
			continue
		}
		c := o.data.columns[at]
		m := mentioned{at: at, level: choice.Level, write: o.data.writer(at, choice.Level, o.plan.K, o.out)}
		switch step, _ := choice.Level.parts(); {
		case step == municipality, step == prefecture, step == region:
			m.label = record.Address
		case step == month, step == years:
			m.label = record.Date
		case step != band && step != Hidden:
		case c.isAge || ageHeader.MatchString(strings.ToLower(fold(c.Header))):
			m.label = record.Age
		case c.label == record.Date, c.label == record.Address && !codeHeader.MatchString(text.Key(c.Header)):
			m.label = c.label
		}
		columns = append(columns, m)
	}
	return columns
}

// An ownValue is one that a subject has in a mentioned column.
type ownValue struct {
	mentioned
	value
}

func (o *Outcome) ownValues(subject string) (own []ownValue) {
	d := o.data
	s, counted := d.subjects[subject]
	if !counted || len(o.mentions) == 0 {
		return nil
	}
	met := map[atom]bool{}
	for i := sort.Search(len(d.holdings), func(i int) bool { return d.holdings[i].subject >= s }); i < len(d.holdings) && d.holdings[i].subject == s; i++ {
		for _, a := range d.facts[d.holdings[i].fact] {
			if m := slices.IndexFunc(o.mentions, func(m mentioned) bool { return m.at == int(a.column) }); m >= 0 && !met[a] {
				met[a], own = true, append(own, ownValue{o.mentions[m], d.columns[a.column].values[a.value]})
			}
		}
	}
	return own
}

// A change puts other text in a place of an output.
type change struct {
	record.Replacement
	text string
	// isNew is set where the table had replaced nothing. Its Span has no offsets yet.
	isNew bool
}

// inText generalises, in a field of no chosen column, what would tell a chosen one's value more finely.
func (o *Outcome) inText(own []ownValue, f record.Field, out record.Output) record.Output {
	_, whole := f.Treatment.Label()
	if len(o.mentions) == 0 || !whole && !f.Treatment.Examined() || f.Typed && !f.IsProse() || f.Kind == record.KindKey {
		return out
	}
	var changes []change
	runes := []rune(out.Text)
	for _, r := range out.Replacements {
		// Another column's dates are the plan's to name.
		if written, level := o.coarser(own, r.Span.Label, string(runes[r.Start:r.End])); level != "" && (!whole || r.Span.Label != record.Date) {
			r.Level = string(level)
			changes = append(changes, change{Replacement: r, text: written})
		}
	}
	if !whole && f.Kind == "" {
		for _, span := range lang.LowerAges(out.Text, func(string) bool { return false }) {
			if written, level := o.coarser(own, record.Age, string(runes[span.Start:span.End])); level != "" {
				changes = append(changes, added(span, level, written))
			}
		}
		changes = append(changes, literals(own, out.Text)...)
	}
	return changed(out, changes)
}

func added(at record.Span, level Level, written string) change {
	span := record.Span{Label: at.Label, Score: 1, Reason: record.ByColumn}
	return change{record.Replacement{Span: span, Start: at.Start, End: at.End, Level: string(level)}, written, true}
}

var sexAfterAge = regexp.MustCompile(`[男女]性?$`)

// coarser returns what the plan writes for an identifier as the table wrote it. The level is empty if that stays.
func (o *Outcome) coarser(own []ownValue, label record.Label, written string) (string, Level) {
	if written == "" || strings.HasPrefix(written, "[") {
		return "", ""
	}
	for _, m := range o.mentions {
		if m.label != label {
			continue
		}
		sex := ""
		if label == record.Age {
			sex = sexAfterAge.FindString(written)
		}
		v := value{text: strings.TrimSuffix(written, sex)}
		if age := lang.AgeInYears(v.text); label == record.Age && age != "" {
			v.text = age
		}
		coarse := m.write(v)
		switch {
		case coarse+sex == written, coarse == v.text:
		case label == record.Address && m.level != Hidden && coarse == hiddenMark:
			// It is coarser than the level already, or no place.
		case label == record.Date && !o.tellsOwnDate(own, m, v, coarse):
		default:
			return coarse + sex, m.level
		}
	}
	return "", ""
}

// tellsOwnDate is true of a date in the period of one of the subject's, or of one without a year, which may be.
// Only the birth date itself tells a birth date.
func (o *Outcome) tellsOwnDate(own []ownValue, m mentioned, v value, coarse string) bool {
	date, dated := dateOf(v, true)
	birth := lang.OwnColumn(o.plan.Columns[m.at].Header) == lang.OwnBirthDate
	return slices.ContainsFunc(own, func(mine ownValue) bool {
		if mine.at != m.at {
			return false
		}
		ownDate, known := dateOf(mine.value, true)
		if birth {
			return dated && known && date.Year == ownDate.Year
		}
		return !dated || known && m.write(value{text: ownDate.Time().Format("2006-01-02")}) == coarse
	})
}

// literals finds the subject's own values, and the places that hold their address, where the plan writes something else.
func literals(own []ownValue, s string) (changes []change) {
	var folded text.Folded
	var lower string
	for _, mine := range own {
		forms := []string{mine.text}
		if mine.label == record.Address {
			forms = append(forms, placeOf(mine.text, municipality), placeOf(mine.text, prefecture))
		}
		for _, form := range forms {
			sought, written := strings.Map(unicode.ToLower, fold(form)), mine.write(value{text: form})
			// A bare number or a single character stands for anything.
			if utf8.RuneCountInString(sought) < 2 || bareNumber.MatchString(sought) || written == form || lang.IsPlaceholder(form) ||
				mine.form != anyText && mine.write(mine.value) == mine.text || mine.label == record.Age || mine.label == record.Date {
				continue
			}
			if lower == "" {
				folded = text.Fold(s)
				lower = strings.Map(unicode.ToLower, string(folded.Runes))
			}
			for _, at := range occurrences(folded.Runes, lower, sought) {
				at.Start, at.End = folded.Original(at.Start, at.End)
				at.Label = cmp.Or(mine.label, record.Rare)
				changes = append(changes, added(at, mine.level, written))
			}
		}
	}
	return changes
}

// occurrences leaves out those within a longer Latin word or number.
func occurrences(runes []rune, lower, sought string) (found []record.Span) {
	inWord := func(i int) bool {
		isPart := func(r rune) bool { return text.IsLatin(r) || text.IsDigit(r) }
		return i > 0 && i < len(runes) && isPart(runes[i-1]) && isPart(runes[i])
	}
	for end := 0; ; {
		before, rest, ok := strings.Cut(lower, sought)
		if !ok {
			return found
		}
		start := end + utf8.RuneCountInString(before)
		if end, lower = start+utf8.RuneCountInString(sought), rest; !inWord(start) && !inWord(end) {
			found = append(found, record.Span{Start: start, End: end})
		}
	}
}

// changed makes the changes that overlap no earlier one, and no replacement but their own.
func changed(out record.Output, changes []change) record.Output {
	if len(changes) == 0 {
		return out
	}
	runes := []rune(out.Text)
	all := make([]change, len(out.Replacements))
	for i, r := range out.Replacements {
		all[i] = change{Replacement: r, text: string(runes[r.Start:r.End])}
	}
	own := all
	for _, c := range changes {
		i := sort.Search(len(own), func(i int) bool { return own[i].End > c.Start })
		if !c.isNew {
			own[i] = c
		} else if i == len(own) || own[i].Start >= c.End {
			all = append(all, c)
			own = all[:len(own)]
		}
	}
	slices.SortStableFunc(all, func(a, b change) int {
		return cmp.Or(a.Start-b.Start, min(a.End-a.Start, 1)-min(b.End-b.Start, 1), b.End-a.End)
	})
	var written []rune
	var moved []record.Replacement
	var read, source int // in the output and in the original, at the end of the last change
	for _, c := range all {
		if c.Start < read {
			continue
		}
		if c.isNew {
			c.Span.Start = source + c.Start - read
			c.Span.End = c.Span.Start + c.End - c.Start
		}
		written = append(written, runes[read:c.Start]...)
		read, source, c.Start = c.End, c.Span.End, len(written)
		written = append(written, []rune(c.text)...)
		c.End = len(written)
		moved = append(moved, c.Replacement)
	}
	return record.Output{Text: string(append(written, runes[read:]...)), Replacements: moved}
}
