package pipeline

import "context"

// gatherReal collects every identifier of the run, for surrogates to avoid. It
// reads the spool, since spans are final only once their subject is resolved.
func (w *writer) gatherReal(ctx context.Context) error {
	if !w.Table.UsesSurrogates() {
		return nil
	}
	quiet := *w.run
	quiet.Progress = nil
	return quiet.eachRow(ctx, func(row *row) error {
		w.tokens.Real().AddRecord(row.record, row.spans)
		return nil
	})
}
