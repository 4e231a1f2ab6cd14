package replace

import (
	"cmp"
	"regexp"
	"strings"

	"nanashi/internal/lang"
	"nanashi/internal/lang/calendar"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

var describeOperation = &operation{name: "describe", only: record.Name, numbered: true, countsAs: "letter", apply: always(describe)}

// A sex has the words that describe someone of it.
type sex struct{ japanese, adult, child, possessive string }

var (
	unstated = sex{"", "person", "child", "their"}
	male     = sex{"男性", "man", "boy", "his"}
	female   = sex{"女性", "woman", "girl", "her"}
)

// A person is what a record's columns say of its subject.
type person struct {
	sex    sex
	age    int
	hasAge bool
}

// describe puts the age band and sex before the letter of the record's subject.
func describe(in input) string {
	if in.who == nil || !in.who.IsSubject() {
		return letter(in)
	}
	p := in.subject()
	if in.japanese {
		switch {
		case !p.hasAge:
			return p.sex.japanese + letter(in)
		case p.age >= lang.AgeLimit:
			return "90歳以上" + p.sex.japanese + letter(in)
		}
		return band(p.age, decade, true) + p.sex.japanese + letter(in)
	}
	var words string
	switch {
	case !p.hasAge && p.sex == unstated:
		return letter(in)
	case !p.hasAge:
		words = p.sex.adult
	case p.age >= lang.AgeLimit:
		words = p.sex.adult + " aged 90+"
	case p.age < decade:
		words = p.sex.child + " " + band(p.age, decade, false)
	case p.age < 2*decade:
		words = p.sex.child + " in " + p.sex.possessive + " teens"
	default:
		words = p.sex.adult + " in " + p.sex.possessive + " " + band(p.age, decade, false)
	}
	return words + " " + letter(in)
}

var (
	maleValue   = regexp.MustCompile(`^(?:\d[:.=]?)?(?:男[性子児]?|おとこ|m|male|man|boy|♂)$`)
	femaleValue = regexp.MustCompile(`^(?:\d[:.=]?)?(?:女[性子児]?|おんな|f|female|woman|girl|♀)$`)
)

// longestName is the size in bytes beyond which a cell says nothing of the subject.
const longestName = 200

// subject reads the record's columns once.
func (a *surroundings) subject() *person {
	if a.person != nil {
		return a.person
	}
	p := &person{sex: unstated}
	a.person = p
	var born, dated calendar.Date
	for _, f := range a.record.Fields {
		if f.Column == "" || a.record.Heading || len(f.Text) > longestName || lang.IsPlaceholder(f.Text) {
			continue
		}
		own, value := lang.OwnColumn(f.Column), text.Key(f.Text)
		label, _ := f.Treatment.Label()
		switch {

		case own == lang.OwnAge:
			if age, ok := lang.Years(value); ok && age <= lang.OldestAge && !p.hasAge && !strings.ContainsAny(value, "以未<>") {
				p.age, p.hasAge = age, true
			}
		case own == lang.OwnSex && maleValue.MatchString(value):
			p.sex = male
		case own == lang.OwnSex && femaleValue.MatchString(value):
			p.sex = female
		case own == lang.OwnBirthDate:
			born = cmp.Or(born, a.dateIn(f, true))
		case label == record.Date && dated.Year == 0 && !birthHeader.MatchString(text.Key(f.Column)):
			dated = a.dateIn(f, false)
		}
	}
	day := a.key.Today
	if dated.Year != 0 {
		day = dated.Time()
	}
	if !p.hasAge && born.Year != 0 && !born.Time().After(day) {
		p.age, p.hasAge = day.Year()-born.Year, true
		if born.Time().AddDate(p.age, 0, 0).After(day) {
			p.age--
		}
	}
	return p
}

func (a *surroundings) dateIn(f record.Field, past bool) calendar.Date {
	if w, ok := calendar.Parse(f.Text, calendar.Habits{Japanese: a.japanese, Today: a.key.Today, Past: past}); ok {
		return w.Date()
	}
	return calendar.Date{}
}
