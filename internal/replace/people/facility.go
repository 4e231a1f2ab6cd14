package people

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"nanashi/internal/lang"
	"nanashi/internal/lang/names"
	"nanashi/internal/text"
)

// A facility is a form's name and type: 青葉 and 病院.
type facility struct {
	name, stem, kind string
	// initials are those of an English name.
	initials string
}

var (
	legalForms = regexp.MustCompile(`^the|` + lang.AnyOf("legal-forms") + `(?:\pL{1,4}会)?`)
	fillers    = regexp.MustCompile(`^(?:` + lang.AnyOf("facility-fillers") + `)+$`)
	shortWords = pairsOf("facility-short-words")
	smallWords = names.SetOf("small-words")
)

func readFacility(written string) *form {
	f := &form{text: written, key: cmp.Or(names.Bare(written), written)}
	name := cmp.Or(legalForms.ReplaceAllString(f.key, ""), f.key)
	if kind := names.Bare(lang.FacilityType(written)); strings.Contains(name, kind) {
		f.facility.kind = kind
	}
	f.facility.name = name
	f.facility.stem = cmp.Or(strings.Replace(name, f.facility.kind, "", 1), name)
	for _, word := range strings.FieldsFunc(strings.ToLower(text.FoldString(written)), func(r rune) bool { return !text.IsLatin(r) && r != '\'' }) {
		if !smallWords[word] {
			f.facility.initials += word[:1]
		}
	}
	stem := []rune(f.facility.stem)
	f.offers = []string{"facility " + string(stem[:1]), "facility end " + string(stem[max(len(stem)-2, 0):])}
	for short, words := range shortWords {
		if name == short || strings.Contains(name, words[0]) || strings.Contains(name, words[len(words)-1]) {
			f.offers = append(f.offers, "facility "+short)
		}
	}
	f.seeks = f.offers
	return f
}

func (p *Person) fitFacility(f *form) fit {
	switch {
	case p.hasForm(func(own *form) bool {
		return own.key == f.key || own.facility.stem == f.facility.stem && own.facility.kind == f.facility.kind
	}):
		return byFullName
	case f.facility.isShortFor(p.fullest().facility), p.fullest().facility.isShortFor(f.facility):
		return bySurname
	}
	return noFit
}

// isShortFor is strict where both have a type: 中央病院 is not 東中央病院.
func (short facility) isShortFor(long facility) bool {
	least := len("青葉")
	if short.stem[0] < utf8.RuneSelf {
		least = len("mgh")
	}
	rest, opens := strings.CutPrefix(long.stem, short.stem)
	switch {
	case len(short.stem) < least:
		return false
	case short.kind == "":
		// A word of two characters is as often a place, or somebody's name.
		distinct := len(short.stem) > least && len(long.name) > len(short.name)
		return opens && (long.kind != "" || fillers.MatchString(rest)) || short.stem == long.initials ||
			distinct && short.stem[0] >= utf8.RuneSelf && (strings.HasPrefix(long.name, short.name) || strings.HasSuffix(long.name, short.name)) ||
			slices.ContainsFunc(shortWords[short.name], func(word string) bool { return long.name != short.name && strings.Contains(long.name, word) })
	case short.kind != long.kind:
		return false
	}
	owner, closes := strings.CutSuffix(long.stem, short.stem)
	return opens && fillers.MatchString(rest) || closes && strings.HasSuffix(owner, "立")
}
