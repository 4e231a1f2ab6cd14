package calendar

import (
	"regexp"
	"strings"
	"sync"

	"nanashi/internal/lang"
)

// An order is the place of a form among those that read the same numbers.
type order int

const (
	fixed order = iota
	monthFirst
	dayFirst
	yearFirst
	// lastResort is a month with a short year: 04/35.
	lastResort
)

// A form is one way of writing a date, matched against folded text in lower
// case. Its groups are the era e, the year y, the era f and year z of a second
// calendar, the month m, the day d, a day h that opens a range, and separators
// s, which must be alike.
type form struct {
	pattern *regexp.Regexp
	order   order
}

const (
	numeral = `\d{1,4}|[〇一二三四五六七八九十百千]{1,7}`
	small   = `\d\d?|[〇一二三四五六七八九十]{1,3}`

	kanjiDay  = `(?P<d>` + small + `) ?日`
	longYear  = `(?P<y>(?:1[89]|2[01])\d\d)`
	shortYear = `(?P<y>\d\d)`
	month     = `(?P<m>\d\d?)`
	day       = `(?P<d>\d\d?)`
	separator = ` ?(?P<s>[-/.・_]) {0,2}`
	mixed     = ` ?[-/.・_] {0,2}`
	monthDay  = `(?P<m>\d\d)(?P<d>\d\d)`

	monthName = `(?P<m>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:tember|t)?|` +
		`oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)`
	digitDay    = `\d\d?(?:st|nd|rd|th)?`
	englishLink = ` ?(?:[-~&]|to|and|through|thru) ?(?:the )?`
	weekdayName = `sun(?:day)?|mon(?:day)?|tue(?:sday|s)?|wed(?:nesday|s)?|thu(?:rsday|rs|r)?|fri(?:day)?|sat(?:urday)?`
)

var (
	eraName   = lang.AnyOf("eras")
	eraMark   = `(?P<e>` + eraName + `)\.? ?`
	otherYear = `(?: ?\((?:西暦|(?P<f>` + eraName + `)\.? ?)?(?P<z>元|` + numeral + `)年?\))?`
	kanjiYear = `(?:西暦 ?|` + eraMark + `)?(?P<y>元|` + numeral + `)` + otherYear + ` ?年` + otherYear
	firstYear = `(?:` + eraMark + `(?P<y>元|\d\d?)|(?:西暦)?` + longYear + `)` + otherYear
)

func anchored(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)`) }

var englishYear = func() string {
	units := anyOf(cardinals[:9])
	twoDigits := `(?:` + anyOf(tens[1:]) + `(?:[- ]` + units + `\b)?|oh ` + units + `|` + anyOf(cardinals[9:]) + `)`
	spoken := `(?:nineteen|twenty) (?:hundred|` + twoDigits + `)|two thousand(?:(?: and)? (?:` + twoDigits + `|` + units + `))?|` + twoDigits
	return `(?:(?:\.?,? {0,2}|[-/]| of )` + longYear + `|\.?,? ?'` + shortYear + `|,? (?:of )?(?P<y>` + spoken + `))`
}()

// forms are compiled on first use, as most runs need none. The commonest come first.
var forms = sync.OnceValue(func() []form {
	kanjiMonth := `(?:` + kanjiYear + `[ の]*|` + firstYear + mixed + `)?(?P<m>` + small + `) ?(?:月|がつ|ガツ)`
	englishDay := `(?P<d>` + digitDay + `|` + strings.ReplaceAll(anyOf(ordinals), "-", "[- ]") + `)`
	dayThenMonth := `(?:(?P<h>` + digitDay + `)` + englishLink + `)?` + englishDay + `(?: day of | of |\.? |[-/.])?` + monthName
	var all []form
	add := func(o order, patterns ...string) {
		for _, pattern := range patterns {
			all = append(all, form{anchored(pattern), o})
		}
	}
	add(fixed,
		firstYear+mixed+month+mixed+day,
		kanjiMonth+`[ の]*(?:`+kanjiDay+`|(?P<d>\d\d?(?:にち|ニチ|か)?|末日?|晦日|元日|元旦|朔日|`+anyOf(kanaDays)+`))`,
		kanjiMonth,
		kanjiYear+` ?`+month+`(?:/`+day+`)?`,
		kanjiYear,
		firstYear+mixed+month,
		firstYear,
		longYear+` `+month+` `+day,
		longYear+`(?P<m>\d\d)(?:(?P<d>\d\d)(?:t?[0-2]\d[0-5]\d(?:[0-5]\d(?:\.?\d{1,6})?)?(?:z|[-+]\d{4})?)?)?`,
		`(?P<e>[1-5mtshr])`+shortYear+monthDay,
		month+separator+longYear,
		`(?P<m>`+anyOf(kanaMonths)+`)がつ[ の]?(?:`+kanjiDay+`|(?P<d>\d\d?にち|`+anyOf(kanaDays)+`))`,
	)
	add(monthFirst, month+separator+day+`(?:`+separator+`(?:`+longYear+`|`+shortYear+`))?`, month+separator+day,
		monthDay+`(?:`+longYear+`|`+shortYear+`)`)
	add(dayFirst, day+separator+month+`(?:`+separator+`(?:`+longYear+`|`+shortYear+`))?`, day+separator+month,
		`(?P<d>\d\d)(?P<m>\d\d)(?:`+longYear+`|`+shortYear+`)`)
	add(yearFirst, `'?(?P<y>\d\d?)`+separator+month+separator+day, `'?`+shortYear+separator+month, shortYear+monthDay)
	add(lastResort, month+separator+shortYear)
	add(fixed,
		monthName+`(?:\.? ?(?:the )?|[-/])`+englishDay+`(?:`+englishYear+`|/`+shortYear+`)?`,
		monthName+`(?P<s>[-/.])`+day+`(?P<s>[-/.])(?:`+longYear+`|`+shortYear+`)`,
		monthName+`\.?`+day+`\.`+longYear,
		dayThenMonth+`(?:`+englishYear+`|[-/. ]?`+shortYear+`)`,
		dayThenMonth,
		longYear+`[-/ .]`+monthName+`(?:[-/ .]`+englishDay+`)?`,
		monthName+englishYear+`?`,
	)
	add(lastResort, monthName+`[-/]`+shortYear)
	return all
})

var (
	// bareDay leans on the date before it: the end of 3月7日~9日 or March 7-9, 2024.
	bareDay = sync.OnceValue(func() form {
		return form{anchored(kanjiDay + `|(?P<d>` + digitDay + `)` + englishYear + `?`), fixed}
	})

	// goesOn shows that a match ended inside a number or a time of day.
	goesOn = anchored(`\d|:\d|時| ?[ap]m\b`)

	link    = anchored(` ?(?:[-~、,・&→]|から|より|と|および|及び|to\b|and\b|through\b|thru\b|until\b) ?(?:the )?`)
	weekday = anchored(`[ ,、の]{0,2}[(\[<【]?(?:祝日?[・/、]?)?(?:([日月火水木金土])(?:曜日?)?|(` + weekdayName + `)\b\.?)` +
		`(?:[・/、]?(?:祝日?|休日?|振休))?[)\]>】]?|( ?\(祝日?\))`)
	holiday = regexp.MustCompile(`^[ ,、の(\[<【]*(祝日?[・/、]?)|([・/、]?(?:祝日?|休日?|振休))`)
	// neutral is what stays as it is: a time of day, and words that tell no date.
	neutral = anchored(`[ ,t_]{0,2}(?:at |@ ?)?(?:午前|午後|[ap]m ?)?(?:` +
		`[0-2]?\d:[0-5]\d(?::[0-6]\d(?:[.,]\d{1,9})?)?(?: ?[ap]\.?m\b\.?)?(?: ?(?:z|jst|utc|gmt|[ecmp][sd]t)\b)?(?: ?[-+][01]\d:?[0-5]\d\b)?|` +
		`(?:` + small + `)時(?:半|(?:` + small + `)分(?:\d\d?秒)?)?|[01]?\d ?[ap]\.?m\b\.?)|` +
		` (?:[01]\d|2[0-3])[0-5]\d$|` +
		`生まれ|生|頃|ごろ|まで|付け?|現在|時点|以降|午前|午後|(?:the|of)\b`)
	punctuation = anchored(`[-~ ,.、。の()]`)
	leadingWord = anchored(`[a-z]+`)
)
