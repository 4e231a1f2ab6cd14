package review

import (
	"testing"

	"nanashi/internal/record"
)

func moved(span record.Span, field, start int32) record.Span {
	span.With = record.Place{Field: field, Start: start}
	return span
}

func TestAMovePointsAtTheStartOfItsMentionOrIsDropped(t *testing.T) {
	facility := record.Span{Start: 7, End: 8, Label: record.Facility}
	for to, want := range map[record.Place]record.Place{
		{Field: 1, Start: 3}:  {Field: 1, Start: 2},
		{Field: 1, Start: 10}: {Field: 1, Start: 9},
		{Field: 2, Start: 3}:  {Field: 2},
		{Field: 1, Start: 5}:  {},
		{Field: 1, Start: 7}:  {},
	} {
		got, err := inText(name(2, 4), facility, moved(name(9, 12), to.Field, to.Start)).Clean(note)
		if err != nil || got.Spans[0][2].With != want {
			t.Errorf("moved to %v: got %v, %v", to, got, err)
		}
	}
	phone := record.Span{Start: 13, End: 26, Label: record.Phone}
	for _, span := range []record.Span{moved(name(2, 4), 3, 0), moved(name(2, 4), 0, 2), moved(name(2, 4), 1, -1), moved(phone, 1, 13)} {
		if _, err := inText(span).Clean(note); codeOf(err) != "bad-result" {
			t.Errorf("%v: %v", span, err)
		}
	}
}

func TestAMoveIsADifference(t *testing.T) {
	plain, joined := inText(name(2, 4), name(9, 12)), inText(name(2, 4), moved(name(9, 12), 1, 2))
	if found := Differences(note, []Result{plain, joined}); len(found) != 1 || found[0].Start != 9 || found[0].Versions[1].Spans[0].With.Start != 2 {
		t.Errorf("got %v", found)
	}
	if found := Differences(note, []Result{joined, joined}); len(found) != 0 {
		t.Errorf("equal moves differ: %v", found)
	}
}

func TestMovesOutlastWithholdingAndMerging(t *testing.T) {
	w := Withheld{{0, name(2, 4)}}
	restored := w.Restored(note, inText(moved(name(3, 4), 2, 0), moved(name(9, 12), 1, 3)))
	if want := inText(moved(name(2, 4), 2, 0), moved(name(9, 12), 1, 2)); !restored.Equal(want) {
		t.Errorf("restored %v", restored)
	}
	finder := inText(moved(name(2, 4), 2, 0), moved(name(9, 12), 1, 2))
	if following := w.Following(note, inText(name(2, 4), name(9, 12)), finder); !following.Equal(finder) {
		t.Errorf("a miss makes a difference: %v", following)
	}
	if hiding := inText(name(2, 6)).Hiding(inText(moved(name(2, 4), 2, 0))); !hiding.Equal(inText(moved(name(2, 6), 2, 0))) {
		t.Errorf("merged %v", hiding)
	}
}
