package lang

import (
	_ "embed"
	"strings"
	"time"
)

// An Era is a Japanese era.
type Era struct {
	First time.Time
	// Names has its name, first kanji, initial, reading, romaji and ligature.
	Names []string
}

//go:embed eras.txt
var eraList string

// Eras is in order of time.
var Eras = func() (eras []Era) {
	for line := range strings.Lines(eraList) {
		cells := strings.Fields(line)
		first, err := time.Parse(time.DateOnly, cells[0])
		if err != nil {
			panic(err)
		}
		eras = append(eras, Era{first, cells[1:]})
	}
	return eras
}()

// eraLists leaves out the ligatures, which folding spells out.
func eraLists() map[string][]string {
	lists := map[string][]string{}
	for _, e := range Eras {
		lists["eras"], lists["era-names"] = append(lists["eras"], e.Names[:len(e.Names)-1]...), append(lists["era-names"], e.Names[0])
	}
	return lists
}
