package ingest

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"nanashi/internal/record"
)

func TestRepeatsAndKeysAreKnownBeyondWhatMemoryHolds(t *testing.T) {
	const rows = entriesInMemory + 100
	row := func(line int, id int) record.Record {
		return record.Record{Sheet: 2, Line: line, Fields: []record.Field{{Column: "id", Text: strconv.Itoa(id)}}}
	}
	var many, few ledger
	defer many.close()
	long, short := newIdentifier("a.csv", "csv", "id", &many), newIdentifier("a.csv", "csv", "", &few)
	for i := range rows {
		if _, err := long.identify(row(i, i)); err != nil {
			t.Fatal(err)
		}
	}
	if len(many.first) != entriesInMemory {
		t.Errorf("%d entries are in memory", len(many.first))
	}
	for _, id := range []int{0, rows - 1} {
		first, _ := short.identify(row(1, id))
		second, _ := short.identify(row(2, id))
		again, err := long.identify(row(rows, id))
		if again.Digest != second.Digest || again.Digest == first.Digest {
			t.Errorf("row %d is not counted as a repeat", id)
		}
		if want := fmt.Sprintf("sheet 2 row %d and sheet 2 row %d have the same key", id, rows); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
