package calendar

import "slices"

// An era is a Japanese era, with its names in the same order for all.
type era struct {
	first Date
	names []string
}

const (
	fullName = iota
	oneKanji
	initial
	inKana
	inRomaji
	ligature
)

var eras = []era{
	{Date{1868, 1, 1}, []string{"明治", "明", "m", "めいじ", "meiji", "㍾"}},
	{Date{1912, 7, 30}, []string{"大正", "大", "t", "たいしょう", "taisho", "㍽"}},
	{Date{1926, 12, 25}, []string{"昭和", "昭", "s", "しょうわ", "showa", "㍼"}},
	{Date{1989, 1, 8}, []string{"平成", "平", "h", "へいせい", "heisei", "㍻"}},
	{Date{2019, 5, 1}, []string{"令和", "令", "r", "れいわ", "reiwa", "㋿"}},
}

// longestEra is the highest year that any era is counted to, past its end too: 昭和100年.
const longestEra = 110

// eraNamed also takes the digit of GYYMMDD, whose spelling is -1.
func eraNamed(name string) (index, spelling int) {
	for i, e := range eras {
		if spelling := slices.Index(e.names, name); spelling >= 0 {
			return i, spelling
		}
	}
	return int(name[0] - '1'), -1
}

// eraOf returns the era in which d ends, or -1 before the first.
func eraOf(d Date) int {
	last := d.lastDay().Time()
	i := len(eras) - 1
	for i >= 0 && eras[i].first.Time().After(last) {
		i--
	}
	return i
}
