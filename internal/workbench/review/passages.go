package review

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"nanashi/internal/record"
)

// fewestLetters is the least text that is taken to mean the same wherever it stands.
const fewestLetters = 15

// A Passage is a sentence or a line of free text, without the blanks around it.
type Passage struct {
	Field int `json:"field"`
	Start int `json:"start"`
	End   int `json:"end"`
	// Key is the same for the same words, in the same column, of the same subject. Unless they
	// are a whole sentence of some length, the passages before and after must be the same too.
	Key string `json:"key"`
}

// Passages returns those of a record that could be known again, in order. A record without a subject has none.
func Passages(rec record.Record) (passages []Passage) {
	for i, field := range rec.Fields {
		if rec.Subject == "" || !field.IsProse() {
			continue
		}
		// The field's edges are neighbours too.
		pieces := slices.Concat([]piece{{closed: true}}, piecesOf([]rune(field.Text)), []piece{{}})
		for n := 1; n < len(pieces)-1; n++ {
			before, own, after := pieces[n-1], pieces[n], pieces[n+1]
			if (before.closed || own.startsParagraph) && own.closed && own.letters >= fewestLetters {
				before.text, after.text = "", ""
			} else if before.letters+own.letters+after.letters < fewestLetters {
				continue
			}
			key := sha256.Sum256(fmt.Appendf(nil, "%q", []string{rec.Subject, field.Subject, field.Column, before.text, own.text, after.text}))
			passages = append(passages, Passage{i, own.start, own.end, hex.EncodeToString(key[:16])})
		}
	}
	return passages
}

type piece struct {
	text                string
	start, end, letters int
	// closed is set if it ends as a sentence does, and startsParagraph after an empty line.
	closed, startsParagraph bool
}

func piecesOf(runes []rune) (pieces []piece) {
	for at := 0; at < len(runes); {
		lineEnds := 0
		for ; at < len(runes) && unicode.IsSpace(runes[at]); at++ {
			if runes[at] == '\n' {
				lineEnds++
			}
		}
		p := piece{start: at, startsParagraph: lineEnds > 1}
		for ; at < len(runes) && !p.closed && runes[at] != '\n' && runes[at] != '\r'; at++ {
			if !unicode.IsSpace(runes[at]) {
				p.end, p.closed = at+1, endsSentence(runes, at)
			}
			if unicode.IsLetter(runes[at]) {
				p.letters++
			}
		}
		if p.end > p.start {
			p.text = string(runes[p.start:p.end])
			pieces = append(pieces, p)
		}
	}
	return pieces
}

// endsSentence takes a full stop for an end only after a plain word, which "Dr." and "Prof." are not.
func endsSentence(runes []rune, at int) bool {
	const plainWord = 4
	if runes[at] != '.' {
		return strings.ContainsRune("。｡！？", runes[at])
	}
	return at >= plainWord && (at+1 == len(runes) || unicode.IsSpace(runes[at+1])) &&
		!slices.ContainsFunc(runes[at-plainWord:at], func(r rune) bool { return !unicode.IsLower(r) })
}

// marksIn returns a result's marks in p, counted from its start. They do not stand alone
// if one reaches beyond p, or names a person by a place elsewhere in the record.
func (p Passage) marksIn(result Result) (marks []record.Span, alone bool) {
	if p.Field >= len(result.Spans) {
		return nil, false
	}
	whole := p.span()
	from, to := overlapping(result.Spans[p.Field], whole)
	marks = slices.Clone(result.Spans[p.Field][from:to])
	alone = !slices.ContainsFunc(marks, func(s record.Span) bool { return !whole.Contains(s) || s.With != record.Place{} })
	return shifted(marks, -p.Start), alone
}

func (p Passage) span() record.Span { return record.Span{Start: p.Start, End: p.End} }

func shifted(spans []record.Span, by int) []record.Span {
	for i := range spans {
		spans[i].Start += by
		spans[i].End += by
	}
	return spans
}
