package replace

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nanashi/internal/lang"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// longestName is the size in bytes beyond which a value is no name.
const longestName = 200

// An ownName is the name of a record's subject, as its name columns give it.
type ownName struct {
	// key joins the keys of all its columns.
	key string
	// spellings holds those of each part of the name.
	spellings map[string]bool
}

func nameWords(name string) []string {
	return strings.FieldsFunc(strings.ToLower(string(text.Fold(name).Runes)), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(",.・、^=", r)
	})
}

// spellingsOf returns a word and the ways it may sound, by which scripts are compared.
func spellingsOf(word string) []string {
	spellings, readings := []string{word}, text.NameReadings(word)
	switch first, _ := utf8.DecodeRuneInString(word); {
	case text.IsLatin(first):
		return append(spellings, text.RomajiKey(word))
	case !strings.ContainsFunc(word, text.IsKanji):
		readings = []string{strings.Map(text.ToKatakana, word)}
	}
	for _, reading := range readings {
		spellings = append(spellings, text.RomajiKey(text.Romanize(reading)))
	}
	return slices.DeleteFunc(spellings, func(s string) bool { return s == "" })
}

// halves returns the ways to cut a Japanese word in two.
func halves(word string) (cuts [][2]string) {
	for i, r := range word {
		if i > 0 && text.IsJapanese(r) {
			cuts = append(cuts, [2]string{word[:i], word[i:]})
		}
	}
	return cuts
}

func (n *ownName) add(name string) {
	if n.spellings == nil {
		n.spellings = map[string]bool{}
	}
	n.key += text.Key(name)
	parts := nameWords(name)
	if len(parts) == 1 {
		// Without a space, the name parts wherever a surname ends or a given name begins.
		for _, cut := range halves(parts[0]) {
			if isNamePart(cut[0]) && (isNamePart(cut[1]) || utf8.RuneCountInString(cut[0]) > 1 && !text.IsKana([]rune(cut[0])[0])) {
				parts = append(parts, cut[:]...)
			}
		}
	}
	for _, part := range parts {
		for _, spelling := range spellingsOf(part) {
			n.spellings[spelling] = true
		}
		if first, _ := utf8.DecodeRuneInString(part); text.IsLatin(first) {
			n.spellings[string(first)] = true
		}
	}
}

func isNamePart(word string) bool {
	if !strings.ContainsFunc(word, text.IsKanji) {
		return utf8.RuneCountInString(word) > 1 && text.ReadingKinds(word) != 0
	}
	return len(text.NameReadings(word)) > 0
}

func (n *ownName) hasPart(word string) bool {
	return slices.ContainsFunc(spellingsOf(word), func(s string) bool { return n.spellings[s] })
}

// matches reports whether name consists of parts of n alone, and not only of initials.
func (n *ownName) matches(name string) bool {
	if n.spellings == nil || len(name) > longestName {
		return false
	}
	words := nameWords(name)
	for _, word := range words {
		if !n.hasPart(word) && !slices.ContainsFunc(halves(word), func(cut [2]string) bool { return n.hasPart(cut[0]) && n.hasPart(cut[1]) }) {
			return false
		}
	}
	return slices.ContainsFunc(words, func(word string) bool { return len(word) > 1 })
}

var (
	// A title or a kinship shows a namesake to be someone else.
	otherBefore = regexp.MustCompile(`(?:(?:^|[^a-z])(?:dr|nurse|prof)\.? ?|(?:[夫妻父母兄弟姉妹娘]|息子|[長次][男女]|主治医|担当医?)[の:：・ ]?)$`)
	otherAfter  = regexp.MustCompile(`^ ?(?:先生|医師|看護師|dr\b|,? ?(?:md|rn)\b)`)
)

// isOwnName reports whether the name being replaced is that of the record's subject.
func (a *surroundings) isOwnName(name string) bool {
	const reach = 8
	f := a.record.Fields[a.field]
	if _, whole := f.Treatment.Label(); whole && lang.OwnColumn(f.Column) != lang.OwnName {
		return false
	}
	return a.subject().name.matches(name) &&
		!otherBefore.MatchString(strings.ToLower(a.slice(a.field, a.span.Start-reach, a.span.Start))) &&
		!otherAfter.MatchString(strings.ToLower(a.slice(a.field, a.span.End, a.span.End+reach)))
}

// numberingKeys gives every spelling of the subject's name one key under
// describe, so that the subject has one letter.
func (s *Scope) numberingKeys(keys []string, original string, label record.Label, a *surroundings) []string {
	if label != record.Name || !s.table.uses(label, describeOperation) || !a.isOwnName(original) {
		return keys
	}
	own := []string{"subject " + a.subject().name.key}
	if a.record.Fields[a.field].Typed && !a.record.Fields[a.field].Treatment.Examined() {
		// FHIR has the subject's notes in records without the name's fields.
		return append(own, keys...)
	}
	return own
}
