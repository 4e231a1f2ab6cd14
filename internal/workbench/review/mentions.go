package review

import (
	"slices"

	"nanashi/internal/record"
)

// A Mention is a span in one field of a record.
type Mention struct {
	Field int
	record.Span
}

// identifierMentions lists the identifiers that a result marks in rec.
func identifierMentions(rec record.Record, result Result) (mentions []Mention) {
	for field, spans := range result.Fitted(rec).Spans {
		for _, span := range spans {
			if span.Label.IsIdentifier() {
				mentions = append(mentions, Mention{field, span})
			}
		}
	}
	return mentions
}

// byIdentifier groups the mentions that a reader would take for one identifier: equal
// strings, and one that begins or ends another, as 山田 does 山田太郎.
func byIdentifier(rec record.Record, mentions []Mention) (groups [][]Mention) {
	const shortestPart, longestPart = 2, 40
	texts := make([][]rune, len(rec.Fields))
	keys, firstWith := make([][]rune, len(mentions)), map[string]int{}
	leaders := make([]int, len(mentions))
	for i, m := range mentions {
		if texts[m.Field] == nil {
			texts[m.Field] = []rune(rec.Fields[m.Field].Text)
		}
		key := bare(string(texts[m.Field][m.Start:m.End]))
		if _, seen := firstWith[key]; !seen {
			firstWith[key] = i
		}
		keys[i], leaders[i] = []rune(key), firstWith[key]
	}
	leaderOf := func(i int) int {
		for ; leaders[i] != i; i = leaders[i] {
			leaders[i] = leaders[leaders[i]]
		}
		return i
	}
	// 5歳 is no part of 45歳, nor 3/1 of 3/12.
	hasParts := func(i int) bool { return mentions[i].Label != record.Date && mentions[i].Label != record.Age }
	for i, key := range keys {
		for n := shortestPart; hasParts(i) && n < min(len(key), longestPart); n++ {
			for _, part := range [][]rune{key[:n], key[len(key)-n:]} {
				if other, found := firstWith[string(part)]; found && hasParts(other) {
					leaders[leaderOf(i)] = leaderOf(other)
				}
			}
		}
	}
	places := map[int]int{}
	for i, m := range mentions {
		leader := leaderOf(i)
		if _, seen := places[leader]; !seen {
			places[leader], groups = len(groups), append(groups, nil)
		}
		groups[places[leader]] = append(groups[places[leader]], m)
	}
	return groups
}

// Additions counts the identifiers that result marks where candidates had none.
// All the mentions of one count once, since people add them together.
func Additions(rec record.Record, candidates, result Result) int {
	candidates = candidates.Fitted(rec)
	return len(byIdentifier(rec, slices.DeleteFunc(identifierMentions(rec, result), func(m Mention) bool {
		return len(identifiersOver(candidates.Spans[m.Field], m.Span)) > 0
	})))
}

// overlapping returns the range of sorted, disjoint spans that overlap mark.
func overlapping(spans []record.Span, mark record.Span) (from, to int) {
	from, _ = slices.BinarySearchFunc(spans, mark.Start, func(s record.Span, start int) int { return s.End - 1 - start })
	for to = from; to < len(spans) && spans[to].Overlaps(mark); {
		to++
	}
	return from, to
}

func identifiersOver(spans []record.Span, mark record.Span) []record.Span {
	from, to := overlapping(spans, mark)
	return slices.DeleteFunc(slices.Clone(spans[from:to]), func(s record.Span) bool { return !s.Label.IsIdentifier() })
}

// WithMark adds mark to sorted spans. It takes in the identifiers that it overlaps, so
// that nothing is unmasked.
func WithMark(spans []record.Span, mark record.Span) []record.Span {
	from, to := overlapping(spans, mark)
	for _, span := range identifiersOver(spans, mark) {
		mark = mark.TakingIn(span)
	}
	return slices.Replace(spans, from, to, mark)
}
