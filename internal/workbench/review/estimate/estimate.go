// Package estimate says how many identifiers a review has probably left, from how
// often reviewers catch withheld candidates and how much they add. It does no I/O.
package estimate

import (
	_ "embed"
	"encoding/json"
	"math"
)

// MinWithheld is the fewest withheld candidates that give an estimate.
const MinWithheld = 20

// Counts are what an estimate rests on. An identifier counts once in a record,
// however often it is mentioned there.
type Counts struct {
	// Withheld is the number of candidates withheld in the project, and Caught how many of them review found.
	Withheld int `json:"trials"`
	Caught   int `json:"caught"`
	// Share is the percentage of records from which the project now withholds one.
	Share int `json:"share"`
	// Reviewed counts the release's confirmed records, and Added the identifiers that people added in them.
	Reviewed int `json:"reviewed"`
	Added    int `json:"added"`
	// NotCovered counts the release's records that only the machine has read.
	NotCovered int `json:"notCovered"`
}

// A Result holds numbers only.
type Result struct {
	Counts
	// Enough is false if there is too little data. Left, Low and High then mean nothing.
	Enough bool `json:"enough"`
	// WithheldNeeded is the least that is missing, and RecordsNeeded about how many more
	// records must be reviewed for that. The latter is 0 while Share is.
	WithheldNeeded int `json:"trialsNeeded"`
	RecordsNeeded  int `json:"recordsNeeded"`
	// Left is the median estimate of the identifiers left in the reviewed records, and Low to High its 95% interval.
	Left int `json:"left"`
	Low  int `json:"low"`
	High int `json:"high"`
}

// From estimates what is left.
func From(c Counts) Result {
	r := Result{Counts: c, WithheldNeeded: max(0, MinWithheld-c.Withheld)}
	if c.Caught == 0 {
		r.WithheldNeeded = max(1, r.WithheldNeeded) // Without a catch there is no upper bound.
	}
	if c.Share > 0 {
		r.RecordsNeeded = (100*r.WithheldNeeded + c.Share - 1) / c.Share
	}
	if r.Enough = r.WithheldNeeded == 0 && c.Reviewed > 0; !r.Enough {
		return r
	}
	// Jeffreys' priors add a half to each count. That is too sure of a count of nothing, which gets a whole.
	weight := func(count int) float64 { return max(1, float64(count)+0.5) }
	left := unseen{weight(c.Added), weight(c.Caught), weight(c.Withheld - c.Caught)}
	bounds := left.quantiles(0.025, 0.5, 0.975)
	// No sample shows that nothing is left.
	r.Low, r.Left, r.High = bounds[0], bounds[1], max(1, bounds[2])
	if c.Added == 0 || c.Caught == c.Withheld {
		r.Low = 0
	}
	return r
}

// unseen is the beta negative binomial distribution: how many are passed over on the
// way to so many found, at a rate that is known from so many caught and missed.
type unseen struct{ found, caught, missed float64 }

func (u unseen) probability(k float64) float64 {
	return math.Exp(logBeta(u.caught+u.found, u.missed+k) - logBeta(u.caught, u.missed) - logBeta(u.found, k+1) - math.Log(u.found+k))
}

// quantiles takes rising levels below 1.
func (u unseen) quantiles(levels ...float64) (at []int) {
	// Large counts are summed in strides of this share of themselves, so that a long tail takes little time.
	const fineness = 10_000
	for k, sum := 0, 0.0; len(at) < len(levels); {
		stride := 1 + k/fineness
		sum += float64(stride) * u.probability(float64(k)+float64(stride-1)/2)
		k += stride
		for len(at) < len(levels) && sum >= levels[len(at)] {
			at = append(at, k-1)
		}
	}
	return at
}

func logBeta(a, b float64) float64 {
	ofA, _ := math.Lgamma(a)
	ofB, _ := math.Lgamma(b)
	ofSum, _ := math.Lgamma(a + b)
	return ofA + ofB - ofSum
}

// The web UI shows the same file.
//
//go:embed assumptions.json
var assumptionsJSON []byte

// Assumptions says what an estimate rests on, in Japanese for "ja" and otherwise in English.
func Assumptions(language string) []string {
	var texts struct{ En, Ja []string }
	if err := json.Unmarshal(assumptionsJSON, &texts); err != nil {
		panic(err)
	}
	if language == "ja" {
		return texts.Ja
	}
	return texts.En
}
