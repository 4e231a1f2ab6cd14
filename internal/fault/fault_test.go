package fault

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"testing"
)

func TestAStoredFaultKeepsItsValuesAndCauses(t *testing.T) {
	type label string
	err := fmt.Errorf("a.csv: %w", AtLine(3, Errorf("bad.label", "use %v, not %q: %w", []label{"A", "B"}, "C", io.EOF)))
	if !errors.Is(err, io.EOF) {
		t.Error("the cause is not wrapped")
	}
	got, _ := json.Marshal(Decode(Encode(err)))
	const want = `{"code":"at-line","message":"a.csv: line 3: use [A B], not \"C\": EOF","values":[3,` +
		`{"code":"bad","message":"use [A B], not \"C\": EOF","values":[["A","B"],"C",{"code":"unworded","message":"EOF"}],"variant":"label"}]}`
	if string(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestAMessageOfAnEarlierVersionIsKept(t *testing.T) {
	for _, stored := range []string{"line 2: not valid JSON", `"a": 100% bad`, "{}"} {
		if f := Decode(stored); f.Code != "stored-message" || f.Message != stored || f.Values[0] != stored {
			t.Errorf("%q became %+v", stored, f)
		}
	}
}
