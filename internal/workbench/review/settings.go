package review

import "nanashi/internal/fault"

// Settings say how a project's records are reviewed, and what is learnt from that.
type Settings struct {
	Reviewers      int  `json:"reviewers" doc:"How many people review each record"`
	SecondShare    int  `json:"secondShare" doc:"With one reviewer, the percentage of records that get a second"`
	MaxRounds      int  `json:"maxRounds" doc:"How often differences go back to the reviewers before a manager decides"`
	UncertainFirst bool `json:"uncertainFirst" doc:"Hand out the records that the model is least sure of first"`
	Learning       bool `json:"learning" doc:"Learn from confirmed records"`
	TrainEvery     int  `json:"trainEvery" doc:"Train after this many confirmed records"`
	// WithheldShare is nil only in a change that leaves it as it is.
	WithheldShare *int `json:"withheldShare,omitempty" doc:"The percentage of records from which one candidate is withheld, to measure the review. Leave it out to keep it"`
}

// The limits of Settings.
const (
	MaxReviewers  = 5
	MaxRounds     = 10
	MaxTrainEvery = 100_000
)

// Check refuses settings outside their limits.
func (s Settings) Check() error {
	var withheld int
	if s.WithheldShare != nil {
		withheld = *s.WithheldShare
	}
	for _, limit := range []struct {
		name               error
		value, least, most int
	}{
		{fault.Errorf("setting-reviewers", "the number of reviewers"), s.Reviewers, 1, MaxReviewers},
		{fault.Errorf("setting-second-share", "the percentage with a second review"), s.SecondShare, 0, 100},
		{fault.Errorf("setting-withheld-share", "the percentage with a withheld candidate"), withheld, 0, 100},
		{fault.Errorf("setting-rounds", "the number of rounds"), s.MaxRounds, 0, MaxRounds},
		{fault.Errorf("setting-train-every", "the number of records between trainings"), s.TrainEvery, 1, MaxTrainEvery},
	} {
		if limit.value < limit.least || limit.value > limit.most {
			return fault.New(fault.Invalid, "bad-review-settings", "%s must be from %d to %d", limit.name, limit.least, limit.most)
		}
	}
	return nil
}

// Needed returns how many people must review a record. The records of the second
// share are spread evenly, and a larger share includes those of a smaller.
func (s Settings) Needed(record int64) int {
	// Multiples of the golden ratio follow no period that rows of a file could have.
	const golden = 0x9E3779B97F4A7C15
	percentile := (uint64(record) * golden >> 32) * 100 >> 32 //nolint:gosec // Wrapping is the point.
	if s.Reviewers == 1 && int(percentile) < s.SecondShare {  //nolint:gosec // It is below 100.
		return 2
	}
	return s.Reviewers
}
