package store

import (
	"nanashi/internal/fault"
	"nanashi/internal/format"
)

// Gaps lists what a file has that its import could not take.
type Gaps struct {
	// Unreadable counts the records that could not be read, and Places says where
	// the first of them are, and why.
	Unreadable int      `json:"unreadable,omitempty"`
	Places     []string `json:"places,omitempty"`
	// Causes are the Places for a page to word. Earlier versions stored none.
	Causes []*fault.Error `json:"causes,omitempty"`
	// Omitted counts by kind the parts, such as images, that cannot be examined.
	Omitted map[string]int `json:"omitted,omitempty"`
}

const listedPlaces = 1000

// NewGaps returns nil for a file that has none.
func NewGaps(bad []*format.RecordError, omitted map[string]int) *Gaps {
	if len(bad)+len(omitted) == 0 {
		return nil
	}
	gaps := &Gaps{Unreadable: len(bad), Omitted: omitted}
	for _, record := range bad[:min(len(bad), listedPlaces)] {
		gaps.Places = append(gaps.Places, record.Error())
		gaps.Causes = append(gaps.Causes, record.Fault())
	}
	return gaps
}

// FilesWithGaps lists the project's sources that have gaps.
func (v *View) FilesWithGaps() (files []ImportedFile, err error) {
	err = viewEach(v, func(f *ImportedFile) []any { return []any{&f.Name, asJSON(&f.Gaps)} },
		func(f ImportedFile) error { files = append(files, f); return nil },
		`SELECT path, gaps FROM sources WHERE project_id = $1 AND gaps <> 'null' ORDER BY id`, v.project)
	return files, err
}
