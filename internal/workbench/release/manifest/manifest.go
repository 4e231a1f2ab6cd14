// Package manifest describes a release for its holder and its recipient: as JSON, as a
// list of checksums and as a printable report. It holds counts, fixed codes and names
// that were anonymized, and never an identifier or a key.
package manifest

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
	"time"

	"nanashi/internal/format/layout"
	"nanashi/internal/record"
	"nanashi/internal/workbench/release/groups"
	"nanashi/internal/workbench/review/dashboard"
)

// Version rises when a field changes its meaning or goes. Fields may be added without that.
const Version = 1

// The names of a release's papers, which no data file gets.
const (
	JSONName   = layout.ReleaseStem + ".json"
	ReportName = layout.ReleaseStem + ".html"
	SumsName   = layout.ReleaseStem + ".sha256"
)

// A Manifest says what a release holds and how it was made.
type Manifest struct {
	Version int `json:"manifestVersion"`
	// Release and Project are numbers in the workspace. A project's name may hold an identifier.
	Release int64     `json:"release"`
	Project int64     `json:"project"`
	Created time.Time `json:"created"`
	Program string    `json:"program"`
	// MachineOnly is set if any record was checked by no person.
	MachineOnly bool `json:"machineOnly"`
	// Language is that of most records, and of the report unless another is asked for.
	Language Language `json:"language"`
	// ReportLanguage is set if one was asked for when the release was made.
	ReportLanguage Language `json:"reportLanguage,omitempty"`

	Records Records `json:"records"`
	LeftOut LeftOut `json:"leftOut"`
	Table   Table   `json:"table"`
	Key     Key     `json:"key"`
	// Models are the versions of the project's model that examined the records. 0 is the one it started with.
	Models    []int64   `json:"models"`
	Review    Review    `json:"review"`
	Remaining Remaining `json:"remaining"`
	Checks

	// Files are in the order of their paths, which tells nothing of the order of their sources.
	Files []File `json:"files"`
}

// A Language is one that a report can be written in.
type Language string

// The languages.
const (
	Japanese Language = "ja"
	English  Language = "en"
)

// Records counts what was written.
type Records struct {
	Confirmed int `json:"confirmed"`
	// Automatic records have no free text.
	Automatic  int `json:"automatic"`
	Unreviewed int `json:"unreviewed"`
	// Repeated counts the rows that are written again, since two of the source files had them.
	Repeated int `json:"repeated,omitempty"`
	// Subjects counts the patients or customers that the records name, and WithoutSubject the records that name none.
	Subjects       int `json:"subjects"`
	WithoutSubject int `json:"withoutSubject"`
}

// Total is the number of records written.
func (r Records) Total() int { return r.Confirmed + r.Automatic + r.Unreviewed }

// LeftOut counts what the project or its source files have, and the release has not.
type LeftOut struct {
	Detecting  int `json:"detecting"`
	Pending    int `json:"pending"`
	Disputed   int `json:"disputed"`
	Escalated  int `json:"escalated"`
	Held       int `json:"held"`
	Flagged    int `json:"flagged"`
	Suppressed int `json:"suppressed"`
	// Unreadable records could not be imported, and UnfinishedFiles have rows that are not imported yet.
	Unreadable      int `json:"unreadable"`
	UnfinishedFiles int `json:"unfinishedFiles"`
	// Parts counts by kind the images and the like that cannot be examined.
	Parts map[string]int `json:"parts,omitempty"`
}

// Table describes the replacement table without any of its text.
type Table struct {
	// Builtin is the table's name, or empty for a project's own.
	Builtin  string `json:"builtin,omitempty"`
	Standard string `json:"standard,omitempty"`
	Labels   []Rule `json:"labels"`
	// TypedDates is the operation that the date fields of HL7 and FHIR get.
	TypedDates string `json:"typedDates"`
	// Strings counts the particular strings that it names.
	Strings int `json:"strings"`
}

// A Rule says what became of one label.
type Rule struct {
	Label     record.Label `json:"label"`
	Operation string       `json:"operation"`
	// InText counts the replacements in free text, and InColumns the fields that were replaced whole.
	InText    int `json:"inText"`
	InColumns int `json:"inColumns"`
	// Levels lists those to which the group plan took any of them further.
	Levels []groups.Level `json:"levels,omitempty"`
	// NoneAsTable is set if none stands as the operation writes it: each got a tag, or one of the Levels.
	NoneAsTable bool `json:"noneAsTable,omitempty"`
}

// A KeyKind says where the key of a release comes from.
type KeyKind string

// The kinds of key.
const (
	// ProjectKey is shared by the project's releases, and stays in the workspace.
	ProjectKey KeyKind = "project"
	// FileKey came from a key file, and was never stored.
	FileKey KeyKind = "file"
	// OwnKey was made for one release, and is destroyed when that is finalised.
	OwnKey KeyKind = "own"
)

// Key says what became of the key.
type Key struct {
	Kind      KeyKind    `json:"kind"`
	Destroyed *time.Time `json:"destroyed,omitempty"`
}

// Review says who read the confirmed records.
type Review struct {
	People int `json:"people"`
	// ByReviews counts the records by how many people reviewed each, rising.
	ByReviews []Reviewed `json:"byReviews"`
	// Agreement is that of the whole project.
	Agreement dashboard.Agreement `json:"agreement"`
}

// Reviewed counts the records that had a number of reviews.
type Reviewed struct {
	Reviews int `json:"reviews"`
	Records int `json:"records"`
}

// Remaining lists the kinds of item that the files hold.
type Remaining struct {
	Columns []Column `json:"columns"`
	// MoreColumns is set if there are columns that the list does not name.
	MoreColumns bool `json:"moreColumns"`
	// PlainText is set if there is free text outside any column.
	PlainText bool `json:"plainText"`
	// Protected counts by kind the marked terms that stay as they were written.
	Protected map[record.Label]int `json:"protected"`
	// TypedDates counts the date fields of HL7 and FHIR that hold a value.
	TypedDates int `json:"typedDates"`
}

// A Column has its header anonymized.
type Column struct {
	Header    string           `json:"header"`
	Treatment record.Treatment `json:"treatment"`
	// Operation is set for a column that is replaced whole. It is the table's, or IDToken.
	Operation string `json:"operation,omitempty"`
	// Level is set for a column that the group plan generalised.
	Level groups.Level `json:"level,omitempty"`
}

// IDToken is what a column of IDs gets under every table.
const IDToken = "id-token"

// A File is one data file.
type File struct {
	// Path is anonymized, relative and with slashes.
	Path   string `json:"path"`
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`
}

// WriteJSON writes the manifest itself.
func (m *Manifest) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(m)
}

// WriteSums writes the list that sha256sum -c reads. No path needs its escapes.
func (m *Manifest) WriteSums(w io.Writer) error {
	_, err := io.WriteString(w, m.sums())
	return err
}

func (m *Manifest) sums() string {
	var list strings.Builder
	for _, f := range m.Files {
		list.WriteString(f.SHA256 + "  " + f.Path + "\n")
	}
	return list.String()
}

// Digest is the SHA-256 of the list of checksums. It ties a signed report to all the files.
func (m *Manifest) Digest() string { return fmt.Sprintf("%x", sha256.Sum256([]byte(m.sums()))) }

// Program names this program with the tag or commit that the Go tool stamped into it.
func Program() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return "nanashi " + info.Main.Version
	}
	return "nanashi (devel)"
}
