package detect

import (
	"fmt"
	"strings"
	"testing"

	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
)

func TestLearnedIdentifiersAreSoughtLikeKnownValues(t *testing.T) {
	d := New(Options{Learned: []lexicon.Entry{{Term: "橋本 花子", Label: record.Name}, {Term: "原", Label: record.Name}}})
	d.Learn([]lexicon.Entry{{Term: "090-0000-1234", Label: record.Phone}, {Term: "a_b+c@example.jp", Label: record.Email}})
	for text, want := range map[string]string{
		"橋本より連絡。花子も同席。":                  "橋本 花子",
		"ハシモトハナコ、Hashimoto に連絡":          "ハシモトハナコ Hashimoto",
		"橋本病の原因は不明。原さんに伝えた。":             "原",
		"０９０ ００００ １２３４ a_b+c@example.jp": "０９０ ００００ １２３４ a_b+c@example.jp",
	} {
		r := record.Record{Fields: []record.Field{{Text: text}}}
		var got []string
		for _, s := range d.Unmarked(r, record.Findings{lexicon.Protected([]rune(text))}, [][]record.Span{nil})[0] {
			got = append(got, string([]rune(text)[s.Start:s.End]))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestALearnedEverydayWordIsStillProposed(t *testing.T) {
	d := New(Options{Learned: []lexicon.Entry{{Term: "大内", Label: record.Name}, {Term: "並木", Label: record.Name}, {Term: "南", Label: record.Name}, {Term: "Will", Label: record.Name}}})
	const want = "朝は⟦大内|NAME⟧と巡視、⟦並木|NAME⟧と⟦南|NAME⟧で交代。南病棟へ。⟦Will|NAME⟧ will call"
	r := record.Record{Fields: []record.Field{{Text: markup.ReplaceAllString(want, "")}}}
	if got := marked(r.Fields[0].Text, d.Unmarked(r, make(record.Findings, 1), [][]record.Span{nil})[0]); got != want {
		t.Errorf("got %s", got)
	}
}

func TestHoldsListedName(t *testing.T) {
	for term, want := range map[string]bool{"橋本病": true, "ツムラ": true, "Parkinson disease": true, "ゾルピデム": false, "深部静脈血栓症": false, "heart failure": false} {
		if HoldsListedName(term) != want {
			t.Errorf("%s: want %v", term, want)
		}
	}
}

func manyLearnedTerms(n int) (entries []lexicon.Entry) {
	kanji := []rune("山田川本中井上村木野原藤佐高小松石森")
	for i := range n / 2 {
		name := string([]rune{kanji[i%18], kanji[i/18%18], ' ', kanji[i/324%18], kanji[i/5832%18]})
		entries = append(entries, lexicon.Entry{Term: name, Label: record.Name}, lexicon.Entry{Term: fmt.Sprintf("090-%08d", i), Label: record.Phone})
	}
	return entries
}

func BenchmarkLearned(b *testing.B) {
	r := record.Record{Fields: []record.Field{{Text: strings.Repeat("山田さんは発熱と咳で受診。肺炎の診断で抗菌薬を開始し、090-00001234に連絡した。", 25)}}}
	for _, n := range []int{0, 50_000} {
		entries := manyLearnedTerms(n)
		d := New(Options{Learned: entries})
		findings := d.Examine(r)
		b.Run(fmt.Sprint("resolve/", n), func(b *testing.B) {
			for b.Loop() {
				d.Resolve(r, findings, new(Known))
			}
		})
		b.Run(fmt.Sprint("build/", n), func(b *testing.B) {
			for b.Loop() {
				d.Relearn(entries)
			}
		})
	}
}
