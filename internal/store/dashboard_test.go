package store

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	"nanashi/internal/pipeline"
	"nanashi/internal/record"
	"nanashi/internal/workbench/review"
	"nanashi/internal/workbench/review/dashboard"
)

func TestDashboardMeasuresFirstResultsAndDecisions(t *testing.T) {
	r := newReviewRoom(t, 3)
	r.must(r.s.SetSettings(t.Context(), r.manager, r.project, review.Settings{Reviewers: 2, MaxRounds: 1, TrainEvery: 50}))
	submit := func(a Actor, id int64, result review.Result, activeMs int64) {
		opened, err := r.s.OpenRecord(t.Context(), a, r.project, id, r.propose)
		r.must(err)
		r.must(r.s.Confirm(t.Context(), a, r.project, id, review.Draft{Version: opened.Version, Result: result, ActiveMs: activeMs}))
	}
	submit(r.ann, 2, reviewMarks(0), 1000)
	submit(r.bob, 2, reviewMarks(0), 2000)
	r.wait(time.Hour)
	submit(r.ann, 1, reviewMarks(0, 5), 4000)
	submit(r.bob, 1, reviewMarks(0), 4000)
	submit(r.ann, 1, reviewMarks(0, 5), 500)
	submit(r.bob, 1, reviewMarks(0, 5), 500)
	submit(r.ann, 3, reviewMarks(), 1000)

	d, err := r.s.Dashboard(t.Context(), r.manager, r.project)
	r.must(err)
	if len(d.Progress) != 2 || d.Progress[1] != (dashboard.ProgressPoint{At: r.now.UnixMilli(), Confirmed: 2}) {
		t.Errorf("progress: %v", d.Progress)
	}
	if len(d.Periods) != 2 || d.Periods[0].MedianMs != 3000 || d.Periods[0].Added != 0 || d.Periods[1].MedianMs != 8000 || d.Periods[1].Added != 1 {
		t.Errorf("periods: %+v", d.Periods)
	}
	if a := d.Agreement; a.Records != 2 || a.Labels[1] != (dashboard.LabelAgreement{Label: record.Name, Marks: 5, Matched: 4}) {
		t.Errorf("agreement: %+v", a)
	}
}

// BenchmarkDashboard measures 100,000 confirmed records, each with two reviews of ten marks.
func BenchmarkDashboard(b *testing.B) {
	s, err := (Folder{Path: filepath.Join(b.TempDir(), "workspace")}).Create(b.Context(), pipeline.Facts{})
	if err != nil {
		b.Fatal(err)
	}
	defer s.Close() //nolint:errcheck // The folder is thrown away.
	marks := asJSON(reviewMarks(0, 3, 6, 9, 12, 15, 18, 21, 24, 27))
	if err := s.write(b.Context(), func(t *tx) error {
		return errors.Join(
			t.exec(`INSERT INTO projects (name, created_at) VALUES ('notes', 0)`),
			t.exec(`INSERT INTO imports (project_id, user_id, state, created_at) VALUES (1, 0, 'done', 0)`),
			t.exec(`INSERT INTO sources (project_id, import_id, path, layout, plans) VALUES (1, 1, 'notes.csv', '{}', '{}')`),
			t.exec(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100000)
				INSERT INTO records (project_id, source_id, position, record_key, subject, state, updated_at) SELECT 1, 1, i, i, '', 'confirmed', i FROM n`),
			t.exec(`INSERT INTO decisions (record_id, user_id, result, decided_at) SELECT id, 1, $1, id FROM records`, marks),
			t.exec(`INSERT INTO reviews (record_id, user_id, project_id, candidates, draft, version, leased_until, first_result, first_at, first_active_ms)
				SELECT id, who, 1, $1, $1, 1, 0, $1, id, 1 FROM records, (SELECT 1 AS who UNION SELECT 2) people`, marks))
	}); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if d, err := s.Dashboard(b.Context(), Local, 1); err != nil || d.Overall.Records != dashboard.SampleSize || d.Agreement.Total != 100_000 {
			b.Fatal(d.Overall, err)
		}
	}
}
