package detect

import (
	"os"
	"testing"
	"unicode/utf8"

	"nanashi/internal/detect/tagger"
	"nanashi/internal/format/labelled"
)

func BenchmarkDetect(b *testing.B) {
	for _, corpus := range []string{"ja-nursing", "en-clinical"} {
		b.Run(corpus, func(b *testing.B) { benchmarkCorpus(b, corpus, tagger.Builtin()) })
		b.Run(corpus+"-fast", func(b *testing.B) { benchmarkCorpus(b, corpus, tagger.Builtin().Fast()) })
	}
}

func benchmarkCorpus(b *testing.B, corpus string, model *tagger.Model) {
	file, err := os.Open("../../training/corpus/" + corpus + ".jsonl")
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close() //nolint:errcheck // Only read.
	d := New(Options{Model: model})
	var texts []string
	var characters int
	for document, err := range labelled.Read(file) {
		if err != nil {
			b.Fatal(err)
		}
		texts, characters = append(texts, document.Text), characters+utf8.RuneCountInString(document.Text)
	}
	d.Detect(texts[0])
	for b.Loop() {
		for _, s := range texts {
			d.Detect(s)
		}
	}
	b.ReportMetric(float64(characters*b.N)/b.Elapsed().Seconds(), "chars/s")
}
