// Package pattern finds the identifiers that have a shape or a caption: dates,
// phones, addresses, mail, URLs, high ages, IDs and passwords, in Japanese,
// English and mixed text.
//
// The text is read once. A rule is tried only where its match could begin and
// looks at a bounded stretch, so time is linear in the length of any input.
// Rules propose spans independently, and overlaps are settled at the end.
package pattern

import (
	"cmp"
	"slices"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

// Scores. A span at or above masked is replaced, unless it is a number below Certain that
// the model takes for a finding.
const (
	captioned = 0.99
	certain   = Certain
	likelier  = 0.92
	likely    = record.Sure
	plausible = 0.6
	masked    = 0.5
	doubtful  = 0.3
)

// Certain is the score from which a match needs no second opinion.
const Certain = 0.95

// A rule is a name, which users see as the reason, and the label that it gives.
type rule struct {
	name  string
	label record.Label
}

var (
	dateRule        = rule{"date", record.Date}
	phoneRule       = rule{"phone", record.Phone}
	postcodeRule    = rule{"postcode", record.Address}
	addressRule     = rule{"address", record.Address}
	coordinatesRule = rule{"coordinates", record.Address}
	emailRule       = rule{"email", record.Email}
	urlRule         = rule{"url", record.URL}
	handleRule      = rule{"handle", record.URL}
	ipRule          = rule{"ip", record.URL}
	ageRule         = rule{"age", record.Age}
	cardRule        = rule{"card", record.ID}
	passwordRule    = rule{"password", record.ID}
	plateRule       = rule{"plate", record.ID}
	idRule          = rule{"id", record.ID}
	codeRule        = rule{"code", record.ID}
	initialRule     = rule{"initial", record.Name}
	scriptRule      = rule{"script", record.Name}
)

// Names lists the rules. A span's reason is record.Rule of one of them.
var Names = []string{
	dateRule.name, phoneRule.name, postcodeRule.name, addressRule.name, coordinatesRule.name,
	emailRule.name, urlRule.name, handleRule.name, ipRule.name, ageRule.name,
	cardRule.name, passwordRule.name, plateRule.name, idRule.name, codeRule.name, initialRule.name, scriptRule.name,
}

// Find returns the spans of folded text (see text.Fold), sorted and without
// overlaps. A score of 0.5 or more is enough to mask; a lower one marks a
// doubtful shape. Find is safe for concurrent use.
func Find(runes []rune) []record.Span {
	s := newScan(runes)
	for i, r := range runes {
		before := s.at(i - 1)
		switch {
		case text.IsDigit(r):
			if !text.IsDigit(before) {
				s.tryDigits(i)
			}
		case isLetter(r):
			if !text.IsLatin(before) {
				s.tryWord(i)
			}
		case r == '@':
			s.email(i)
			s.handle(i)
		case r == '\\':
			s.share(i)
		case r == '=', r == '%':
			s.undecoded(i)
		case r == ':':
			s.ipv6(i)
		case isUnread(r):
			s.foreignWords(i)
		case r > 0x2000 && r < 0x3000, r == '#':
			s.disguisedEmail(i)
		case r > 0x3000:
			s.tryJapanese(i)
		}
	}
	s.encoded(runes)
	return s.settle()
}

func (s *scan) tryDigits(i int) {
	s.japaneseDate(i)
	s.numericDate(i)
	s.dayFirstDate(i)
	s.looseDate(i)
	s.ordinalDate(i)
	s.romanDate(i)
	s.age(i)
	s.phone(i)
	s.postcode(i)
	s.japaneseAddress(i)
	s.room(i)
	s.streetAddress(i)
	s.coordinates(i)
	s.ipv4(i)
	s.japanesePlate(i)
	if !isLetter(s.at(i - 1)) {
		s.url(i)
		s.accessToken(i)
		s.code(i)
	}
}

func (s *scan) tryWord(i int) {
	s.monthFirstDate(i)
	if text.IsDigit(s.at(i - 1)) {
		return
	}
	s.japaneseDate(i)
	s.dayFirstDate(i)
	s.ordinalDate(i)
	s.initial(i)
	s.plotAddress(i)
	s.accessToken(i)
	s.spelledAge(i)
	s.spokenNumber(i)
	s.spokenEmail(i)
	s.letteredPostcode(i)
	s.postBox(i)
	s.url(i)
	s.code(i)
	s.secret(i)
	s.account(i)
}

func (s *scan) tryJapanese(i int) {
	if !isKanjiNumeral(s.at(i)) {
		s.japaneseDate(i)
		s.kanaDate(i)
		s.jubilee(i)
		s.account(i)
		s.caseNumber(i)
		s.insuranceSymbol(i)
		s.spokenNumber(i)
		s.secret(i)
		s.disguisedEmail(i)
	} else if !isKanjiNumeral(s.at(i - 1)) {
		s.japaneseDate(i)
		s.looseDate(i)
		s.age(i)
		s.jubilee(i)
		s.phone(i)
		s.postcode(i)
		s.japaneseAddress(i)
		s.spokenNumber(i)
	}
}

// settle gives each character to one span: masked before doubtful, then the
// longer, then the higher score. What a masked span has outside the winner
// stays masked.
func (s *scan) settle() []record.Span {
	if len(s.found) < 2 {
		return s.found
	}
	slices.SortStableFunc(s.found, func(a, b record.Span) int {
		if (a.Score >= masked) != (b.Score >= masked) {
			return cmp.Compare(b.Score, a.Score)
		}
		return cmp.Or(cmp.Compare(b.Len(), a.Len()), cmp.Compare(b.Score, a.Score))
	})
	taken := make([]bool, len(s.runes))
	var spans []record.Span
	for _, span := range s.found {
		if slices.Contains(taken[span.Start:span.End], true) {
			if span.Score < masked {
				continue
			}
			for span.Len() > 0 && (taken[span.Start] || !isWordRune(s.at(span.Start))) {
				span.Start++
			}
			for span.Len() > 0 && (taken[span.End-1] || !isWordRune(s.at(span.End-1))) {
				span.End--
			}
			if span.Len() == 0 {
				continue
			}
		}
		for i := span.Start; i < span.End; i++ {
			taken[i] = true
		}
		spans = append(spans, span)
	}
	record.SortSpans(spans)
	return spans
}
