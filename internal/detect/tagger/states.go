// Package tagger is the trained model: a linear-chain conditional random field
// over hashed features, which gives each position a probability for each label.
package tagger

import "nanashi/internal/record"

// A state is a label and a place in its span.
type state struct {
	label record.Label
	// opens is set if the state may follow the end of a span, closes if a span
	// may end in it, and continues if the same span may go on after it.
	opens, closes, continues bool
}

const stateCount = 32

// outside is the state of text that belongs to no span.
const outside = 0

// states gives names, places and facilities states for their last and only
// positions too, because their endings (病院, 市, Inc) say the most about them.
// Stored models depend on this order.
var states = func() [stateCount]state {
	list := []state{{opens: true, closes: true}}
	for _, label := range []record.Label{record.Name, record.Address, record.Facility} {
		list = append(list,
			state{label: label, opens: true, continues: true},
			state{label: label, continues: true},
			state{label: label, closes: true},
			state{label: label, opens: true, closes: true})
	}
	for _, label := range append([]record.Label{record.ID, record.Date, record.Phone, record.URL}, record.ProtectedLabels...) {
		list = append(list,
			state{label: label, opens: true, closes: true, continues: true},
			state{label: label, closes: true, continues: true})
	}
	return [stateCount]state(append(list, state{label: record.Age, opens: true, closes: true, continues: true}))
}()

// A stateSet has a bit for each state.
type stateSet uint32

func (s stateSet) has(state int) bool { return s>>state&1 != 0 }

func statesWhere(test func(state) bool) stateSet {
	var set stateSet
	for i, s := range states {
		if test(s) {
			set |= 1 << i
		}
	}
	return set
}

var (
	anyState         = statesWhere(func(state) bool { return true })
	identifierStates = statesWhere(func(s state) bool { return s.label.IsIdentifier() })
	protectedStates  = statesWhere(func(s state) bool { return s.label.IsProtected() })
)

func canFollow(from, to state) bool {
	if to.opens {
		return from.closes
	}
	return from.continues && from.label == to.label
}

// statesFor returns the state of one position of a labelled span. A label that
// the model does not know allows any state.
func statesFor(label record.Label, first, last bool) stateSet {
	set := statesWhere(func(s state) bool {
		// One state serves all of an age.
		return s.label == label && (s.opens == first || label == record.Age) && (last && s.closes || !last && s.continues)
	})
	if set == 0 {
		return anyState
	}
	return set
}
