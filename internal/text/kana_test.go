package text

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestAWordHasTheOutlineOfItsRomajiKey(t *testing.T) {
	pieces := strings.Fields("shi SH tchi tch chi ch tsu fu ji jy dzu du mb mm mp oou ou oo uu oh a b c d e f g h i j k l m n o p q r s t u v w x y z K O '")
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var word string
		for range 1 + random.IntN(4) {
			word += pieces[random.IntN(len(pieces))]
		}
		got, known := RomajiOutline([]rune(word))
		if want, _ := RomajiOutline([]rune(RomajiKey(word))); !known || got != want {
			t.Fatalf("%s: got %b, want %b", word, got, want)
		}
	}
	if _, known := RomajiOutline([]rune("Satō")); known {
		t.Error("an accent may hide a letter")
	}
}
