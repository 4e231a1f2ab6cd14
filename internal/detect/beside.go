package detect

import (
	"regexp"
	"slices"
	"strings"

	"nanashi/internal/detect/pattern"
	"nanashi/internal/format/column"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// This file finds what only its place beside a name gives away.

// listedBeside returns the short Japanese words that the dictionary has as names, and that
// stand in a closed list with a name: (岩瀬、森、南), 岩瀬/森.
func (p *passage) listedBeside() (found []record.Span) {
	const longest, links, opens, closes = 3, "、・/", "(:、・/ \n", ")、・/ \n"
	isEdge := func(marks string, i int) bool { return strings.ContainsRune(marks, p.at(i)) }
	for _, name := range p.findings {
		if name.Label != record.Name || name.Score < ruleThreshold || !isEdge(opens, name.Start-1) || !isEdge(closes, name.End) {
			continue
		}
		before, after := record.Span{Start: name.Start - 1, End: name.Start - 1}, record.Span{Start: name.End + 1, End: name.End + 1}
		for before.Len() < longest && text.IsKanji(p.at(before.Start-1)) {
			before.Start--
		}
		for after.Len() < longest && text.IsKanji(p.at(after.End)) {
			after.End++
		}
		for link, item := range map[int]record.Span{name.Start - 1: before, name.End: after} {
			if item.Len() > 0 && isEdge(links, link) && isEdge(opens, item.Start-1) && isEdge(closes, item.End) && p.isListedName(item) && !column.IsHeader(p.textOf(item)) && !slices.Contains(notNames, p.textOf(item)) {
				item.Label, item.Score, item.Reason = record.Name, ruleThreshold, record.Rule("layout")
				found = append(found, item)
			}
		}
	}
	return found
}

// ageAfterName is a number of 90 to 109 that is set off from a name and has no unit but years.
var ageAfterName = regexp.MustCompile(`^(?i)(?:\)|さん|様|氏)?[ (・,、\t|]{0,3}(9\d|10\d)(?:$|[)、。\n\t|]|[,.] | y(?:ea)?rs?\b| \P{Latin}| (\p{Latin}))`)

// agesAfterNames returns the high ages that lists give without a word: 平川スミ 91.
func (p *passage) agesAfterNames() (found []record.Span) {
	const reach = 16
	for _, name := range p.findings {
		if name.Label != record.Name || name.Score < ruleThreshold {
			continue
		}
		after := p.runes[name.End:min(len(p.runes), name.End+reach)]
		if !slices.Contains(after, '9') && !slices.Contains(after, '0') {
			continue
		}
		if m := ageAfterName.FindStringSubmatchIndex(string(after)); m != nil {
			// It may be a score or a room, so it gets a tag and no age group.
			age := placed(runeSpan(string(after), name.End, m[2], m[3]), record.Age)
			age.Score = ruleThreshold
			// Before a Latin word, a number from 100 is more often a room or a dose.
			if m[4] >= 0 && (age.Len() > 2 || pattern.HasUnit(p.runes, age)) {
				continue
			}
			found = append(found, age)
		}
	}
	return found
}

// kanaBefore and kanaAfter are two words in kana that are set off from a name.
var (
	kanaBefore = regexp.MustCompile(`(?:^|[^ぁ-ー])(([ぁ-ー]{2,6}) [ぁ-ー]{2,6})[ \t\n)]+$`)
	kanaAfter  = regexp.MustCompile(`^[ \t\n(]+(([ぁ-ー]{2,6}) [ぁ-ー]{2,6})(?:$|[^ぁ-ー\p{Han}])`)
)

// readingsBeside returns the readings of full names. The dictionary can read most surnames,
// but parents choose how a given name is read.
func (p *passage) readingsBeside() (found []record.Span) {
	const reach = 16
	for _, name := range p.findings {
		if name.Label != record.Name || name.Score < ruleThreshold || !text.IsKanji(p.at(name.Start)) || !slices.Contains(p.runes[name.Start:name.End], ' ') {
			continue
		}
		surname, _, _ := strings.Cut(p.textOf(name), " ")
		seek := func(shape *regexp.Regexp, from, to int) {
			near := string(p.runes[from:to])
			if m := shape.FindStringSubmatchIndex(near); m != nil && slices.Contains(text.NameReadings(surname), strings.Map(text.ToKatakana, near[m[4]:m[5]])) {
				found = append(found, placed(runeSpan(near, from, m[2], m[3]), record.Name))
			}
		}
		seek(kanaBefore, max(0, name.Start-reach), name.Start)
		seek(kanaAfter, name.End, min(len(p.runes), name.End+reach))
	}
	return found
}
