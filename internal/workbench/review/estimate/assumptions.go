package estimate

import (
	_ "embed"
	"encoding/json"
)

// The web UI shows the same file.
//
//go:embed assumptions.json
var assumptionsJSON []byte

// Assumptions says what an estimate rests on, in Japanese for "ja" and otherwise in English.
func Assumptions(language string) []string {
	var texts struct{ En, Ja []string }
	if err := json.Unmarshal(assumptionsJSON, &texts); err != nil {
		panic(err)
	}
	if language == "ja" {
		return texts.Ja
	}
	return texts.En
}
