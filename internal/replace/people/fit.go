package people

import (
	"cmp"
	"slices"
	"strings"

	"nanashi/internal/lang/names"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// A fit says how far the spelling of a mention speaks for a person.
type fit int

const (
	noFit fit = iota
	byInitials
	byNickname
	bySurname
	byGivenName
	byFullName
)

// hasFullName is also true of a surname and a given name from two columns.
func (p *Person) hasFullName() bool {
	stated := func(role names.Role) bool {
		return slices.ContainsFunc(p.forms, func(f *form) bool { return f.stated == role })
	}
	return slices.ContainsFunc(p.forms, (*form).isFull) || stated(names.Surname) && stated(names.Given)
}

func (p *Person) fit(f *form) fit {
	if p.label == record.Facility {
		return p.fitFacility(f)
	}
	for _, own := range p.forms {
		crossScript := len(own.parts) > 0 && len(f.parts) > 0 && own.parts[0].script != f.parts[0].script
		if (own.isFull() || f.isFull()) && (own.key == f.key || crossScript && shareOne(own.sounds, f.sounds)) {
			return byFullName
		}
	}
	switch {
	case len(f.parts) == 0:
		return p.fitInitials(f)
	case !f.isFull():
		return p.fitPart(f)
	case p.hasFullName():
		return p.fitFullName(f)
	}
	// The person is known by a part or by initials, which must all be this name's.
	whole, best := &Person{forms: []*form{f}, parts: f.parts}, noFit
	for _, own := range p.forms {
		found := whole.fit(own)
		if found == noFit && len(own.parts) > 0 {
			return noFit
		}
		best = max(best, found)
	}
	return best
}

// fitFullName lets either name have a middle name that the other lacks.
func (p *Person) fitFullName(f *form) fit {
	parts := p.parts
	var surnames, givenNames, strangers int
	for _, mine := range f.parts {
		at := slices.IndexFunc(parts, func(own part) bool { return mine.is(own) || mine.isShortFor(own) || own.isShortFor(mine) })
		switch {
		case at < 0:
			strangers++
		case mine.given:
			givenNames++
		default:
			surnames++
		}
	}
	opens := slices.ContainsFunc(parts, f.firstGiven().is) || givenNames > 0 && strangers == 0
	if strangers == 0 && surnames+givenNames > 1 || surnames > 0 && opens && p.hasForm(func(own *form) bool { return own.isFull() && len(own.parts) <= surnames+givenNames }) {
		return byFullName
	}
	return noFit
}

func (p *Person) hasForm(is func(*form) bool) bool { return slices.ContainsFunc(p.forms, is) }

func (f *form) firstGiven() part {
	return f.parts[max(slices.IndexFunc(f.parts, func(p part) bool { return p.given }), 0)]
}

// fitPart is for one word, with or without initials.
func (p *Person) fitPart(f *form) fit {
	word, parts, best := f.parts[0], p.parts, noFit
	kind := func(given bool) fit { return map[bool]fit{true: byGivenName, false: bySurname}[given] }
	for _, own := range p.forms {
		for i, piece := range own.parts {
			switch isMiddle := piece.given && !strings.Contains(own.text, `"`+piece.text+`"`) && i > slices.IndexFunc(own.parts, func(p part) bool { return p.given }); {
			case word.is(piece) && !own.isFull():
				best = max(best, kind(own.stated == names.Given || !own.mayBeSurname()))
			case word.is(piece) && !isMiddle:
				best = max(best, kind(piece.given))
			case word.isShortFor(piece) && !isMiddle, own.isFull() && word.isSlipFor(piece, own.firstGiven()), !own.isFull() && piece.isShortFor(word):
				best = max(best, byNickname)
			}
		}
		if is, given := f.endOf(own); is {
			best = max(best, kind(given))
		} else if is, given := own.endOf(f); is && !p.hasFullName() {
			best = max(best, kind(given))
		}
	}
	if best == noFit || f.initials == "" {
		return best
	}
	if !p.hasFullName() {
		if p.hasForm(func(own *form) bool { return own.initials != "" && own.initials[0] != f.initials[0] }) {
			return noFit
		}
		return best
	}
	if slices.ContainsFunc(parts, func(other part) bool { return !word.is(other) && other.startsWith(f.initials[0]) }) {
		return byGivenName
	}
	return noFit
}

// fitInitials takes them in either order. One letter alone fits too many.
func (p *Person) fitInitials(f *form) fit {
	if p.hasForm(func(own *form) bool { return own.key == f.key }) {
		return bySurname
	}
	if len(f.initials) < 2 {
		return noFit
	}
	first, last := f.initials[0], f.initials[len(f.initials)-1]
	if p.hasForm(func(own *form) bool {
		if len(own.parts) == 1 && own.initials != "" {
			return own.initials[0] == first && own.parts[0].startsWith(last)
		}
		given := own.isFull() && own.firstGiven().given
		surname := slices.IndexFunc(own.parts, func(p part) bool { return !p.given })
		return given && surname >= 0 && (own.firstGiven().startsWith(first) && own.parts[surname].startsWith(last) ||
			own.parts[0].script != names.Latin && own.firstGiven().startsWith(last) && own.parts[surname].startsWith(first))
	}) {
		return byInitials
	}
	return noFit
}

// sex goes by the given name where no title or relation has told it.
func (p *Person) sex() string {
	sex := p.traits.sex
	for _, f := range p.forms {
		sex = cmp.Or(sex, f.sex)
	}
	return sex
}

// mayBe reports whether the words around a partial name allow it to be this person's. Unless the
// patient is named in full, a relative's surname may be the patient's too.
func (p *Person) mayBe(told traits, how fit, patientNamed bool) bool {
	own, differ := p.traits, func(a, b string) bool { return a != "" && b != "" && a != b }
	bothStaff := own.isStaff() && told.isStaff() && (own.role == Staff || told.role == Staff)
	switch {
	case differ(string(own.role), string(told.role)) && !bothStaff, differ(own.kin, told.kin), differ(own.sex, told.sex):
		return false
	case how == byNickname, how == byGivenName && (p.hasFullName() || text.IsJapanese([]rune(p.forms[0].key)[0]) || !told.isStaff() && !own.isStaff() && told.sex == "" || own.role == told.role):
		return true
	case differ(p.sex(), told.sex):
		return false
	case own.role == told.role:
		return true
	}
	// A family shares its surname, and a doctor is not called さん.
	for _, pair := range [][2]traits{{own, told}, {told, own}} {
		a, b := pair[0], pair[1]
		if b.role == "" && (a.role == Family && (!patientNamed || own.role != Family) && (b.sex == "" || b.sex != a.sex) || b.lay && !a.lay && (a.role == Doctor || a.role == Nurse)) {
			return false
		}
	}
	return true
}
