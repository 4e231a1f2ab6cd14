// Package dashboard turns review work into the figures that a manager sees. It does no I/O.
package dashboard

import (
	"slices"

	"nanashi/internal/workbench/review"
)

const (
	// SampleSize bounds the records whose results are read, whatever the project's size.
	SampleSize     = 1000
	progressPoints = 120
	maxPeriods     = 20
)

// A Dashboard holds numbers only, never text.
type Dashboard struct {
	// Progress rises to the number of confirmed records.
	Progress []ProgressPoint `json:"progress" nullable:"false"`
	// Overall covers the whole sample, and Periods its parts in the order of confirmation.
	Overall   Period    `json:"overall"`
	Periods   []Period  `json:"periods" nullable:"false"`
	Agreement Agreement `json:"agreement"`
}

// A ProgressPoint says how many records had been confirmed at a time.
type ProgressPoint struct {
	At        int64 `json:"at"`
	Confirmed int   `json:"confirmed"`
}

// Work is what one confirmed record took.
type Work struct {
	rank        int
	activeMs    int64
	corrections Corrections
}

// Measure takes a record's place in the order of confirmation, from 1, and the time of all its first reviews.
func Measure(rank int, candidates, result review.Result, activeMs int64) Work {
	return Work{rank, activeMs, correctionsOf(candidates, result)}
}

// A Period sums up records that were confirmed one after another.
type Period struct {
	// First and Last are ranks, and Records counts those measured between them.
	First    int   `json:"first"`
	Last     int   `json:"last"`
	Records  int   `json:"records"`
	MedianMs int64 `json:"medianMs"`
	Corrections
}

// Evenly returns up to n positions below total, evenly spaced, with the first and the last.
func Evenly(total, n int) []int {
	positions := make([]int, min(total, n))
	for i := 1; i < len(positions); i++ {
		positions[i] = i * (total - 1) / (len(positions) - 1)
	}
	return positions
}

// Progress returns points on the curve of some sorted times of confirmation.
func Progress(times []int64) []ProgressPoint {
	points := []ProgressPoint{}
	for _, i := range Evenly(len(times), progressPoints) {
		points = append(points, ProgressPoint{times[i], i + 1})
	}
	return points
}

// Periods cuts work, in the order of its ranks, into parts of nearly equal size.
func Periods(work []Work) []Period {
	periods := make([]Period, min(len(work), maxPeriods))
	for i := range periods {
		periods[i] = Sum(work[i*len(work)/len(periods) : (i+1)*len(work)/len(periods)])
	}
	return periods
}

// Sum makes one period of work, which is in the order of its ranks.
func Sum(work []Work) Period {
	if len(work) == 0 {
		return Period{}
	}
	period := Period{First: work[0].rank, Last: work[len(work)-1].rank, Records: len(work)}
	times := make([]int64, len(work))
	for i, w := range work {
		times[i] = w.activeMs
		period.Added += w.corrections.Added
		period.Changed += w.corrections.Changed
		period.Removed += w.corrections.Removed
	}
	slices.Sort(times)
	period.MedianMs = (times[(len(times)-1)/2] + times[len(times)/2]) / 2
	return period
}
