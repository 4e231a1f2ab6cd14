package surrogate

import (
	"slices"
	"strings"
	"unicode/utf8"

	"nanashi/internal/lang"
	"nanashi/internal/record"
)

// A person is a name of the record, or the columns that make up one.
type person struct {
	*name
	column string
	inText bool
	// isReading says that the column holds another's reading, if it is in kana or romaji.
	isReading bool
}

var (
	surnameColumn = pattern(`(?i)姓(?:$|[^名])|名字|苗字|セイ|せい|family$|(?:family|last)[ _-]?name|surname`)
	givenColumn   = pattern(`(?i)(?:^|\P{Han})名(?:$|\P{Han})|メイ|めい|given|first[ _-]?name`)
	hl7Column     = pattern(`^[A-Z][A-Z0-9]{2}-\d`)
	fullColumn    = pattern(`セイメイ|せいめい|シメイ|しめい`)
	readingColumn = pattern(`(?i)カナ|かな|ガナ|がな|仮名|ヨミ|よみ|読み|ローマ|英字|セイ|メイ|せい|めい|kana|yomi|roma|reading|phonetic`)
	titleBefore   = pattern(`(?i)\b(?:dr|mrs?|ms|prof|officer|nurse)\.? ?$`)
	afterChild    = pattern(`^(?:ちゃん|くん|君)`)
	beforeReading = pattern(`^ ?` + lang.AnyOf("honorifics") + `? ?[(\[【]$`)
)

// meetPeople reads the record's names and gives surrogates to the full ones, so
// that a part or initials agree with a full name that comes later.
func (s *Scene) meetPeople(mentions []mention) {
	var people, columns []person
	for i, m := range mentions {
		if m.label != record.Name || m.field == nil && s.names[m.text] != nil {
			continue
		}
		var before mention
		if i > 0 && mentions[i-1].label == record.Name {
			before = mentions[i-1]
		}
		previous, n := s.names[before.text], readName(m.text, columnRole(m.field, before), s.Cast)
		s.names[m.text] = n
		if m.field != nil {
			columns = addColumn(columns, n, m.field)
			continue
		}
		for _, p := range n.parts {
			p.sex = sexBefore(m.before)
			if p.guessed && p.script == latin && titleBefore().MatchString(m.before) {
				p.role = surname
			} else if p.guessed && (p.sex != either || afterChild().MatchString(m.after)) && p.familiarity(surname, s.Cast) <= p.familiarity(given, s.Cast) {
				p.role = given
			}
		}
		if m.follows && previous != nil && beforeReading().MatchString(m.before) {
			pairUp([]person{{name: previous}, {name: n, isReading: true}})
		}
		people = append(people, person{name: n, inText: true})
	}
	people = append(columns, people...)
	pairUp(people)
	for _, p := range people {
		s.avoid(p.keys())
		s.decideLanguage(p.name)
	}
	// Kanji go first, since they tell apart those who sound alike.
	for _, inKanji := range []bool{true, false} {
		for _, p := range people {
			paired := slices.ContainsFunc(p.parts, func(p *part) bool { return p.twins != nil })
			if (len(p.parts) > 1 || paired) && (p.parts[0].script == kanji) == inKanji {
				s.cast(p.name)
			}
		}
	}
}

// columnRole tells what a field holds of a name. previous is the mention before it.
func columnRole(f *record.Field, previous mention) role {
	if f == nil {
		return unsure
	}
	switch column := fold(f.Column); {
	case f.Typed && hl7Column().MatchString(column):
		// The family and given names come as one field, and a middle name as the next.
		if previous.field != nil && previous.field.Column == f.Column && !strings.Contains(f.Text, " ") && scriptOf(fold(f.Text)+" ") == latin {
			return given
		}
		return surnameFirst
	case fullColumn().MatchString(column):
		return unsure
	case surnameColumn().MatchString(column):
		return surname
	case givenColumn().MatchString(column):
		return given
	}
	return unsure
}

// addColumn joins a column of surnames and one of given names into one person.
func addColumn(columns []person, n *name, f *record.Field) []person {
	if last := len(columns) - 1; last >= 0 && len(n.parts) == 1 && len(columns[last].parts) == 1 {
		if a, b := columns[last].parts[0], n.parts[0]; !a.guessed && !b.guessed && a.role != b.role {
			if a.role == given {
				a, b = b, a
			}
			columns[last].name = &name{parts: []*part{a, b}}
			return columns
		}
	}
	column := fold(f.Column)
	element, _, _ := strings.Cut(column, ".name") // FHIR's repeats differ after this
	repeats := f.Typed && len(columns) > 0 && columns[len(columns)-1].column == element
	return append(columns, person{name: n, column: element, isReading: repeats || readingColumn().MatchString(column)})
}

// pairUp makes each name in kana or romaji the twin of the name in kanji that it
// reads: the one that the dictionary supports best, or else the nearest.
func pairUp(people []person) {
	// A name's scripts stand near each other, and a bundle may hold thousands of names.
	const reach = 8
	for i, reading := range people {
		if len(reading.parts) == 0 || reading.parts[0].script == kanji {
			continue
		}
		var best *name
		bestScore := 0
		for j := max(0, i-reach); j < min(len(people), i+reach); j++ {
			written := people[j]
			if len(written.parts) == 0 || written.parts[0].script != kanji || written.isReadIn(reading.parts[0].script) {
				continue
			}
			agreed, denied := written.support(reading.name)
			var plausible bool
			switch {
			case reading.inText: // Relatives share a surname, so only the given name shows one person.
				own, _ := (&name{parts: written.parts[1:]}).support(reading.name)
				plausible = len(reading.parts) > 1 && own > 0 && denied == 0
			case written.inText:
			case reading.isReading:
				plausible = denied < len(written.parts)
			default:
				plausible = denied == 0 && (agreed > 0 || j == i-1)
			}
			if !plausible {
				continue
			}
			// Of two as near, the one before wins.
			if score := 8*reach*(agreed+1) - max(2*(i-j), 2*(j-i)+1); score > bestScore {
				best, bestScore = written.name, score
			}
		}
		if best != nil {
			best.pair(reading.name)
		}
	}
}

func (n *name) isReadIn(s script) bool {
	return slices.ContainsFunc(n.parts[0].twins, func(twin *part) bool { return twin.script == s })
}

// support counts the parts of n whose known readings another name has, and lacks.
func (n *name) support(reading *name) (agreed, denied int) {
	var sounds string
	for _, p := range reading.parts {
		sounds += p.sound()
	}
	for _, p := range n.parts {
		readings := []*part{p}
		if p.script == kanji {
			readings = p.readings()
		}
		if slices.ContainsFunc(readings, func(r *part) bool {
			return strings.HasPrefix(sounds, r.sound()) || strings.HasSuffix(sounds, r.sound())
		}) {
			agreed++
		} else if len(readings) > 0 {
			denied++
		}
	}
	return agreed, denied
}

// pair makes the parts of a reading the twins of those of n.
func (n *name) pair(reading *name) {
	if len(n.parts) == 1 && len(reading.parts) == 2 && n.parts[0].guessed {
		if length := utf8.RuneCountInString(n.parts[0].text); length > 1 {
			n.cut(min(2, length-1))
		}
	}
	if len(n.parts) == 2 && len(reading.parts) == 1 && reading.parts[0].guessed && reading.parts[0].script != latin {
		if at := n.cutInReading(toKatakana(reading.parts[0].text)); at > 0 {
			reading.cut(at)
		}
	}
	if len(n.parts) != len(reading.parts) {
		return
	}
	twins := slices.Clone(reading.parts)
	if len(twins) == 2 && twins[0].script == latin {
		forward, _ := (&name{parts: n.parts[:1]}).support(&name{parts: twins[:1]})
		alsoForward, _ := (&name{parts: n.parts[1:]}).support(&name{parts: twins[1:]})
		if agreed, _ := n.support(reading); forward+alsoForward == 0 && (agreed > 0 || twins[0].role == given) {
			slices.Reverse(twins)
		}
	}
	for i, p := range n.parts {
		p.twins, twins[i].role, twins[i].guessed = append(p.twins, twins[i]), p.role, p.guessed
	}
}

// cutInReading finds where the surname ends in a reading without a space.
func (n *name) cutInReading(reading string) int {
	length := utf8.RuneCountInString(reading)
	for i, p := range n.parts {
		for _, r := range append(p.readings(), p) {
			kana := toKatakana(r.text)
			if size := utf8.RuneCountInString(kana); size < length && i == 0 && strings.HasPrefix(reading, kana) {
				return size
			} else if size < length && i == 1 && strings.HasSuffix(reading, kana) {
				return length - size
			}
		}
	}
	return length - length/2 - max(0, 2-length)
}

// decideLanguage marks the parts that get a foreign surrogate.
func (s *Scene) decideLanguage(n *name) {
	isForeign := func(p *part) bool { return p.looksForeign() || p.script == latin && !p.isRomaji() }
	isListedForeign := func(p *part) bool { return p.script == latin && common().foreign[p.sound()] != nil }
	foreign := slices.ContainsFunc(n.parts, isForeign) || slices.ContainsFunc(n.parts, isListedForeign)
	if !foreign && !s.japanese && len(n.parts) > 0 && n.parts[0].script == latin {
		// Many names of other languages can be read as romaji.
		known := len(slices.DeleteFunc(slices.Clone(n.parts), func(p *part) bool { return p.dictionaryKinds() == 0 }))
		foreign = known < 2
	}
	for _, p := range n.parts {
		phonetic := p.script == latin || p.script == katakana
		p.foreign = foreign && phonetic && (isForeign(p) || isListedForeign(p) || common().japanese[p.sound()] == nil)
	}
}
