package release

import (
	"context"
	"errors"
	"slices"

	"nanashi/internal/format"
	"nanashi/internal/store"
)

// counted is planned for work that writes nothing. It is much quicker, since its plan
// does not know the records' subjects.
func (s *Service) counted(ctx context.Context, actor store.Actor, projectID int64, unreviewed bool, work func(*exporter) error) error {
	if err := s.catchUp(ctx, actor, projectID); err != nil {
		return err
	}
	return s.render(ctx, actor, projectID, store.Manager, func(r *renderer) (err error) {
		e := newExporter(r, unreviewed)
		if e.plan, err = planFrom(r.view.Census, r.view, unreviewed, nil); err != nil {
			return err
		}
		return work(e)
	})
}

var errEnoughRows = errors.New("enough rows were read")

// eachForColumns is eachRecord that leaves out the later rows of a CSV or TSV file, whose header gives them the same columns.
func (e *exporter) eachForColumns(visit func(store.Stored) error) error {
	for _, source := range slices.Concat(e.sources, e.storages) {
		_, layout, err := e.view.SourceFile(source)
		if err != nil {
			return err
		}
		rows := 0
		err = e.exportable(source, func(s store.Stored) error {
			if s.ID == 0 {
				return nil
			}
			if rows++; rows > store.BatchRecords/2 && (layout.Format == format.CSV || layout.Format == format.TSV) {
				return errEnoughRows
			}
			return visit(s)
		})
		if err != nil && !errors.Is(err, errEnoughRows) {
			return err
		}
	}
	return nil
}
