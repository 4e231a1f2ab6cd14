package main

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"

	"nanashi/internal/detect"
	"nanashi/internal/labelled"
	"nanashi/internal/record"
)

// encoderRounds is how often the encoder reads the notes: as written in every
// other round, and with other names in the rest.
const encoderRounds = 6

// writeEncoderExamples writes the encoder's lessons in order. Its training is
// slow, so each round has only a share of the prose, mostly with identifiers.
func writeEncoderExamples(path string, s *swapper, notes, prose []labelled.Document) error {
	var file bytes.Buffer
	lines := json.NewEncoder(&file)
	for round := range encoderRounds {
		documents := s.copies(notes, 1)
		if round%2 == 1 {
			documents = slices.Clone(notes)
		}
		for _, d := range slices.Concat(prose, s.cells(notes)) {
			share := 0.04
			if slices.ContainsFunc(d.Spans, func(span record.Span) bool { return span.Label.IsIdentifier() }) {
				share = 0.2
			} else if strings.Contains(string(d.ID), "mts") || len(d.ID) == 0 {
				share = 0.2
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
