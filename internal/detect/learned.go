package detect

import (
	"slices"
	"strings"
	"sync"

	"nanashi/internal/lang/lexicon"
	"nanashi/internal/lang/wordclass"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// learned holds what reviewers marked. Unlike the dictionaries it grows in place,
// since it changes with many a confirmation.
type learned struct {
	mutex       sync.RWMutex
	identifiers *search
	protected   []lexicon.Entry
	terms       *lexicon.Lexicon
}

func (l *learned) add(entries []lexicon.Entry) {
	before := len(l.protected)
	for _, e := range entries {
		if e.Label.IsProtected() {
			l.protected = append(l.protected, e)
		} else {
			term := ValueText(e.Term)
			l.identifiers.addValue(record.Value{Text: term, Label: e.Label})
			l.identifiers.add(term, spelling{label: e.Label, marked: term})
		}
	}
	if len(l.protected) > before {
		l.terms = lexicon.New(l.protected)
	}
}

func newLearned(entries []lexicon.Entry) *learned {
	l := &learned{identifiers: newSearch(nil)}
	l.add(entries)
	return l
}

// Learn adds to Options.Learned, in time that does not grow with the identifiers learned before.
func (d *Detector) Learn(entries []lexicon.Entry) {
	d.learned.mutex.Lock()
	defer d.learned.mutex.Unlock()
	d.learned.add(entries)
}

// Relearn replaces Options.Learned.
func (d *Detector) Relearn(entries []lexicon.Entry) {
	fresh, l := newLearned(entries), d.learned
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.identifiers, l.protected, l.terms = fresh.identifiers, fresh.protected, fresh.terms
}

func (l *learned) findTerms(runes []rune) []record.Span {
	l.mutex.RLock()
	defer l.mutex.RUnlock()
	return l.terms.Find(runes)
}

func (l *learned) find(p *passage) []record.Span {
	l.mutex.RLock()
	defer l.mutex.RUnlock()
	found := l.identifiers.find(p)
	for i, span := range found {
		found[i].Reason = record.ByLearned
		// The context tells better whether 千葉 is a person or a place here.
		for _, other := range nearby(p.findings, span) {
			if other.Reason == record.ByModel && other.Start == span.Start && other.End == span.End && isNamed(other.Label) && other.Score >= confident {
				found[i].Label = other.Label
			}
		}
	}
	return found
}

// Unmarked returns, for each field, the learned identifiers of which marks leave a
// letter or digit readable. One inside a longer protected term, as 橋本 in 橋本病, is none.
func (d *Detector) Unmarked(r record.Record, findings record.Findings, marks [][]record.Span) [][]record.Span {
	spans := make([][]record.Span, len(r.Fields))
	for i, field := range r.Fields {
		if !field.Treatment.Examined() || field.Text == "" {
			continue
		}
		p := read(field.Text, findings[i])
		found := d.learned.find(p)
		if len(found) == 0 {
			continue
		}
		found = d.unprotected(p, found)
		original := &passage{runes: []rune(field.Text)}
		spans[i] = slices.DeleteFunc(p.unfold(found), func(span record.Span) bool { return !original.exposes(span, nearby(marks[i], span)) })
	}
	return spans
}

// exposes counts a protected mark as cover if it is a longer term, or a person's own word on the occurrence.
func (p *passage) exposes(span record.Span, marks []record.Span) bool {
	marks = slices.DeleteFunc(marks, func(mark record.Span) bool {
		return mark.Label.IsProtected() && (!mark.Contains(span) || mark.Len() == span.Len() && mark.Reason != record.ByReviewer)
	})
	return slices.ContainsFunc(subtract(span, marks), func(rest record.Span) bool { return p.trim(rest).Len() > 0 })
}

// HoldsListedName reports whether a term is or contains a personal name that the Japanese
// dictionary lists, or a Latin word that is mostly written with a capital.
func HoldsListedName(term string) bool {
	const personal, longestSurname = text.Surname | text.GivenName, 4
	p := &passage{runes: text.Fold(term).Runes}
	if len(p.runes) > 0 && p.isListedName(record.Span{End: len(p.runes)}) {
		return true
	}
	for _, w := range text.Words(p.runes) {
		if w.Kind&personal != 0 {
			return true
		}
	}
	// The tokenizer takes 橋本病 for one word.
	for start, r := range p.runes {
		for end := start + 2; text.IsKanji(r) && end <= min(len(p.runes), start+longestSurname); end++ {
			if text.Kinds(string(p.runes[start:end]))&text.Surname != 0 {
				return true
			}
		}
	}
	return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(string(p.runes)), func(r rune) bool { return !text.IsLatin(r) }), func(word string) bool {
		class := wordclass.Lookup([]rune(word))
		return len(word) > 1 && class.CapitalRarity() > 0 && (class.Rarity() == 0 || class.CapitalRarity() < class.Rarity())
	})
}
