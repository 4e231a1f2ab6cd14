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
	name   ownName
	sex    sex
	age    int
	hasAge bool
}

// describe puts the age band and sex before the letter of the record's subject.
func describe(in input) string {
	if !in.isOwnName(in.original) {
		return letter(in)
	}
	p := in.subject()
	if in.japanese {
		switch {
		case !p.hasAge:
			return p.sex.japanese + letter(in)
		case p.age >= ageLimit:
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
	case p.age >= ageLimit:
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

// ownHeader matches a header that says one of words of the subject and of nobody else.
func ownHeader(words string) *regexp.Regexp {
	const (
		owner = `(?:患者|利用者|入居者|入所者|受診者|被験者|対象者|顧客|お客|会員|本人|patient|pt|customer|client|member|resident|participant|subject|person)` +
			`(?:様|さま|さん)?(?:の|s)?`
		wrapper  = `(?:entry|resource|data|record|row|item|attribute|field)s?`
		modifier = `カナ|かな|フリガナ|ふりがな|ヨミ|よみ|漢字|ローマ字|英字|半角|全角|西暦|和暦|歳|才|区分|コード|必須|任意|` +
			`kana|kanji|romaji|text|value|code|inyears|years|yrs`
	)
	return regexp.MustCompile(`^(?:` + wrapper + `)*(?:pid|` + owner + `){0,2}(?:` + modifier + `)*[ごお]?(?:` + `(?:` + strings.Join(strings.Fields(words), "|") + `)` + `)(?:` + modifier + `)*$`)
}

var (
	nameHeader = ownHeader(`氏名 姓名 名前 名 姓 苗字 名字 セイ メイ フリガナ ふりがな カナ かな よみがな ヨミガナ ローマ字 furigana shimei
		(?:full|first|last|middle|given|family|sur|fore|f|l)?name(?:full|first|last|middle|given|family)?`)
	ageHeader       = ownHeader(`(?:満|入院時|受診時|初診時|登録時|診断時)?年[齢令] 年代 age(?:at[a-z]+|group)? nenrei`)
	birthDateHeader = ownHeader(`生年月?日? 誕生日 出生日 dob birth(?:date|day|year) (?:date|year)ofbirth yob seinengappi`)
	sexHeader       = ownHeader(`性別? 男女別? (?:administrative|birth|legal)?(?:sex|gender) seibetsu`)

	notHeaderWord = regexp.MustCompile(`[^\pL]`)
	maleValue     = regexp.MustCompile(`^(?:\d[:.=]?)?(?:男[性子児]?|おとこ|m|male|man|boy|♂)$`)
	femaleValue   = regexp.MustCompile(`^(?:\d[:.=]?)?(?:女[性子児]?|おんな|f|female|woman|girl|♀)$`)
)

func headerWords(header string) string { return notHeaderWord.ReplaceAllString(text.Key(header), "") }

// IsOwnNameHeader reports whether a column holds the subject's own name, and not a doctor's or a relative's.
func IsOwnNameHeader(header string) bool { return nameHeader.MatchString(headerWords(header)) }

// IsBirthDateHeader reports whether a column holds the subject's date of birth.
func IsBirthDateHeader(header string) bool { return birthDateHeader.MatchString(headerWords(header)) }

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
		header, value := headerWords(f.Column), text.Key(f.Text)
		label, _ := f.Treatment.Label()
		switch {
		case nameHeader.MatchString(header):
			p.name.add(f.Text)
		case ageHeader.MatchString(header):
			if age, ok := years(value); ok && age <= oldestAge && !p.hasAge && !strings.ContainsAny(value, "以未<>") {
				p.age, p.hasAge = age, true
			}
		case sexHeader.MatchString(header) && maleValue.MatchString(value):
			p.sex = male
		case sexHeader.MatchString(header) && femaleValue.MatchString(value):
			p.sex = female
		case birthDateHeader.MatchString(header):
			born = cmp.Or(born, a.dateIn(f, true))
		case label == record.Date && dated.Year == 0 && !birthHeader.MatchString(header):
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
