// Package lesson reads and writes the files that pass between the Go and the Python parts of training.
package lesson

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"nanashi/internal/detect"
	"nanashi/internal/detect/tagger"
	"nanashi/internal/format/labelled"
	"nanashi/internal/record"
)

// ReadDocuments reads the labelled files that match a pattern.
func ReadDocuments(pattern string) ([]labelled.Document, error) {
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		return nil, fmt.Errorf("no file matches %s", pattern)
	}
	var documents []labelled.Document
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		for document, err := range labelled.Read(bytes.NewReader(content)) {
			if err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			record.SortSpans(document.Spans)
			documents = append(documents, document)
		}
	}
	return documents, nil
}

// Write writes a line for each window of the documents: the document's id, the
// folded text, and the start, end and state of each unit.
func Write(path string, documents []labelled.Document) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffer := bufio.NewWriter(file)
	lines := json.NewEncoder(buffer)
	for i, document := range documents {
		for example := range detect.Examples(documents[i : i+1]) {
			line := map[string]any{"id": string(document.ID), "text": string(example.Runes), "units": example.Targets()}
			if err := lines.Encode(line); err != nil {
				return errors.Join(err, file.Close())
			}
		}
	}
	return errors.Join(buffer.Flush(), file.Close())
}

// ReadAnswers reads what an encoder said of a file that Write wrote from the
// same documents, and returns their windows with its opinions.
func ReadAnswers(path string, documents []labelled.Document) ([]tagger.Example, error) {
	answers, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	misfit := fmt.Errorf("%s answers other documents", path)
	var examples []tagger.Example
	for example := range detect.Examples(documents) {
		example.Opinions = make([]tagger.Opinion, len(example.Targets()))
		for i := range example.Opinions {
			if len(answers) < len(tagger.Opinion{}) {
				return nil, misfit
			}
			answers = answers[copy(example.Opinions[i][:], answers):]
		}
		examples = append(examples, example)
	}
	if len(answers) > 0 {
		return nil, misfit
	}
	return examples, nil
}
