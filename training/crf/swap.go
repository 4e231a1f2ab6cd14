package main

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nanashi/internal/format/labelled"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// A swapper copies notes with other names, places, facilities and drugs in
// them, so that the model learns where such words stand and not which they were.
type swapper struct {
	*wordLists
	random *rand.Rand
	// seen holds the labelled strings of the corpora, by label and form.
	seen map[poolKey][]string
	// terms holds the built-in protected terms likewise.
	terms map[poolKey][]string
}

type poolKey struct {
	label record.Label
	form  string
}

func newSwapper(lists *wordLists, documents []labelled.Document) *swapper {
	s := &swapper{wordLists: lists, random: rand.New(rand.NewPCG(2, 2)), seen: map[poolKey][]string{}}
	s.terms = map[poolKey][]string{}
	for _, entry := range lexicon.Builtin() {
		key := poolKey{entry.Label, formOf(entry.Term)}
		s.terms[key] = append(s.terms[key], entry.Term)
	}
	distinct := map[string]bool{}
	for _, d := range documents {
		runes := []rune(d.Text)
		for _, span := range d.Spans {
			if value := string(runes[span.Start:span.End]); !distinct[value] {
				key := poolKey{span.Label, formOf(value)}
				s.seen[key], distinct[value] = append(s.seen[key], value), true
			}
		}
	}
	return s
}

// formOf is equal for strings that can stand in for each other.
func formOf(value string) string {
	first, _ := utf8.DecodeRuneInString(value)
	form := "other"
	switch {
	case text.IsKanji(first):
		form = "kanji"
	case text.IsHiragana(first):
		form = "hiragana"
	case text.IsKatakana(first):
		form = "katakana"
	case !text.IsLatin(first):
	case value == strings.ToUpper(value):
		form = "upper"
	case unicode.IsUpper(first):
		form = "title"
	default:
		form = "lower"
	}
	switch {
	case strings.ContainsFunc(value, unicode.IsDigit):
		form += " numbered"
	case strings.Contains(value, " ") || text.IsJapanese(first) && utf8.RuneCountInString(value) > 4:
		form += " long"
	}
	if strings.ContainsFunc(value, text.IsJapanese) {
		form += " japanese"
	}
	return form
}

func pick[T any](s *swapper, list []T) T { return list[s.random.IntN(len(list))] }

func (s *swapper) chance(p float64) bool { return s.random.Float64() < p }

// longNote is the length from which a note is as sparse in identifiers as real records are.
const longNote = 700

func isIdentifier(span record.Span) bool { return span.Label.IsIdentifier() }

func (s *swapper) copies(notes []labelled.Document, times int) []labelled.Document {
	var copies []labelled.Document
	for round := range times {
		for _, note := range notes {
			long := utf8.RuneCountInString(note.Text) >= longNote
			if long && round%2 == 1 {
				note = s.excerpt(note, 0.15)
			}
			copies = append(copies, s.recase(s.swap(note)))
			// Short notes are far denser in identifiers than real records, so those without count twice.
			if !long && !slices.ContainsFunc(note.Spans, isIdentifier) {
				copies = append(copies, s.recase(s.swap(note)))
			}
		}
	}
	return copies
}

var sentences = regexp.MustCompile(`[^。\n]*(?:[。\n]+|$)`)

// excerpt keeps only a share of the sentences in which nothing can be swapped.
func (s *swapper) excerpt(note labelled.Document, keptShare float64) labelled.Document {
	short := draft{Document: labelled.Document{ID: note.ID}}
	var at, end int
	for _, sentence := range sentences.FindAllString(note.Text, -1) {
		whole := record.Span{Start: at, End: at + utf8.RuneCountInString(sentence)}
		spans := slices.DeleteFunc(slices.Clone(note.Spans), func(span record.Span) bool { return !span.Overlaps(whole) })
		if at = whole.End; !slices.ContainsFunc(spans, func(span record.Span) bool { return span.Label != record.Date || span.End > at }) && whole.Start >= end && !s.chance(keptShare) {
			continue
		}
		for _, span := range spans {
			if end = span.End; span.Start >= whole.Start {
				span.Start, span.End = span.Start-whole.Start+short.length, span.End-whole.Start+short.length
				short.Spans = append(short.Spans, span)
			}
		}
		short.write(sentence)
	}
	return short.Document
}

func (s *swapper) swap(note labelled.Document) labelled.Document {
	runes := []rune(note.Text)
	swapped := labelled.Document{ID: note.ID}
	var out []rune
	at, chosen := 0, map[string]string{}
	for _, span := range note.Spans {
		if span.Start < at {
			continue
		}
		value, decoy := string(runes[span.Start:span.End]), s.decoy(runes, span)
		out, at = append(out, runes[at:span.Start]...), span.End
		if decoy != "" {
			out = append(out, []rune(decoy)...)
			continue
		}
		if chosen[value] == "" {
			chosen[value] = s.replacement(value, span.Label, strings.ContainsFunc(note.Text, text.IsJapanese))
		}
		span.Start = len(out)
		out = append(out, []rune(chosen[value])...)
		span.End = len(out)
		swapped.Spans = append(swapped.Spans, span)
	}
	swapped.Text = string(append(out, runes[at:]...))
	return swapped
}

// recase writes some notes as people in a hurry, and old systems, do.
func (s *swapper) recase(note labelled.Document) labelled.Document {
	share := 0.22
	if strings.ContainsFunc(note.Text, text.IsJapanese) {
		share = 0.04
	}
	switch draw := s.random.Float64(); {
	case draw < share:
		note.Text = strings.Map(unicode.ToLower, note.Text)
	case draw < 2*share:
		note.Text = strings.Map(unicode.ToUpper, note.Text)
	}
	return note
}

// cells returns values and clauses that stand alone, as in a table or a file name.
func (s *swapper) cells(notes []labelled.Document) []labelled.Document {
	var cells []labelled.Document
	for _, note := range notes {
		note = s.swap(note)
		runes := []rune(note.Text)
		if len(note.Spans) > 0 {
			span := pick(s, note.Spans)
			if value := runes[span.Start:span.End]; len(value) > 1 {
				cells = append(cells, labelled.Document{Text: string(value), Spans: []record.Span{{End: len(value), Label: span.Label}}})
			}
		}
		for _, clause := range clauses.FindAllStringIndex(note.Text, -1) {
			start := utf8.RuneCountInString(note.Text[:clause[0]])
			whole := record.Span{Start: start, End: start + utf8.RuneCountInString(note.Text[clause[0]:clause[1]])}
			if whole.Len() <= 14 && s.chance(0.3) && !slices.ContainsFunc(note.Spans, whole.Overlaps) {
				cells = append(cells, labelled.Document{Text: string(runes[whole.Start:whole.End])})
			}
		}
	}
	return cells
}

var clauses = regexp.MustCompile(`[^。、，,.\n:：（）()「」【】　]+`)

func (s *swapper) replacement(value string, label record.Label, inJapanese bool) string {
	japanese := strings.ContainsFunc(value, text.IsJapanese)
	switch {
	case label == record.Ignore || label == record.Date || s.chance(0.1):
		return value
	case s.chance(0.2):
	case label == record.Name && japanese:
		return s.japaneseName(value)
	case label == record.Name:
		return s.latinName(value)
	case label == record.Facility && japanese:
		return s.japaneseFacility(value)
	case label == record.Facility:
		return s.englishFacility(value)
	case label == record.Address:
		return s.place(value, japanese)
	case label.IsProtected() && inJapanese && s.chance(0.2):
		return pick(s, pick(s, [][]string{s.englishDiseases, s.englishDrugs, s.englishTerms}))
	case label.IsProtected() && s.chance(0.4):
		return s.listedTerm(value, label)
	case label == record.Drug && japanese:
		return pick(s, s.drugs)
	case label == record.Disease && japanese:
		return pick(s, s.diseases)
	case label == record.Drug && s.chance(0.4):
		return inCaseOf(value, pick(s, s.englishDrugs))
	case label == record.Disease && s.chance(0.5):
		return inCaseOf(value, pick(s, s.englishDiseases))
	}
	return s.alike(value, label)
}

// alike returns a string of the corpora with the same label and form.
func (s *swapper) alike(value string, label record.Label) string {
	if pool := s.seen[poolKey{label, formOf(value)}]; len(pool) > 0 {
		return pick(s, pool)
	}
	return value
}

func (s *swapper) listedTerm(value string, label record.Label) string {
	if pool := s.terms[poolKey{label, formOf(value)}]; len(pool) > 0 {
		return pick(s, pool)
	}
	return s.alike(value, label)
}

func inCaseOf(model, value string) string {
	switch model {
	case strings.ToLower(model):
		return strings.ToLower(value)
	case strings.ToUpper(model):
		return strings.ToUpper(value)
	}
	return value
}
