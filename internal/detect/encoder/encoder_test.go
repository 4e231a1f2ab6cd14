package encoder

import (
	"encoding/json"
	"math"
	"os"
	"strings"
	"testing"
)

// The reference holds what the unquantized model gave in PyTorch.
func TestMatchesPyTorch(t *testing.T) {
	content, err := os.ReadFile("testdata/reference.json")
	if err != nil {
		t.Fatal(err)
	}
	var texts []struct {
		Text   string
		Pieces []struct {
			ID         int32
			Start, End int
			Scores     []float64
		}
	}
	if err := json.Unmarshal(content, &texts); err != nil || len(texts) == 0 {
		t.Fatal("no reference", err)
	}
	for _, want := range texts {
		got := Read([]rune(want.Text))[0]
		if len(got) != len(want.Pieces) {
			t.Fatalf("%q: %d pieces, want %d", want.Text, len(got), len(want.Pieces))
		}
		var deviation, size float64
		for i, piece := range want.Pieces {
			if got[i].id != piece.ID || got[i].Start != piece.Start || got[i].End != piece.End {
				t.Fatalf("%q: piece %d is %d at %d-%d, want %+v", want.Text, i, got[i].id, got[i].Start, got[i].End, piece)
			}
			for s, score := range piece.Scores {
				deviation += math.Pow(float64(got[i].Opening(piece.Start)[s])-score, 2)
				size += score * score
			}
		}
		if share := math.Sqrt(deviation / size); !(share < 0.08) {
			t.Errorf("%q: the scores are off by %.1f%%", want.Text, 100*share)
		}
	}
}

func TestScoresDoNotDependOnEarlierTexts(t *testing.T) {
	short := []rune("山田さん")
	before := *Read(short)[0][0].Opening(0)
	Read([]rune(strings.Repeat("経過良好", 200)))
	if after := *Read(short)[0][0].Opening(0); before != after {
		t.Errorf("%v became %v", before, after)
	}
}

func TestTextsThatShareAPassAreReadAlone(t *testing.T) {
	texts := [][]rune{[]rune("山田さん来院"), []rune("Seen by Dr. Okafor"), nil, []rune(strings.Repeat("経過良好。", 90)), []rune("青葉台へ")}
	for i, together := range Read(texts...) {
		for j, alone := range Read(texts[i])[0] {
			if *alone.Opening(alone.Start) != *together[j].Opening(alone.Start) {
				t.Fatalf("piece %d of text %d differs", j, i)
			}
		}
	}
}

func BenchmarkRead(b *testing.B) {
	runes := []rune(strings.Repeat("Seen today by Dr. Okafor at the clinic; plan unchanged. ", 6))
	pieces := len(Read(runes)[0])
	for b.Loop() {
		Read(runes)
	}
	b.ReportMetric(float64(pieces*b.N)/b.Elapsed().Seconds(), "pieces/s")
}
