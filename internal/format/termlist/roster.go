package termlist

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/format/charset"
	"nanashi/internal/format/column"
	"nanashi/internal/lang"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// ReadAny returns the terms of a file whose layout nobody has named: a plain list, or a table
// such as a staff roster or a formulary, whose columns are known by their headers and values.
// The label is that of Source.
func ReadAny(file []byte, encoding string, label record.Label) ([]lexicon.Entry, error) {
	if isDocument(file) {
		return nil, ErrNoList
	}
	return readAny(file, Source{Encoding: encoding, Label: label})
}

func readAny(file []byte, s Source) ([]lexicon.Entry, error) {
	encoding, label := s.Encoding, s.Label
	rows, err := allRows(file, encoding)
	var c collection
	switch _, garbled := errors.AsType[*charset.Error](err); {
	case garbled:
	case !bytes.HasPrefix(file, zipSignature) && (err != nil || !isTable(rows)):
		c.entries, err = readPlain(file, s)
	case err != nil:
	case label.IsIdentifier():
		err = c.addPeople(rows)
	case slices.ContainsFunc(rows, hasNameHeader):
		err = ErrPeople
	default:
		err = c.addTerms(rows, label)
	}
	if err != nil || label.IsIdentifier() {
		return c.entries, err
	}
	return withSafeStems(c)
}

// withSafeStems leaves out the stems that could be names.
func withSafeStems(c collection) ([]lexicon.Entry, error) {
	listed := len(c.entries)
	all, err := withStems(c)
	if err != nil {
		return nil, err
	}
	return append(all[:listed], slices.DeleteFunc(all[listed:], func(e lexicon.Entry) bool { return couldBeName(e.Term) })...), nil
}

// hasNameHeader leaves out a bare "name", which a formulary has too.
func hasNameHeader(row record.Record) bool {
	return row.Heading && slices.ContainsFunc(row.Fields, func(f record.Field) bool { return column.IsPersonHeader(f.Text) })
}

// isTable tells a table from a list, whose terms may hold a comma or have a label after them.
func isTable(rows []record.Record) bool {
	var filled, labelled, wide int
	var headed bool
	for _, row := range rows {
		cells := slices.DeleteFunc(slices.Clone(row.Fields), func(f record.Field) bool { return strings.TrimSpace(f.Text) == "" })
		filled += min(len(cells), 1)
		if len(cells) < 2 {
			continue
		}
		if lexicon.IsListHeader(cells[0].Text + "," + cells[1].Text) {
			return false
		}
		if _, ok := record.ParseLabel(text.Key(cells[1].Text)); ok && !column.IsHeader(cells[0].Text) && (!row.Heading || len(cells) == 2) {
			labelled++
		} else if row.Heading && slices.ContainsFunc(cells, func(f record.Field) bool { return column.IsHeader(f.Text) }) {
			headed = true
		}
		if len(cells) > 2 {
			wide++
		}
	}
	return labelled == 0 && (headed || filled > 1 && 5*wide >= 4*filled)
}

// distinctive is a number that no dose or lab value equals, as a short extension would.
var distinctive = regexp.MustCompile(`\d{7}|\d-\d+-\d|[A-Za-z]-?\d{4}|@`)

func (c *collection) addPeople(rows []record.Record) error {
	planner := column.Planner{Emit: func(row record.Record) error {
		var parts []string
		for _, f := range row.Fields {
			label, _ := f.Treatment.Label()
			// The first row of a table without a header is taken for one.
			value := strings.TrimSpace(text.FoldString(f.Text))
			if row.Heading && !column.IsHeader(value) && column.IsPersonName(value) {
				label = record.Name
			}
			if label == record.Name && !lang.IsPlaceholder(value) {
				parts = append(parts, f.Text)
			} else if slices.Contains([]record.Label{record.ID, record.Phone, record.Email}, label) && distinctive.MatchString(value) {
				if err := c.add(label, f.Text); err != nil {
					return err
				}
			}
		}
		return c.add(record.Name, parts...)
	}}
	if err := planner.Read(each(rows)); err != nil {
		return err
	}
	if len(c.entries) == 0 {
		return fault.Errorf("no-name-column", "no column of the table holds names or IDs: head one 氏名 or name, or write one term a line")
	}
	return nil
}

var drugHeader = regexp.MustCompile(`薬|品|成分|一般名|drug|medic|generic|brand|ingredient|product`)

func (c *collection) addTerms(rows []record.Record, label record.Label) error {
	labels := map[string]record.Label{}
	for _, row := range rows {
		for _, f := range row.Fields {
			if _, met := labels[f.Column]; !met {
				if labels[f.Column] = ""; column.IsTermHeader(f.Column) {
					if labels[f.Column] = label; drugHeader.MatchString(text.Key(f.Column)) {
						labels[f.Column] = record.Drug
					}
				}
			}
			if own := labels[f.Column]; own != "" && !row.Heading && !couldBeName(f.Text) {
				if err := c.add(own, f.Text); err != nil {
					return err
				}
			}
		}
	}
	if len(c.entries) == 0 {
		return fault.Errorf("no-term-column", "no column of the table holds terms: head one 薬品名, 病名, drug or diagnosis, or write one term a line")
	}
	return nil
}

func each(rows []record.Record) func() (record.Record, error) {
	return func() (row record.Record, err error) {
		if len(rows) == 0 {
			return row, io.EOF
		}
		row, rows = rows[0], rows[1:]
		return row, nil
	}
}
