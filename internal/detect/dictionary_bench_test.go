package detect

import (
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"nanashi/internal/format/labelled"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
)

// BenchmarkLargeDictionary compares detection with and without 400,000 protected
// terms. They are joined from pieces of the text, so that many nearly match.
func BenchmarkLargeDictionary(b *testing.B) {
	file, err := os.Open("../../training/corpus/ja-nursing.jsonl")
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close() //nolint:errcheck // Only read.
	var texts []string
	var runes []rune
	for document, err := range labelled.Read(file) {
		if err != nil {
			b.Fatal(err)
		}
		texts, runes = append(texts, document.Text), append(runes, []rune(document.Text)...)
	}
	random := rand.New(rand.NewPCG(1, 1))
	piece := func() string { return string(runes[random.IntN(len(runes)-6):][:2+random.IntN(5)]) }
	terms := make([]lexicon.Entry, 400_000)
	for i := range terms {
		terms[i] = lexicon.Entry{Term: piece() + piece(), Label: record.Disease}
	}
	start := time.Now()
	detectors := []*Detector{New(Options{}), New(Options{Protected: terms})}
	indexing := time.Since(start)
	detectors[0].Detect(texts[0])
	// Turns are short and their order alternates, so that neither gains from a warm cache or a quiet moment.
	var spent [2]time.Duration
	for b.Loop() {
		for i, s := range texts {
			for _, which := range []int{i % 2, 1 - i%2} {
				start := time.Now()
				detectors[which].Detect(s)
				spent[which] += time.Since(start)
			}
		}
	}
	b.ReportMetric(indexing.Seconds(), "s-to-index")
	b.ReportMetric(100*(spent[1].Seconds()/spent[0].Seconds()-1), "%-slower")
}
