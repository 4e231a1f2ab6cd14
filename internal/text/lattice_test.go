package text

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ikawaha/kagome/v2/tokenizer"
)

func TestWordsAreKagomes(t *testing.T) {
	pieces := strings.Split("山田|太郎|さん|は|の|に|東京都|港区|髙﨑|𠮷|病院|を受診した|。|、| |\n|　|ヤマダ|タロウ|アムロジピン|ア|ー|・|ヴ|"+
		"すもも|もも|ぁ|一|二十|〇|12|5|mg|Dr|.|(|)|-|α|Я|é|😀|\x00|\u0085|\uFFFD", "|")
	random := rand.New(rand.NewPCG(1, 8))
	texts := []string{strings.Repeat("ア", 1100), "は" + strings.Repeat("\n", 1100) + "山田", strings.Repeat("ヤマダタロウ", 60)}
	for range 3000 {
		s := "あ"
		for range random.IntN(25) {
			s += strings.Repeat(pieces[random.IntN(len(pieces))], 1+random.IntN(8)/6*random.IntN(6))
		}
		texts = append(texts, s, s[len("あ"):]+"日")
	}
	d := japanese()
	for _, s := range texts {
		var want []Word
		for _, token := range d.tokenizer.Tokenize(s) {
			w := Word{Start: token.Start, End: token.End}
			if token.Class == tokenizer.KNOWN {
				w.Tag, w.Kind = int(d.Morphs[token.ID].LeftID), d.kinds[token.ID]
			} else {
				w.Tag = int(d.UnkDict.Morphs[token.ID].LeftID)
			}
			if strings.TrimSpace(token.Surface) != "" {
				want = append(want, w)
			}
		}
		if got := Words([]rune(s)); !slices.Equal(got, want) {
			t.Fatalf("%q:\n got %v\nwant %v", s, got, want)
		}
	}
}
