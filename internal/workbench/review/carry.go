package review

import (
	"slices"
	"unicode"

	"nanashi/internal/record"
)

// A Ruling is what one person decided on a passage that they read. It holds offsets
// from the passage's start, and no text.
type Ruling struct {
	Marks []record.Span `json:"marks,omitempty"`
	// Refused are the candidates that they were shown and did not leave as they were.
	Refused []record.Span `json:"refused,omitempty"`
}

// SameMark reports whether two marks have one place and label, whoever made them.
func SameMark(a, b record.Span) bool {
	return a.Start == b.Start && a.End == b.End && a.Label == b.Label
}

// HoldsIn reports whether a result marks a passage just as the ruling does.
func (r Ruling) HoldsIn(p Passage, result Result) bool {
	marks, alone := p.marksIn(result)
	return alone && slices.EqualFunc(marks, r.Marks, SameMark)
}

// answers reports whether the person has ruled on a candidate. One that they refused is open
// again if it comes for another reason, as when a manager has since listed the name.
func (r Ruling) answers(candidate record.Span) bool {
	from, to := overlapping(r.Marks, candidate)
	if from < to && (SameMark(r.Marks[from], candidate) || r.Marks[from].Contains(candidate) && r.Marks[from].Label.IsIdentifier() && candidate.Label.IsIdentifier()) {
		return true
	}
	from, to = overlapping(r.Refused, candidate)
	return from < to && SameMark(r.Refused[from], candidate) && r.Refused[from].Reason == candidate.Reason
}

// A Carried is a passage that the person has ruled on in another record.
type Carried struct {
	Passage
	Ruling
}

// Carries reports whether the person's rulings may stand in for reading. A record that was
// decided before, or whose reviews were compared, has come back to be read.
func (s *Sitting) Carries() bool {
	return s.Case.State == Pending && s.Decision == nil && !s.Case.Compared && s.LeasedUntil() != 0
}

// carriable returns the passages of Recalled in which the machine finds nothing new.
func (s *Sitting) carriable(candidates Result) []Carried {
	return slices.DeleteFunc(slices.Clone(s.Recalled), func(c Carried) bool {
		proposed, alone := c.marksIn(candidates)
		return !alone || slices.ContainsFunc(proposed, func(candidate record.Span) bool { return !c.answers(candidate) })
	})
}

// withCarried returns candidates with the rulings in place of those in their passages.
func withCarried(candidates Result, carried []Carried) Result {
	if len(carried) == 0 {
		return candidates
	}
	result := candidates.clone()
	for field, spans := range result.Spans {
		result.Spans[field] = slices.DeleteFunc(spans, func(s record.Span) bool { return isCarried(carried, Mention{field, s}) })
	}
	for _, c := range carried {
		result.Spans[c.Field] = append(result.Spans[c.Field], shifted(slices.Clone(c.Marks), c.Start)...)
	}
	for _, spans := range result.Spans {
		record.SortSpans(spans)
	}
	return result
}

// isCarried reports whether a mention touches one of some passages, which are in order.
func isCarried(carried []Carried, m Mention) bool {
	i, _ := slices.BinarySearchFunc(carried, m, func(c Carried, m Mention) int {
		if c.Field != m.Field {
			return c.Field - m.Field
		}
		return c.End - 1 - m.Start
	})
	return i < len(carried) && carried[i].Field == m.Field && carried[i].span().Overlaps(m.Span)
}

// touches reports whether w would be withheld from text that the person is not asked to read.
func (w Withheld) touches(carried []Carried) bool {
	return slices.ContainsFunc(w, func(m Mention) bool { return isCarried(carried, m) })
}

func sameCarried(a, b Carried) bool {
	return a.Passage == b.Passage && slices.EqualFunc(a.Marks, b.Marks, SameMark)
}

// Rulings returns, by key, what the person has decided in handing in a result. A passage that
// was carried and left as it was is not among them, since they have not read it again.
// The ruling is nil where it would not hold for the passage alone, or wherever that stands.
func (s *Sitting) Rulings(result Result) map[string]*Ruling {
	unread := map[Passage]bool{}
	for _, c := range s.Work.Carried {
		unread[c.Passage] = c.HoldsIn(c.Passage, result)
	}
	rulings, first := map[string]*Ruling{}, map[string]Ruling{}
	for _, p := range Passages(s.Rules.Record) {
		marks, alone := p.marksIn(result)
		if _, repeated := first[p.Key]; !repeated {
			first[p.Key] = Ruling{Marks: marks}
		}
		switch _, ruled := rulings[p.Key]; {
		case !alone || !first[p.Key].HoldsIn(p, result):
			rulings[p.Key] = nil
		case !ruled && !unread[p]:
			rulings[p.Key] = &Ruling{marks, s.refused(p, marks)}
		}
	}
	return rulings
}

func (s *Sitting) refused(p Passage, marks []record.Span) []record.Span {
	if s.Decision != nil {
		return nil // Whoever begins from a decision is not shown the candidates.
	}
	proposed, _ := p.marksIn(s.Work.Candidates)
	return slices.DeleteFunc(proposed, Ruling{Marks: marks}.answers)
}

// A Stretch is part of a field, in code points.
type Stretch struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// Stretches returns, for each field, the text of some passages and the blanks that follow them.
func Stretches(rec record.Record, carried []Carried) [][]Stretch {
	stretches, texts := make([][]Stretch, len(rec.Fields)), make([][]rune, len(rec.Fields))
	for i := range stretches {
		stretches[i] = []Stretch{}
	}
	for _, c := range carried {
		if texts[c.Field] == nil {
			texts[c.Field] = []rune(rec.Fields[c.Field].Text)
		}
		runes, own, end := texts[c.Field], stretches[c.Field], c.End
		for end < len(runes) && unicode.IsSpace(runes[end]) {
			end++
		}
		if last := len(own) - 1; last >= 0 && own[last].End == c.Start {
			own[last].End = end
		} else {
			stretches[c.Field] = append(own, Stretch{c.Start, end})
		}
	}
	return stretches
}
