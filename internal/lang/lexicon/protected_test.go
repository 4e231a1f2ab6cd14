package lexicon

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

func TestProtectedFinds(t *testing.T) {
	for _, c := range []struct {
		text, term string
		label      record.Label
		score      float64
	}{
		{"橋本さんは橋本病。", "橋本病", record.Disease, sure},
		{"川崎病後の冠動脈瘤", "川崎病", record.Disease, sure},
		{"ｷﾞﾗﾝ･ﾊﾞﾚｰ症候群", "ギラン・バレー症候群", record.Disease, sure},
		{"Guillain-Barré症候群", "Guillain-Barré症候群", record.Disease, sure},
		{"Basedow 病の既往", "Basedow 病", record.Disease, sure},
		{"Murphy徴候陽性", "Murphy徴候", record.Test, sure},
		{"ラックマンテスト陰性", "ラックマンテスト", record.Test, sure},
		{"Hartmann手術後", "Hartmann手術", record.Regimen, sure},
		{"ウェルニッケ脳症予防", "ウェルニッケ脳症", record.Disease, sure},
		{"+ Lhermitte's", "Lhermitte's", record.Test, doubtful},
		{"ベックは未実施", "ベック", record.Test, doubtful},
		{"Hoehn & Yahr unchanged", "Hoehn & Yahr", record.Test, doubtful},
		{"Braden 4/12", "Braden", record.Test, doubtful},
		{"SAH, Fisher 4.", "Fisher", record.Test, sure},
		{"Friedman III", "Friedman", record.Test, sure},
		{"Wells 3/10", "Wells", record.Test, sure},
		{"Ranson 5 on admission", "Ranson", record.Test, sure},
		{"Tanner stage 2", "Tanner", record.Test, sure},
		{"Balthazar E", "Balthazar E", record.Test, sure},
		{"ERCPを施行", "ERCP", record.Regimen, sure},
		{"PRを維持", "PR", record.Outcome, doubtful},
		{"Killip II", "Killip II", record.Test, sure},
		{"Quillfeather靭帯", "Quillfeather靭帯", record.Disease, doubtful},
		{"長谷川式 18点", "長谷川式", record.Test, sure},
		{"ロキソニンテープ", "ロキソニンテープ", record.Drug, sure},
		{"ツムラ葛根湯", "ツムラ葛根湯", record.Drug, sure},
		{"アムロジピン錠5mg「サトウ」", "「サトウ」", record.Drug, sure},
		{"ツムラを処方", "ツムラ", record.Drug, doubtful},
		{"マニジピンを開始", "マニジピン", record.Drug, sure},
		{"ナナシロン錠", "ナナシロン錠", record.Drug, sure},
		{"ナナシ症候群", "ナナシ症候群", record.Disease, sure},
		{"ナナシスコア", "ナナシスコア", record.Test, sure},
		{"真壁法で再建", "真壁法", record.Regimen, doubtful},
		{"on Nadolol daily", "Nadolol", record.Drug, sure},
		{"LASIX 40 mg", "LASIX", record.Drug, sure},
		{"Foley removed", "Foley", record.Regimen, doubtful},
		{"Foley catheter removed", "Foley catheter", record.Regimen, sure},
		{"has Parkinson’s disease", "Parkinson's disease", record.Disease, sure},
		{"MS, Wilsons disease", "Wilsons disease", record.Disease, sure},
		{"mild MR. Crohn disease", "Crohn disease", record.Disease, sure},
		{"Stevens Johnson syndrome", "Stevens Johnson syndrome", record.Disease, sure},
		{"positive Murphy's sign.", "Murphy's sign", record.Test, sure},
		{"Quillfeather's sign", "Quillfeather's sign", record.Test, doubtful},
		{"Quillfeather syndrome", "Quillfeather syndrome", record.Disease, sure},
		{"Quillfeather procedure", "Quillfeather procedure", record.Regimen, doubtful},
	} {
		runes := text.Fold(c.text).Runes
		spans := Protected(runes)
		if !slices.ContainsFunc(spans, func(s record.Span) bool {
			return string(runes[s.Start:s.End]) == c.term && s.Label == c.label && s.Score == c.score
		}) {
			t.Errorf("%q: want %q as %s at %v, got %v", c.text, c.term, c.label, c.score, spans)
		}
	}
}

// covering returns the best score of the spans that touch the name in brackets.
func covering(marked string) float64 {
	before, rest, _ := strings.Cut(marked, "[")
	name, after, _ := strings.Cut(rest, "]")
	start := len([]rune(before))
	span := record.Span{Start: start, End: start + len([]rune(name))}
	var best float64
	for _, s := range Protected(text.Fold(before + name + after).Runes) {
		if s.Overlaps(span) {
			best = max(best, s.Score)
		}
	}
	return best
}

func TestProtectedLeavesNames(t *testing.T) {
	for _, marked := range []string{
		"[川崎]病院", "[木村]病棟", "[山田]病理", "[佐藤]術後", "[田中]検査技師", "[鈴木]法律事務所",
		"[山田]さん症候群", "[川崎] 病状説明", "[橋本]\n病名", "[原田]病歴", "[リリカ]ちゃん", "[ツムラ]さん",
		"[タナカ]注意", "[タナカ]散歩", "[エイプリル]", "[サトウ]病院", "母は「[サトウ]」と名乗る", "[マリリカ]",
		"[服部]法子", "[黒川]法律事務所", "[平林]式場", "[山田]II型糖尿病",
		"per [Smith]'s sign-out", "[Mary]'s test was normal",
		"[John]'s disease has progressed", "Mr. [Brown]'s procedure", "Mrs. [Wilson]'s disease",
		"have [Smith] sign the form", "Dr. [Foley]", "Dr [Whipple]'s procedure",
		"[タナカ]ロキソニン錠", "[April]", "[Tia]", "[Ted]", "[Ali]", "[pet]", "[Cbc]", "Dr. [Ranson] 5", "[ベック]さん", "[Mary] Crohn disease", "[Karin]",
	} {
		if score := covering(marked); score != 0 {
			t.Errorf("%q is protected at %v", marked, score)
		}
	}
}

func TestWhatMayBeAPersonsIsNeverSure(t *testing.T) {
	for _, marked := range []string{
		"[山田]骨折", "[タナカ]手術", "[Smith] test results", "[Barrett]'s test was normal", "[Lynch]'s surgery",
		"[Allegra] called", "[ヤマダ] 分類", "[Tanner]'s scores", "[Smith]-Quillfeather syndrome",
		"per [Murphy]'s sign out", "have [Murphy] sign consent", "[Cullen] signs the form",
		"[Braden] 4/12", "[Fisher] 82F", "[Fisher] 82", "[Morse] 3pm", "[Morse] 3 pm", "[Morse] 3:15", "[Morse] 3.15", "[Fisher] 4 y/o",
		"[Fisher] 3/10", "[Wells] 3/10/24", "[Fisher] 4 West", "[Fisher] 555-0142", "[Fisher] 4歳", "[Fisher] 4月", "[Fisher] I think",
		"John [Friedman] III", "J. [Friedman] III", "room [Fisher] 4", "[Hoover] 4", "[MRI]-20417", "[TIA] called",
		"[Mary]'s reflex", "[Bishop]'s body", "[Lauren]'s lymphoma", "[Hailey]'s dementia", "[Lauren]'s cells",
		"[カレン]検査", "[アリス]発作", "[マリー]歩行", "[Piper]'s testing", "[原田]病変部", "[Brinkman]'s test was normal", "[Smith]検査", "[Anton]'s questionnaire",
	} {
		if covering(marked) == sure {
			t.Errorf("%q is surely protected", marked)
		}
	}
}

func TestEveryListedTermIsFound(t *testing.T) {
	for _, e := range Builtin() {
		if !e.Label.IsProtected() || strings.ContainsAny(e.Term, "{}?,_[]") {
			t.Errorf("malformed entry %v", e)
		}
		runes := text.Fold(e.Term).Runes
		if spans := Protected(runes); len(spans) == 0 || spans[0].Len() != len(runes) {
			t.Errorf("%q is not found: %v", e.Term, spans)
		}
	}
}

func TestSpansAreSortedAndInBounds(t *testing.T) {
	pieces := strings.Split("Murphy|'s|'| |-|・|sign|Dr.|病|院|川崎|ツムラ|錠|「|サワイ|」|5mg|クローン|テスト|olol|\n|症候群", "|")
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		var runes []rune
		for range random.IntN(8) {
			runes = append(runes, []rune(pieces[random.IntN(len(pieces))])...)
		}
		spans := Protected(runes)
		sorted := slices.Clone(spans)
		record.SortSpans(sorted)
		if !slices.Equal(spans, sorted) || slices.ContainsFunc(spans, func(s record.Span) bool {
			return s.Start < 0 || s.Len() <= 0 || s.End > len(runes) || !s.Label.IsProtected() || s.Score == 0
		}) {
			t.Fatalf("%q: %v", string(runes), spans)
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		loadDictionary()
	}
}

func BenchmarkProtected(b *testing.B) {
	for name, phrase := range map[string]string{
		"japanese": japaneseNote,
		"english":  "Mr. Hale has Parkinson's disease and takes Sinemet; he was seen in the clinic today. ",
		"katakana": "ア",
		"letters":  "A",
		"hyphens":  "Crohn-",
		"spaces":   " ",
	} {
		b.Run(name, func(b *testing.B) { benchmarkSearch(b, phrase, Protected) })
	}
}
