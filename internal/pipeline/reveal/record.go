package reveal

import (
	"cmp"
	"strings"

	"nanashi/internal/format/column"
	"nanashi/internal/format/fhir"
	"nanashi/internal/lang/names"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// A File reveals the name and the records of one file.
type File struct {
	*Index
	// inPath is the subject whose token is in the file's path, and given the one that the user named.
	inPath, given *Subject
}

// NewFile returns a file's folders and name with their originals, too. given may be nil.
func (x *Index) NewFile(place []string, given *Subject) (*File, []Revealed) {
	file, fields := &File{Index: x, given: given}, make([]*field, len(place))
	for i, name := range place {
		fields[i] = newField(name)
		file.inPath = cmp.Or(file.inPath, x.listen(fields[i], holder{}).one())
	}
	revealed := make([]Revealed, len(place))
	for i, f := range fields {
		f.isUnowned = true
		revealed[i] = x.reveal(f, func(*line) *Subject { return cmp.Or(file.inPath, given, x.sole) })
	}
	return file, revealed
}

// Records reveals each field of records that are about one subject unless they say otherwise:
// a row alone, or all of a document.
func (file *File) Records(records []record.Record) [][]Revealed {
	fields, owners := make([][]*field, len(records)), make([]*Subject, len(records))
	var told holder
	for i, r := range records {
		fields[i] = file.fieldsOf(r)
		if owners[i] = file.ownerOf(r); owners[i] == nil {
			for _, f := range fields[i] {
				told = file.listen(f, told)
			}
		}
	}
	revealed := make([][]Revealed, len(records))
	for i, r := range records {
		revealed[i] = make([]Revealed, len(r.Fields))
		for j, f := range fields[i] {
			owner := cmp.Or(file.subjectOfID(r.Fields[j].Subject), owners[i])
			revealed[i][j] = file.field(r.Fields[j], f, func(l *line) *Subject {
				return cmp.Or(owner, l.told.one(), file.inPath, file.given, told.one(), file.sole)
			})
		}
	}
	return revealed
}

// ownerOf goes by the subject's column or else, as its header may have changed, by the cells that are tokens.
func (file *File) ownerOf(r record.Record) *Subject {
	if s := file.subjectOfID(r.Subject); s != nil {
		return s
	}
	var owner holder
	for _, f := range r.Fields {
		if f.Column == "" || len(f.Text) > longestID {
			continue
		}
		if s := file.subjectOfToken(keyOf(strings.TrimSpace(f.Text))); s != nil {
			owner = owner.with(s)
		}
	}
	return owner.one()
}

const longestID = 64

// subjectOfID takes a token, or an ID that was kept as it is.
func (x *Index) subjectOfID(id string) *Subject {
	if id == "" {
		return nil
	}
	key := x.tokenKey(id)
	if _, isToken := x.tokens[key]; isToken {
		return x.subjectOfToken(key)
	}
	return x.subjects[id]
}

// tokenKey is keyOf for a value that may also be what FHIR has made of a token.
func (x *Index) tokenKey(value string) string {
	value = fhir.AsDerived(value)
	const shortestDerived = 24
	if len(value) < shortestDerived {
		return keyOf(value)
	}
	if x.derived == nil {
		x.derived = map[string]string{}
		for key, t := range x.tokens {
			if !t.bare {
				continue
			}
			for _, derived := range fhir.Derived(strings.ToUpper(strings.TrimPrefix(key, tagMark))) {
				x.derived[derived] = key
			}
		}
	}
	return cmp.Or(x.derived[value], keyOf(value))
}

func (x *Index) fieldsOf(r record.Record) []*field {
	fields := make([]*field, len(r.Fields))
	for i, source := range r.Fields {
		f := newField(source.Text)
		f.isCell, f.isKept = source.Column != "" && !r.Heading, source.Treatment == record.Keep
		f.isCaption, f.isUnowned = r.Heading || source.Kind == record.KindKey, r.Heading && r.Subject == ""
		if label, whole := source.Treatment.Label(); whole {
			f.label, f.slot.column = label, true
		}
		f.mayBeDays = x.counts && f.isCell && !source.Typed && suggestsDates(source.Column)
		fields[i] = f
	}
	placeNames(r, fields)
	return fields
}

// placeNames gives a slot to each cell of a name, since all parts of one have the same tag.
func placeNames(r record.Record, fields []*field) {
	type cell struct{ column, text string }
	type kind struct {
		text   string
		part   names.Role
		script names.Script
	}
	repeats, siblings := map[cell]int{}, map[kind]int{}
	for i, f := range fields {
		if f.label != record.Name {
			continue
		}
		source := &r.Fields[i]
		part, script := names.ColumnRole([]names.Mention{{Label: record.Name, Field: source}}, 0), scriptOfColumn(*source)
		at, k := cell{source.Column, f.text}, kind{f.text, part, script}
		f.slot = slot{column: true, part: part, script: script, repeat: repeats[at], sibling: siblings[k]}
		repeats[at]++
		siblings[k]++
	}
	for _, f := range fields {
		f.slot.siblings = siblings[kind{f.text, f.slot.part, f.slot.script}]
	}
}

var dateHeaders text.Memo[bool]

func suggestsDates(header string) bool {
	return dateHeaders.Get(header, func() bool {
		alone := []record.Record{{Fields: []record.Field{{Column: header}}}}
		return column.Settle(alone, column.Rules{}).Columns[0].Treatment == record.Treatment(record.Date)
	})
}

// field takes a typed date or token as a whole, since its replacement must be a valid one.
func (file *File) field(source record.Field, f *field, subjectOf func(*line) *Subject) Revealed {
	if source.Kind != record.KindTime && source.Kind != record.KindToken || len(f.lines) != 1 {
		return file.reveal(f, subjectOf)
	}
	w, label := newWriter(source.Text), record.Date
	var original string
	var why Why
	switch s := subjectOf(f.lines[0]); {
	case source.Kind == record.KindToken:
		key := file.tokenKey(source.Text)
		if original, label = file.tokens[key].original, record.ID; original == "" && strings.HasPrefix(key, tagMark) {
			why = Unknown
		}
	case s != nil:
		original, why = s.unshiftTime(source.Text)
	case file.shifts:
		// What is nobody's, as a batch's header is, has an offset of its own.
		if why = SeveralSubjects; file.subjects[""].find(keyOf(source.Text)) != nil {
			original, why = file.subjects[""].unshiftTime(source.Text)
		} else if len(source.Text) < len("2006") || !text.IsDigit(rune(source.Text[2])) {
			why = "" // A time of day.
		}
	}
	w.put(0, len([]rune(source.Text)), original, label, why)
	return w.finish()
}

// Output is what a writer needs of a field.
func (r Revealed) Output() record.Output { return record.Output{Text: r.Text, Replacements: r.edits} }
