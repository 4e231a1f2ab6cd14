package text

import "iter"

const (
	// maxWindow bounds the work and memory of one step: the tokenizer is
	// quadratic in a run of katakana.
	maxWindow = 1000
	// windowMargin is the context kept on both sides of a cut inside a sentence.
	windowMargin = 60
)

// A Window is a stretch of folded text that is examined in one step. The ranges
// Start to End tile the text. From and To add a margin where a sentence had to
// be cut, so that a word across the cut is seen whole.
type Window struct{ From, Start, End, To int }

// Windows cuts runes of any length into windows, at sentence ends if it can.
func Windows(runes []rune) iter.Seq[Window] {
	return func(yield func(Window) bool) {
		for from, start := 0, 0; start < len(runes); {
			end, clean := cutPoint(runes, start)
			w := Window{from, start, end, end}
			from, start = end, end
			if !clean {
				w.To, from = min(len(runes), end+windowMargin), end-windowMargin
			}
			if !yield(w) {
				return
			}
		}
	}
}

func cutPoint(runes []rune, start int) (end int, clean bool) {
	limit := start + maxWindow
	if limit >= len(runes) {
		return len(runes), true
	}
	// Only 。 surely ends a sentence: lines are wrapped, and "Dr." has a full stop.
	for i := limit; i > start+maxWindow/2; i-- {
		if runes[i-1] == '。' {
			return i, true
		}
	}
	for i := limit; i > start+maxWindow/2; i-- {
		if r := runes[i-1]; r == '\n' || r == ' ' || r == '、' {
			return i, false
		}
	}
	return limit, false
}
