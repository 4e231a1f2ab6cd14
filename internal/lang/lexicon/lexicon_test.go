package lexicon

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

func names(terms ...string) []Entry {
	entries := make([]Entry, len(terms))
	for i, term := range terms {
		entries[i] = Entry{term, record.Name}
	}
	return entries
}

func TestFind(t *testing.T) {
	for _, c := range []struct{ terms, text, want string }{
		{"kmakabe", "担当はKMakabeです", "KMakabe"},
		{"山田 太郎", "山田太郎と山田　 太郎", "山田太郎|山田  太郎"},
		{"山田太郎", "山田 太郎 様", "山田 太郎"},
		{"山田太郎", "山田\n太郎", ""},
		{" John  Smith ", "john \t smith, JohnSmith", "john \t smith"},
		{"JohnSmith", "John Smith", ""},
		{"ABC 商事", "ABC商事", "ABC商事"},
		{"Ann", "Anna, Joann, Ann's, Ann2", "Ann|Ann"},
		{"123", "1234 0123 A123", "123"},
		{"髙﨑|ﾊﾞﾊﾞ", "高崎とババ", "高崎|ババ"},
		{"𠮟|MÜLLER", "𠮟 müller", "𠮟|müller"},
		{"青葉|青葉台|葉台医院", "青葉台医院", "青葉台|青葉|葉台医院"},
		{"| ", "a b", ""},
	} {
		runes := text.Fold(c.text).Runes
		var got []string
		for _, s := range New(names(strings.Split(c.terms, "|")...)).Find(runes) {
			got = append(got, string(runes[s.Start:s.End]))
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%q in %q: got %q, want %q", c.terms, c.text, got, c.want)
		}
	}
}

func TestFirstLabelWins(t *testing.T) {
	got := New([]Entry{{"真壁", record.Facility}, {"真 壁", record.Name}}).Find([]rune("は真壁"))
	if want := []record.Span{{Start: 1, End: 3, Label: record.Facility}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEmptyLexicons(t *testing.T) {
	for _, l := range []*Lexicon{nil, New(nil)} {
		if got := l.Find([]rune("真壁")); got != nil {
			t.Errorf("found %v", got)
		}
	}
}

func randomKanji(random *rand.Rand, length, alphabet int) string {
	runes := make([]rune, length)
	for i := range runes {
		runes[i] = '一' + rune(random.IntN(alphabet))
	}
	return string(runes)
}

func TestFindAgreesWithPlainSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		terms := make([]string, 12)
		for i := range terms {
			terms[i] = randomKanji(random, 1+random.IntN(4), 3)
		}
		runes := []rune(randomKanji(random, 30, 3))
		var want []record.Span
		for start := range runes {
			for end := len(runes); end > start; end-- {
				if slices.Contains(terms, string(runes[start:end])) {
					want = append(want, record.Span{Start: start, End: end, Label: record.Name})
				}
			}
		}
		if got := New(names(terms...)).Find(runes); !slices.Equal(got, want) {
			t.Fatalf("%q in %q: got %v, want %v", terms, string(runes), got, want)
		}
	}
}

func manyNames() []Entry {
	random := rand.New(rand.NewPCG(1, 2))
	terms := make([]string, 400_000)
	for i := range terms {
		terms[i] = randomKanji(random, 3+random.IntN(4), 20_000)
	}
	return names(terms...)
}

func benchmarkSearch(b *testing.B, phrase string, find func([]rune) []record.Span) {
	b.Helper()
	runes := []rune(strings.Repeat(phrase, 100_000/len([]rune(phrase))))
	find(runes)
	for b.Loop() {
		find(runes)
	}
	b.ReportMetric(float64(b.N*len(runes))/b.Elapsed().Seconds(), "chars/s")
}

const japaneseNote = "橋本さんは橋本病で通院中。アムロジピン錠5mgを継続し、3/7に循環器内科を受診する予定。"

func BenchmarkNew(b *testing.B) {
	entries := manyNames()
	for b.Loop() {
		New(entries)
	}
}

func BenchmarkFind(b *testing.B) {
	benchmarkSearch(b, japaneseNote, New(manyNames()).Find)
}
