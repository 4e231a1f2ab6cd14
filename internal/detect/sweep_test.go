package detect

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"nanashi/internal/record"
)

func addTo(x *Index, owner *Owner, written string, label record.Label, trust Trust) {
	v, _ := NewValue(written, label, trust >= ByStatement)
	if owner == nil {
		x.AddListed(v, trust, 1)
		return
	}
	x.Add(v, trust, 1)
	owner.Add(v, trust)
}

func TestSweep(t *testing.T) {
	x := NewIndex(nil, false)
	owners := map[string]*Owner{"own": x.NewOwner(), "other": x.NewOwner()}
	for _, v := range []struct {
		written string
		label   record.Label
	}{
		{"橋本 太郎", record.Name}, {"原", record.Name}, {"Asher White", record.Name}, {"A", record.Name}, {"依頼元", record.Name}, {"250000", record.ID},
		{"090-0000-1234", record.Phone}, {"2024-04-05", record.Date}, {"青葉台さくらクリニック", record.Facility},
	} {
		addTo(x, owners["own"], v.written, v.label, ByStatement)
	}
	addTo(x, owners["own"], "3D010000", record.ID, ByGuess)
	addTo(x, nil, "ひまわり棟", record.Facility, ByList)
	kept, coded := record.Field{Treatment: record.Keep}, record.Field{Treatment: record.Keep, Typed: true}
	d := New(Options{})
	for _, c := range []struct {
		owner string
		field record.Field
		text  string
		want  []string
	}{
		{owner: "other", text: "同室の橋本太郎と口論。", want: []string{"橋本太郎"}},
		{owner: "other", text: "橋本より電話あり。", want: []string{"橋本"}},
		{owner: "own", text: "宛名は HASHIMOTO とハシモト。", want: []string{"HASHIMOTO", "ハシモト"}},
		{owner: "own", text: "橋本病の原因は不明。"},
		{owner: "other", text: "原さんが来院。", want: []string{"原"}},
		{owner: "other", text: "Treated as her last. White cells are normal."},
		{owner: "own", text: "A"},
		{owner: "other", text: "連絡は０９０ ００００ １２３４へ", want: []string{"０９０ ００００ １２３４"}},
		{owner: "other", text: "青葉台さくらクリニックとひまわり棟へ", want: []string{"青葉台さくらクリニック", "ひまわり棟"}},
		{owner: "own", text: "伝票 250000", want: []string{"250000"}},
		{owner: "other", text: "Plt 250000"},
		{owner: "other", field: kept, text: "250000"},
		{owner: "own", text: "令和6年4月5日に入院、4/5に採血。", want: []string{"令和6年4月5日", "4/5"}},
		{owner: "own", text: "Seen April 5, 2024.", want: []string{"April 5, 2024"}},
		{owner: "own", text: "MMT 4/5。2023年4月5日と同じ。"},
		{owner: "other", text: "2024年4月5日に入院。"},
		{owner: "own", field: kept, text: "20240405", want: []string{"20240405"}},
		{owner: "other", field: kept, text: "橋本太郎", want: []string{"橋本太郎"}},
		{owner: "own", field: kept, text: "3D010000"},
		{owner: "own", field: coded, text: "White"},
		{owner: "own", field: coded, text: "依頼元の情報"},
		{owner: "other", field: coded, text: "Asher White", want: []string{"Asher White"}},
		{owner: "own", field: record.Field{Treatment: record.Drop}, text: "橋本太郎"},
	} {
		c.field.Text = c.text
		r := record.Record{Fields: []record.Field{c.field}}
		var got []string
		for _, match := range slices.Concat(d.Sweep(owners[c.owner], r, d.Examine(r), nil)...) {
			got = append(got, string([]rune(c.text)[match.Start:match.End]))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s, %q: got %q, want %q", c.owner, c.text, got, c.want)
		}
	}
}

func TestSweepFindsWhatMarksLeaveReadable(t *testing.T) {
	x := NewIndex(nil, false)
	addTo(x, x.NewOwner(), "橋本太郎", record.Name, ByMark)
	r := record.Record{Fields: []record.Field{{Text: "ｶﾞｲﾗｲで橋本太郎と話す"}}}
	for end, want := range map[int]bool{8: true, 10: false} {
		marks := [][]record.Span{{{Start: 6, End: end, Label: record.Name}}}
		if got := New(Options{}).Sweep(x.NewOwner(), r, nil, marks) != nil; got != want {
			t.Errorf("marked up to %d: hit is %v", end, got)
		}
	}
}

func TestAnIndexGoesByRankAndNotByOrder(t *testing.T) {
	ranked := []record.Value{{Text: "橋本 太郎", Label: record.Name}, {Text: "橋本", Label: record.Facility}, {Text: "橋本", Label: record.Name}, {Text: "青葉", Label: record.Name}}
	for _, order := range [][]int{{0, 1, 2, 3}, {3, 2, 1, 0}, {1, 3, 0, 2}, {2, 0, 3, 1}} {
		x := NewIndex(nil, false)
		for _, rank := range order {
			x.Add(ranked[rank], ByMark, int64(rank))
		}
		if label := entry(x.spellings.get(x.register([]rune("橋本")))).label(); label != record.Facility || x.Len() != 2 {
			t.Errorf("%v: 橋本 is %s, among %d identifiers", order, label, x.Len())
		}
	}
}

func TestHashTableAgreesWithAMap(t *testing.T) {
	random, want := rand.New(rand.NewPCG(1, 2)), map[int]uint8{}
	var table hashTable[int]
	hashOf := func(key int) hash { return emptyHash.then(rune(key)) }
	for range 20000 {
		key, value := random.IntN(10000), uint8(1+random.IntN(valueMask))
		want[key] = value
		table.put(hashOf(key), value, key)
	}
	for key := range 20000 {
		if got := table.get(hashOf(key)); got != want[key] || got != 0 && table.extra(hashOf(key)) != key {
			t.Fatalf("%d: got %d, want %d", key, got, want[key])
		}
	}
}

// BenchmarkSweep searches short notes for a million identifiers of one kind, each of another subject.
func BenchmarkSweep(b *testing.B) {
	const identifiers = 1_000_000
	kanji := []rune("山川田中村本井上下小大高木林森石原野松竹宮崎島岡谷藤佐伊加吉清和正美子郎一")
	kinds := map[record.Label]func(int) string{
		record.ID: func(i int) string { return fmt.Sprintf("%010d", i*7919) },
		record.Name: func(i int) string {
			n := len(kanji)
			return string([]rune{kanji[i%n], kanji[i/n%n], ' ', kanji[i/n/n%n], kanji[i/n/n/n%n]})
		},
	}
	d := New(Options{})
	r := record.Record{Fields: []record.Field{{Text: "4月5日、長女の佐々木由美さんと面談。食事は5割、BP 128/76、SpO2 97%。アムロジピン5mgを継続し、次回は2週間後に再診の予定。"}}}
	findings := d.Examine(r)
	marks := d.Resolve(r, findings, new(Known))
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	for label, written := range kinds {
		b.Run(string(label), func(b *testing.B) {
			x, before := NewIndex(nil, false), heap()
			for i := range identifiers {
				addTo(x, x.NewOwner(), written(i), label, ByStatement)
			}
			size := heap() - before
			for i := 0; b.Loop(); i++ {
				v, _ := NewValue(written(i%identifiers), label, true)
				owner := x.NewOwner()
				owner.Add(v, ByStatement)
				d.Sweep(owner, r, findings, marks)
			}
			b.ReportMetric(size/identifiers, "B/identifier")
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "notes/s")
		})
	}
}
