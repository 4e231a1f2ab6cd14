package ingest

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"nanashi/internal/format"
	"nanashi/internal/format/column"
	"nanashi/internal/record"
	"nanashi/internal/store"
)

// A preview shows this much of a file.
const (
	previewRows    = 8
	previewColumns = 500
	previewRunes   = 400
)

// An UploadPreview shows how a file would be read.
type UploadPreview struct {
	Format  string          `json:"format"`
	Columns []column.Column `json:"columns" nullable:"false"`
	Subject string          `json:"subject"`
	// Rows holds the first records of each sheet, with a cell for each column.
	Rows [][]string `json:"rows" nullable:"false"`
}

var errSeenEnough = errors.New("seen enough")

// A PreviewOrder says which file of an upload to show, and how to read it.
type PreviewOrder struct {
	Entry         int    `json:"entry,omitempty" minimum:"0" doc:"The file's number in a zip, from 1."`
	NamesEncoding string `json:"namesEncoding,omitempty" doc:"That of the names in a zip, if it is not that of the file."`
	Settings
}

// Preview reads the start of an uploaded file, and of each sheet of a workbook.
func (s *Service) Preview(ctx context.Context, actor store.Actor, project, id int64, order PreviewOrder) (UploadPreview, error) {
	_, choices, err := s.choices(ctx, actor, project, order.Settings)
	if err != nil {
		return UploadPreview{}, err
	}
	uploads, err := s.store.ShowUploads(ctx, actor, project, []int64{id})
	if err != nil {
		return UploadPreview{}, err
	}
	unpacker := s.unpacker(ctx, choices)
	file := store.UploadedFile{Upload: uploads[0], Name: uploads[0].Name, NamesEncoding: cmp.Or(order.NamesEncoding, choices.Encoding)}
	if folder, _ := unpacker.unzip(file); folder != nil && order.Entry <= len(folder.Files) { // Opening it meets the error again.
		file.Entry = max(order.Entry, 1)
		file.Name = folder.Files[file.Entry-1].Path
	}
	preview, err := previewOf(ctx, unpacker.file(file), choices)
	if err != nil {
		return preview, FileFault(err)
	}
	return preview, nil
}

func previewOf(ctx context.Context, file File, choices store.Choices) (UploadPreview, error) {
	preview := UploadPreview{Columns: []column.Column{}, Rows: [][]string{}}
	var records []record.Record
	shown := map[int]int{}
	planner := &column.Planner{Rules: choices.Rules, Emit: func(rec record.Record) error {
		switch {
		case rec.Heading:
		case shown[rec.Sheet] < previewRows && len(records) < 4*previewRows:
			shown[rec.Sheet]++
			records = append(records, rec)
		case preview.Format != format.XLSX:
			return errSeenEnough
		}
		return ctx.Err()
	}}
	err := read(file, choices, func(reader *format.Skipper) error {
		preview.Format = reader.Layout().Format
		return planner.Read(reader.Next)
	})
	if err != nil && !errors.Is(err, errSeenEnough) {
		return preview, err
	}
	preview.fill(planner.Plans, records)
	return preview, nil
}

func (p *UploadPreview) fill(plans []*column.Plan, records []record.Record) {
	places := map[string]int{}
	add := func(c column.Column) {
		if _, listed := places[c.Header]; !listed && len(p.Columns) < previewColumns {
			places[c.Header], p.Columns = len(p.Columns), append(p.Columns, c)
		}
	}
	for _, plan := range plans {
		for _, c := range plan.Columns {
			add(c)
		}
		if p.Subject == "" {
			p.Subject = plan.Subject
		}
	}
	// Plans leave typed fields out. Of those, the kept codes would only crowd the list.
	for _, rec := range records {
		for _, f := range rec.Fields {
			if f.Typed && f.Treatment != record.Keep && f.Kind != record.KindKey {
				add(column.Column{Header: f.Column, Treatment: cmp.Or(f.Treatment, record.FreeText), Why: column.ByType})
			}
		}
	}
	if len(p.Columns) == 0 {
		add(column.Column{Treatment: record.FreeText, Why: column.ByDefault})
	}
	for _, rec := range records {
		cells := make([]string, len(p.Columns))
		for _, f := range rec.Fields {
			if i, listed := places[f.Column]; listed && f.Kind != record.KindKey {
				cells[i] = shorten(strings.TrimPrefix(cells[i]+"\n"+f.Text, "\n"))
			}
		}
		p.Rows = append(p.Rows, cells)
	}
}

func shorten(cell string) string {
	runes := 0
	for at := range cell {
		if runes++; runes > previewRunes {
			return cell[:at] + "…"
		}
	}
	return cell
}
