package desk

import (
	"strings"
	"testing"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

func TestExcerpt(t *testing.T) {
	long := strings.Repeat("あ ", 100) + "ﾀﾞﾝ 髙橋" + strings.Repeat("い", 200)
	rec := record.Record{Fields: []record.Field{{Text: long + long, Treatment: record.Keep}, {Text: "短い\r\nメモ"}, {Text: long}}}
	for query, want := range map[string]string{
		"":   strings.TrimSpace(strings.Repeat("あ ", 50)) + "…",
		"メモ": "短い メモ",
		"高橋": "…" + strings.Repeat("あ ", 8) + "ﾀﾞﾝ 髙橋" + strings.Repeat("い", 78) + "…",
	} {
		if got := excerpt(rec, text.Key(query)); got != want {
			t.Errorf("%q: got %q, want %q", query, got, want)
		}
	}
}
