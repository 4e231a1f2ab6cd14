package replace

import (
	"regexp"
	"strings"
)

const (
	era       = `(?:令和|平成|昭和|大正|明治|西暦|[令平昭大明]|[RHSTM]\.?)`
	month     = `(?:1[0-2]|0?[1-9])`
	day       = `(?:3[01]|[12]\d|0?[1-9])`
	year      = `(?:1[89]|2[01])\d\d`
	separator = `[-/.・]`
	// otherYear repeats the year in the other calendar: 2023年(令和5年).
	otherYear = `\(` + era + `?(?:元|\d{1,4})年?\)`
	// end keeps a part from matching the start of a longer number.
	end = `(?:\D|$)`
)

// A dateForm rewrites one way of writing a date to its year and month.
type dateForm struct {
	pattern  *regexp.Regexp
	template string
}

func form(pattern, template string) dateForm {
	return dateForm{regexp.MustCompile(`^` + pattern), template}
}

var (
	dateForms = []dateForm{
		form(`((?:`+era+`?(?:元|\d{1,4}|[〇一二三四五六七八九十千百]{1,7})(?:年|`+otherYear+`年|年`+otherYear+`))?`+
			`(?:`+month+`|十[一二]?|[一二三四五六七八九])月)`, "$1"),
		form(`((?:`+era+`(?:元|\d\d?)|`+year+`)`+separator+month+`)`+end, "$1"),
		form(`(`+year+`(?:0[1-9]|1[0-2]))[0-3]\d(?:\d{4}|\d{6})?`+end, "$1"),
		form(`(`+month+`)([-/])`+day+`[-/](`+year+`)`, "$1$2$3"),
		form(day+separator+`(`+month+`)(`+separator+`)(`+year+`)`, "$1$2$3"),
		form(`(`+month+`)\.`+day+`\.(`+year+`)`, "$1.$2"),
		form(`(`+month+separator+year+`)$`, "$1"),
	}
	// Short forms are read in the order of the record's language.
	japaneseDateForms = []dateForm{
		form(`('?\d\d`+separator+month+`)`+separator+day+end, "$1"),
		form(`(`+month+`)/`+day+`(?:$|\()`, "${1}月"),
	}
	englishDateForms = []dateForm{
		form(`(`+month+`)([-/])`+day+`[-/](\d\d)`+end, "$1$2$3"),
	}

	monthName = regexp.MustCompile(`(?i)(?:^|[^a-z])` + `(` + anyOf(`jan(?:uary)? feb(?:ruary)? mar(?:ch)? apr(?:il)? may
		june? july? aug(?:ust)? sep(?:t|tember)? oct(?:ober)? nov(?:ember)? dec(?:ember)?`) + `)(?:[^a-z]|$)`)
	fullYear  = regexp.MustCompile(`(?:^|\D)(` + year + `)` + end)
	timeOfDay = regexp.MustCompile(` \d\d?:\d\d.*`)
)

// yearMonth keeps a date's year and month as they were written.
func yearMonth(in input) (string, bool) {
	if m := monthName.FindStringSubmatch(in.text); m != nil {
		kept := strings.ToUpper(m[1][:1]) + strings.ToLower(m[1][1:])
		if y := fullYear.FindStringSubmatch(in.text); y != nil {
			kept += " " + y[1]
		}
		return kept, true
	}
	date := strings.ToUpper(strings.Join(strings.Fields(timeOfDay.ReplaceAllString(in.text, "")), ""))
	shortForms := englishDateForms
	if in.japanese {
		shortForms = japaneseDateForms
	}
	for _, forms := range [][]dateForm{dateForms, shortForms} {
		for _, f := range forms {
			if m := f.pattern.FindStringSubmatchIndex(date); m != nil {
				return string(f.pattern.ExpandString(nil, f.template, date, m)), true
			}
		}
	}
	return "", false
}
