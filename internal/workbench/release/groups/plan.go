// Package groups counts how many subjects share the values of chosen columns, and
// generalises and suppresses until at least k do. It does no I/O.
package groups

import (
	"strconv"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/text"
)

const (
	// DefaultK is the least size of a group unless a plan says otherwise.
	DefaultK = 5
	// MaxColumns is as many as a plan may have.
	MaxColumns = 16
	maxK       = 1000
)

// A Plan says which columns are counted and how far each is generalised.
type Plan struct {
	K       int      `json:"k"`
	Columns []Choice `json:"columns" nullable:"false"`
}

// A Choice is one column of a plan.
type Choice struct {
	// Header is source text, and may hold an identifier.
	Header string `json:"header,omitempty" maxLength:"1000" doc:"The header, key path or caption."`
	// Facilities stands for the facilities named in free text, in place of a header.
	Facilities bool `json:"facilities,omitempty" doc:"The facilities named in free text, in place of a header."`
	// History counts the set of a subject's values, whichever rows they stand in.
	History bool  `json:"history,omitempty"`
	Level   Level `json:"level,omitempty" doc:"Leave it out to have the level of least loss proposed."`
}

func (c Choice) isHistory() bool { return c.History || c.Facilities }

// A Level is a step of a ladder, with its size after a colon if it has one: "band:10".
// It means the same whatever the values, so a stored plan outlives them.
type Level string

// The levels.
const (
	Exact  Level = "exact"
	Hidden Level = "hidden"

	month        Level = "month"
	municipality Level = "municipality"
	prefecture   Level = "prefecture"
	region       Level = "region"

	// These take a size: a width, a number of years or characters, or the fewest subjects that keep a value.
	band   Level = "band"
	years  Level = "years"
	prefix Level = "prefix"
	pool   Level = "pool"
)

const maxSize = 1_000_000_000

func (l Level) of(size int) Level { return l + ":" + Level(strconv.Itoa(size)) }

// parts returns an empty step for what is no level.
func (l Level) parts() (step Level, size int) {
	name, digits, sized := strings.Cut(string(l), ":")
	size, _ = strconv.Atoi(digits)
	switch step = Level(name); step {
	case Exact, Hidden, month, municipality, prefecture, region:
		if !sized {
			return step, 0
		}
	case band, years, prefix, pool:
		if size >= 1 && size <= maxSize {
			return step, size
		}
	}
	return "", 0
}

// Check refuses a plan that cannot be counted. Like all faults here, it names a
// column by its place, since a header may hold an identifier.
func (p Plan) Check() error {
	if p.K < 2 || p.K > maxK {
		return fault.Errorf("bad-group-plan.k", "k must be from 2 to %d", maxK)
	}
	if len(p.Columns) == 0 || len(p.Columns) > MaxColumns {
		return fault.Errorf("bad-group-plan.columns", "choose from 1 to %d columns", MaxColumns)
	}
	chosen := map[string]bool{}
	for i, c := range p.Columns {
		key := text.Key(c.Header)
		switch step, _ := c.Level.parts(); {
		case c.Facilities != (key == ""):
			return fault.Errorf("bad-group-plan.source", "column %d must be either a header or the facilities in free text", i+1)
		case chosen[key]:
			return fault.Errorf("bad-group-plan.twice", "column %d is chosen twice", i+1)
		case step == "" && c.Level != "":
			return fault.Errorf("bad-group-plan.level", "the level of column %d is none of exact, band:N, month, years:N, municipality, prefecture, region, prefix:N, pool:N and hidden", i+1)
		}
		chosen[key] = true
	}
	return nil
}
