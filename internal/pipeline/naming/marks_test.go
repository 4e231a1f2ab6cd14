package naming

import (
	"strings"
	"testing"

	"nanashi/internal/detect"
)

func TestMarkName(t *testing.T) {
	detector := detect.New(detect.Options{})
	// What stands in brackets is to be marked, and nothing else.
	for _, want := range []string{
		"[山田]", "[森]", "[髙橋]", "[山田太郎]", "[山田 澪]", "[佐藤]様_紹介状", "[佐藤]_[20240401]", "退院サマリー([鈴木])",
		"[たなか]", "[ﾔﾏﾀﾞﾀﾛｳ]", "[yamada_taro]", "[YamadaTaro]", "[yamadataro]", "[SATOH]", "[ohno]_memo", "[john_smith]", "[smith]",
		"[00123456]", "scan[００１２３]", "[2024-04-01]",
		"notes", "note", "data", "visits_2024", "patients", "discharge_summary", "lab-results", "Progress Notes", "export (2)", "sample01", "note999",
		"a", "in", "sub", "input", "records", "readme", "test", "good", "report",
		"看護記録", "外来", "患者一覧", "メモ", "カルテ", "橋本病", "2024年度", "新しいフォルダー",
	} {
		name := strings.NewReplacer("[", "", "]", "").Replace(want)
		runes, got, end := []rune(name), "", 0
		for _, s := range markName(detector, name, new(detect.Known)).spans() {
			got += string(runes[end:s.Start]) + "[" + string(runes[s.Start:s.End]) + "]"
			end = s.End
		}
		if got = strings.ReplaceAll(got+string(runes[end:]), "][", ""); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
