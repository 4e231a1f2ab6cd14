package text

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestFold(t *testing.T) {
	for original, want := range map[string]string{
		"ﾊﾞﾊﾞ様":              "ババ様",
		"髙﨑　𠮷男":              "高崎 吉男",
		"葛\U000E0100城":       "葛城",
		"０９０ー００００－５６７８":      "090-0000-5678",
		"コーポ楓":               "コーポ楓",
		"㈱㍻":                 "(株)平成",
		"10³ ①03":            "10³ ①03",
		"a\r\nb\rc":          "a\nb\nc",
		"山\u200b田":           "山田",
		"Jose\u0301 か\u3099": "José が",
	} {
		if got := string(Fold(original).Runes); got != want {
			t.Errorf("Fold(%q) = %q, want %q", original, got, want)
		}
	}
}

func TestOffsetsSurviveFolding(t *testing.T) {
	noise := []string{"ﾊﾞ", "ｶ", "㈱", "髙", "𠮷", "🎉", "\r\n", "\n", "Ａ", "１", "ー", " ", "　", "\u200b", "葛\U000E0100", "e\u0301", "℡", "…", "ﾟ"}
	random := rand.New(rand.NewPCG(1, 2))
	filler := func() string {
		var s strings.Builder
		for range random.IntN(12) {
			s.WriteString(noise[random.IntN(len(noise))])
		}
		return s.String()
	}
	for range 3000 {
		const name = "ﾔﾏﾀﾞ邊\U000E0101"
		original := filler() + name + "様" + filler()
		folded := Fold(original)
		before, _, found := strings.Cut(string(folded.Runes), "ヤマダ辺")
		if !found {
			t.Fatalf("%q folds to %q", original, string(folded.Runes))
		}
		at := len([]rune(before))
		start, end := folded.Original(at, at+4)
		if got := string([]rune(original)[start:end]); got != name {
			t.Fatalf("in %q the name maps back to %q", original, got)
		}
		if folded.Index(start) != at || folded.Index(end) != at+4 {
			t.Fatalf("in %q the name maps forward to %d-%d, want from %d", original, folded.Index(start), folded.Index(end), at)
		}
	}
}

func TestWindowsTileTheText(t *testing.T) {
	for _, unit := range []string{"著変なし。", "経過良好", "no change\n"} {
		runes, next := []rune(strings.Repeat(unit, 1234)), 0
		for w := range Windows(runes) {
			if w.Start != next || w.From > w.Start || w.To < w.End || w.To-w.From > maxWindow+2*windowMargin {
				t.Fatalf("%q: window %+v after %d", unit, w, next)
			}
			next = w.End
		}
		if next != len(runes) {
			t.Errorf("%q: windows end at %d of %d", unit, next, len(runes))
		}
	}
}

func TestRomajiSpellingsAgree(t *testing.T) {
	for reading, spellings := range map[string]string{
		"サトウ": "Sato SATOU Satoh Satō", "シンイチ": "Shinichi Siniti Shin'ichi", "オオノ": "Ono Ohno Oono",
		"ハットリ": "Hattori", "ジュンコ": "Junko Zyunko", "ナンバ": "Namba Nanba", "リョウ": "Ryo Ryou", "オハラ": "Ohara",
	} {
		for spelling := range strings.FieldsSeq(spellings) {
			if got, want := RomajiKey(spelling), RomajiKey(Romanize(reading)); got != want {
				t.Errorf("%s gives %q, but %s gives %q", spelling, got, reading, want)
			}
		}
	}
	if RomajiKey("Sato") == RomajiKey("Saito") {
		t.Error("Sato and Saito are equal")
	}
}
