package lang

import (
	"slices"
	"strings"

	"nanashi/internal/text"
)

var placeholders, casedPlaceholders = Words("placeholders"), Words("cased-placeholders")

// IsPlaceholder reports whether a cell is blank or only says that it has no
// value, as "-", "不明" and "N/A" do, and the "合計" of a row of totals.
func IsPlaceholder(cell string) bool {
	if slices.Contains(casedPlaceholders, strings.TrimSpace(cell)) {
		return true
	}
	key := strings.Trim(text.Key(cell), "-ー_.?*/()・~×〃")
	return key == "" || slices.Contains(placeholders, key) || slices.Contains(placeholders, key+".")
}
