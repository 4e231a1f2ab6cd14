package calendar

import (
	"slices"

	"nanashi/internal/lang"
)

// The places of an era's spellings in lang.Era.Names.
const (
	fullName = iota
	oneKanji
	initial
	inKana
	inRomaji
	ligature
)

var eras = lang.Eras

// longestEra is the highest year that any era is counted to, past its end too: 昭和100年.
const longestEra = 110

// eraNamed also takes the digit of GYYMMDD, whose spelling is -1.
func eraNamed(name string) (index, spelling int) {
	for i, e := range eras {
		if spelling := slices.Index(e.Names, name); spelling >= 0 {
			return i, spelling
		}
	}
	return int(name[0] - '1'), -1
}

// eraOf returns the era in which d ends, or -1 before the first.
func eraOf(d Date) int {
	last := d.lastDay().Time()
	i := len(eras) - 1
	for i >= 0 && eras[i].First.After(last) {
		i--
	}
	return i
}
