package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"nanashi/internal/format/labelled"
	"nanashi/internal/record"
)

// notes makes endless Japanese notes. Each joins parts of two from the corpus
// and has digits of its own, so that no cache can help.
type notes struct {
	texts, names []string
	limit        int
	random       *rand.Rand
}

func loadNotes(limit int) (*notes, error) {
	n := &notes{limit: limit, random: rand.New(rand.NewPCG(1, 1))} //nolint:gosec // The same files every time.
	paths, _ := filepath.Glob(filepath.Join("training", "corpus", "ja-*.jsonl"))
	for _, path := range paths {
		content, err := os.ReadFile(path) //nolint:gosec // The repository's own file.
		if err != nil {
			return nil, err
		}
		for d, err := range labelled.Read(strings.NewReader(string(content))) {
			if err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			n.texts = append(n.texts, d.Text)
			for _, s := range d.Spans {
				if s.Label == record.Name {
					n.names = append(n.names, string([]rune(d.Text)[s.Start:s.End]))
				}
			}
		}
	}
	if len(n.names) == 0 {
		return nil, errors.New("no corpus found: run this from the repository's root")
	}
	return n, nil
}

func (n *notes) next() string {
	sentences := func() []string { return strings.SplitAfter(n.texts[n.random.IntN(len(n.texts))], "。") }
	first, second := sentences(), sentences()
	note := strings.Join(append(first[n.random.IntN(len(first)):], second[:1+n.random.IntN(len(second))]...), "")
	if n.limit > 0 && len(note) > n.limit {
		note = strings.ToValidUTF8(note[:n.limit], "")
	}
	return strings.Map(func(r rune) rune {
		if r >= '1' && r <= '9' {
			return '1' + n.random.Int32N(9)
		}
		return r
	}, note)
}

type csvFile struct {
	path                    string
	bytes, rows, characters int
}

// visitsPerPatient is the mean. A patient's rows lie all over the file, which
// is the order that takes the most memory.
const visitsPerPatient = 5

// writeCSV writes rows until the file has about size bytes.
func (n *notes) writeCSV(path string, size int) (csvFile, error) {
	file, err := os.Create(path) //nolint:gosec // Our own temporary folder.
	if err != nil {
		return csvFile{}, err
	}
	const samples, otherBytes = 1000, 30
	sampled := 0
	for range samples {
		sampled += len(n.next()) + otherBytes
	}
	patients := 1 + size/(sampled/samples)/visitsPerPatient

	f := csvFile{path: path}
	writer := csv.NewWriter(file)
	row := []string{"患者ID", "氏名", "記載日", "経過記録"}
	for ; err == nil && f.bytes < size; f.rows++ {
		if f.rows > 0 {
			patient := n.random.IntN(patients)
			date := fmt.Sprintf("2024/%02d/%02d", 1+n.random.IntN(12), 1+n.random.IntN(28))
			row = []string{fmt.Sprintf("%08d", patient), n.names[patient%len(n.names)], date, n.next()}
			f.characters += utf8.RuneCountInString(row[3])
		}
		f.bytes += len(strings.Join(row, ",")) + len("\n")
		err = writer.Write(row)
	}
	f.rows-- // The header.
	writer.Flush()
	return f, errors.Join(err, writer.Error(), file.Close())
}
