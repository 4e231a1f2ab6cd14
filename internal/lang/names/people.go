package names

import (
	"slices"
	"strings"
	"unicode/utf8"

	"nanashi/internal/lang"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// A Person is a name of the record, or the columns that make up one.
type Person struct {
	*Name
	Column string
	inText bool
	// isReading says that the column holds another's reading, if it is in kana or romaji.
	isReading bool
}

var (
	surnameColumn = Pattern(`(?i)姓(?:$|[^名])|名字|苗字|セイ|せい|family$|(?:family|last)[ _-]?name|surname|name[ ._-]?last$|(?:^|[ ._-])sei$`)
	givenColumn   = Pattern(`(?i)(?:^|\P{Han})名(?:$|\P{Han})|メイ|めい|given|first[ _-]?name|forename|name[ ._-]?first$|(?:^|[ ._-])mei$`)
	hl7Column     = Pattern(`^[A-Z][A-Z0-9]{2}-\d`)
	mailColumn    = Pattern(`^(?:Resent-)?(?:From|Sender|Reply-To|To|Cc|Bcc)$`)
	fullColumn    = Pattern(`セイメイ|せいめい|シメイ|しめい`)
	readingColumn = Pattern(`(?i)カナ|かな|ガナ|がな|仮名|ヨミ|よみ|読み|ローマ|英字|セイ|メイ|せい|めい|kana|yomi|roma|reading|phonetic`)
	titleBefore   = Pattern(`(?i)\b(?:dr|mrs?|ms|prof|officer|nurse)\.? ?$`)
	afterChild    = Pattern(`^(?:ちゃん|くん|君)`)
	beforeReading = Pattern(`^ ?` + lang.AnyOf("honorifics") + `? ?[(\[【]$`)
)

var columnRoles text.Memo[Role]

// ColumnRole tells what the field of a record's mention holds of a name.
func ColumnRole(mentions []Mention, i int) Role {
	f := mentions[i].Field
	if f == nil {
		return Unsure
	}
	role := columnRoles.Get(f.Column, func() Role {
		switch column := text.FoldString(f.Column); {
		case hl7Column().MatchString(column):
			return SurnameFirst
		case fullColumn().MatchString(column):
		case surnameColumn().MatchString(column):
			return Surname
		case givenColumn().MatchString(column):
			return Given
		}
		return Unsure
	})
	if role != SurnameFirst {
		return role
	}
	// In HL7 the family and given names come as one field, and a middle name as the next.
	previous := mentions[max(i-1, 0)]
	switch {
	case !f.Typed:
		return Unsure
	case i > 0 && previous.Label == record.Name && previous.Field != nil && previous.Field.Column == f.Column && !strings.Contains(f.Text, " ") && ScriptOf(text.FoldString(f.Text)+" ") == Latin:
		return Given
	}
	return role
}

// Partners returns the pairs of a record's names that its layout shows to be one person's: the
// columns of one name, and a name with its reading.
func Partners(mentions []Mention) (pairs [][2]int) {
	_, people := ReadAll(mentions, nil)
	for _, p := range people {
		for _, other := range p.with {
			pairs = append(pairs, [2]int{p.at, other})
		}
	}
	for i := 1; i < len(mentions); i++ {
		if f, before := mentions[i].Field, mentions[i-1].Field; f != nil && before != nil && f.Typed && f.Column == before.Column && ColumnRole(mentions, i) == Given {
			pairs = append(pairs, [2]int{i - 1, i}) // A middle name.
		}
	}
	return pairs
}

// addColumn joins a column of surnames and one of given names into one person.
func addColumn(columns []Person, n *Name, f *record.Field) []Person {
	if f.Typed && mailColumn().MatchString(f.Column) {
		return append(columns, Person{Name: n, inText: true}) // Neighbours in a mail's headers are different people.
	}
	if last := len(columns) - 1; last >= 0 && len(n.Parts) == 1 && len(columns[last].Parts) == 1 {
		if a, b := columns[last].Parts[0], n.Parts[0]; !a.Guessed && !b.Guessed && a.Role != b.Role {
			if a.Role == Given {
				a, b = b, a
			}
			columns[last].Name = &Name{Parts: []*Part{a, b}, at: columns[last].at, with: []int{n.at}}
			return columns
		}
	}
	column := text.FoldString(f.Column)
	element, _, _ := strings.Cut(column, ".name") // FHIR's repeats differ after this
	repeats := f.Typed && len(columns) > 0 && columns[len(columns)-1].Column == element
	return append(columns, Person{Name: n, Column: element, isReading: repeats || readingColumn().MatchString(column)})
}

// pairUp makes each name in kana or romaji the twin of the name in kanji that it
// reads: the one that the dictionary supports best, or else the nearest.
func pairUp(people []Person) {
	// A name's scripts stand near each other, and a bundle may hold thousands of names.
	const reach = 8
	for i, reading := range people {
		if len(reading.Parts) == 0 || reading.Parts[0].Script == Kanji {
			continue
		}
		var best *Name
		bestScore := 0
		for j := max(0, i-reach); j < min(len(people), i+reach); j++ {
			written := people[j]
			if len(written.Parts) == 0 || written.Parts[0].Script != Kanji || written.isReadIn(reading.Parts[0].Script) {
				continue
			}
			agreed, denied := written.support(reading.Name)
			var plausible bool
			switch {
			case reading.inText: // Relatives share a surname, so only the given name shows one person.
				own, _ := (&Name{Parts: written.Parts[1:]}).support(reading.Name)
				plausible = len(reading.Parts) > 1 && own > 0 && denied == 0
			case written.inText:
			case reading.isReading:
				plausible = denied < len(written.Parts)
			default:
				plausible = denied == 0 && (agreed > 0 || j == i-1)
			}
			if !plausible {
				continue
			}
			// Of two as near, the one before wins.
			if score := 8*reach*(agreed+1) - max(2*(i-j), 2*(j-i)+1); score > bestScore {
				best, bestScore = written.Name, score
			}
		}
		if best != nil {
			best.pair(reading.Name)
		}
	}
}

func (n *Name) isReadIn(s Script) bool {
	return slices.ContainsFunc(n.Parts[0].Twins, func(twin *Part) bool { return twin.Script == s })
}

// support counts the parts of n whose known readings another name has, and lacks.
func (n *Name) support(reading *Name) (agreed, denied int) {
	var sounds string
	for _, p := range reading.Parts {
		sounds += p.Sound()
	}
	for _, p := range n.Parts {
		readings := []*Part{p}
		if p.Script == Kanji {
			readings = p.Readings()
		}
		if slices.ContainsFunc(readings, func(r *Part) bool {
			return strings.HasPrefix(sounds, r.Sound()) || strings.HasSuffix(sounds, r.Sound())
		}) {
			agreed++
		} else if len(readings) > 0 {
			denied++
		}
	}
	return agreed, denied
}

// pair makes the parts of a reading the twins of those of n.
func (n *Name) pair(reading *Name) {
	reading.with = append(reading.with, n.at)
	if len(n.Parts) == 1 && len(reading.Parts) == 2 && n.Parts[0].Guessed {
		if length := utf8.RuneCountInString(n.Parts[0].Text); length > 1 {
			n.cut(min(2, length-1))
		}
	}
	if len(n.Parts) == 2 && len(reading.Parts) == 1 && reading.Parts[0].Guessed && reading.Parts[0].Script != Latin {
		if at := n.cutInReading(ToKatakana(reading.Parts[0].Text)); at > 0 {
			reading.cut(at)
		}
	}
	if len(n.Parts) != len(reading.Parts) {
		return
	}
	twins := slices.Clone(reading.Parts)
	if len(twins) == 2 && twins[0].Script == Latin {
		forward, _ := (&Name{Parts: n.Parts[:1]}).support(&Name{Parts: twins[:1]})
		alsoForward, _ := (&Name{Parts: n.Parts[1:]}).support(&Name{Parts: twins[1:]})
		if agreed, _ := n.support(reading); forward+alsoForward == 0 && (agreed > 0 || twins[0].Role == Given) {
			slices.Reverse(twins)
		}
	}
	for i, p := range n.Parts {
		p.Twins, twins[i].Role, twins[i].Guessed = append(p.Twins, twins[i]), p.Role, p.Guessed
	}
}

// cutInReading finds where the surname ends in a reading without a space.
func (n *Name) cutInReading(reading string) int {
	length := utf8.RuneCountInString(reading)
	for i, p := range n.Parts {
		for _, r := range append(p.Readings(), p) {
			kana := ToKatakana(r.Text)
			if size := utf8.RuneCountInString(kana); size < length && i == 0 && strings.HasPrefix(reading, kana) {
				return size
			} else if size < length && i == 1 && strings.HasSuffix(reading, kana) {
				return length - size
			}
		}
	}
	return length - length/2 - max(0, 2-length)
}

// ReadAll reads the names among a record's mentions in their places. It returns them by their text,
// and as people: the columns of one name are joined, and a reading is paired with its kanji.
func ReadAll(mentions []Mention, known Memory) (byText map[string]*Name, people []Person) {
	byText = map[string]*Name{}
	var columns []Person
	for i, m := range mentions {
		if m.Label != record.Name || m.Field == nil && byText[m.Text] != nil {
			continue
		}
		var before Mention
		if i > 0 && mentions[i-1].Label == record.Name {
			before = mentions[i-1]
		}
		previous, n := byText[before.Text], ReadName(m.Text, ColumnRole(mentions, i), known)
		byText[m.Text], n.at = n, i
		if m.Field != nil {
			columns = addColumn(columns, n, m.Field)
			continue
		}
		for _, p := range n.Parts {
			p.Sex = SexBefore(m.Before)
			if p.Guessed && p.Script == Latin && titleBefore().MatchString(m.Before) {
				p.Role = Surname
			} else if p.Guessed && (p.Sex != Either || afterChild().MatchString(m.After)) && p.familiarity(Surname, known) <= p.familiarity(Given, known) {
				p.Role = Given
			}
		}
		if m.Follows && previous != nil && beforeReading().MatchString(m.Before) {
			pairUp([]Person{{Name: previous}, {Name: n, isReading: true}})
		}
		people = append(people, Person{Name: n, inText: true})
	}
	people = append(columns, people...)
	pairUp(people)
	return byText, people
}

// IsCalledAsChild reports whether the text after a name begins with ちゃん or くん.
func IsCalledAsChild(after string) bool { return afterChild().MatchString(after) }
