package termlist

import (
	"errors"
	"fmt"
	"testing"

	"nanashi/internal/record"
)

func TestPreviewShowsWhatIsReadUnasked(t *testing.T) {
	for file, want := range map[string]string{
		"氏名,所属\n鴨志田 剛,外科\n楠 千夏,内科\n":    "{[{氏名 NAME [鴨志田 剛 楠 千夏]} {所属  [外科 内科]}] true}",
		"甲,乙\nひだまり,北\n":                 "{[{#1  [甲 ひだまり]} {#2  [乙 北]}] false}",
		"髙梨\n雲母坂,NAME\nひだまり,FACILITY\n": "{[] false}",
	} {
		if got := fmt.Sprint(Preview([]byte(file), Source{Label: record.Name}, nil)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestChosenColumns(t *testing.T) {
	read := func(file string, dictionary record.Label, headed bool, labels ...record.Label) (terms string, err error) {
		entries, _, err := Read([]byte(file), Source{Label: dictionary, Columns: &Columns{labels, headed}})
		for _, e := range entries {
			terms += e.Term + "=" + string(e.Label) + " "
		}
		return terms, err
	}
	const table = "甲,乙,丙\n鴨志田 剛,北,ひだまり\n楠 千夏,南,なし\n"
	if got, err := read(table, record.Name, true, record.Name, "", record.Facility); got != "鴨志田 剛=NAME 楠 千夏=NAME ひだまり=FACILITY " {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err := read("鴨志田 剛,北\n楠 千夏,南\n", record.Name, false, record.Name); got != "鴨志田 剛=NAME 楠 千夏=NAME " {
		t.Errorf("without headers: got %q, %v", got, err)
	}
	if got, err := read("甲,乙\n1,タカベンス錠25mg\n", record.Disease, true, "", record.Drug); got != "タカベンス錠25mg=DRUG タカベンス=DRUG " {
		t.Errorf("a drug: got %q, %v", got, err)
	}
	if _, err := read("氏名,所属\n雲母坂,外科\n", record.Disease, true, record.Disease); !errors.Is(err, ErrPeople) {
		t.Errorf("protecting a column of names gave %v", err)
	}
	for _, labels := range [][]record.Label{{record.Drug}, {"", "", "", record.Name}, {"x"}} {
		if _, err := read(table, record.Name, true, labels...); err == nil {
			t.Errorf("%v was taken", labels)
		}
	}
}
