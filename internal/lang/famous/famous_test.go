package famous

import (
	"strings"
	"testing"

	"nanashi/internal/lang/wordclass"
)

func TestLongest(t *testing.T) {
	for _, c := range []struct {
		words  string
		length int
		kinds  Kinds
	}{
		{"home depot store", 2, Organisation},
		{"home care", 0, 0},
		{"wal - mart", 3, Organisation},
		{"buenos aires", 2, Place},
		{"buenos", 0, 0},
	} {
		words := append(strings.Fields(c.words), "")
		length, kinds := Longest(func(n int) uint32 { return wordclass.Hash([]rune(words[n])) })
		if length != c.length || kinds != c.kinds {
			t.Errorf("%s: got %d words of kind %d", c.words, length, kinds)
		}
	}
}
