package people

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"nanashi/internal/lang"
	"nanashi/internal/lang/names"
	"nanashi/internal/text"
)

// A form is one way in which a person or facility is written. It is read without its surroundings.
type form struct {
	text string
	// stated is what a column says that the text is.
	stated names.Role
	// key is the text without spaces, punctuation, letter case and the difference between the kana.
	key   string
	parts []part
	// initials are in lower case.
	initials string
	// uncut is set for a Japanese name without a space, whose parts are a guess.
	uncut bool
	// sounds has the ways to say the whole of it.
	sounds []string
	// A form may be the person's of another if it seeks something that the other offers.
	offers, seeks []string
	// sex is what a well-known given name tells.
	sex      string
	facility facility
}

// A part is a surname, a given name or a middle name.
type part struct {
	text, key string
	script    names.Script
	given     bool
	sounds    []string
}

// keyOf also drops accents, which many who type a name leave out.
func keyOf(written string) string {
	key := names.LargeKana.Replace(names.ToKatakana(names.Bare(written)))
	if !strings.ContainsFunc(key, func(r rune) bool { return r >= 'À' && r < 'ɐ' }) {
		return key
	}
	return strings.Map(func(r rune) rune {
		if r >= 0x300 && r < 0x370 {
			return -1
		}
		return r
	}, norm.NFD.String(key))
}

func readName(written string, stated names.Role) *form {
	f, name := &form{text: written, stated: stated}, names.ReadName(written, stated, nil)
	for _, initial := range name.Initials {
		f.initials += strings.ToLower(initial.Text)
	}
	if spelledOut := 4; len(f.initials) >= spelledOut && len(name.Parts) == 0 {
		name, f.initials = names.ReadName(f.initials, stated, nil), ""
	}
	for _, p := range name.Parts {
		read := part{text: p.Text, key: keyOf(p.Text), script: p.Script, given: p.Role == names.Given}
		if read.script == names.Hiragana {
			read.script = names.Katakana
		}
		for _, spoken := range p.Spoken() {
			read.sounds = append(read.sounds, spoken.Sound())
		}
		if read.given && !p.Guessed {
			f.sex = cmp.Or(f.sex, map[names.Kind]string{names.Women: "f", names.Men: "m"}[p.ListedSex()])
		}
		f.parts, f.key = append(f.parts, read), f.key+read.key
	}
	if f.key += f.initials; f.key == "" {
		f.key = cmp.Or(keyOf(written), written)
	}
	f.uncut = len(f.parts) > 0 && f.parts[0].script != names.Latin && !strings.ContainsAny(text.FoldString(written), " ・^=,") && stated != names.Surname && stated != names.Given
	switch len(f.parts) {
	case 1:
		f.sounds = f.parts[0].sounds
	case 2:
		for _, first := range f.parts[0].sounds {
			for _, second := range f.parts[1].sounds {
				f.sounds = append(f.sounds, text.RomajiKey(first+second), text.RomajiKey(second+first))
			}
		}
	}
	f.setLookups()
	return f
}

func (f *form) setLookups() {
	both := append([]string{f.key}, f.sounds...)
	// A short form and a long one find each other, but no two long ones that merely begin alike.
	short := func(start string) {
		f.offers, f.seeks = append(f.offers, "short "+start), append(f.seeks, "long "+start)
	}
	long := func(start string) {
		f.offers, f.seeks = append(f.offers, "long "+start), append(f.seeks, "short "+start)
	}
	for _, p := range f.parts {
		both = append(append(append(both, p.key), p.sounds...), nicknames[p.key]...)
		for _, sound := range slices.DeleteFunc(slices.Clone(p.sounds), func(s string) bool { return s == "" }) {
			start := sound[:min(len(sound), shortestNickname)]
			if long(start); p.script != names.Kanji {
				short(start)
			}
			long(string(names.InitialOf(sound)))
		}
		if p.script == names.Latin {
			long(p.key[:1])
		}
	}
	for runes, n := []rune(f.key), 2; f.uncut && n < min(len(runes), 5); n++ {
		long(string(runes[:n]))
		long(string(runes[len(runes)-n:]))
	}
	if f.initials != "" && len(f.parts) > 0 {
		long(f.initials[:1])
	}
	switch {
	case len(f.parts) == 0 && f.initials != "":
		short(f.initials[:1])
	case len(f.parts) == 1 && f.parts[0].script == names.Latin:
		both = append(both, f.key[1:]) // As a user name.
	case len(f.parts) == 1:
		short(f.key)
	}
	f.offers, f.seeks = distinct(append(f.offers, both...)), distinct(append(f.seeks, both...))
}

func distinct(keys []string) []string {
	slices.Sort(keys)
	return slices.Compact(keys)
}

func (f *form) isFull() bool { return len(f.parts) > 1 }

// is reports whether two parts are one name: 阿部 and 安部 are not, though あべ is either.
func (p part) is(other part) bool {
	return p.key == other.key || (p.script != other.script || p.script == names.Latin) && shareOne(p.sounds, other.sounds)
}

func shareOne(a, b []string) bool {
	return slices.ContainsFunc(a, func(s string) bool { return s != "" && slices.Contains(b, s) })
}

func (p part) startsWith(letter byte) bool {
	if p.script == names.Latin {
		return p.key[0] == letter
	}
	return slices.ContainsFunc(p.sounds, func(sound string) bool { return sound != "" && names.InitialOf(sound) == letter })
}

const shortestNickname = 3

var nicknames = pairsOf("nicknames")

// pairsOf reads a list of short forms, each with the long ones after a colon.
func pairsOf(list string) map[string][]string {
	all := map[string][]string{}
	for _, entry := range lang.Words(list) {
		short, long, _ := strings.Cut(entry, ":")
		all[short] = strings.Split(long, ",")
	}
	return all
}

// isShortFor reports whether p is plainly the nickname of a given name: Bill, Chris, ゆうちゃん.
func (p part) isShortFor(name part) bool {
	switch {
	case !name.given || p.script == names.Kanji:
		return false
	case p.script == names.Latin:
		return name.script == names.Latin && (slices.Contains(nicknames[p.key], name.key) || len(p.key) >= shortestNickname && len(name.key) > len(p.key)+1 && strings.HasPrefix(name.key, p.key))
	}
	return name.script != names.Latin && len(p.sounds[0]) >= shortestNickname && slices.ContainsFunc(name.sounds, func(sound string) bool { return strings.HasPrefix(sound, p.sounds[0]) })
}

// endOf reports whether a lone word opens or closes a name whose parts are a guess, and if it closes it.
func (f *form) endOf(whole *form) (is, given bool) {
	if !whole.uncut || len(f.parts) != 1 || f.key == whole.key || utf8.RuneCountInString(f.key) < 2 {
		return false, false
	}
	if rest, ok := strings.CutPrefix(whole.key, f.key); ok {
		// 小田 is no part of 小田切健, nor 佐々 of 佐々木.
		cutsSurname := len(whole.parts[0].key) > len(f.key) && text.KindsWithReadings(whole.parts[0].key)&text.Surname != 0
		return !cutsSurname && (f.parts[0].script == names.Kanji || utf8.RuneCountInString(rest) > 1), false
	}
	rest, ok := strings.CutSuffix(whole.key, f.key)
	return ok && (utf8.RuneCountInString(rest) > 1 || text.Kinds(rest)&text.Surname != 0 && !whole.isSurname()), true
}

// mayBeSurname is true of a lone word unless it is known as a given name alone. A lone word in Latin letters is
// mostly one, if it has no title.
func (f *form) mayBeSurname() bool {
	return f.stated == names.Surname || f.parts[0].script != names.Latin && text.KindsWithReadings(f.parts[0].text)&text.Surname != 0 && !f.parts[0].given
}

// isSlipFor reports whether a word is a long name with its end misspelt, or a user name: the given name's initial and the surname.
func (p part) isSlipFor(name, given part) bool {
	const long = 6
	longer, shorter := max(p.key, name.key), min(p.key, name.key)
	return p.script == names.Latin && name.script == names.Latin && !name.given &&
		(len(shorter) >= long && len(longer) == len(shorter)+1 && strings.HasPrefix(longer, shorter) || p.key == given.key[:1]+name.key)
}

func (f *form) isSurname() bool {
	return len(f.parts) == 1 && text.KindsWithReadings(f.key)&text.Surname != 0
}
