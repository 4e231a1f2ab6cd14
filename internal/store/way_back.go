package store

// Released visits the records of a release that the project still has, in whatever state
// they are now. Only their ID and Record are set.
func (v *View) Released(id int64, visit func(Stored) error) error {
	gather, flush := v.inPages(visit)
	err := viewEach(v, func(s *Stored) []any { return []any{&s.ID, asJSON(&s.Record)} }, gather,
		`SELECT r.id, c.body FROM exported_records x JOIN records r ON r.id = x.record_id JOIN contents c ON c.record_id = r.id
		WHERE x.export_id = $1 AND r.project_id + 0 = $2 ORDER BY x.record_id`, id, v.project)
	if err != nil {
		return err
	}
	return flush()
}

// RecordMapping notes that a release's mapping is about to leave the workspace.
func (v *View) RecordMapping(id int64) error {
	return v.write(func(t *tx) error { return t.audit(v.actor, "export-mapping", v.project, 0, exportNumber(id)) })
}

// RecordLookUp notes that a token of a release was looked up. It names neither the token nor
// a record: the log is never erased, and would keep the way back after an erasure or finalising.
func (v *View) RecordLookUp(id int64) error {
	return v.write(func(t *tx) error { return t.audit(v.actor, "look-up-token", v.project, 0, exportNumber(id)) })
}
