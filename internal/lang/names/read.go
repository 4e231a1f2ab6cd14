// Package names reads people's names: their parts, scripts, readings and sex.
package names

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nanashi/internal/lang"
	"nanashi/internal/text"
)

// A Role is what a part is in a name.
type Role uint8

const (
	Unsure Role = iota
	Surname
	Given
	// SurnameFirst is for a column of whole names in that order.
	SurnameFirst
)

func (r Role) Other() Role { return Surname + Given - r }

// A Name is a person's name as it was written.
type Name struct {
	// Parts is empty if the name cannot be read.
	Parts []*Part
	// Initials are the letters that stand for parts.
	Initials []*Part
	// Pieces is all of the name in order, with what lies between the parts.
	Pieces []*Part
	// at is its place among the mentions of a record, and with has those that it is the reading, or the other half, of.
	at   int
	with []int
}

// A Part is a surname, a given name, an initial or, without a script, text that stays.
type Part struct {
	// Text is folded, and written as in the original.
	Text, Written string
	Script        Script
	Role          Role
	// Guessed says that the part stood alone, so that its role may be wrong.
	Guessed bool
	Foreign bool
	// Hyphened says that the part continues the one before.
	Hyphened bool
	// Sex is women or men if the surroundings tell it.
	Sex Kind
	// Twins are the same part in other scripts.
	Twins []*Part
}

const longestName = 200

var titles = SetOf("beside-name")

// ReadName cuts a name into its parts. is tells what a column holds, if that
// is known. What is known decides doubtful cuts and orders.
func ReadName(original string, is Role, known Memory) *Name {
	n, folded, source := new(Name), text.Fold(original), []rune(original)
	runes := folded.Runes
	if len(runes) > longestName {
		return n
	}
	for start, end := 0, 0; start < len(runes); start = end {
		end = endOfWord(runes, start)
		from, to := folded.Original(start, end)
		p := &Part{Text: string(runes[start:end]), Written: string(source[from:to])}
		switch {
		case !text.IsWordy(runes[start]):
			p.Text = string(Separator(runes[start]))
			n.Pieces = append(n.Pieces, p)
		case ScriptOf(p.Text) == Unreadable:
			return new(Name)
		default:
			p.Hyphened = start > 1 && runes[start-1] == '-' && text.IsLatin(runes[start-2])
			n.add(p, end-start == len(runes))
		}
	}
	if len(n.Parts) == 1 && is != Surname && is != Given {
		n.split(known)
	}
	n.assignRoles(is, known)
	return n
}

func endOfWord(runes []rune, start int) int {
	end := start + 1
	for ; end < len(runes); end++ {
		r := runes[end]
		apostrophe := r == '\'' && end+1 < len(runes) && text.IsLatin(runes[end+1])
		sameScript := text.IsLatin(runes[start]) && (text.IsLatin(r) || apostrophe) || text.IsJapanese(runes[start]) && text.IsJapanese(r)
		if !sameScript {
			break
		}
	}
	return end
}

// add takes in one word, which may be a title, initials or a part with an honorific.
func (n *Name) add(p *Part, alone bool) {
	if titles[strings.ToLower(p.Text)] && !alone {
		n.Pieces = append(n.Pieces, p)
		return
	}
	if IsInitials(p.Text, alone) {
		for _, letter := range p.Text {
			initial := &Part{Text: string(letter), Written: p.Written, Script: Latin}
			n.Initials, n.Pieces = append(n.Initials, initial), append(n.Pieces, initial)
		}
		return
	}
	n.Parts, n.Pieces = append(n.Parts, p), append(n.Pieces, p)
	if stem, title := lang.CutTitle(p.Text); title != "" && stem != "" {
		p.Text, n.Pieces = stem, append(n.Pieces, &Part{Text: title})
	}
	p.Script = ScriptOf(p.Text)
}

func IsInitials(word string, alone bool) bool {
	length := utf8.RuneCountInString(word)
	capitals := !strings.ContainsFunc(word, unicode.IsLower)
	return ScriptOf(word) == Latin &&
		(length == 1 || capitals && (length == 2 && alone || length == 3 && !strings.ContainsAny(word, "AIUEOY")))
}

// split cuts a Japanese name that was written without a space.
func (n *Name) split(known Memory) {
	p := n.Parts[0]
	runes := []rune(p.Text)
	if p.Script == Latin || p.familiarity(Surname, known)+p.familiarity(Given, known) > 0 {
		return
	}
	best, bestScore := 0, 0
	for cut := 1; cut < len(runes); cut++ {
		first, second := p.slice(0, cut), p.slice(cut, len(runes))
		a, b := first.familiarity(Surname, known), second.familiarity(Given, known)
		// Short readings are part of many words, and one kanji of many names.
		if p.Script != Kanji && (min(cut, len(runes)-cut) < 2 || min(a, b) == 0 && max(a, b) < met && (len(runes) < 6 || first.LooksForeign() || second.LooksForeign())) ||
			p.Script == Kanji && len(runes) <= 3 && (max(a, b) < usual || min(a, b) == 0 && max(a*(cut-1), b*(len(runes)-cut-1)) < usual) {
			continue
		}
		score := a*min(cut, 2) + b*min(len(runes)-cut, 2)
		if min(a, b) > 0 {
			score += 2 * usual
		}
		// Most surnames have two kanji, and the script often changes after them.
		if first.Script == Kanji && (cut == 2 && len(runes) >= 4 || second.Script != Kanji && len(runes)-cut >= 2) {
			score++
		}
		if score > bestScore {
			best, bestScore = cut, score
		}
	}
	if best > 0 {
		n.cut(best)
	}
}

// cut makes a surname and a given name of the only part.
func (n *Name) cut(at int) {
	p := n.Parts[0]
	n.Parts = []*Part{p.slice(0, at), p.slice(at, utf8.RuneCountInString(p.Text))}
	n.Parts[0].Role, n.Parts[1].Role = Surname, Given
	i := slices.Index(n.Pieces, p)
	n.Pieces = slices.Replace(n.Pieces, i, i+1, n.Parts...)
}

func (p *Part) slice(from, to int) *Part {
	piece := string([]rune(p.Text)[from:to])
	return &Part{Text: piece, Written: p.Written, Script: ScriptOf(piece)}
}

func (n *Name) assignRoles(is Role, known Memory) {
	if len(n.Parts) == 0 || n.Parts[0].Role != Unsure {
		return
	}
	first, last := n.Parts[0], n.Parts[len(n.Parts)-1]
	words := len(slices.DeleteFunc(slices.Clone(n.Parts), func(p *Part) bool { return p.Hyphened }))
	if stated := is == Surname || is == Given; words <= 1 || stated && first.Script != Kanji {
		guessed := !stated
		if guessed {
			is = n.guessRole(known)
		}
		for _, p := range n.Parts {
			p.Role, p.Guessed = is, guessed
		}
		return
	}
	forward := first.familiarity(Surname, known) + last.familiarity(Given, known)
	backward := first.familiarity(Given, known) + last.familiarity(Surname, known)
	leads := is == SurnameFirst || first.Script == Kanji || n.has(",^") || forward > backward ||
		forward == backward && first.Script != Latin && !n.has("・=") && !first.LooksForeign()
	at := 0
	for i, p := range n.Parts {
		if i > 0 && !p.Hyphened {
			at++
		}
		if p.Role = Given; leads && at == 0 || !leads && at == words-1 || i > 0 && n.follows(p, "旧姓") {
			p.Role = Surname
		}
	}
}

func (n *Name) has(separators string) bool {
	return slices.ContainsFunc(n.Pieces, func(p *Part) bool { return p.Script == Unreadable && strings.ContainsAny(p.Text, separators) })
}

func (n *Name) follows(p *Part, title string) bool {
	return slices.ContainsFunc(n.Pieces[:slices.Index(n.Pieces, p)], func(before *Part) bool { return before.Text == title })
}

// guessRole decides what a name of one word is.
func (n *Name) guessRole(known Memory) Role {
	p := n.Parts[0]
	asSurname, asGiven := p.familiarity(Surname, known), p.familiarity(Given, known)
	switch {
	case len(n.Initials) > 0 && n.Pieces[0] == p && !n.has(",^") && asSurname <= asGiven: // Maria G.
		return Given
	case len(n.Initials) > 0, asSurname > asGiven:
		return Surname
	case asGiven > asSurname, p.Script == Kanji && asGiven == 0 && SexByEnding(p.Text) != Either,
		p.Script == Latin && asGiven == 0 && (len(p.Text) <= 4 || len(p.Text) <= 7 && strings.ContainsAny(p.Text[len(p.Text)-1:], "aeiyAEIY")),
		p.Script == Hiragana, p.Script == Katakana && asGiven == 0 && utf8.RuneCountInString(p.Text) <= 3:
		return Given
	}
	return Surname
}

// A memoryOfNames knows the parts that have been met before. Without one, a name is read by itself.
type Memory interface{ Knows(*Part, Role) bool }

// How well a part is known in a role.
const (
	inDictionary = 2
	usual        = 4
	met          = 10
)

func (p *Part) familiarity(r Role, known Memory) int {
	if known != nil && known.Knows(p, r) {
		return met
	}
	key := p.ListKey()
	inRole := func(k Kind) bool { return (k == Surnames) == (r == Surname) }
	if slices.ContainsFunc(Common().Japanese[key], inRole) || slices.ContainsFunc(Common().Foreign[key], inRole) {
		return usual
	}
	if known == nil && p.Script == Latin {
		return 0 // English text need not wait for the dictionary.
	}
	if kinds := p.DictionaryKinds(); r == Surname && kinds&text.Surname != 0 || r == Given && kinds&text.GivenName != 0 {
		return inDictionary
	}
	return 0
}

func (p *Part) DictionaryKinds() text.WordKind {
	switch {
	case p.Script == Kanji:
		return text.Kinds(p.Text)
	case p.Script != Latin:
		return text.ReadingKinds(p.Text)
	case p.IsRomaji():
		return dictionarySounds()[p.Sound()]
	}
	return 0
}

func (p *Part) IsRomaji() bool {
	return p.Script == Latin && !strings.ContainsAny(p.Text, "lqvxLQVX") && romajiShape().MatchString(p.Sound()) &&
		strings.ContainsAny(p.Sound()[len(p.Sound())-1:], "aiueon")
}

// LooksForeign reports whether katakana spell no Japanese name.
func (p *Part) LooksForeign() bool {
	if p.Script != Katakana {
		return false
	}
	return strings.ContainsAny(p.Text, "ーァィゥェォヴ") || dictionarySounds()[SoundOf(p.Text)] == 0 &&
		(Common().Spellings[p.Text] != "" || text.Kinds(p.Text)&(text.Surname|text.GivenName) != 0)
}

// ListKey is the part's key in the lists: its kanji, or else its sound.
func (p *Part) ListKey() string {
	if p.Script == Kanji {
		return p.Text
	}
	return p.Sound()
}

// Sound is equal for a part in kana and in Latin letters.
func (p *Part) Sound() string {
	if p.Script == Latin {
		return text.RomajiKey(p.Text)
	}
	if spelling := Common().Spellings[p.Text]; spelling != "" && p.LooksForeign() {
		return text.RomajiKey(spelling)
	}
	return SoundOf(ToKatakana(p.Text))
}

// Readings returns the ways to say a part in kanji, the usual one first.
func (p *Part) Readings() []*Part {
	readings := text.NameReadings(p.Text)
	if usual := Common().Readings[p.Text]; usual != "" {
		readings = append([]string{usual}, slices.DeleteFunc(readings, func(r string) bool { return r == usual })...)
	}
	parts := make([]*Part, len(readings))
	for i, reading := range readings {
		parts[i] = &Part{Text: reading, Script: Katakana}
	}
	return parts
}

// Keys returns the name's parts in every script.
func (n *Name) Keys() []string {
	var keys []string
	for _, p := range n.Parts {
		forms := []*Part{p}
		if p.Script == Kanji {
			forms = p.Readings()
		}
		keys = append(keys, Bare(p.Text))
		for _, form := range forms {
			keys = append(keys, form.Sound())
			if form.Script != Latin {
				keys = append(keys, LargeKana.Replace(ToKatakana(form.Text)))
			}
		}
	}
	return keys
}

// Spoken returns the ways to say a part: its twins or, failing those, its readings.
func (p *Part) Spoken() []*Part {
	switch {
	case p.Script != Kanji:
		return append([]*Part{p}, p.Twins...)
	case p.Twins != nil:
		return p.Twins
	}
	return p.Readings()
}

// Initial returns the capital with which a part begins in Latin letters, if that is known.
func (p *Part) Initial() string {
	spoken := p.Spoken()
	switch {
	case len(spoken) == 0 || spoken[0].Sound() == "":
		return ""
	case spoken[0].Script == Latin:
		return string(unicode.ToUpper([]rune(spoken[0].Text)[0]))
	}
	if spelling := Common().Spellings[spoken[0].Text]; spelling != "" && p.Foreign {
		return spelling[:1]
	}
	return Hepburn(ToKatakana(spoken[0].Text))[:1]
}

// InitialOf returns the letter, in lower case, with which a Sound begins in a passport.
func InitialOf(sound string) byte { return toHepburn.Replace(sound)[0] }
