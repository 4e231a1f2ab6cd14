package release

import (
	"slices"
	"strings"

	"nanashi/internal/detect"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/text"
)

// addSharedRows plans the rows that stand in a second file, and counts them for it.
func (p *plan) addSharedRows(rows []store.SharedRow, inSource map[int64]int) {
	p.shared = map[int64][]store.SharedRow{}
	for _, row := range rows {
		if p.holds(row.Record) {
			p.shared[row.Source] = append(p.shared[row.Source], row)
			inSource[row.Source]++
			p.Repeated++
		}
	}
}

// sharedRow returns a shared row for its file's writer. Each cell is written as its record's
// equal cell is, whatever was chosen for this file, so nothing that is hidden there is read here.
func (e *exporter) sharedRow(at store.SharedRow, inFile *detect.Known) (record.Record, []record.Output, error) {
	s, row, err := e.view.ReadSharedRow(at)
	if err != nil {
		return row, nil, err
	}
	counting := e.inventory
	e.inventory = nil // The record has been counted.
	own, err := e.recordOutputs(s)
	if e.inventory = counting; err != nil {
		return row, nil, err
	}
	type cell struct{ header, key string }
	cellOf := func(f record.Field) cell {
		if f.Kind == record.KindKey {
			return cell{text.Key(f.Column), "key " + f.Text}
		}
		return cell{header: text.Key(f.Column)}
	}
	partners := map[cell][]int{}
	for i, f := range s.Record.Fields {
		if strings.TrimSpace(f.Text) != "" {
			partners[cellOf(f)] = append(partners[cellOf(f)], i)
		}
	}
	outputs := make([]record.Output, len(row.Fields))
	for i, f := range row.Fields {
		found := partners[cellOf(f)]
		switch {
		case strings.TrimSpace(f.Text) == "":
			outputs[i].Text = f.Text
		case len(found) == 0: // The key of an empty value.
			heading := record.Record{Heading: true, Fields: []record.Field{{Text: f.Text}}}
			outputs[i] = e.Heading(heading, nil, inFile)[0]
		case s.Record.Fields[found[0]].Treatment == record.Drop:
			// A table's cell is only emptied, since its header stays.
			if f.Typed || slices.ContainsFunc(row.Fields, isKey) {
				row.Fields[i].Treatment = record.Drop
			}
		case f.Treatment != record.Drop:
			outputs[i] = own[found[0]]
		}
		if len(found) > 0 && strings.TrimSpace(f.Text) != "" {
			partners[cellOf(f)] = found[1:]
		}
	}
	return row, outputs, e.err
}

func isKey(f record.Field) bool { return f.Kind == record.KindKey }
