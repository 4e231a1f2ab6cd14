package termlist

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/format/column"
	"nanashi/internal/lang"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// Columns is a person's choice among those that Preview lists.
type Columns struct {
	// Labels has one for each column, in order. A column without one is left out.
	Labels []record.Label
	// Headed says that the table has a row of headers.
	Headed bool
}

// A Table shows the start of a file. A plain list has no columns.
type Table struct {
	Columns []TableColumn `json:"columns" nullable:"false"`
	Headed  bool          `json:"headed" doc:"The table is taken to have a row of headers."`
}

// A TableColumn has a Label if it is read without being chosen.
type TableColumn struct {
	Header string   `json:"header"`
	Label  string   `json:"label"`
	Values []string `json:"values" nullable:"false"`
}

// Preview lists the columns of a file. If headed is nil, well-known headers decide.
func Preview(file []byte, s Source, headed *bool) Table {
	const shownValues, shownColumns, shownRunes = 8, 500, 100
	table := Table{Columns: []TableColumn{}}
	rows, err := allRows(file, s.Encoding)
	if err != nil || isDocument(file) || !bytes.HasPrefix(file, zipSignature) && !hasColumns(rows) {
		return table // Reading it says what is wrong, if anything.
	}
	if table.Headed = slices.ContainsFunc(rows, hasKnownHeader); headed != nil {
		table.Headed = *headed
	}
	entries, _, _ := Read(file, s) // If that fails, no column is read without a choice.
	labels := make(map[string]record.Label, len(entries))
	for _, e := range entries {
		labels[e.Term] = e.Label
	}
	columns := columnsOf(rows, table.Headed)
	for _, c := range columns[:min(len(columns), shownColumns)] {
		shown, read := TableColumn{Header: c.Header, Values: []string{}}, 0
		for i, value := range c.Values {
			if label, ok := labels[value]; ok {
				if read++; 2*read >= len(c.Values) {
					shown.Label = string(label)
				}
			}
			if i < shownValues {
				runes := []rune(value)
				shown.Values = append(shown.Values, string(runes[:min(len(runes), shownRunes)]))
			}
		}
		table.Columns = append(table.Columns, shown)
	}
	return table
}

func allRows(file []byte, encoding string) (rows []record.Record, err error) {
	err = eachRow(file, encoding, column.IsHeader, func(row record.Record) error {
		rows = append(rows, row)
		return nil
	})
	return rows, err
}

func hasKnownHeader(row record.Record) bool {
	return row.Heading && slices.ContainsFunc(row.Fields, func(f record.Field) bool { return column.IsHeader(f.Text) || column.IsTermHeader(f.Text) })
}

// hasColumns is also true of two columns under unknown headers, unless the second holds labels.
func hasColumns(rows []record.Record) bool {
	pairs := 0
	for _, row := range rows {
		if second := cell(row, 2); second != "" {
			if _, isLabel := record.ParseLabel(text.Key(second)); !isLabel {
				pairs++
			}
		}
	}
	return isTable(rows) || 2*pairs > len(rows)
}

// columnsOf joins the columns of one header across sheets. Without headers, it goes by their places.
func columnsOf(rows []record.Record, headed bool) []TableColumn {
	var columns []TableColumn
	places := map[string]int{}
	for _, row := range rows {
		if headed && row.Heading {
			continue
		}
		for i, f := range row.Fields {
			if !headed {
				f.Column = "#" + strconv.Itoa(i+1)
			}
			place, met := places[f.Column]
			if !met {
				place, columns = len(columns), append(columns, TableColumn{Header: f.Column})
				places[f.Column] = place
			}
			if value := strings.Join(strings.Fields(f.Text), " "); value != "" {
				columns[place].Values = append(columns[place].Values, value)
			}
		}
	}
	return columns
}

func readColumns(file []byte, s Source) ([]lexicon.Entry, error) {
	rows, err := allRows(file, s.Encoding)
	if err != nil {
		return nil, err
	}
	var c collection
	columns := columnsOf(rows, s.Columns.Headed)
	for i, name := range s.Columns.Labels {
		switch label, known := record.ParseLabel(string(name)); {
		case name == "":
		case i >= len(columns) || !known || label.IsProtected() != s.Label.IsProtected():
			return nil, fault.New(fault.Invalid, "bad-term-column", "column %d is missing, or this dictionary does not take its label", i+1)
		case label.IsProtected() && column.IsPersonHeader(columns[i].Header):
			return nil, ErrPeople
		default:
			if err := c.add(label, slices.DeleteFunc(columns[i].Values, lang.IsPlaceholder)...); err != nil {
				return nil, err
			}
		}
	}
	if s.Label.IsIdentifier() {
		return c.entries, nil
	}
	return withSafeStems(c)
}
