package release

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/format/labelled"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/project"
	"nanashi/internal/workbench/review"
)

// LabelsFile is the name of the exported labels. It says what they hold.
const LabelsFile = "labels-with-identifiers.jsonl"

// MaxLabelBytes is the size of the largest file of labels that is read.
const MaxLabelBytes = 256 << 20

// lineID is the same in every project that holds the record.
func lineID(s store.Stored, field int) string { return s.Digest + ":" + strconv.Itoa(field) }

// ExportLabels writes the original text of the confirmed records with their spans,
// as doccano JSON Lines.
func (s *Service) ExportLabels(ctx context.Context, actor store.Actor, projectID int64, to Destination) (Summary, error) {
	summary := Summary{Files: 1}
	err := s.store.View(ctx, actor, projectID, store.Manager, func(view *store.View) error {
		var confirmed store.RecordSet
		err := view.Outlines(func(o store.Outline) {
			if o.State != review.Automatic && summary.count(o.State, false) {
				confirmed.Add(o.ID)
			}
		})
		if err != nil {
			return err
		}
		if confirmed.Len() == 0 {
			return summary.LeftOut.nothingConfirmed()
		}
		if err := to.Expect([]string{LabelsFile}); err != nil {
			return err
		}
		if err := view.RecordLabelExport(confirmed); err != nil {
			return err
		}
		return to.Add(LabelsFile, func(w io.Writer) error {
			buffer := bufio.NewWriter(w)
			if err := view.Records(review.Confirmed, func(s store.Stored) error { return writeLabels(buffer, s) }); err != nil {
				return err
			}
			return buffer.Flush()
		})
	})
	return summary, err
}

func writeLabels(w io.Writer, s store.Stored) error {
	result, err := decisionOf(s)
	if err != nil {
		return err
	}
	for i, f := range s.Record.Fields {
		if !f.IsProse() {
			continue
		}
		id, _ := json.Marshal(lineID(s, i)) // A string always can be.
		if err := labelled.Write(w, labelled.Document{ID: id, Text: f.Text, Spans: result.Spans[i]}); err != nil {
			return err
		}
	}
	return nil
}

// LabelCounts says what became of the lines of a file of labels.
type LabelCounts struct {
	// Applied counts the lines that a review will start from, and Added those of them that became new records.
	Applied int `json:"applied"`
	Added   int `json:"added"`
	Skipped int `json:"skipped"`
}

// A line is a labelled text on its way into a project.
type line struct {
	text  string
	spans []record.Span
	// matched is set if the project has its id or its text.
	matched, applied bool
}

// A labelFile finds lines by id and by text. Of equal ones, the first counts.
type labelFile struct {
	lines        []*line
	byID, byText map[string]*line
}

func readLabels(r io.Reader) (labelFile, error) {
	file := labelFile{byID: map[string]*line{}, byText: map[string]*line{}}
	for d, err := range labelled.Read(r) {
		if err != nil {
			return file, err
		}
		l := &line{text: d.Text, spans: asCandidates(d.Spans)}
		file.lines = append(file.lines, l)
		var id string
		if json.Unmarshal(d.ID, &id) == nil && file.byID[id] == nil {
			file.byID[id] = l
		}
		if file.byText[l.text] == nil {
			file.byText[l.text] = l
		}
	}
	return file, nil
}

// asCandidates takes the overlaps out of sorted spans, in favour of the identifiers.
func asCandidates(spans []record.Span) []record.Span {
	for i := range spans {
		spans[i].Score, spans[i].Reason = 1, record.ByImport
	}
	masks := record.Joined(identifiers(spans))
	protected := slices.DeleteFunc(spans, func(s record.Span) bool {
		next, _ := slices.BinarySearchFunc(masks, s.Start+1, func(m record.Span, end int) int { return m.End - end })
		return !s.Label.IsProtected() || next < len(masks) && masks[next].Overlaps(s)
	})
	return record.Joined(append(protected, masks...))
}

// lineFor returns the line of a field, if any. One whose id matches but whose text
// does not is of no use, since its offsets are those of another text.
func (file labelFile) lineFor(s store.Stored, field int) *line {
	text := s.Record.Fields[field].Text
	named, equal := file.byID[lineID(s, field)], file.byText[text]
	if equal != nil {
		equal.matched = true
	}
	if named != nil {
		if named.matched = true; named.text == text {
			return named
		}
	}
	return equal
}

// ImportLabels reads doccano JSON Lines. A line's spans become the starting draft of
// the records that have its text, unless a person has worked on them; a line that
// matches none becomes a record. A faulty file changes nothing.
func (s *Service) ImportLabels(ctx context.Context, actor store.Actor, projectID int64, from io.Reader, encoding string) (counts LabelCounts, err error) {
	if err := s.store.Require(ctx, actor, projectID, store.Manager); err != nil {
		return counts, err
	}
	file, err := project.ParseText(from, encoding, MaxLabelBytes, readLabels)
	if err != nil {
		return counts, err
	}
	if err := s.applyLabels(ctx, actor, projectID, file); err != nil {
		return counts, err
	}
	var texts []string
	fresh := labelFile{byText: map[string]*line{}}
	for _, l := range file.lines {
		if !l.matched && file.byText[l.text] == l && strings.TrimSpace(l.text) != "" {
			texts, fresh.byText[l.text] = append(texts, l.text), l
		}
	}
	if counts.Added = len(texts); counts.Added > 0 {
		if err := s.addTexts(ctx, actor, projectID, texts); err != nil {
			return counts, err
		}
		if err := s.applyLabels(ctx, actor, projectID, fresh); err != nil {
			return counts, err
		}
	}
	for _, l := range file.lines {
		if l.applied {
			counts.Applied++
		}
	}
	counts.Skipped = len(file.lines) - counts.Applied
	return counts, nil
}

// applyLabels gives the project's records their lines, and notes in each line what became of it.
func (s *Service) applyLabels(ctx context.Context, actor store.Actor, projectID int64, file labelFile) error {
	var presets []store.Preset
	used := map[int64][]*line{}
	err := s.render(ctx, actor, projectID, store.Manager, func(r *renderer) error {
		return r.view.Records("", func(stored store.Stored) error {
			result, lines, err := r.presetOf(stored, file)
			if len(lines) > 0 {
				presets, used[stored.ID] = append(presets, store.Preset{Record: stored.ID, Result: result}), lines
			}
			return err
		})
	})
	if err != nil {
		return err
	}
	set, err := s.store.SetPresets(ctx, actor, projectID, presets)
	for _, id := range set {
		for _, l := range used[id] {
			l.applied = true
		}
	}
	return err
}

// presetOf lays a file's lines over a pending record's candidates, and returns those that it used.
func (r *renderer) presetOf(s store.Stored, file labelFile) (result review.Result, used []*line, err error) {
	for i, f := range s.Record.Fields {
		if !f.IsProse() {
			continue
		}
		l := file.lineFor(s, i)
		switch {
		case l == nil:
			continue
		case s.State == review.Detecting:
			return result, nil, fault.New(fault.Conflict, "still-detecting.labels", "some of these records are still being detected: try again once that is done")
		case s.State != review.Pending:
			continue
		case used != nil:
		case s.Preset != nil:
			result = s.Preset.Fitted(s.Record)
		default:
			if result, err = r.candidates(s.Record, s.Findings); err != nil {
				return result, nil, err
			}
		}
		result.Spans[i], used = l.spans, append(used, l)
	}
	return result, used, nil
}
