package reveal

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"nanashi/internal/lang/names"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// A slot is the place that an original goes to, which decides among the forms of a name.
type slot struct {
	// column is set for the whole of an identifier's cell, and part is what that holds of a name.
	column bool
	part   names.Role
	// script is the one to prefer. Without one the mapping's order decides.
	script names.Script
	// repeat counts the cells of this column that the record has had for the person, as HL7 has one for each script.
	repeat int
	// sibling is its place among the record's cells, in any column, that have this replacement,
	// part and script, and siblings is their number.
	sibling, siblings int
}

var (
	kanaHeader  = regexp.MustCompile(`カナ|ガナ|かな|がな|よみ|ヨミ|読み|kana|yomi`)
	latinHeader = regexp.MustCompile(`ローマ字|英字|英語|romaji|english`)
)

func scriptOfColumn(f record.Field) names.Script {
	switch header := text.Key(f.Column); {
	case kanaHeader.MatchString(header):
		return names.Katakana
	case latinHeader.MatchString(header):
		return names.Latin
	case f.Typed:
		return names.Unreadable
	}
	return names.Kanji
}

func scriptOf(name string) names.Script {
	switch name = text.FoldString(name); {
	case strings.ContainsFunc(name, text.IsKanji):
		return names.Kanji
	case strings.ContainsFunc(name, text.IsKana):
		return names.Katakana
	}
	return names.Latin
}

var fullNames text.Memo[bool]

func isFull(name string, part names.Role) bool {
	return part != names.Surname && part != names.Given && fullNames.Get(name, func() bool { return len(names.ReadName(name, names.Unsure, nil).Parts) > 1 })
}

// originalOf chooses among the entries of one replacement. It reports false if they stand for different things.
func originalOf(entries []*entry, to slot) (string, bool) {
	first, person := entries[0], int32(0)
	for _, e := range entries {
		person = cmp.Or(person, e.person)
		samePerson := e.person != 0 && e.person == first.person
		switch {
		case e.how == keyed, names.Bare(e.original) == names.Bare(first.original):
		case e.how == numbered && first.how == numbered && (e.person == 0 || e.person == person):
		case !samePerson:
			return "", false
		}
	}
	switch {
	case first.how == surrogate:
		return first.original, true
	case first.label != record.Name:
		return slices.MaxFunc(entries, func(a, b *entry) int {
			return cmp.Or(length(a)-length(b), rank(a.inColumn == to.column)-rank(b.inColumn == to.column))
		}).original, true
	case to.column:
		return columnForm(entries, to), true
	}
	return fullest(entries, to.script), true
}

func length(e *entry) int { return utf8.RuneCountInString(names.Bare(e.original)) }

func rank(is bool) int {
	if is {
		return 1
	}
	return 0
}

// fullest returns a person's full name, in the script that is asked for or in kanji, and as the text had it.
func fullest(entries []*entry, script names.Script) string {
	forms := append(joined(entries), entries...)
	score := func(e *entry) int {
		is := scriptOf(e.original)
		return 4*rank(isFull(e.original, e.part)) + 2*rank(is == script) + rank(is == names.Kanji)
	}
	return slices.MaxFunc(forms, func(a, b *entry) int {
		return cmp.Or(score(a)-score(b), length(a)-length(b), rank(b.inColumn)-rank(a.inColumn))
	}).original
}

// joined returns the full names that columns make up, in the order of running text.
func joined(entries []*entry) (forms []*entry) {
	for _, surname := range entries {
		script := scriptOf(surname.original)
		if family, given, ok := strings.Cut(surname.original, " "); ok && surname.part == names.SurnameFirst && script == names.Latin {
			forms = append(forms, &entry{original: given + " " + family, inColumn: true})
		}
		i := slices.IndexFunc(entries, func(e *entry) bool {
			return surname.part == names.Surname && e.part == names.Given && (scriptOf(e.original) == script || script == names.Kanji && scriptOf(e.original) != names.Latin)
		})
		if i >= 0 && script == names.Latin {
			forms = append(forms, &entry{original: entries[i].original + " " + surname.original, inColumn: true})
		} else if i >= 0 {
			forms = append(forms, &entry{original: surname.original + " " + entries[i].original, inColumn: true})
		}
	}
	return forms
}

// columnForm returns what a column of the kind held or else, as far as it can be cut out, what suits one.
func columnForm(entries []*entry, to slot) string {
	var held, inScript []string
	for _, e := range entries {
		isMiddleName := to.part == names.SurnameFirst && e.part == names.Given && len(held) > 0 && scriptOf(e.original) == names.Latin
		if e.inColumn && (e.part == to.part || isMiddleName) && !slices.Contains(held, e.original) {
			if held = append(held, e.original); scriptOf(e.original) == to.script {
				inScript = append(inScript, e.original)
			}
		}
	}
	if len(inScript) > 0 {
		held = inScript
	}
	switch len(held) {
	case 0:
	case to.siblings: // The headers do not tell the parts, but the mapping has them in order.
		return held[to.sibling]
	default:
		return held[to.repeat%len(held)]
	}
	full := fullest(entries, to.script)
	parts := map[names.Role]string{}
	for _, part := range names.ReadName(full, names.Unsure, nil).Parts {
		if !part.Guessed {
			parts[part.Role] = strings.TrimSpace(parts[part.Role] + " " + spelling(part))
		}
	}
	parts[names.Unsure], parts[names.SurnameFirst] = full, strings.TrimSpace(parts[names.Surname]+" "+parts[names.Given])
	return cmp.Or(parts[to.part], full)
}

// spelling cuts a part out of the word that it was written in, and so keeps the 髙 of 髙橋一郎.
func spelling(p *names.Part) string {
	folded := text.Fold(p.Written)
	before, _, found := strings.Cut(string(folded.Runes), p.Text)
	if !found || p.Text == "" {
		return p.Text
	}
	from := utf8.RuneCountInString(before)
	start, end := folded.Original(from, from+utf8.RuneCountInString(p.Text))
	return string([]rune(p.Written)[start:end])
}
