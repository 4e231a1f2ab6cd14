package batch

import (
	"context"
	"path/filepath"
	"strings"

	"nanashi/internal/detect"
	"nanashi/internal/format"
	"nanashi/internal/output"
	"nanashi/internal/record"
	"nanashi/internal/replace"
)

// namingRecords is how many of a file's records tell what to seek in its name.
// A file is named after a person only if it is about few people.
const namingRecords = 200

// A place is the path of a source below the output folder.
type place struct {
	source *source
	// marks has an entry for each folder, and a last one for the file's stem.
	marks []marks
	err   error
}

// anonymizePlaces returns a distinct path without identifiers for each source.
func (w *writer) anonymizePlaces(ctx context.Context, sources []*source) ([]string, error) {
	// What any file in a folder knows counts for the folder's name.
	folders := map[string]marks{}
	var places []*place
	err := inOrder(ctx, w.Jobs,
		func(emit func(*place) bool) error {
			for _, s := range sources {
				if !emit(&place{source: s}) {
					break
				}
			}
			return nil
		},
		w.markPlace,
		func(p *place) error {
			for depth := range len(p.marks) - 1 {
				folder := p.source.folder(depth)
				folders[folder] = p.marks[depth].merge(folders[folder])
			}
			places = append(places, p)
			return p.err
		})
	if err != nil {
		return nil, err
	}

	// All names share a scope, so that different people get different names.
	scope := w.runScope
	if w.Scope != PerRun {
		scope = w.Table.NewScope(w.tokens)
	}
	var names output.Names
	renamed := map[string]string{}
	paths := make([]string, len(places))
	for i, p := range places {
		parent, last := "", len(p.marks)-1
		for depth, name := range p.source.place[:last] {
			folder := p.source.folder(depth)
			if renamed[folder] == "" {
				renamed[folder] = names.Claim(parent, replaceName(scope, name, folders[folder]), "")
			}
			parent = renamed[folder]
		}
		stem, extension := splitName(p.source.place[last])
		paths[i] = names.Claim(parent, replaceName(scope, stem, p.marks[last]), extension)
	}
	return paths, nil
}

// replaceName hands an ID to the scope as a column of its own. So it gets a token
// under every table, and a patient's file still joins with the patient's rows.
func replaceName(scope *replace.Scope, name string, m marks) string {
	var r record.Record
	var spans [][]record.Span
	runes := []rune(name)
	for start, end := 0, 0; start < len(m); start = end {
		isID := m[start] == record.ID
		for end < len(m) && (m[end] == record.ID) == isID {
			end++
		}
		part := record.Field{Text: string(runes[start:end])}
		if isID {
			part.Treatment = record.Treatment(record.ID)
		}
		r.Fields, spans = append(r.Fields, part), append(spans, m[start:end].spans())
	}
	var replaced strings.Builder
	for _, part := range scope.Apply(r, spans) {
		replaced.WriteString(part.Text)
	}
	return replaced.String()
}

func (s *source) folder(depth int) string { return filepath.Join(s.place[:depth+1]...) }

func (w *writer) markPlace(p *place) {
	var known detect.Known
	learnt := 0
	p.err = w.spool.scan(p.source.start, p.source.end, func(e entry) bool {
		known.Learn(decode(e.body))
		learnt++
		return learnt < namingRecords
	})
	for depth, name := range p.source.place {
		if depth == len(p.source.place)-1 {
			name, _ = splitName(name)
		}
		p.marks = append(p.marks, markName(w.Detector, name, &known))
	}
}

// splitName cuts off an extension that names a format. Any other may be part of
// a person's name (Dr.Smith), and stays with the stem to be examined.
func splitName(name string) (stem, extension string) {
	extension = filepath.Ext(name)
	if _, err := format.Of(name, ""); err != nil {
		extension = ""
	}
	return strings.TrimSuffix(name, extension), extension
}

func textRecord(text string) record.Record {
	return record.Record{Fields: []record.Field{{Text: text}}}
}
