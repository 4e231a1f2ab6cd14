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

// A Role is what a person is in the story of a subject.
type Role string

// The roles. That of most people is not told.
const (
	Patient Role = "patient"
	Family  Role = "family"
	Doctor  Role = "doctor"
	Nurse   Role = "nurse"
	Staff   Role = "staff"
)

// traits are what the words around a mention say of a person, or those around all of them.
type traits struct {
	role Role
	// kin is how a relative is related: spouse, parent, child, sibling or other.
	kin string
	// sex is "f" or "m", if it is told.
	sex string
	// lay is set by さん or Mr, and subject by a column with the subject's own name.
	lay, subject bool
	// apart is set for somebody whom no other mention is taken for.
	apart bool
}

// with returns t and what more other tells.
func (t traits) with(other traits) traits {
	if other.subject || t.role == Staff && (other.role == Doctor || other.role == Nurse) {
		t.role = other.role
	}
	return traits{cmp.Or(t.role, other.role), cmp.Or(t.kin, other.kin), cmp.Or(t.sex, other.sex), t.lay || other.lay, t.subject || other.subject, t.apart || other.apart}
}

func (t traits) isStaff() bool { return t.role == Doctor || t.role == Nurse || t.role == Staff }

// String is how a mapping keeps them.
func (t traits) String() string {
	flag := func(set bool, word string) string { return map[bool]string{true: word}[set] }
	return strings.Join(strings.Fields(strings.Join([]string{string(t.role), t.kin, t.sex, flag(t.lay, "lay"), flag(t.subject, "subject"), flag(t.apart, "apart")}, " ")), ",")
}

func parseTraits(written string) (t traits) {
	for word := range strings.SplitSeq(written, ",") {
		switch word {
		case "f", "m":
			t.sex = word
		case "lay", "subject", "apart":
			t = t.with(traits{role: t.role, lay: word == "lay", subject: word == "subject", apart: word == "apart"})
		case "spouse", "parent", "child", "sibling", "other":
			t.kin = word
		default:
			t.role = Role(word)
		}
	}
	return t
}

// A cue is a word that tells something of the name beside it.
type cue struct {
	word string
	traits
}

func cues(lists map[string]traits) (all []cue) {
	for list, told := range lists {
		for _, word := range lang.Words(list) {
			all = append(all, cue{word, told})
		}
	}
	slices.SortFunc(all, func(a, b cue) int { return cmp.Or(len(b.word)-len(a.word), strings.Compare(a.word, b.word)) })
	return all
}

var (
	relatives = func() []cue {
		kin := func(how, sex string) traits { return traits{role: Family, kin: how, sex: sex} }
		return cues(map[string]traits{
			"wives": kin("spouse", "f"), "husbands": kin("spouse", "m"), "spouses": kin("spouse", ""), "mothers": kin("parent", "f"), "fathers": kin("parent", "m"),
			"daughters": kin("child", "f"), "sons": kin("child", "m"), "sisters": kin("sibling", "f"), "brothers": kin("sibling", "m"),
			"other-women": kin("other", "f"), "other-men": kin("other", "m"), "other-relatives": kin("", ""), "not-relatives": {},
		})
	}()
	rolesBefore = cues(map[string]traits{"doctor-before": {role: Doctor}, "nurse-before": {role: Nurse}, "staff-before": {role: Staff}, "patient-before": {role: Patient}})
	rolesAfter  = cues(map[string]traits{"doctor-after": {role: Doctor}, "nurse-after": {role: Nurse}, "staff-after": {role: Staff}, "patient-after": {role: Patient}})
	captions    = cues(map[string]traits{"subject-line-captions": {role: Patient}})
	layBefore   = cues(map[string]traits{"men-before": {lay: true, sex: "m"}, "women-before": {lay: true, sex: "f"}})
	layAfter    = cues(map[string]traits{"lay-after": {lay: true}})
)

// endsIn finds the cue that a text ends with, as a whole word, and returns the text before it.
func endsIn(s string, among []cue) (told traits, rest string, found bool) {
	for _, c := range among {
		if rest, ok := strings.CutSuffix(s, c.word); ok {
			if last, _ := utf8.DecodeLastRuneInString(rest); !text.SameRun(last, rune(c.word[0])) {
				return c.traits, rest, true
			}
		}
	}
	return traits{}, s, false
}

// startsWith is endsIn for the start of a text, and returns the text after the cue.
func startsWith(s string, among []cue) (told traits, rest string, found bool) {
	for _, c := range among {
		if rest, ok := strings.CutPrefix(s, c.word); ok {
			if next, _ := utf8.DecodeRuneInString(rest); !text.SameRun(rune(c.word[len(c.word)-1]), next) {
				return c.traits, rest, true
			}
		}
	}
	return traits{}, s, false
}

// teaches matches where a 先生 belongs, unless that is a department or a practice.
var teaches = regexp.MustCompile(`[^科院医ク所ー来棟治当直]の$`)

// particulars are an age and a sex, or a birth date, as they follow the name of a patient.
var particulars = regexp.MustCompile(`^[ ,、(/]*(?:\d{1,3} ?(?:歳|才|y/?o|y\b|yrs?\b|years? old|[mf]\b)|[男女]性?[ ,、・/]*\d|[mf][ ,/]+\d|is an? \d{1,3}[- ]y|d\.?o\.?b\b|mrn\b|生年月日)`)

// traitsAt reads the words around a name, or the header above it.
func traitsAt(m names.Mention) traits {
	if m.Field != nil {
		return headers.Get(m.Field.Column, func() traits { return traitsOfColumn(m.Field.Column) })
	}
	title, before, _ := endsIn(strings.TrimRight(strings.ToLower(m.Before), " "), layBefore)
	honorific, after, _ := startsWith(strings.TrimLeft(strings.ToLower(text.FoldString(m.After)), " "), layAfter)
	lay := title.with(honorific)
	leading, trailing := roleBefore(before, !m.Follows), roleAfter(after)
	if leading.role == "" && strings.HasPrefix(after, "先生") && teaches.MatchString(before) {
		return lay
	}
	if leading.role == "" && trailing.role == "" && particulars.MatchString(after) {
		return traits{role: Patient}.with(lay)
	}
	// 先生 is also a teacher, whom a word before the name tells, and a word that is set off may be the next name's.
	if leading.role == Staff && strings.HasPrefix(after, "先生") || trailing.role == "" || leading.role != "" && strings.ContainsAny(after[:1], " ,(") {
		return leading.with(lay)
	}
	return trailing.with(lay)
}

func roleBefore(before string, mayOpenLine bool) traits {
	near := strings.TrimRight(before, " :・(【】])=")
	if told, _, found := endsIn(strings.TrimRight(near, "のは"), rolesBefore); found && (told.role == Doctor || !strings.HasSuffix(near, "は")) &&
		(!strings.Contains(before[len(near):], ")") || strings.HasSuffix(strings.TrimRight(before, " "), ":")) {
		return told
	}
	relation := strings.TrimSuffix(strings.TrimSuffix(strings.TrimRight(near, "の,"), "さん"), "様")
	if told, _, found := endsIn(relation, relatives); found && !strings.Contains(before[len(near):], ")") {
		return told
	}
	told, rest, _ := endsIn(near, captions)
	if rest = strings.TrimRight(rest, " 【[■・*"); near != before && (strings.HasSuffix(rest, "\n") || rest == "" && mayOpenLine) {
		return told
	}
	return traits{}
}

func roleAfter(after string) traits {
	inside := strings.TrimLeft(after, " ,(")
	setOff := strings.ContainsAny(after[:len(after)-len(inside)], ",(")
	told, rest, found := startsWith(inside, rolesAfter)
	if !found && setOff {
		told, rest, found = startsWith(strings.TrimPrefix(strings.TrimPrefix(inside, "his "), "her "), relatives)
	}
	// A word that has a value of its own is the caption of the next name, and one in a list may be another person.
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(rest, " "))
	spaced := len(inside) < len(after) && !setOff
	switch closed := rest == "" || strings.ContainsRune("),.、。\n;/", next); {
	case !found, next == ':' && len(inside) < len(after), (told.role == Family || told.role == Patient) && (!closed || !setOff):
		return traits{}
	case !closed && (strings.HasPrefix(inside, "dr") && len(inside) < len(after) || spaced && (told.role == Staff || text.IsJapanese(next) && !text.IsHiragana(next) && strings.HasPrefix(rest, " "))):
		return traits{}
	case strings.HasPrefix(inside, "dr.") && len(inside) < len(after) && len(rest) > 1 && text.IsWordy([]rune(strings.TrimLeft(rest, ". ") + " ")[0]):
		return traits{}
	}
	return told
}

var headers text.Memo[traits]

func traitsOfColumn(header string) traits {
	if lang.OwnColumn(header) == lang.OwnName {
		return traits{role: Patient, subject: true}
	}
	header = strings.ToLower(text.FoldString(header))
	words := " " + strings.Join(strings.FieldsFunc(header, func(r rune) bool { return !text.IsWordy(r) }), " ") + " "
	for _, c := range slices.Concat(relatives, rolesBefore) {
		if c.role != Patient && (strings.Contains(words, " "+c.word+" ") || c.word[0] >= utf8.RuneSelf && strings.Contains(words, c.word)) {
			return c.traits
		}
	}
	return traits{}
}
