package store

import (
	"errors"

	"nanashi/internal/detect"
	"nanashi/internal/record"
	"nanashi/internal/replace"
	"nanashi/internal/text"
)

// learn stores what a record says of its subject. findings may be nil.
func (w *recordWriter) learn(rec record.Record, findings detect.Findings) error {
	if rec.Subject == "" {
		return nil
	}
	if findings == nil {
		findings = make(detect.Findings, len(rec.Fields))
	}
	var known detect.Known
	known.Learn(rec, findings)
	for _, v := range known.Values() {
		if err := w.exec(`INSERT INTO known_values (project_id, subject, value, label, stated) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (project_id, subject, value, label) DO UPDATE SET stated = TRUE WHERE excluded.stated AND NOT known_values.stated`,
			w.project, rec.Subject, v.Text, v.Label, v.Stated); err != nil {
			return err
		}
	}
	return nil
}

// relearn gathers the known values of up to limit stale subjects from their
// records again, and returns how many there were.
func (w *recordWriter) relearn(limit int) (int, error) {
	subjects, err := list(w.t, func(s *string) []any { return []any{s} },
		`DELETE FROM stale_subjects WHERE project_id = $1 AND subject IN
			(SELECT subject FROM stale_subjects WHERE project_id = $1 LIMIT $2) RETURNING subject`, w.project, limit)
	if err != nil {
		return 0, err
	}
	for _, subject := range subjects {
		if err := w.relearnSubject(subject); err != nil {
			return 0, err
		}
	}
	return len(subjects), nil
}

func (w *recordWriter) relearnSubject(subject string) error {
	if err := w.exec(`DELETE FROM known_values WHERE project_id = $1 AND subject = $2`, w.project, subject); err != nil {
		return err
	}
	for id := int64(0); ; {
		var rec record.Record
		var findings detect.Findings
		err := w.scan(`SELECT r.id, c.body, c.findings FROM records r JOIN contents c ON c.record_id = r.id
			WHERE r.project_id = $1 AND r.subject = $2 AND r.id > $3 ORDER BY r.id LIMIT 1`,
			[]any{w.project, subject, id}, &id, asJSON(&rec), asJSON(&findings))
		if errors.Is(err, errNotFound) {
			return nil
		}
		if err == nil {
			err = w.learn(rec, findings)
		}
		if err != nil {
			return err
		}
	}
}

// numberIDs gives each value of a record's ID columns its number in the project.
func (w *recordWriter) numberIDs(id int64, rec record.Record) error {
	for _, f := range rec.Fields {
		if !replace.TakesToken(f) {
			continue
		}
		number, err := w.numberOf(text.Key(f.Text))
		if err != nil {
			return err
		}
		if err := w.exec(`INSERT INTO id_uses (record_id, number) VALUES ($1, $2) ON CONFLICT DO NOTHING`, id, number); err != nil {
			return err
		}
	}
	return nil
}

func (w *recordWriter) numberOf(value string) (number int64, err error) {
	err = w.scan(`SELECT number FROM id_numbers WHERE project_id = $1 AND value = $2`, []any{w.project, value}, &number)
	if !errors.Is(err, errNotFound) {
		return number, err
	}
	if err := w.scan(`INSERT INTO id_counters (project_id, last) VALUES ($1, 1)
		ON CONFLICT (project_id) DO UPDATE SET last = id_counters.last + 1 RETURNING last`, []any{w.project}, &number); err != nil {
		return 0, err
	}
	return number, w.exec(`INSERT INTO id_numbers (project_id, value, number) VALUES ($1, $2, $3)`, w.project, value, number)
}
