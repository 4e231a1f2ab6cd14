package main

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"nanashi/internal/record"
	"nanashi/internal/workbench/review"
)

var (
	surnames   = strings.Fields("佐藤 鈴木 高橋 田中 伊藤 渡辺 山本 中村 小林 加藤 吉田 山田 松本 井上 木村 清水")
	givenNames = strings.Fields("太郎 花子 健一 美咲 和夫 陽子 大輔 恵子")
	remarks    = strings.Fields("発熱なし、食事は全量摂取。 血圧は安定している。 リハビリを継続する。 夜間は良眠。 創部の発赤なし。")
	// The first and the second half of words that may be names or not, of which the machine doubts some.
	firstHalves, secondHalves = []rune("高大小青若白北古長平"), []rune("見木泉葉森松原浜岩坂")
	settings                  = strings.Fields("午後は%c%cの話をした。 %c%cから外を眺めた。 夜は%c%cと巡視。 散歩で%c%cまで歩いた。 %c%cに確認する。 %c%cが気になる様子。")
)

const (
	notesPerPatient = 5
	// rareWord stands in the last note alone, so that a search must read them all.
	rareWord = "蜃気楼"

	longLength, longSpans = 50_000, 1_000
)

// shortNotes returns a CSV file of fictional notes.
func shortNotes(records int) string {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // The same file every time.
	pick := func(words []string) string { return words[random.IntN(len(words))] }
	var file strings.Builder
	file.WriteString("患者ID,氏名,経過記録\n")
	for i := range records {
		patient := i / notesPerPatient
		note := fmt.Sprintf("%d月%d日、%s先生が回診。%s第%d報。", 1+random.IntN(12), 1+random.IntN(28), pick(surnames), pick(remarks), 1+i%notesPerPatient)
		if i%notesPerPatient == 0 {
			note += fmt.Sprintf(pick(settings), firstHalves[random.IntN(len(firstHalves))], secondHalves[random.IntN(len(secondHalves))])
		}
		if i == records-1 {
			note += rareWord + "が見えたと話す。"
		}
		fmt.Fprintf(&file, "P%07d,%s %s,%s\n", patient, surnames[patient%len(surnames)], givenNames[patient/len(surnames)%len(givenNames)], note)
	}
	return file.String()
}

// longNote returns a text of longLength characters, and a result with longSpans names in it.
func longNote() (string, review.Result) {
	const line = longLength / longSpans
	var note strings.Builder
	var spans []record.Span
	for i := range longSpans {
		runes := []rune(surnames[i%len(surnames)] + "先生が回診。" + strings.Repeat(remarks[i%len(remarks)], line))
		note.WriteString(string(runes[:line-1]) + "\n")
		spans = append(spans, record.Span{Start: i * line, End: i*line + 2, Label: record.Name, Score: 1, Reason: record.ByReviewer})
	}
	return note.String(), review.Result{Spans: [][]record.Span{spans}, Overrides: []review.Override{}}
}
