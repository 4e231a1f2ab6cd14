package people

import (
	"cmp"
	"slices"
	"strings"

	"nanashi/internal/lang"
	"nanashi/internal/lang/names"
	"nanashi/internal/record"
)

// A meeting settles the mentions of one record.
type meeting struct {
	*Register
	owner    string
	record   record.Record
	mentions []Mention
	// partners has the mentions that the layout shows to be one person's: a reading, or the other half of a name.
	partners map[int][]int
	// settled has the mentions of each person so far.
	settled map[*Person][]int
}

// Meet returns the names and facilities of a record, in order, each with its person.
// A part of a name is matched only with the people of the same owner.
func (r *Register) Meet(owner string, rec record.Record, spans [][]record.Span) []Mention {
	m := meeting{Register: r, owner: owner, record: rec, settled: map[*Person][]int{}}
	all := names.MentionsOf(rec, spans)
	for i, one := range all {
		if one.Label != record.Name && one.Label != record.Facility || one.Field != nil && (lang.IsPlaceholder(one.Text) || one.Field.Kind == record.KindToken) {
			continue
		}
		next := Mention{Mention: one}
		stated := names.Unsure
		if one.Label == record.Name && !r.ByStrings {
			if next.told = traitsAt(one); one.Field != nil {
				stated = names.ColumnRole(all, i)
			}
		}
		next.form = r.read(one.Label, one.Text, stated)
		m.mentions = append(m.mentions, next)
	}
	if !r.ByStrings {
		m.findPartners()
	}
	order := make([]int, len(m.mentions))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return m.mentions[a].turn() - m.mentions[b].turn() })
	for _, i := range order {
		m.settle(i, 0)
	}
	return m.mentions
}

// turn puts those first that say most of who they are.
func (m *Mention) turn() int {
	f := m.form
	return slices.Index([]bool{
		m.Span.With == record.Place{} && m.told.subject,
		m.Span.With == record.Place{} && (f.isFull() || m.Field != nil || f.facility.kind != ""),
		m.Span.With == record.Place{} && len(f.parts) > 0 && (m.told.role != "" || f.initials != "" || f.uncut && !f.isSurname()),
		m.Span.With == record.Place{} && len(f.parts) > 0,
		m.Span.With == record.Place{},
		true,
	}, true)
}

func (m *meeting) findPartners() {
	pair := func(a, b int) {
		if m.partners == nil {
			m.partners = map[int][]int{}
		}
		m.partners[a], m.partners[b] = append(m.partners[a], b), append(m.partners[b], a)
	}
	var named []names.Mention
	var at []int
	others := 0
	for i, one := range m.mentions {
		if one.Label != record.Name || len(one.form.parts) == 0 {
			continue
		}
		if one.Field == nil {
			if i > 0 && isAlias(m.mentions[i-1], one) {
				pair(i-1, i)
			}
			continue
		}
		if named, at = append(named, one.Mention), append(at, i); !one.told.subject {
			others++
		}
	}
	if others > 0 && len(named) > 1 {
		for _, columns := range names.Partners(named) {
			pair(at[columns[0]], at[columns[1]])
		}
	}
}

// settle gives a mention its person. depth ends a circle of mentions that reviewers moved to each other.
func (m *meeting) settle(i, depth int) *Person {
	const longestChain = 20
	one := &m.mentions[i]
	if one.Person != nil {
		return one.Person
	}
	var p *Person
	if with, moved := m.movedTo(i); moved && with != i && depth < longestChain {
		p = m.settle(with, depth+1)
	} else if moved {
		one.told.apart = true
	} else {
		p = m.recognise(i)
	}
	if one.Person != nil {
		return one.Person
	}
	if p == nil {
		p = m.newPerson(one.Label)
	}
	m.give(i, p)
	return p
}

func (m *meeting) give(i int, p *Person) {
	one := &m.mentions[i]
	one.Person, p.traits, m.settled[p] = p, p.traits.with(one.told), append(m.settled[p], i)
	m.add(m.owner, p, one.form)
	for _, partner := range m.partners[i] {
		if other := m.mentions[partner]; other.Person == nil && other.Span.With == (record.Place{}) {
			m.give(partner, p)
		}
	}
}

// movedTo returns the mention whose person a reviewer has given this one, which is itself if it is to stand alone.
func (m *meeting) movedTo(i int) (int, bool) {
	to := m.mentions[i].Span.With
	if to == (record.Place{}) {
		return 0, false
	}
	with := slices.IndexFunc(m.mentions, func(other Mention) bool {
		return other.Label == m.mentions[i].Label && other.Index+1 == int(to.Field) && (other.Field != nil || other.Span.Start <= int(to.Start) && int(to.Start) < other.Span.End)
	})
	return with, with >= 0
}

// recognise returns the person whom a mention means, or nil for a new one.
func (m *meeting) recognise(i int) *Person {
	one := &m.mentions[i]
	equal := m.equal[lookup{string(one.Label), one.form.key}]
	if m.ByStrings {
		return equal
	}
	if own := m.index[lookup{m.owner, patientLookup}]; one.told.subject {
		for _, p := range own[max(len(own)-mostSharing, 0):] {
			if p.traits.subject && (len(m.settled[p]) > 0 || p.hasForm(func(f *form) bool { return f == one.form }) && one.form.isFull()) {
				return p // The subject's columns are all one person's.
			}
		}
	}
	if equal != nil && !equal.traits.apart && (one.form.isFull() || one.form.facility.kind != "") && len(m.partners[i]) == 0 {
		return equal
	}
	best, fitting, shared := m.fitting(i)
	switch {
	case len(fitting) == 1:
		return fitting[0]
	case len(fitting) == 0 && !shared && equal != nil && !equal.traits.apart && !slices.Contains(m.index[lookup{m.owner, one.form.offers[0]}], equal):
		return equal // In a scope of several subjects, equal strings still get equal replacements.
	case len(fitting) == 0:
		return nil
	case best == byFullName:
		return fitting[0]
	}
	if p := m.choose(i, fitting); p != nil {
		return p
	}
	if one.form.isFull() {
		return nil
	}
	// The doubtful mentions that are written alike stand together.
	one.told.apart = true
	for _, p := range m.candidates(m.owner, one.Label, one.form) {
		if p.traits.apart && p.forms[0].key == one.form.key && p.mayBe(one.told, bySurname, true) {
			return p
		}
	}
	return nil
}

// fitting returns the people whom a mention's spelling and surroundings both allow, and whether its spelling fits any.
func (m *meeting) fitting(i int) (best fit, fitting []*Person, shared bool) {
	one, fits := &m.mentions[i], map[*Person]fit{}
	patientNamed := slices.ContainsFunc(m.index[lookup{m.owner, patientLookup}], (*Person).hasFullName)
	for _, p := range m.candidates(m.owner, one.Label, one.form) {
		how := p.fit(one.form)
		// In Japanese only a title makes a nickname plain, and between two lone words only ちゃん or くん.
		if how == byNickname && !one.form.isFull() && one.form.parts[0].script != names.Latin && !names.IsCalledAsChild(one.After) && (!p.hasFullName() || !one.told.lay) &&
			!strings.HasSuffix(one.Text, "ちゃん") && !strings.HasSuffix(one.Text, "くん") {
			how = noFit
		}
		for _, partner := range m.partners[i] {
			// A surname column does not fit somebody with another given name.
			if other := m.mentions[partner].form; other.stated != one.form.stated && other.stated != names.Unsure && p.hasFullName() && p.fit(other) == noFit {
				how = noFit
			}
		}
		told := one.told
		told.sex = cmp.Or(told.sex, one.form.sex)
		if shared = shared || how != noFit; how == byFullName || how != noFit && !p.traits.apart && p.mayBe(told, how, patientNamed) && m.isNear(p, how) {
			fitting, fits[p], best = append(fitting, p), how, max(best, how)
		}
	}
	// A guess gives way to the name itself, and a part to the whole.
	return best, slices.DeleteFunc(fitting, func(p *Person) bool { return fits[p] < best && (best == byFullName || fits[p] < bySurname) }), shared
}

// isNear holds initials and nicknames to the people of their own record.
func (m *meeting) isNear(p *Person, how fit) bool {
	return how >= bySurname || len(m.settled[p]) > 0 || p.traits.subject && how == byNickname
}

// choose decides between people who share a name, by each test in turn that leaves some of them.
func (m *meeting) choose(i int, among []*Person) *Person {
	one := &m.mentions[i]
	told := one.told
	for _, prefers := range []func(*Person) bool{
		func(p *Person) bool { return told.role != "" && p.traits.role == told.role },
		func(p *Person) bool { return told.kin != "" && p.traits.kin == told.kin },
		func(p *Person) bool { return told.sex != "" && p.sex() == told.sex },
		func(p *Person) bool { return told.lay && p.traits.role == Patient },
		func(p *Person) bool { return len(m.settled[p]) > 0 },
		func(p *Person) bool {
			return slices.ContainsFunc(m.settled[p], func(j int) bool { return m.opensLineOf(j, i) })
		},
	} {
		if left := slices.DeleteFunc(slices.Clone(among), func(p *Person) bool { return !prefers(p) }); len(left) == 1 {
			return left[0]
		} else if len(left) > 1 {
			among = left
		}
	}
	return nil
}

// opensLineOf reports whether one mention stands shortly before another, on the same line.
func (m *meeting) opensLineOf(earlier, later int) bool {
	const reach = 200
	a, b := m.mentions[earlier], m.mentions[later]
	if earlier > later || a.Index != b.Index || a.Field != nil || b.Span.Start-a.Span.End > reach {
		return false
	}
	return a.Line == b.Line
}
