package calendar

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
	"unicode"

	"golang.org/x/text/width"
)

var today = time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)

// eachCase visits "in → want" lines. A line with Japanese, or with the prefix "ja ", is read as Japanese.
func eachCase(t *testing.T, cases string, got func(in string, h Habits) string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(cases)) {
		in, want, _ := strings.Cut(strings.TrimSpace(line), " → ")
		in, japanese := strings.CutPrefix(in, "ja ")
		japanese = japanese || strings.ContainsFunc(in, func(r rune) bool { return r > unicode.MaxLatin1 })
		if got := got(in, Habits{Japanese: japanese, Today: today}); got != want {
			t.Errorf("%s: got %q, want %q", in, got, want)
		}
	}
}

func shiftedBy(days int) func(string, Habits) string {
	return func(in string, h Habits) string {
		if w, ok := Parse(in, h); ok {
			if out, ok := w.Shift(days, Date{}); ok {
				return out
			}
		}
		return "unread"
	}
}

func TestShiftKeepsTheForm(t *testing.T) {
	eachCase(t, `
		2024年12月28日 → 2025年1月4日
		平成31年4月28日 → 令和元年5月5日
		平31.4.28 → 令1.5.5
		H31/04/28 → R01/05/05
		㍻31年4月28日 → ㋿元年5月5日
		Ｈ３１．４．２８ → Ｒ１．５．５
		昭和64年1月1日 → 平成元年1月8日
		平成32年4月1日 → 令和2年4月8日
		令和元年12月28日 → 令和2年1月4日
		4310428 → 5010505
		H310428 → R010505
		2023年(令和5年)12月28日 → 2024年(令和6年)1月4日
		令和5(2023)年12月28日 → 令和6(2024)年1月4日
		平成三十一年四月二十八日 → 令和元年五月五日
		二〇二三年十二月二十八日 → 二〇二四年一月四日
		２０２４年１２月２８日（土） → ２０２５年１月４日（土）
		2024年03月02日 14時30分 → 2024年03月09日 14時30分
		2024-12-28T09:30:00+09:00 → 2025-01-04T09:30:00+09:00
		20241228093000 → 20250104093000
		ja 24/12/28 → 25/1/4
		ja 250612 → 250619
		3月末日 → 4月7日
		5がつ5か → 5がつ12にち
		くがつとおか → くがつじゅうしちにち
		2024年12月 → 2025年1月
		平成31年4月 → 令和元年5月
		昭和6年 → 昭和7年
		12/28/24 → 1/4/25
		28/12/2024 → 04/01/2025
		03.05.24 → 10.05.24
		March 3rd, 2021 → March 10th, 2021
		MARCH 25TH → APRIL 1ST
		Sept. 30, 1965 → Oct. 7, 1965
		28DEC2024 → 04JAN2025
		28-May-24 → 4-Jun-24
		May 28 → June 4
		Jul.9.2024 → Jul.16.2024
		Aug '22 → Sep '22
		the twelfth of January → the nineteenth of January
		December the thirtieth, eighty-four → January the sixth, eighty-five
		december thirty first twenty twenty four → january seventh twenty twenty-five
		2024年3月7日 真壁 → unread
		真壁 2024年3月7日 → unread
		Smith 3/7/2024 → unread
		2023年2月30日 → unread
		201204 → unread
		45123 → unread
		28日 → unread
		3年 → unread`, shiftedBy(7))
	eachCase(t, `
		3月7日(金) → 2月27日(木)
		3/7㈮ → 2/27(木)
		5月5日(月・祝) → 4月27日(日)
		Friday, March 7 → Thursday, February 27
		3/7/25 (FRI) → 2/27/25 (THU)
		3/1(金) → 2/22(木)
		3月7日(金)〜9日(日) → 2月27日(木)〜3月1日(土)
		3月17日、19日 → 3月9日、11日
		2024/3/7-9 → 2024/2/28-3/1
		2024年3月7日〜4月2日 → 2024年2月28日〜3月25日
		2024年4〜6月 → 2024年3〜5月
		March 7-9, 2024 → February 28-March 1, 2024
		7-9 March → 27 February-1 March
		3/7 10:00-11:30 → 2/27 10:00-11:30
		R01/05/05 → H31/04/27
		5010505 → 4310427
		04JAN2025 → 27DEC2024
		Friday, March 7-9 → Thursday, February 27-March 1
		昭和34年生 → 昭和33年生
		05年10月02日 → 05年09月24日
		1年5月2日 → 平成31年4月24日`, shiftedBy(-8))
	eachCase(t, `3月7日 → unread`, shiftedBy(-365))
}

func TestRead(t *testing.T) {
	eachCase(t, `
		令和元年5月5日 → {2019 5 5}
		S29年 → {1954 0 0}
		1/2023 → {2023 1 0}
		Oct 4 → {0 10 4}
		7-7-88 → {1988 7 7}
		1990-1234 → {0 0 0}`, func(in string, h Habits) string {
		d, _ := Read(in, h.Japanese)
		return fmt.Sprint(d)
	})
}

func TestWiden(t *testing.T) {
	eachCase(t, `
		«3月7日»(金)に → 3月7日(金)
		«3月7日»（金）〜9日（日）に → 3月7日（金）〜9日（日）
		金曜日の«3月7日» → 金曜日の3月7日
		«3/7» 金 10時 → 3/7 金
		«3/7»金子さん → 3/7
		«3/7» 水 200mlを → 3/7
		«3月7日»から10日間 → 3月7日
		«3月7日»、9日目 → 3月7日
		«2024年4月»〜6月に → 2024年4月〜6月
		on Friday, «March 7» at → Friday, March 7
		«March 7»-9, 2024. → March 7-9, 2024
		«March 7» to 9 for → March 7 to 9
		«March 7» and 9 others → March 7
		«March 7», 10 mg → March 7
		«3/7» - 10 patients → 3/7
		from 7-«9 March» → 7-9 March
		«3/7» sat 95% → 3/7`, func(in string, h Habits) string {
		before, rest, _ := strings.Cut(in, "«")
		date, after, _ := strings.Cut(rest, "»")
		line, start := []rune(before+date+after), len([]rune(before))
		start, end := Widen(line, start, start+len([]rune(date)), h, true, func(int, int) bool { return true })
		return string(line[start:end])
	})
}

// writers give each form by other means than the package's own.
var writers = func() []func(time.Time) string {
	inEra := func(t time.Time) (name, letter string, year int) {
		switch day := t.Format("20060102"); {
		case day >= "20190501":
			return "令和", "R", t.Year() - 2018
		case day >= "19890108":
			return "平成", "H", t.Year() - 1988
		}
		return "昭和", "S", t.Year() - 1925
	}
	all := []func(time.Time) string{
		func(t time.Time) string {
			name, _, year := inEra(t)
			return strings.Replace(fmt.Sprint(name, year, t.Format("年1月2日")), name+"1年", name+"元年", 1)
		},
		func(t time.Time) string {
			_, letter, year := inEra(t)
			return fmt.Sprint(letter, year, t.Format(".1.2"))
		},
		func(t time.Time) string {
			_, letter, year := inEra(t)
			return fmt.Sprintf("%s%02d%s", letter, year, t.Format("0102"))
		},
		func(t time.Time) string { return width.Widen.String(t.Format("2006年1月2日")) },
		func(t time.Time) string { return t.Format("2006年1月2日(") + weekdayKanji[t.Weekday()] + ")" },
		func(t time.Time) string { return strings.ToUpper(t.Format("02Jan2006")) },
	}
	for _, layout := range []string{"2006-01-02", "2006/01/02 15:04", "20060102", "01/02/2006", "2006.1.2", "Monday, January 2, 2006", "2-Jan-06"} {
		all = append(all, func(t time.Time) string { return t.Format(layout) })
	}
	return all
}()

func TestShiftAgreesWithTheCalendarInEveryForm(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	for range 3000 {
		// Half of the dates lie within a year of a change of era.
		day := time.Date([]int{1988, 2018, 1950, 1995}[random.IntN(4)], 6, 1, 0, 0, 0, 0, time.UTC)
		day = day.AddDate(0, 0, random.IntN(map[bool]int{true: 700, false: 9000}[day.Year()%10 == 8]))
		days, write := 1+random.IntN(365), writers[random.IntN(len(writers))]
		h := Habits{Today: today}
		// A record's other dates show whether its writer pads.
		if other, ok := Parse(write(time.Date(2001, 1, 2, 0, 0, 0, 0, time.UTC)), h); ok {
			h.Learn(other)
		}
		in, want := write(day), write(day.AddDate(0, 0, -days))
		if got := shiftedBy(-days)(in, h); got != want || got == in {
			t.Fatalf("%s less %d days: got %q, want %q", in, days, got, want)
		}
	}
}

func TestAnyTextIsSurvived(t *testing.T) {
	pieces := strings.Split("2024|24|3|12|31|0|年|月|日|(金)|㈮|㋀|㏠|㋿|令和|R|元|十|〇|/|-|.|〜|、| |(|)|March|may|rd|first|twenty|oh|Fri|祝|:|'|İ|末|がつ|とおか|\u200b|\u0301", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 40000 {
		var s string
		for range 1 + random.IntN(9) {
			s += pieces[random.IntN(len(pieces))]
		}
		h := Habits{Japanese: random.IntN(2) == 0, Today: today}
		line := []rune(s)
		Widen(line, 0, random.IntN(len(line)+1), h, true, func(int, int) bool { return true })
		if w, ok := Parse(s, h); ok {
			w.Year()
			w.YearMonth()
			if out, ok := w.Shift(-1-random.IntN(365), Date{}); ok && out == s {
				t.Fatalf("%q stayed", s)
			}
		}
	}
}
