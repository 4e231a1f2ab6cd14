package manifest

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Browsers name their zone, and the machine may have no list of them.

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"nanashi/internal/record"
	"nanashi/internal/workbench/release/groups"
	"nanashi/internal/workbench/review/estimate"
)

//go:embed report.html
var reportSource string

// listedFiles is as many as the report names. The list of checksums has them all.
const listedFiles = 12

// WriteReport writes a page for printing that needs no other file and has no script.
// Without a language it is in the manifest's.
func (m *Manifest) WriteReport(w io.Writer, in Language) error {
	page, err := template.New("report").Parse(reportSource)
	if err != nil {
		return err
	}
	var whole bytes.Buffer
	if err := page.Execute(&whole, report{m, cmp.Or(in, m.ReportLanguage, m.Language), message.NewPrinter(language.English)}); err != nil {
		return err
	}
	_, err = whole.WriteTo(w)
	return err
}

// In returns the manifest with its times in the named zone, such as Asia/Tokyo.
func (m *Manifest) In(zone string) *Manifest {
	moved := *m
	if moved.Created = TimeIn(zone, m.Created); m.Key.Destroyed != nil {
		moved.Key.Destroyed = new(TimeIn(zone, *m.Key.Destroyed))
	}
	return &moved
}

// TimeIn leaves a time as it is if the zone is empty or unknown, since the report states each offset.
func TimeIn(zone string, at time.Time) time.Time {
	if location, err := time.LoadLocation(zone); err == nil && zone != "" {
		return at.In(location)
	}
	return at
}

// A report is a manifest as the template sees it.
type report struct {
	*Manifest
	In Language
	// printer groups digits by threes, as both languages do.
	printer *message.Printer
}

// T returns the words for a key, filled in. A missing key fails the report.
func (r report) T(key string, values ...any) (string, error) {
	both, found := words[key]
	if !found {
		return "", fmt.Errorf("the report has no words for %q", key)
	}
	if r.In == Japanese {
		return r.printer.Sprintf(both.ja, values...), nil
	}
	return r.printer.Sprintf(both.en, values...), nil
}

// Name returns the words for a code of some kind, or the code itself if it has none.
func (r report) Name(kind string, code any) string {
	if name, err := r.T(fmt.Sprint(kind, ".", code)); err == nil {
		return name
	}
	return fmt.Sprint(code)
}

// N formats a count.
func (r report) N(n any) string { return r.printer.Sprint(n) }

// Percent formats a share.
func (report) Percent(part, whole int) string {
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole))
}

// Time formats a moment in the zone in which the release was made.
func (report) Time(at time.Time) string { return at.Format("2006-01-02 15:04 (UTC-07:00)") }

// Join lists items within a sentence or a cell.
func (r report) Join(items []string) string {
	if r.In == Japanese {
		return strings.Join(items, "、")
	}
	return strings.Join(items, ", ")
}

// A tally is one line of counts.
type tally struct {
	Name  string
	Count int
}

// LeftOutLines lists what was left out, but for the counts of zero.
func (r report) LeftOutLines() []tally {
	l := r.LeftOut
	lines := []tally{{"pending", l.Pending}, {"disputed", l.Disputed}, {"escalated", l.Escalated}, {"held", l.Held}, {"flagged", l.Flagged},
		{"detecting", l.Detecting}, {"suppressed", l.Suppressed}, {"unreadable", l.Unreadable}, {"unfinished", l.UnfinishedFiles}}
	return slices.DeleteFunc(lines, func(line tally) bool { return line.Count == 0 })
}

// A columnGroup is the headers that share a treatment.
type columnGroup struct {
	Treatment string
	Headers   []string
}

// ColumnGroups keeps the order in which the treatments are first met.
func (r report) ColumnGroups() (all []columnGroup, err error) {
	for _, c := range r.Remaining.Columns {
		name := r.Name("treatment", c.Treatment)
		if c.Operation != "" {
			name = r.Name("operation", c.Operation)
		}
		if c.Level != "" {
			if name, err = r.further(name, c.Level); err != nil {
				return nil, err
			}
		}
		at := slices.IndexFunc(all, func(g columnGroup) bool { return g.Treatment == name })
		if at < 0 {
			at, all = len(all), append(all, columnGroup{Treatment: name})
		}
		all[at].Headers = append(all[at].Headers, c.Header)
	}
	return all, nil
}

// ProtectedTerms names the kinds that stay, with their counts.
func (r report) ProtectedTerms() (kinds []string) {
	for _, label := range record.ProtectedLabels {
		if n := r.Remaining.Protected[label]; n > 0 {
			kinds = append(kinds, r.Name("label", label)+" "+r.N(n))
		}
	}
	return kinds
}

// Generalised names what the release has left of identifiers, after the table and the group plan.
func (r report) Generalised() (forms []string, err error) {
	add := func(form string) {
		if !slices.Contains(forms, form) {
			forms = append(forms, form)
		}
	}
	for _, rule := range r.Table.Labels {
		if form, err := r.T("stays." + rule.Operation); err == nil && rule.InText+rule.InColumns > 0 && !rule.NoneAsTable {
			add(form)
		}
		for _, level := range rule.Levels {
			name, err := r.Level(level)
			if err != nil {
				return nil, err
			}
			if level != groups.Hidden {
				add(r.Name("label", rule.Label) + " (" + name + ")")
			}
		}
	}
	return forms, nil
}

// Operation says what was done to one label.
func (r report) Operation(rule Rule) (string, error) {
	return r.further(r.Name("operation", rule.Operation), rule.Levels...)
}

func (r report) further(treatment string, levels ...groups.Level) (string, error) {
	var names []string
	for _, level := range levels {
		name, err := r.Level(level)
		if err != nil {
			return "", err
		}
		names = append(names, name)
	}
	if len(names) == 0 {
		return treatment, nil
	}
	more, err := r.T("operation.further", r.Join(names))
	return treatment + more, err
}

// BandsAges reports whether the table changes the ages below 90.
func (r report) BandsAges() bool {
	return slices.ContainsFunc(r.Table.Labels, func(rule Rule) bool { return rule.Operation == "age-band" })
}

// ModelNames names the versions of the model.
func (r report) ModelNames() (names []string) {
	for _, version := range r.Models {
		names = append(names, r.Name("model", version))
	}
	return names
}

// Level says how far a column of the groups is generalised.
func (r report) Level(level groups.Level) (string, error) {
	if step, size, sized := strings.Cut(string(level), ":"); sized {
		return r.T("level."+step, size)
	}
	return r.Name("level", level), nil
}

// Assumptions are those of the estimate.
func (r report) Assumptions() []string { return estimate.Assumptions(string(r.In)) }

// ListedFiles is empty if there are too many to print.
func (r report) ListedFiles() []File {
	if len(r.Files) > listedFiles {
		return nil
	}
	return r.Files
}
