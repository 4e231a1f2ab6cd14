package learning

import (
	"nanashi/internal/format/labelled"
	"nanashi/internal/record"
)

// The reasons for which a model is refused.
const (
	TooLittleData  = "too-little-data"
	LeaksMore      = "leaks-more"
	MasksOrdinary  = "masks-ordinary"
	MasksProtected = "masks-protected"
	DropsSureMasks = "drops-sure-masks"
	Regresses      = "regresses"
)

// A Report says why a model was accepted or refused. It holds no record text.
type Report struct {
	Accepted bool     `json:"accepted"`
	Reasons  []string `json:"reasons" nullable:"false" enum:"too-little-data,leaks-more,masks-ordinary,masks-protected,drops-sure-masks,regresses"`
	// Trained is the number of records that the model learned from.
	Trained int `json:"trained"`
	// HeldOut is scored on subjects that no model has learned from, Replay on
	// records that the new one has, and Regression on the built-in documents.
	HeldOut    Comparison `json:"heldOut"`
	Replay     Comparison `json:"replay"`
	Regression Comparison `json:"regression"`
	// NewlyMissed lists up to 200 confirmed identifiers that only the new model leaks.
	NewlyMissed []Miss `json:"newlyMissed" nullable:"false"`
}

// A Miss is a confirmed identifier that a model leaks.
type Miss struct {
	Case int64 `json:"case"`
	// Document is an index into the case's Documents.
	Document int         `json:"document"`
	Span     record.Span `json:"span"`
}

// A Comparison holds both models' scores on the same records.
type Comparison struct {
	Records   int   `json:"records"`
	Current   Score `json:"current"`
	Candidate Score `json:"candidate"`
}

// A Score is how one model did, without the site's dictionaries.
type Score struct {
	labelled.Figures
	Errors
}

// Errors counts a model's mistakes.
type Errors struct {
	// Leaks counts identifiers, Lost protected terms, and Overmasked the masked
	// characters outside identifiers.
	Leaks      int `json:"leaks"`
	Lost       int `json:"lost"`
	Overmasked int `json:"overmasked"`
}

func (e Errors) plus(f Errors) Errors {
	return Errors{e.Leaks + f.Leaks, e.Lost + f.Lost, e.Overmasked + f.Overmasked}
}

// Judge accepts or refuses the model by its figures, and by those of a yardstick on the built-in documents.
func (r *Report) Judge(yardstick Errors, dropsSureMasks bool) {
	before, after := r.HeldOut.Current.plus(r.Replay.Current.Errors), r.HeldOut.Candidate.plus(r.Replay.Candidate.Errors)
	regression := r.Regression.Candidate
	for _, rule := range []struct {
		reason string
		broken bool
	}{
		{LeaksMore, r.HeldOut.Candidate.Leaks > r.HeldOut.Current.Leaks || after.Leaks > before.Leaks},
		{MasksOrdinary, overmasks(r.HeldOut.Current.Errors, r.HeldOut.Candidate.Errors) || overmasks(before, after)},
		{MasksProtected, r.HeldOut.Candidate.Lost > r.HeldOut.Current.Lost || after.Lost > before.Lost},
		{DropsSureMasks, dropsSureMasks},
		{Regresses, regression.Leaks > yardstick.Leaks+1 || regression.Lost > yardstick.Lost+1 || overmasks(yardstick, regression.Errors)},
	} {
		if rule.broken {
			r.Reasons = append(r.Reasons, rule.reason)
		}
	}
	r.Accepted = len(r.Reasons) == 0
}

// overmasks allows a tenth more and about two words, which any retraining may cost.
func overmasks(before, after Errors) bool {
	return after.Overmasked > before.Overmasked+before.Overmasked/10+10
}
