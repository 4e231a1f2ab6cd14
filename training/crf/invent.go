package main

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

func (s *swapper) surname() listedName { return s.blend(s.surnames) }

func (s *swapper) givenName() listedName { return s.blend(s.givenNames) }

// blend sometimes joins two names' halves: many real names are in no dictionary.
func (s *swapper) blend(list []listedName) listedName {
	name := pick(s, list)
	if runes := []rune(name.kanji); len(runes) > 1 && s.chance(0.15) {
		other := []rune(pick(s, list).kanji)
		name.kanji = string(append(runes[:len(runes)-1], other[len(other)-1]))
	}
	return name
}

func (s *swapper) japaneseName(value string) string {
	runes := []rune(value)
	write := func(name listedName, like rune) string {
		switch {
		case text.IsHiragana(like) || s.chance(0.03):
			return toHiragana(name.reading)
		case !text.IsKanji(like) || s.chance(0.03):
			return name.reading
		}
		return name.kanji
	}
	kinds := text.KindsWithReadings(value)
	space := strings.IndexAny(value, " 　")
	first, last := runes[0], runes[len(runes)-1]
	switch {
	case space > 0:
		gap, _ := utf8.DecodeRuneInString(value[space:])
		return write(s.surname(), first) + string(gap) + write(s.givenName(), last)
	case kinds&text.Surname != 0 && !text.IsHiragana(first):
		return write(s.surname(), first)
	case kinds&text.GivenName != 0 || text.IsHiragana(first) || text.IsKanji(first) && len(runes) <= 2:
		return write(s.givenName(), first)
	case text.IsKanji(first):
		return write(s.surname(), first) + write(s.givenName(), last)
	}
	return s.alike(value, record.Name)
}

func toHiragana(katakana string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'ァ' && r <= 'ヶ' {
			return r - 'ァ' + 'ぁ'
		}
		return r
	}, katakana)
}

var (
	nameWord  = regexp.MustCompile(`[\p{L}']{3,}`)
	toHepburn = strings.NewReplacer("si", "shi", "sy", "sh", "ti", "chi", "ty", "ch", "tu", "tsu", "hu", "fu", "zi", "ji", "zy", "j", "ou", "o", "uu", "u")
)

func (s *swapper) latinName(value string) string {
	romaji, words, i := s.chance(0.08), len(nameWord.FindAllString(value, -1)), 0
	return nameWord.ReplaceAllStringFunc(value, func(word string) string {
		i++
		surname := i == words && (words > 1 || s.chance(0.5))
		var name string
		switch {
		case romaji && surname:
			name = capitalise(toHepburn.Replace(text.Romanize(s.surname().reading)))
		case romaji:
			name = capitalise(toHepburn.Replace(text.Romanize(s.givenName().reading)))
		case surname:
			name = pick(s, s.lastNames)
		default:
			name = pick(s, s.firstNames)
		}
		return inCaseOf(word, name)
	})
}

func capitalise(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

var (
	careEnding = regexp.MustCompile(`(病院|医院|クリニック|診療所|科|医療センター)$`)
	corporate  = regexp.MustCompile(`^\S*(法人|会)\S* +(\S+会 +)?`)
)

func (s *swapper) japaneseFacility(value string) string {
	if careEnding.MatchString(value) && s.chance(0.6) {
		name := pick(s, s.facilities)
		if short := corporate.ReplaceAllString(name, ""); short != "" && s.chance(0.85) {
			return short
		}
		return name
	}
	// Keep what says which kind of facility it is, under another proper name.
	value = s.alike(value, record.Facility)
	runes := text.Fold(value).Runes
	if words := text.Words(runes); len(words) > 1 && words[0].Kind&(text.Surname|text.Place) != 0 {
		return s.placeOrSurname() + string(runes[words[0].End:])
	}
	return value
}

func (s *swapper) placeOrSurname() string {
	switch {
	case s.chance(0.3):
		return s.surname().kanji
	case s.chance(0.5):
		return pick(s, s.towns)
	}
	return s.bareCity()
}

var county = regexp.MustCompile(`^.+郡|^.{2,}市(.+区)$`)

// city leaves out the county, or the city before a ward, as people do.
func (s *swapper) city() string {
	if short := county.ReplaceAllString(pick(s, s.cities), "$1"); utf8.RuneCountInString(short) > 2 {
		return short
	}
	return s.city()
}

func (s *swapper) bareCity() string {
	runes := []rune(s.city())
	return string(runes[:len(runes)-1])
}

func (s *swapper) englishFacility(value string) string {
	other := s.alike(value, record.Facility)
	if first, rest, ok := strings.Cut(other, " "); ok && len(first) > 4 && s.chance(0.5) {
		return inCaseOf(first, pick(s, pick(s, [][]string{s.usCities, s.lastNames}))) + " " + rest
	}
	return other
}

func (s *swapper) place(value string, japanese bool) string {
	runes := []rune(value)
	switch {
	case strings.Contains(formOf(value), "numbered") || strings.Contains(value, ","):
	case !japanese && len(runes) > 3 && len(strings.Fields(value)) < 3:
		return inCaseOf(value, pick(s, s.usCities))
	case !japanese || len(runes) > 5:
	case strings.HasSuffix(value, "駅"):
		return s.placeOrSurname() + "駅"
	case strings.ContainsRune("市区町村", runes[len(runes)-1]):
		return s.city()
	case s.chance(0.3):
		return pick(s, s.towns)
	default:
		return s.bareCity()
	}
	return s.alike(value, record.Address)
}
