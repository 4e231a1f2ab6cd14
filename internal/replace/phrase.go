package replace

import (
	"regexp"
	"slices"
	"strings"

	"nanashi/internal/lang/calendar"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// A phrase is a written date with the word that places it: 昨年|10月, 先月|28日, 2nd| of last month.
// A shift can make that word untrue, so it is replaced with the date.
type phrase struct {
	written *calendar.Written
	// lone is set for a day without a month.
	lone     bool
	relation *relation
	// steps is how many years or months the word says.
	steps int
	// word is the relation as it was written.
	word string
}

// A relation is a family of words that count years or months from some date.
type relation struct {
	// words goes from two before to two after, and each lists its spellings, the usual first.
	words [5]string
	// fromWriting counts from the day of writing, and not from the date that was last named.
	fromWriting, months, follows bool
}

var relations = []*relation{
	{words: [5]string{"一昨年|おととし", "昨年|去年", "今年|本年", "来年", "再来年"}, fromWriting: true},
	{words: [5]string{"前々年", "前年", "同年", "翌年", "翌々年"}},
	{words: [5]string{"先々月", "先月", "今月", "来月", "再来月"}, fromWriting: true, months: true},
	{words: [5]string{"前々月", "前月", "同月|当月|同", "翌月", "翌々月"}, months: true},
	{words: [5]string{"", "last year", "this year", "next year", ""}, fromWriting: true, follows: true},
	{words: [5]string{"", "last month", "this month", "next month", ""}, fromWriting: true, months: true, follows: true},
	{words: [5]string{"", "the previous month", "the same month|that month", "the following month", ""}, months: true, follows: true},
}

// usual returns the word for so many steps, or "" if there is none.
func (r *relation) usual(steps int) string {
	if steps < -2 || steps > 2 {
		return ""
	}
	word, _, _ := strings.Cut(r.words[steps+2], "|")
	return word
}

func relationWords(follow bool) string {
	var words []string
	for _, r := range relations {
		if r.follows == follow {
			words = append(words, r.words[:]...)
		}
	}
	return `(` + strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), "|") + `)`
}

var (
	relationLead = relationWords(false) + `[の 　]?`
	relationTail = `(?i)(?: of)? ` + relationWords(true)

	opensWithRelation  = regexp.MustCompile(`^` + relationLead)
	closesWithRelation = regexp.MustCompile(relationTail + `$`)
	relationBefore     = regexp.MustCompile(relationLead + `$`)
	relationAfter      = regexp.MustCompile(`^` + relationTail + `\b`)
)

func (a *surroundings) phraseAt(field int, span record.Span) (phrase, bool) {
	bare, _ := text.Bare(a.slice(field, span.Start, span.End))
	return parsePhrase(bare, a.habits(field, span))
}

// parsePhrase reports false for a word that does not suit its date, as in 先月2024年.
func parsePhrase(s string, habits calendar.Habits) (p phrase, ok bool) {
	for _, pattern := range []*regexp.Regexp{opensWithRelation, closesWithRelation} {
		if m := pattern.FindStringSubmatch(s); m != nil && p.relation == nil {
			s, p.word = strings.Replace(s, m[0], "", 1), m[0]
			p.relation, p.steps = relationOf(strings.ToLower(m[1]))
		}
	}
	if p.written, ok = calendar.Parse(s, habits); !ok {
		p.written, ok = calendar.ParseDay(s, habits)
		p.lone = true
	}
	if !ok || p.relation != nil && (p.relation.months != p.lone || p.written.Date().Year != 0) {
		return phrase{}, false
	}
	return p, true
}

func relationOf(word string) (*relation, int) {
	for _, r := range relations {
		for i, spellings := range r.words {
			if slices.Contains(strings.Split(spellings, "|"), word) {
				return r, i - 2
			}
		}
	}
	return nil, 0
}

// with returns a shifted date with the word that now holds for it, or false if there is none.
func (p phrase) with(date string, steps int) (string, bool) {
	word := p.word
	if steps != p.steps {
		if word = p.relation.usual(steps); word == "" {
			return "", false
		}
		if p.relation.follows {
			word = " " + word
		}
	}
	if p.relation.follows {
		return date + word, true
	}
	return word + date, true
}
