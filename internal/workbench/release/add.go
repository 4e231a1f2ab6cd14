package release

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"

	"nanashi/internal/fault"
	"nanashi/internal/format"
	"nanashi/internal/format/column"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/review"
)

// addedFile is the source of the records that are made from labelled texts.
const addedFile = "texts.jsonl"

// addTexts makes a pending record of each text, in an import that can be undone like any other.
func (s *Service) addTexts(ctx context.Context, actor store.Actor, projectID int64, texts []string) error {
	whole, err := asFile(texts)
	if err != nil {
		return fault.New(fault.Invalid, "bad-file.unmatched-lines", "among the lines that match no record: %v", err)
	}
	id, err := s.store.BeginImport(ctx, actor, projectID, rand.Text(), []string{addedFile}, store.Choices{})
	if err != nil {
		return err
	}
	run, err := s.store.RunImport(ctx, projectID, id)
	if err != nil {
		return err
	}
	part := whole
	for rows := range slices.Chunk(whole.Rows, store.BatchRecords) {
		part.Rows, part.Last = rows, int(part.Position)+len(rows) == len(whole.Rows)
		if err := s.store.AddParts(ctx, run, []*store.FilePart{&part}); err != nil {
			return err
		}
		part.Position += int64(len(rows))
	}
	if err := s.store.FinishImport(ctx, run); err != nil {
		return err
	}
	return s.examineImport(ctx, actor, projectID, id)
}

// asFile reads texts as the rows of a JSON Lines file.
func asFile(texts []string) (store.FilePart, error) {
	var lines bytes.Buffer
	for _, text := range texts {
		if err := json.NewEncoder(&lines).Encode(map[string]string{"text": text}); err != nil {
			return store.FilePart{}, err
		}
	}
	reader, err := format.Open(addedFile, &lines, format.Options{})
	if err != nil {
		return store.FilePart{}, err
	}
	file := store.FilePart{Layout: reader.Layout()}
	planner := &column.Planner{Rules: column.Rules{Treatments: map[string]record.Treatment{"text": record.FreeText}}}
	planner.Emit = func(rec record.Record) error {
		sum := sha256.Sum256([]byte(texts[len(file.Rows)]))
		digest := hex.EncodeToString(sum[:16])
		file.Rows, file.Plans = append(file.Rows, store.ImportRow{Record: rec, Key: digest, Digest: digest}), map[int]*column.Plan{0: planner.Plans[0]}
		return nil
	}
	err = planner.Read(reader.Next)
	return file, errors.Join(err, reader.Close())
}

// examineImport does the work of an import's detection jobs now, since the labels cannot wait for them.
func (s *Service) examineImport(ctx context.Context, actor store.Actor, projectID, importID int64) error {
	tools, err := s.projects.Get(ctx, projectID)
	if err != nil {
		return err
	}
	var ids []int64
	err = s.store.View(ctx, actor, projectID, store.Manager, func(view *store.View) error {
		return view.Outlines(func(o store.Outline) {
			if o.Import == importID && o.State == review.Detecting {
				ids = append(ids, o.ID)
			}
		})
	})
	if err != nil {
		return err
	}
	slices.Sort(ids)
	for part := range slices.Chunk(ids, store.BatchRecords) {
		batch, err := s.store.Unexamined(ctx, store.DetectJob{Project: projectID, First: part[0], Last: part[len(part)-1]})
		if err != nil {
			return err
		}
		for i := range batch {
			tools.Examine(&batch[i])
		}
		if err := s.store.SaveFindings(ctx, projectID, batch); err != nil {
			return err
		}
	}
	return nil
}
