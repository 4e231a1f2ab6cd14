package release_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"nanashi/internal/workbench/release"
	"nanashi/internal/workbench/review"
)

// A service that has just started has no bookmarks, and goes through all the earlier records.
func TestPreviewsOfALongHistoryEqualThoseMadeAfresh(t *testing.T) {
	const notes = 44
	surnames := strings.Fields("佐藤 鈴木 高橋 田中 伊藤 渡辺 山本 中村 小林 加藤 吉田")
	given := strings.Fields("太郎 花子 健一 美咲")
	file := "患者ID,経過記録\n"
	for i := range notes {
		file += fmt.Sprintf("P1,%s%s先生が回診。%s看護師に連絡、090-1234-%04d。\n", surnames[i%len(surnames)], given[i/len(surnames)], surnames[i*7%len(surnames)], i)
	}
	for _, table := range []string{"tags", "surrogate"} {
		f := newFixture(t, map[string]string{"notes.csv": file})
		f.ok(f.tables().Use(t.Context(), f.actor, f.project, table))
		last := f.open(notes)
		rec := must(f.store.ConsultRecord(t.Context(), f.actor, f.project, notes)).Record
		check := func(after string) {
			t.Helper()
			kept := must(f.Preview(t.Context(), f.actor, f.project, notes, rec, last.Result, nil))
			fresh := must(release.New(f.store, f.cache).Preview(t.Context(), f.actor, f.project, notes, rec, last.Result, nil))
			if !reflect.DeepEqual(kept, fresh) {
				t.Fatalf("%s, after %s: %q, want %q", table, after, kept[1].Text, fresh[1].Text)
			}
		}
		random := rand.New(rand.NewPCG(1, 2))
		for first := 1; first+6 <= notes; first += 6 {
			for _, i := range random.Perm(6) {
				f.confirm(int64(first + i))
				check(fmt.Sprint("confirming ", first+i))
			}
		}
		must(f.desk.Reopen(t.Context(), f.actor, f.project, 2))
		check("a reopening")
		f.confirm(2, review.Override{Original: "鈴木太郎", Replacement: "某"})
		check("confirming again")
	}
}
