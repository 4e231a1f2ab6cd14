package termlist

import (
	"slices"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

var lists = map[string]func([]byte, Source) ([]lexicon.Entry, error){
	"yakka": readYakka, "byomei": readByomei, "iyakuhin": readIyakuhin, "shinryo": readShinryo, "manbyo": readManbyo,
}

// readYakka reads the 薬価基準 list.
func readYakka(file []byte, s Source) ([]lexicon.Entry, error) {
	var drugs collection
	err := eachValue(file, s.Encoding, []string{"品名", "成分名"}, func(cells []string) error { return drugs.add(record.Drug, cells...) })
	if err != nil {
		return nil, err
	}
	return withStems(drugs)
}

// readManbyo reads the 万病辞書, down to its reliability level C.
func readManbyo(file []byte, s Source) ([]lexicon.Entry, error) {
	var c collection
	err := eachValue(file, s.Encoding, []string{"出現形", "信頼度LEVEL"}, func(cells []string) error {
		if !slices.Contains([]string{"s", "a", "b", "c"}, text.Key(cells[1])) {
			return nil
		}
		return c.add(record.Disease, cells[0])
	})
	if err == nil && len(c.entries) == 0 {
		err = fault.Errorf("manbyo-no-level", "no row has S, A, B or C under the header 信頼度LEVEL")
	}
	return c.entries, err
}

// readByomei reads the 傷病名 master.
func readByomei(file []byte, _ Source) ([]lexicon.Entry, error) {
	const code, name, shortName, uncoded = 3, 6, 8, "999"
	var c collection
	err := eachMasterRow(file, "B", shortName, func(row record.Record) error {
		if strings.TrimLeft(cell(row, code), "0") == uncoded {
			return nil
		}
		return c.add(record.Disease, cell(row, name), cell(row, shortName))
	})
	return c.entries, err
}

// readIyakuhin reads the 医薬品 master.
func readIyakuhin(file []byte, _ Source) ([]lexicon.Entry, error) {
	const name, fullName, genericName = 5, 35, 38
	var drugs collection
	err := eachMasterRow(file, "Y", name, func(row record.Record) error {
		return drugs.add(record.Drug, cell(row, name), cell(row, fullName), strings.TrimPrefix(cell(row, genericName), "【般】"))
	})
	if err != nil {
		return nil, err
	}
	return withStems(drugs)
}

// readShinryo reads the 診療行為 master.
func readShinryo(file []byte, _ Source) ([]lexicon.Entry, error) {
	const shortName, section, fullName = 5, 85, 113
	var c collection
	err := eachMasterRow(file, "S", shortName, func(row record.Record) error {
		label := record.Regimen
		// The fee schedule's sections for tests, imaging and pathology.
		if slices.Contains([]string{"D", "E", "N"}, cell(row, section)) {
			label = record.Test
		}
		return c.add(label, cell(row, shortName), cell(row, fullName))
	})
	return c.entries, err
}

// eachMasterRow visits the rows of a claims master, which has no header and gives
// its kind in column 2. Editions add columns, so only a least number is asked for.
func eachMasterRow(file []byte, kind string, columns int, visit func(record.Record) error) error {
	rows := 0
	err := eachRow(file, "cp932", nil, func(row record.Record) error {
		// An empty line, or the end-of-file mark of DOS.
		if !slices.ContainsFunc(row.Fields, func(f record.Field) bool { return strings.ContainsFunc(f.Text, text.IsWordy) }) {
			return nil
		}
		if cell(row, 2) != kind || len(row.Fields) < columns {
			return fault.Errorf("not-master-row", "not a row of this master, which has %s in column 2 and at least %d columns", kind, columns)
		}
		rows++
		return visit(row)
	})
	if err == nil && rows == 0 {
		return fault.Errorf("master-empty", "the master has no rows")
	}
	return err
}
