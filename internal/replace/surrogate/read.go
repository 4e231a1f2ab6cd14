package surrogate

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nanashi/internal/lang"
	"nanashi/internal/text"
)

// A role is what a part is in a name.
type role uint8

const (
	unsure role = iota
	surname
	given
	// surnameFirst is for a column of whole names in that order.
	surnameFirst
)

func (r role) other() role { return surname + given - r }

// A name is a person's name as it was written.
type name struct {
	// parts is empty if the name cannot be read.
	parts []*part
	// initials are the letters that stand for parts.
	initials []*part
	// pieces is all of the name in order, with what lies between the parts.
	pieces []*part
}

// A part is a surname, a given name, an initial or, without a script, text that stays.
type part struct {
	// text is folded, and written as in the original.
	text, written string
	script        script
	role          role
	// guessed says that the part stood alone, so that its role may be wrong.
	guessed bool
	foreign bool
	// hyphened says that the part continues the one before.
	hyphened bool
	// sex is women or men if the surroundings tell it.
	sex kind
	// twins are the same part in other scripts.
	twins []*part
}

var titles = setOf("beside-name")

// readName cuts a name into its parts. is tells what a column holds, if that
// is known. What the cast has met decides doubtful cuts and orders.
func readName(original string, is role, cast *Cast) *name {
	n, folded, source := new(name), text.Fold(original), []rune(original)
	runes := folded.Runes
	if len(runes) > longest {
		return n
	}
	for start, end := 0, 0; start < len(runes); start = end {
		end = endOfWord(runes, start)
		from, to := folded.Original(start, end)
		p := &part{text: string(runes[start:end]), written: string(source[from:to])}
		switch {
		case !text.IsWordy(runes[start]):
			p.text = string(separator(runes[start]))
			n.pieces = append(n.pieces, p)
		case scriptOf(p.text) == unreadable:
			return new(name)
		default:
			p.hyphened = start > 1 && runes[start-1] == '-' && text.IsLatin(runes[start-2])
			n.add(p, end-start == len(runes))
		}
	}
	if len(n.parts) == 1 && is != surname && is != given {
		n.split(cast)
	}
	n.assignRoles(is, cast)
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
func (n *name) add(p *part, alone bool) {
	if titles[strings.ToLower(p.text)] && !alone {
		n.pieces = append(n.pieces, p)
		return
	}
	if isInitials(p.text, alone) {
		for _, letter := range p.text {
			initial := &part{text: string(letter), written: p.written, script: latin}
			n.initials, n.pieces = append(n.initials, initial), append(n.pieces, initial)
		}
		return
	}
	n.parts, n.pieces = append(n.parts, p), append(n.pieces, p)
	if stem, title := lang.CutTitle(p.text); title != "" && stem != "" {
		p.text, n.pieces = stem, append(n.pieces, &part{text: title})
	}
	p.script = scriptOf(p.text)
}

func isInitials(word string, alone bool) bool {
	length := utf8.RuneCountInString(word)
	capitals := !strings.ContainsFunc(word, unicode.IsLower)
	return scriptOf(word) == latin &&
		(length == 1 || capitals && (length == 2 && alone || length == 3 && !strings.ContainsAny(word, "AIUEOY")))
}

// split cuts a Japanese name that was written without a space.
func (n *name) split(cast *Cast) {
	p := n.parts[0]
	runes := []rune(p.text)
	if p.script == latin || p.familiarity(surname, cast)+p.familiarity(given, cast) > 0 {
		return
	}
	best, bestScore := 0, 0
	for cut := 1; cut < len(runes); cut++ {
		first, second := p.slice(0, cut), p.slice(cut, len(runes))
		a, b := first.familiarity(surname, cast), second.familiarity(given, cast)
		// Short readings are part of many words, and one kanji of many names.
		if p.script != kanji && (min(cut, len(runes)-cut) < 2 || min(a, b) == 0 && max(a, b) < met && (len(runes) < 6 || first.looksForeign() || second.looksForeign())) ||
			p.script == kanji && len(runes) <= 3 && (max(a, b) < usual || min(a, b) == 0 && max(a*(cut-1), b*(len(runes)-cut-1)) < usual) {
			continue
		}
		score := a*min(cut, 2) + b*min(len(runes)-cut, 2)
		if min(a, b) > 0 {
			score += 2 * usual
		}
		// Most surnames have two kanji, and the script often changes after them.
		if first.script == kanji && (cut == 2 && len(runes) >= 4 || second.script != kanji && len(runes)-cut >= 2) {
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
func (n *name) cut(at int) {
	p := n.parts[0]
	n.parts = []*part{p.slice(0, at), p.slice(at, utf8.RuneCountInString(p.text))}
	n.parts[0].role, n.parts[1].role = surname, given
	i := slices.Index(n.pieces, p)
	n.pieces = slices.Replace(n.pieces, i, i+1, n.parts...)
}

func (p *part) slice(from, to int) *part {
	piece := string([]rune(p.text)[from:to])
	return &part{text: piece, written: p.written, script: scriptOf(piece)}
}

func (n *name) assignRoles(is role, cast *Cast) {
	if len(n.parts) == 0 || n.parts[0].role != unsure {
		return
	}
	first, last := n.parts[0], n.parts[len(n.parts)-1]
	words := len(slices.DeleteFunc(slices.Clone(n.parts), func(p *part) bool { return p.hyphened }))
	if stated := is == surname || is == given; words <= 1 || stated && first.script != kanji {
		guessed := !stated
		if guessed {
			is = n.guessRole(cast)
		}
		for _, p := range n.parts {
			p.role, p.guessed = is, guessed
		}
		return
	}
	forward := first.familiarity(surname, cast) + last.familiarity(given, cast)
	backward := first.familiarity(given, cast) + last.familiarity(surname, cast)
	leads := is == surnameFirst || first.script == kanji || n.has(",^") || forward > backward ||
		forward == backward && first.script != latin && !n.has("・=") && !first.looksForeign()
	at := 0
	for i, p := range n.parts {
		if i > 0 && !p.hyphened {
			at++
		}
		if p.role = given; leads && at == 0 || !leads && at == words-1 || i > 0 && n.follows(p, "旧姓") {
			p.role = surname
		}
	}
}

func (n *name) has(separators string) bool {
	return slices.ContainsFunc(n.pieces, func(p *part) bool { return p.script == unreadable && strings.ContainsAny(p.text, separators) })
}

func (n *name) follows(p *part, title string) bool {
	return slices.ContainsFunc(n.pieces[:slices.Index(n.pieces, p)], func(before *part) bool { return before.text == title })
}

// guessRole decides what a name of one word is.
func (n *name) guessRole(cast *Cast) role {
	p := n.parts[0]
	asSurname, asGiven := p.familiarity(surname, cast), p.familiarity(given, cast)
	switch {
	case len(n.initials) > 0 && n.pieces[0] == p && !n.has(",^") && asSurname <= asGiven: // Maria G.
		return given
	case len(n.initials) > 0, asSurname > asGiven:
		return surname
	case asGiven > asSurname, p.script == kanji && asGiven == 0 && sexByEnding(p.text) != either,
		p.script == latin && asGiven == 0 && (len(p.text) <= 4 || len(p.text) <= 7 && strings.ContainsAny(p.text[len(p.text)-1:], "aeiyAEIY")),
		p.script == hiragana, p.script == katakana && asGiven == 0 && utf8.RuneCountInString(p.text) <= 3:
		return given
	}
	return surname
}

// How well a part is known in a role.
const (
	inDictionary = 2
	usual        = 4
	met          = 10
)

func (p *part) familiarity(r role, cast *Cast) int {
	if cast.remembers(p.slot(r)) {
		return met
	}
	key := p.listKey()
	if cast.remembers(slotOf(aboutSound, uint32(r), key)) {
		return met
	}
	inRole := func(k kind) bool { return (k == surnames) == (r == surname) }
	if slices.ContainsFunc(common().japanese[key], inRole) || slices.ContainsFunc(common().foreign[key], inRole) {
		return usual
	}
	if kinds := p.dictionaryKinds(); r == surname && kinds&text.Surname != 0 || r == given && kinds&text.GivenName != 0 {
		return inDictionary
	}
	return 0
}

func (p *part) dictionaryKinds() text.WordKind {
	switch {
	case p.script == kanji:
		return text.Kinds(p.text)
	case p.script != latin:
		return text.ReadingKinds(p.text)
	case p.isRomaji():
		return dictionary().sounds[p.sound()]
	}
	return 0
}

func (p *part) isRomaji() bool {
	return p.script == latin && !strings.ContainsAny(p.text, "lqvxLQVX") && romajiShape().MatchString(p.sound()) &&
		strings.ContainsAny(p.sound()[len(p.sound())-1:], "aiueon")
}

// looksForeign reports whether katakana spell no Japanese name.
func (p *part) looksForeign() bool {
	if p.script != katakana {
		return false
	}
	return strings.ContainsAny(p.text, "ーァィゥェォヴ") || dictionary().sounds[soundOf(p.text)] == 0 &&
		(common().spellings[p.text] != "" || text.Kinds(p.text)&(text.Surname|text.GivenName) != 0)
}

// listKey is the part's key in the lists: its kanji, or else its sound.
func (p *part) listKey() string {
	if p.script == kanji {
		return p.text
	}
	return p.sound()
}

// sound is equal for a part in kana and in Latin letters.
func (p *part) sound() string {
	if p.script == latin {
		return text.RomajiKey(p.text)
	}
	if spelling := common().spellings[p.text]; spelling != "" && p.looksForeign() {
		return text.RomajiKey(spelling)
	}
	return soundOf(toKatakana(p.text))
}

// slot is where a cast remembers the part as it is written.
func (p *part) slot(r role) slot {
	switch p.script {
	case kanji:
		return slotOf(aboutKanji, uint32(r), p.text)
	case latin:
		return slotOf(aboutSound, uint32(r), p.sound())
	}
	return slotOf(aboutKana, uint32(r), largeKana.Replace(toKatakana(p.text)))
}

// readings returns the ways to say a part in kanji, the usual one first.
func (p *part) readings() []*part {
	readings := text.NameReadings(p.text)
	if usual := common().readings[p.text]; usual != "" {
		readings = append([]string{usual}, slices.DeleteFunc(readings, func(r string) bool { return r == usual })...)
	}
	parts := make([]*part, len(readings))
	for i, reading := range readings {
		parts[i] = &part{text: reading, script: katakana}
	}
	return parts
}

// keys returns the name's parts in every script.
func (n *name) keys() []string {
	var keys []string
	for _, p := range n.parts {
		forms := []*part{p}
		if p.script == kanji {
			forms = p.readings()
		}
		keys = append(keys, bare(p.text))
		for _, form := range forms {
			keys = append(keys, form.sound())
			if form.script != latin {
				keys = append(keys, largeKana.Replace(toKatakana(form.text)))
			}
		}
	}
	return keys
}
