package manifest

import (
	"nanashi/internal/workbench/release/groups"
	"nanashi/internal/workbench/review/estimate"
)

// Checks holds the results of the steps before a release.
type Checks struct {
	// Rarity and Groups are nil for a step that was not taken.
	Rarity   *Rarity         `json:"rarity"`
	Groups   *Groups         `json:"groups"`
	Sweep    Sweep           `json:"sweep"`
	Estimate estimate.Result `json:"estimate"`
}

// Rarity counts the terms that fewer than K subjects have or that are on the rare list, by what was decided.
type Rarity struct {
	K         int `json:"k"`
	Accepted  int `json:"accepted"`
	Cleared   int `json:"cleared"`
	Undecided int `json:"undecided"`
}

// Groups says how many subjects share the values of some columns.
type Groups struct {
	groups.Figures
	// Columns have their headers anonymized.
	Columns []groups.Choice `json:"columns"`
}

// Sweep is the last search for known identifiers. No release has a match left open.
type Sweep struct {
	// Sought counts distinct identifiers, and the others count places.
	Sought  int `json:"sought"`
	Masked  int `json:"masked"`
	Cleared int `json:"cleared"`
}
