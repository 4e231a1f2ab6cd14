package nanashi_test

import (
	"errors"
	"io"
	"slices"
	"testing"

	"nanashi"
)

func TestRowsAreTreatedByTheirColumns(t *testing.T) {
	engine, err := nanashi.New(nanashi.Options{Fast: true})
	if err != nil {
		t.Fatal(err)
	}
	run := func(end error) (texts []string, err error) {
		cells := [][2]string{{"", "まかべさん来院。"}, {"まかべ", ""}}
		next := func() (nanashi.Row, error) {
			if len(cells) == 0 {
				return nanashi.Row{}, end
			}
			row := cells[0]
			cells = cells[1:]
			return nanashi.Row{Fields: []nanashi.Field{{Column: "患者ID", Text: "481516"}, {Column: "氏名", Text: row[0]}, {Column: "memo", Text: row[1]}}}, nil
		}
		err = engine.AnonymizeRows(t.Context(), nanashi.Rows{Next: next}, func(row nanashi.Row) error {
			for _, f := range row.Fields {
				texts = append(texts, f.Text)
			}
			return nil
		})
		return texts, err
	}
	want := []string{"[ID-000001]", "", "[氏名1]さん来院。", "[ID-000001]", "[氏名1]", ""}
	if got, err := run(io.EOF); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
	if got, err := run(io.ErrUnexpectedEOF); !errors.Is(err, io.ErrUnexpectedEOF) || got != nil {
		t.Errorf("rows that break off gave %q, %v", got, err)
	}
}
