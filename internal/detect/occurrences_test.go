package detect

import (
	"strings"
	"testing"
	"unicode/utf8"

	"nanashi/internal/record"
)

func TestOccurrences(t *testing.T) {
	detector := New(Options{})
	for _, c := range []struct {
		label record.Label
		// The mark is the whole of one field, and brackets show what is found in another.
		mark, want string
	}{
		{record.Name, "髙橋", "[高橋]さんと[髙橋]先生。タカハシ、Takahashi。"},
		{record.Name, "山田 太郎", "[山田太郎]、[山田　太郎]。山田のみ。"},
		{record.Name, "原", "原因は不明。[原]さんに説明。"},
		{record.Name, "橋本", "橋本病の[橋本]さん。"},
		{record.Name, "Will", "It will heal, said Mr [Will]. Willow."},
		{record.Email, "a.b@example.org", "宛先 [Ａ.Ｂ＠example.org] へ"},
		{record.Date, "3月5日", "[3月5日]と13月5日"},
		{record.ID, "123", "血糖 123 mg/dL"},
		{record.ID, "445566", "[445566]、4455667"},
		{record.Drug, "ホゲマブ", "[ホゲマブ]を開始。ホゲマブリン。"},
	} {
		r := record.Record{Fields: []record.Field{
			{Text: c.mark}, {Text: strings.NewReplacer("[", "", "]", "").Replace(c.want)}, {Text: c.mark, Treatment: record.Keep},
		}}
		mark := record.Span{End: utf8.RuneCountInString(c.mark), Label: c.label}
		spans := Occurrences(r, detector.Examine(r), 0, mark)
		var got string
		runes, at := []rune(r.Fields[1].Text), 0
		for _, span := range spans[1] {
			got, at = got+string(runes[at:span.Start])+"["+string(runes[span.Start:span.End])+"]", span.End
		}
		if got += string(runes[at:]); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
		if len(spans[0]) != 1 || spans[0][0] != mark || len(spans[2]) != 0 {
			t.Errorf("%s: got %v", c.mark, spans)
		}
	}
}
