package release

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"nanashi/internal/detect"
	"nanashi/internal/record"
	"nanashi/internal/replace"
	"nanashi/internal/text"
	"nanashi/internal/workbench/release/groups"
	"nanashi/internal/workbench/release/manifest"
)

const (
	// maxListedColumns bounds the list where JSON keys are data.
	maxListedColumns = 400
	// longestHeader is in bytes. A longer one is a sentence, and no kind of item.
	longestHeader = 200
)

// An inventory counts what a release holds while that is written. A nil one counts nothing.
type inventory struct {
	manifest.Remaining
	records, japanese, withoutSubject int
	inText, inColumns                 map[record.Label]int
	// asTable and levels say in which forms each label was written.
	asTable map[record.Label]bool
	levels  map[record.Label][]groups.Level

	// source is being written, and replaced holds the cells of its headings that had an identifier.
	source   int64
	replaced []string
	met      map[manifest.Column]bool
	// found has the original headers.
	found []foundColumn
}

type foundColumn struct {
	manifest.Column
	kind   record.Kind
	source int64
}

func newInventory() *inventory {
	return &inventory{Remaining: manifest.Remaining{Columns: []manifest.Column{}, Protected: map[record.Label]int{}},
		inText: map[record.Label]int{}, inColumns: map[record.Label]int{}, met: map[manifest.Column]bool{},
		asTable: map[record.Label]bool{}, levels: map[record.Label][]groups.Level{}}
}

func (n *inventory) enter(source int64) {
	if n != nil {
		n.source, n.replaced = source, nil
	}
}

func (n *inventory) addHeading(rec record.Record, outputs []record.Output) {
	if n == nil {
		return
	}
	for i, f := range rec.Fields {
		if len(outputs[i].Replacements) > 0 && len(f.Text) <= longestHeader {
			n.replaced = append(n.replaced, strings.TrimSpace(f.Text))
		}
	}
}

func (n *inventory) addRecord(rec record.Record, spans [][]record.Span, outputs []record.Output) {
	if n == nil {
		return
	}
	n.records++
	if rec.Subject == "" {
		n.withoutSubject++
	}
	if slices.ContainsFunc(rec.Fields, func(f record.Field) bool {
		return strings.ContainsFunc(f.Column, text.IsJapanese) || strings.ContainsFunc(f.Text, text.IsJapanese)
	}) {
		n.japanese++
	}
	for i, f := range rec.Fields {
		if f.Kind != record.KindKey {
			n.addColumn(f, rec, outputs)
		}
		if f.Treatment != record.Drop {
			n.addForms(f, outputs[i])
		}
		switch label, whole := f.Treatment.Label(); {
		case !whole && f.Treatment != record.Drop:
			n.addText(spans[i], outputs[i].Replacements)
		case !whole || len(outputs[i].Replacements) == 0:
		case f.Kind == record.KindTime:
			n.TypedDates++
		default:
			n.inColumns[label]++
		}
	}
}

// tagged is how a tag, which any operation falls back on, starts.
var tagged = regexp.MustCompile(`^\[[\pL-]+\d+\]`)

func (n *inventory) addForms(f record.Field, o record.Output) {
	var runes []rune
	for _, r := range o.Replacements {
		switch label, level := r.Span.Label, groups.Level(r.Level); {
		case level == "" && !n.asTable[label] && f.Kind != record.KindTime:
			if runes == nil {
				runes = []rune(o.Text)
			}
			n.asTable[label] = !tagged.MatchString(string(runes[r.Start:r.End]))
		case level != "" && label != record.Rare && !slices.Contains(n.levels[label], level):
			n.levels[label] = append(n.levels[label], level)
		}
	}
}

func (n *inventory) addText(spans []record.Span, made []record.Replacement) {
	for _, span := range spans {
		if span.Label.IsProtected() && !isReplaced(span, made) {
			n.Protected[span.Label]++
		}
	}
	for _, r := range made {
		if r.Span.Reason != record.ByColumn { // A value that the groups generalised is in their figures.
			n.inText[r.Span.Label]++
		}
	}
}

// isReplaced is true of a protected term that the sweep or a rare term has overruled.
func isReplaced(span record.Span, made []record.Replacement) bool {
	i, _ := slices.BinarySearchFunc(made, span.Start+1, func(r record.Replacement, end int) int { return r.Span.End - end })
	return i < len(made) && made[i].Span.Overlaps(span)
}

// addColumn leaves unnamed a header that holds a heading or JSON key with an identifier,
// since that may not be found again outside its place.
func (n *inventory) addColumn(f record.Field, rec record.Record, outputs []record.Output) {
	column := manifest.Column{Header: f.Column, Treatment: cmp.Or(f.Treatment, record.FreeText)}
	switch {
	case f.Column == "":
		n.PlainText = true
		return
	case n.met[column]:
		return
	case len(n.met) == maxListedColumns || len(f.Column) > longestHeader:
		n.MoreColumns = true
		return
	}
	n.met[column] = true
	unsafe := slices.ContainsFunc(n.replaced, func(cell string) bool { return strings.Contains(f.Column, cell) })
	for i, key := range rec.Fields {
		unsafe = unsafe || key.Kind == record.KindKey && len(outputs[i].Replacements) > 0 && strings.Contains(f.Column, key.Text)
	}
	if unsafe {
		n.MoreColumns = true
	} else {
		n.found = append(n.found, foundColumn{column, f.Kind, n.source})
	}
}

func (n *inventory) language() manifest.Language {
	if 2*n.japanese >= n.records {
		return manifest.Japanese
	}
	return manifest.English
}

func (n *inventory) rules(table *replace.Table) (rules []manifest.Rule) {
	for _, label := range record.IdentifierLabels {
		rule := manifest.Rule{Label: label, Operation: table.Operation(label), InText: n.inText[label], InColumns: n.inColumns[label], Levels: n.levels[label]}
		rule.NoneAsTable = rule.InText+rule.InColumns > 0 && !n.asTable[label] && rule.Operation != "tag" && rule.Operation != "role"
		rules = append(rules, rule)
	}
	return rules
}

// remaining completes the inventory with its headers, which it anonymizes as headings.
func (e *exporter) remaining() (_ manifest.Remaining, err error) {
	remaining := e.inventory.Remaining
	var source int64
	var inFile *detect.Known
	for _, c := range e.inventory.found {
		if c.source != source {
			if inFile, err = e.knownInFile(c.source); err != nil {
				return remaining, err
			}
			source = c.source
		}
		if e.grouping != nil {
			c.Level = e.grouping.LevelOf(record.Field{Column: c.Header, Treatment: c.Treatment, Kind: c.kind})
		}
		c.Header = e.Header(c.Header, inFile)
		switch label, whole := c.Treatment.Label(); {
		case !whole:
		case c.kind == record.KindTime:
			c.Operation = e.Table.TypedDateOperation()
		case label == record.ID || c.kind == record.KindToken:
			c.Operation = manifest.IDToken
		default:
			c.Operation = e.Table.Operation(label)
		}
		if !slices.Contains(remaining.Columns, c.Column) {
			remaining.Columns = append(remaining.Columns, c.Column)
		}
	}
	return remaining, nil
}
