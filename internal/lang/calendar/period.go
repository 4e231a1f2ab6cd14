package calendar

import "slices"

// A month may name its first, middle or last third: 7月上旬, mid-July. That moves as a day does.
const (
	periodAfter  = `の?([上初中下]旬|初め|はじめ|半ば)`
	periodBefore = `(early|mid|late)[- ]`
)

var (
	period  = anchored(periodAfter + `|` + periodBefore)
	periods = [3][]string{{"上旬", "early", "初旬", "初め", "はじめ"}, {"中旬", "mid", "半ば"}, {"下旬", "late"}}
)

// periodDay returns the day in the middle of the third that w names, or 0.
func (w *Written) periodDay() int {
	if w.period.absent() || len(w.entries) > 1 || w.Date().Day != 0 || w.Date().Month == 0 {
		return 0
	}
	return 5 + 10*slices.IndexFunc(periods[:], func(words []string) bool { return slices.Contains(words, w.at(w.period)) })
}

func (w *Written) periodEdit(day int) edit {
	words := periods[min((day-1)/10, 2)]
	if isLetters(w.at(w.period)) {
		return edit{w.period, w.like(w.period, words[1])}
	}
	return edit{w.period, words[0]}
}
