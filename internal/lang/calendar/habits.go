package calendar

import "time"

// Habits settle what a date leaves open by itself.
type Habits struct {
	// Japanese makes 24/3/14 begin with its year.
	Japanese bool
	// Today settles the century of a year of two digits.
	Today time.Time
	// Past says that the date cannot lie ahead, as a birth date cannot.
	Past bool

	// Votes by family of forms: for the day before the month, and for zero padding.
	dayFirst, padded [familyCount]int
}

// A family is a set of forms that one writer treats alike.
type family int

const (
	worded family = iota
	slashed
	dotted
	hyphenated
	compact
	familyCount
)

// Learn notes what w shows of its writer's order of day and month, and of zero padding.
func (h *Habits) Learn(w *Written) {
	for _, e := range w.entries {
		h.padded[e.family] += w.padding(e)
		if e.Day <= 12 || h.Japanese && e.year.absent() {
			continue
		}
		switch e.order {
		case dayFirst:
			h.dayFirst[e.family]++
		case monthFirst:
			h.dayFirst[e.family]--
		}
	}
}

// rank is lowest for the likeliest order of a date's numbers.
func (h Habits) rank(e entry) int {
	votes := h.dayFirst[e.family]
	if votes == 0 && e.family != dotted {
		votes = h.dayFirst[slashed] + h.dayFirst[hyphenated]
	}
	usual := monthFirst
	if votes > 0 || votes == 0 && e.family == dotted && (!h.Japanese || !e.year.absent()) {
		usual = dayFirst
	}
	switch {
	case e.order == fixed, e.order == yearFirst && h.Japanese && votes == 0 && e.Day != 0:
		return 0
	case e.order == usual:
		return 1
	case e.order == yearFirst && h.Japanese:
		return 2
	case e.order == dayFirst, e.order == monthFirst:
		return 3
	}
	return 4
}

// yearsAhead is how far a year of two digits may lie in the future.
const yearsAhead = 5

func (h Habits) fullYear(short int) int {
	latest := h.Today.Year()
	if !h.Past {
		latest += yearsAhead
	}
	return latest - (latest-short)%100
}
