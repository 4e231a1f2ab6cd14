package calendar

import (
	"slices"
	"strconv"
	"strings"

	"nanashi/internal/lang"
)

// Lists of words begin with the word for 1, and those of weekdays with Sunday.
var (
	monthNames   = lang.Words("months")
	weekdayNames = lang.Words("weekdays")
	weekdayKanji = lang.Words("weekday-kanji")
	kanaMonths   = strings.Fields(strings.ReplaceAll(strings.Join(lang.Words("kana-months"), " "), "がつ", ""))
	kanaDays     = lang.Words("kana-days")
	ordinals     = lang.Words("ordinals")
	cardinals    = lang.Words("cardinals")
	tens         = lang.Words("tens")
	kanjiDigits  = []rune("〇一二三四五六七八九")
)

func anyOf(words []string) string { return "(?:" + strings.Join(words, "|") + ")" }

// abbreviated returns the position of the name that begins like word.
func abbreviated(names []string, word string) int {
	return slices.IndexFunc(names, func(name string) bool { return name[:3] == word[:3] })
}

func isDigits(s string) bool { return s != "" && s[0] >= '0' && s[0] <= '9' }

func isLetters(s string) bool { return s != "" && s[0] >= 'a' && s[0] <= 'z' }

func isKanjiNumber(s string) bool { return strings.ContainsAny(s, "〇一二三四五六七八九十") }

// number reads digits, with any ending, or kanji numerals: 3rd, 二十八, 二〇二三.
func number(s string) int {
	if isDigits(s) {
		n, _ := strconv.Atoi(strings.TrimRightFunc(s, func(r rune) bool { return r < '0' || r > '9' }))
		return n
	}
	var total, digits int
	for _, r := range s {
		if unit := kanjiUnits[r]; unit > 0 {
			total, digits = total+unit*max(digits, 1), 0
		} else if digit := slices.Index(kanjiDigits, r); digit >= 0 {
			digits = 10*digits + digit
		}
	}
	return total + digits
}

var kanjiUnits = map[rune]int{'十': 10, '百': 100, '千': 1000}

// inKanji writes 二十八 or, digit by digit, 二八.
func inKanji(n int, byDigit bool) string {
	var s string
	for _, unit := range []string{"", "十", "百", "千"} {
		switch digit := n % 10; {
		case n == 0:
		case byDigit:
			s = string(kanjiDigits[digit]) + s
		case digit == 1 && unit != "":
			s = unit + s
		case digit > 0:
			s = string(kanjiDigits[digit]) + unit + s
		}
		n /= 10
	}
	return s
}

// spokenNumber reads twenty twenty-four, two thousand and five, and eighty-four.
func spokenNumber(s string) int {
	var n int
	for i, word := range strings.Fields(strings.ReplaceAll(s, "-", " ")) {
		value := max(slices.Index(cardinals, word)+1, 10*(slices.Index(tens, word)+1))
		switch {
		case word == "thousand":
			n *= 1000
		case i == 1 && (value >= 10 || word == "oh"):
			n = 100*n + value
		default:
			n += value
		}
	}
	return n
}

func spokenYear(year int, short bool) string {
	belowHundred := func(n int) string {
		switch {
		case n < 10:
			return "oh " + cardinals[n-1]
		case n < 20:
			return cardinals[n-1]
		case n%10 == 0:
			return tens[n/10-1]
		}
		return tens[n/10-1] + "-" + cardinals[n%10-1]
	}
	switch {
	case year == 2000:
		return "two thousand"
	case year%100 == 0:
		return belowHundred(year/100) + " hundred"
	case short:
		return belowHundred(year % 100)
	case year > 2000 && year < 2010:
		return "two thousand " + cardinals[year%10-1]
	}
	return belowHundred(year/100) + " " + belowHundred(year%100)
}

func ordinalEnding(n int) string {
	if n/10 == 1 || n%10 > 3 {
		return "th"
	}
	return []string{"th", "st", "nd", "rd"}[n%10]
}
