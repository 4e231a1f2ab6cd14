package replace

import (
	"slices"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/text"
)

// A Standard is a set of rules that a table is written to support.
type Standard string

// A table that names no standard is plain masking.
const (
	Kamei      Standard = "kamei"
	Tokumei    Standard = "tokumei"
	SafeHarbor Standard = "safe-harbor"
)

// Standard returns the standard that the table names, if any.
func (t *Table) Standard() Standard { return t.standard }

// OneTimeKey reports whether each output needs a key of its own, with Shuffled tokens.
func (s Standard) OneTimeKey() bool { return s == Tokumei || s == SafeHarbor }

// CheckKey says why a key that outlasts the output cannot be used, if it cannot.
func (s Standard) CheckKey() error {
	switch s {
	case Tokumei:
		return fault.Errorf("tokumei-takes-no-key", "a tokumei table takes no key file: the secret behind anonymized information must be destroyed, so each output has one of its own")
	case SafeHarbor:
		return fault.Errorf("safe-harbor-takes-no-key", "a safe-harbor table takes no key file: a code must not derive from the person's own data, as keyed tokens do")
	}
	return nil
}

// CheckMapping says why no mapping may be kept, if none may.
func (s Standard) CheckMapping() error {
	if s.OneTimeKey() {
		return fault.Errorf("keeps-no-mapping", "a %s table keeps no mapping: nobody may be able to find the way back", s)
	}
	return nil
}

// CheckReveal says why a mapping that was made under s may not be used to find the originals.
func (s Standard) CheckReveal() error {
	if s == Kamei {
		return fault.Errorf("kamei-mapping", "the mapping was made under kamei, and the Act forbids matching 仮名加工情報 with other information to identify a person")
	}
	return s.CheckMapping()
}

// beyondSafeHarbor lists the operations that leave more of an identifier than Safe Harbor allows.
var beyondSafeHarbor = []string{"token", "shift", "year-month", "municipality", "area-code"}

// takeStandard sets the table's standard, and returns the other settings.
func (t *Table) takeStandard(settings []setting) (others []setting, err error) {
	for _, s := range settings {
		named := strings.EqualFold(s.path[len(s.path)-1], "standard")
		standard := Standard(strings.ReplaceAll(text.Key(s.value), "_", "-"))
		known := slices.Contains([]Standard{Kamei, Tokumei, SafeHarbor}, standard)
		switch {
		case named && known && len(s.path) > 1:
			// Below [strings] it would pass for a string, and the table for one without a standard.
			return nil, &mistake{s.offset, fault.Errorf("table-standard-below", "standard goes at the top, before [labels] and [strings]")}
		case !named || len(s.path) > 1:
			others = append(others, s)
		case t.standard != "":
			return nil, &mistake{s.offset, fault.Errorf("table-key-twice", "this key is given twice")}
		case !known:
			return nil, &mistake{s.offset, fault.Errorf("table-unknown-standard", "unknown standard; the standards are %q, %q and %q", Kamei, Tokumei, SafeHarbor)}
		default:
			t.standard = standard
		}
	}
	return others, nil
}

// checkOperation keeps a table from naming a standard that it plainly breaks.
func (s Standard) checkOperation(op *operation, offset int) error {
	if s == SafeHarbor && slices.Contains(beyondSafeHarbor, op.name) {
		return &mistake{offset, fault.Errorf("table-beyond-safe-harbor", "safe-harbor does not allow %s; choose another operation, or remove the standard", op.name)}
	}
	return nil
}
