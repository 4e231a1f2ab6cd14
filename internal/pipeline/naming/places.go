// Package naming anonymizes the names of files and folders.
package naming

import (
	"slices"
	"strings"

	"nanashi/internal/detect"
	"nanashi/internal/format"
	"nanashi/internal/format/fhir"
	"nanashi/internal/format/output"
	"nanashi/internal/record"
	"nanashi/internal/replace"
)

// Records is how many of a file's records tell what to seek in its name. A file
// is named after a person only if it is about few people.
const Records = 200

// A Place is the path of a file below an output folder, with its identifiers marked.
type Place struct {
	names []string
	// marks has an entry for each folder, and a last one for the file's stem.
	marks []marks
}

// Mark examines a file's folders and name, seeking also what is known from its content.
func Mark(detector *detect.Detector, names []string, known *detect.Known) Place {
	names = unescapePartitions(names)
	p := Place{names: names}
	for depth, name := range names {
		if depth == len(names)-1 {
			name, _ = splitName(name)
		}
		if fhir.IsResourceType(name) { // A bulk export names its files so.
			p.marks = append(p.marks, make(marks, len(name)))
			continue
		}
		p.marks = append(p.marks, markName(detector, name, known))
		if depth < len(names)-1 {
			p.marks[depth].markPartition(name)
		}
	}
	return p
}

// With also marks the spans that find returns for each of the names.
func (p Place) With(find func(name string) []record.Span) Place {
	for depth, m := range p.marks {
		for _, s := range find(string([]rune(p.names[depth])[:len(m)])) {
			m.add(s.Start, s.End, s.Label)
		}
	}
	return p
}

// HasID reports whether a name of the place takes a token.
func (p Place) HasID() bool {
	return slices.ContainsFunc(p.marks, func(m marks) bool { return slices.Contains(m, record.ID) })
}

func (p Place) folder(depth int) string { return strings.Join(p.names[:depth+1], "/") }

// Paths returns a distinct path without identifiers for each place. All names
// share the scope, so that different people get different names.
func Paths(scope *replace.Scope, places []Place) []string {
	// What any file in a folder knows counts for the folder's name.
	folders := map[string]marks{}
	for _, p := range places {
		for depth := range len(p.marks) - 1 {
			folder := p.folder(depth)
			folders[folder] = p.marks[depth].merge(folders[folder])
		}
	}
	var names output.Names
	renamed := map[string]string{}
	paths := make([]string, len(places))
	for i, p := range places {
		parent, last := "", len(p.marks)-1
		for depth, name := range p.names[:last] {
			folder := p.folder(depth)
			if renamed[folder] == "" {
				renamed[folder] = names.Claim(parent, replaceName(scope, name, folders[folder]), "")
			}
			parent = renamed[folder]
		}
		stem, extension := splitName(p.names[last])
		paths[i] = names.Claim(parent, replaceName(scope, stem, p.marks[last]), extension)
	}
	return paths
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

// splitName cuts off an extension that names a format. Any other may be part of
// a person's name (Dr.Smith), and stays with the stem to be examined.
func splitName(name string) (stem, extension string) {
	extension = format.Ext(name)
	if _, err := format.Of(name, ""); err != nil {
		extension = ""
	}
	return strings.TrimSuffix(name, extension), extension
}
