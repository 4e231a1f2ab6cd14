package ingest

import (
	"cmp"
	"context"
	"errors"

	"nanashi/internal/fault"
	"nanashi/internal/format/archive"
	"nanashi/internal/format/charset"
	"nanashi/internal/format/column"
	"nanashi/internal/store"
	"nanashi/internal/text"
)

// A Survey lists the files that an Order would read.
type Survey struct {
	Files   []SurveyedFile `json:"files" nullable:"false"`
	Clutter int            `json:"clutter" doc:"How many hidden and system files are passed over."`
	Key     string         `json:"key" doc:"The header of the key column, which may be that of an earlier import."`
}

// A SurveyedFile says what the start of a file is like. A fault further on shows only in the import.
type SurveyedFile struct {
	FileID
	Name     string       `json:"name"`
	Encoding string       `json:"encoding"`
	Headers  []string     `json:"headers,omitempty"`
	Problem  *fault.Error `json:"problem,omitempty"`
	Garbled  bool         `json:"garbled,omitempty" doc:"Another encoding may mend the problem."`
}

// Survey reads the start of each file of an order.
func (s *Service) Survey(ctx context.Context, actor store.Actor, project int64, order Order) (Survey, error) {
	_, choices, err := s.choices(ctx, actor, project, order.Settings)
	if err != nil {
		return Survey{}, err
	}
	uploads, err := s.store.ShowUploads(ctx, actor, project, order.Uploads)
	if err != nil {
		return Survey{}, err
	}
	unpacker := s.unpacker(ctx, choices)
	files, clutter, err := unpacker.list(uploads, order.Files)
	survey := Survey{Files: make([]SurveyedFile, len(files)), Clutter: clutter, Key: choices.Key}
	for i := 0; i < len(files) && err == nil; i++ {
		f := files[i]
		surveyed := &survey.Files[i]
		*surveyed = SurveyedFile{FileID: FileID{f.Upload.ID, f.Entry}, Name: f.Name, Encoding: cmp.Or(f.Encoding, choices.Encoding, charset.UTF8)}
		preview, failure := previewOf(ctx, unpacker.file(f), choices)
		if failure != nil {
			surveyed.Problem, surveyed.Garbled = fault.Of(FileFault(failure)), isGarbled(failure)
		}
		for _, c := range preview.Columns {
			if c.Header == "" {
				continue
			}
			surveyed.Headers = append(surveyed.Headers, c.Header)
			if choices.Key != "" && c.Why != column.ByType && text.Key(c.Header) == choices.Key {
				survey.Key = c.Header
			}
		}
		err = ctx.Err()
	}
	return survey, err
}

func isGarbled(err error) bool {
	_, garbled := errors.AsType[*charset.Error](err)
	return garbled || errors.Is(err, archive.ErrNames)
}
