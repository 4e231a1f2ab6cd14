package replace

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"nanashi/internal/fault"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// MaxTableBytes is the size of the largest table that is read.
const MaxTableBytes = 1 << 20

// Parse reads a table. An error gives the line, but none of its content.
func Parse(toml string) (*Table, error) {
	if len(toml) > MaxTableBytes {
		return nil, fault.Errorf("table-too-large", "the table is larger than the limit of %d MB", MaxTableBytes>>20)
	}
	toml = strings.TrimPrefix(toml, "\uFEFF")
	t, err := parse(toml)
	if m, ok := errors.AsType[*mistake](err); ok {
		return nil, fault.AtLine(1+strings.Count(toml[:m.offset], "\n"), m.error)
	}
	return t, err
}

func parse(source string) (*Table, error) {
	var offset int
	for line := range strings.Lines(source) {
		if !utf8.ValidString(line) {
			return nil, &mistake{offset, fault.Errorf("table-not-utf8", "not UTF-8 text; save the table as UTF-8")}
		}
		offset += len(line)
	}
	settings, err := readSettings([]byte(source))
	if err != nil {
		return nil, err
	}
	t := &Table{}
	if settings, err = t.takeStandard(settings); err != nil {
		return nil, err
	}
	items, err := groupItems(settings)
	if err != nil {
		return nil, err
	}
	terms := map[string]bool{}
	for _, it := range items {
		if it.section == "labels" {
			err = t.addRule(it)
		} else {
			err = t.addEntry(it, terms)
		}
		if err != nil {
			return nil, err
		}
	}
	t.complete()
	return t, checkTOML([]byte(source))
}

// An item is one label or particular string, with its settings by key.
type item struct {
	section, name string
	offset        int
	settings      map[string]setting
}

// shorthand gives, for each section, the key that a bare value stands for.
var shorthand = map[string]string{"labels": "op", "strings": "text"}

func groupItems(settings []setting) ([]*item, error) {
	var items []*item
	byName := map[[2]string]*item{}
	for _, s := range settings {
		section := strings.ToLower(s.path[0])
		key, known := shorthand[section]
		switch {
		case !known, len(s.path) == 1 && !s.container:
			return nil, &mistake{s.offset, fault.Errorf("table-unknown-section", "unknown key or section; everything but standard goes under [labels] or [strings]")}
		case len(s.path) == 1:
			continue
		case len(s.path) > 3, len(s.path) == 3 && s.container:
			return nil, &mistake{s.offset, fault.Errorf("table-dotted-key", "unknown key; a string with dots in it needs double quotes")}
		case len(s.path) == 3:
			key = strings.ToLower(s.path[2])
		}
		name := [2]string{section, s.path[1]}
		it, met := byName[name]
		if !met {
			it = &item{section, s.path[1], s.offset, map[string]setting{}}
			items, byName[name] = append(items, it), it
		}
		if _, set := it.settings[key]; set || met && len(s.path) == 2 {
			return nil, &mistake{s.offset, fault.Errorf("table-key-twice", "this key is given twice")}
		}
		if !s.container {
			it.settings[key] = s
		}
	}
	return items, nil
}

// allow refuses any key but the given ones.
func (it *item) allow(keys ...string) error {
	for _, key := range slices.Sorted(maps.Keys(it.settings)) {
		if !slices.Contains(keys, key) {
			return &mistake{it.settings[key].offset, fault.Errorf("table-unknown-key", "unknown key; the keys here are: %s", strings.Join(keys, ", "))}
		}
	}
	return nil
}

func (t *Table) addRule(it *item) error {
	label, err := identifierLabel(it.name, it.offset)
	if err != nil {
		return err
	}
	r := &t.rules[indexOf(label)]
	if r.operation != nil {
		return &mistake{it.offset, fault.Errorf("table-label-twice", "%s is given twice", label)}
	}
	if r.operation, err = operationOf(it, label); err != nil {
		return err
	}
	if err := t.standard.checkOperation(r.operation, it.offset); err != nil {
		return err
	}
	if r.parameter == "" {
		return it.allow("op")
	}
	if err := it.allow("op", r.parameter); err != nil {
		return err
	}
	argument, given := it.settings[r.parameter]
	switch {
	case !given && !r.optional:
		return &mistake{it.offset, fault.Errorf("table-no-parameter", `write %s = { op = %q, %s = "..." }`, label, r.name, r.parameter)}
	case given && r.parameter == "char" && utf8.RuneCountInString(argument.value) != 1:
		return &mistake{argument.offset, fault.Errorf("table-bad-char", "char must be one character")}
	case given && r.operation == ageBandOperation && !isBandWidth(argument.value):
		return &mistake{argument.offset, fault.Errorf("table-bad-width", `width must be a number of years from "2" to "45"`)}
	}
	r.argument = argument.value
	return nil
}

func operationOf(it *item, label record.Label) (*operation, error) {
	name, given := it.settings["op"]
	var suitable []string
	for _, op := range operations {
		if op.only != "" && op.only != label {
			continue
		}
		if op.name == strings.ReplaceAll(text.Key(name.value), "_", "-") {
			return op, nil
		}
		suitable = append(suitable, op.name)
	}
	choices := strings.Join(suitable, ", ")
	if !given {
		return nil, &mistake{it.offset, fault.Errorf("table-no-op", "op is missing; %s takes: %s", label, choices)}
	}
	return nil, &mistake{name.offset, fault.Errorf("table-unknown-op", "unknown operation; %s takes: %s", label, choices)}
}

func (t *Table) addEntry(it *item, terms map[string]bool) error {
	if err := it.allow("label", "text"); err != nil {
		return err
	}
	key := text.Key(it.name)
	switch {
	case key == "":
		return &mistake{it.offset, fault.Errorf("table-empty-string", "the string is empty")}
	case terms[key]:
		return &mistake{it.offset, fault.Errorf("table-string-twice", "this string is given twice, counting width, case and spaces as equal")}
	}
	terms[key] = true
	entry := lexicon.Entry{Term: strings.TrimSpace(it.name), Label: record.Rare}
	if name, given := it.settings["label"]; given {
		var err error
		if entry.Label, err = identifierLabel(name.value, name.offset); err != nil {
			return err
		}
	}
	if replacement, given := it.settings["text"]; given {
		if err := t.strings.add(it.name, replacement.value); err != nil {
			return &mistake{replacement.offset, err}
		}
	}
	t.entries = append(t.entries, entry)
	return nil
}

func identifierLabel(name string, offset int) (record.Label, error) {
	label, _ := record.ParseLabel(text.Key(name))
	if !label.IsIdentifier() {
		return "", &mistake{offset, fault.Errorf("table-unknown-label", "unknown label; the labels are %v", record.IdentifierLabels)}
	}
	return label, nil
}
