package main

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"nanashi/internal/detect"
	"nanashi/internal/format/labelled"
	"nanashi/internal/text"
)

// writeEncoderExamples writes the encoder's lessons in order. Its training is slow, so a round
// has a share of each kind of text, and the notes as written only in every other round.
func writeEncoderExamples(path string, rounds int, s *swapper, notes, prose []labelled.Document) error {
	var file bytes.Buffer
	lines := json.NewEncoder(&file)
	for round := range rounds {
		var documents []labelled.Document
		for i, note := range notes {
			long, japanese := utf8.RuneCountInString(note.Text) >= longNote, strings.ContainsFunc(note.Text, text.IsJapanese)
			if long {
				note = s.excerpt(note, 0.3)
			}
			if (round+i)%2 == 0 {
				note = s.swap(note)
			}
			if long || s.chance(0.35) {
				documents = append(documents, s.recase(note))
			}
			// There is less English, and it takes fewer pieces.
			if !japanese {
				documents = append(documents, s.recase(s.swap(note)))
			}
		}
		for _, d := range slices.Concat(prose, s.cells(notes), s.figures(notes)) {
			share := 0.02
			if slices.ContainsFunc(d.Spans, isIdentifier) || strings.Contains(string(d.ID), "mts") {
				share = 0.09
			}
			if s.chance(share) {
				documents = append(documents, d)
			}
		}
		for example := range detect.Examples(documents) {
			if err := lines.Encode(map[string]any{"round": round, "text": string(example.Runes), "targets": example.Targets()}); err != nil {
				return err
			}
		}
	}
	return os.WriteFile(path, file.Bytes(), 0o644)
}
