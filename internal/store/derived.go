package store

import (
	"cmp"
	"slices"

	"github.com/riverqueue/river"

	"nanashi/internal/record"
)

// A recordWriter gathers what derives from the records that one transaction writes,
// and stores it all in finish. Such a transaction gives way to reviewers.
type recordWriter struct {
	t       *tx
	project int64
	known   map[knownValue]bool
	stale   []string
	// uses is in the order in which new values are to be numbered.
	uses []idUse
	job  DetectJob
}

type knownValue struct {
	subject string
	record.Value
}

// An idUse is the text.Key of an ID in a record or, with record 0, in a heading.
type idUse struct {
	record int64
	value  string
}

func (t *tx) recordWriter(project int64) *recordWriter {
	return &recordWriter{t: t, project: project, known: map[knownValue]bool{}, job: DetectJob{Project: project}}
}

func (w *recordWriter) learn(subject string, values []record.Value) {
	subject = Indexable(subject)
	for _, v := range values {
		w.known[knownValue{subject, v}] = true
	}
}

// markStale has a subject's known values gathered again by relearn.
func (w *recordWriter) markStale(subject string) {
	if subject != "" {
		w.stale = append(w.stale, Indexable(subject))
	}
}

// numberIDs gives each value its number in the project.
func (w *recordWriter) numberIDs(id int64, values []string) {
	for _, value := range values {
		w.uses = append(w.uses, idUse{id, Indexable(value)})
	}
}

// needsDetection adds a record to the job. Records come in order of id.
func (w *recordWriter) needsDetection(id int64) {
	w.job.First, w.job.Last = cmp.Or(w.job.First, id), id
}

func (w *recordWriter) finish() error {
	if err := w.t.giveWay(w.project); err != nil {
		return err
	}
	w.storeKnown()
	if err := w.storeUses(); err != nil {
		return err
	}
	err := w.t.execGiven(givenKeys(distinct(w.stale)), `INSERT INTO stale_subjects (project_id, subject)
		SELECT CAST($1 AS BIGINT), given_key FROM given WHERE TRUE ON CONFLICT DO NOTHING`, w.project)
	if err != nil || w.job.First == 0 {
		return err
	}
	return w.t.enqueue(w.job, river.InsertOpts{Queue: DetectQueue})
}

func (w *recordWriter) storeKnown() {
	g := given{columns: "subject, value, label, statements"}
	for k := range w.known {
		statements := 0
		if k.Stated {
			statements = 1
		}
		g.add(k.subject, k.Text, k.Label, statements)
	}
	clear(w.known)
	w.t.execGiven(g, `INSERT INTO known_values (project_id, subject, value, label, stated)
		SELECT CAST($1 AS BIGINT), subject, value, label, MAX(statements) > 0 FROM given WHERE TRUE GROUP BY subject, value, label
		ON CONFLICT (project_id, subject, value, label) DO UPDATE SET stated = TRUE WHERE excluded.stated AND NOT known_values.stated`, w.project)
}

func (w *recordWriter) storeUses() error {
	values := make([]string, len(w.uses))
	for i, use := range w.uses {
		values[i] = use.value
	}
	numbers, err := w.t.numberAll(w.project, values)
	if err != nil {
		return err
	}
	g := given{columns: "record_id, number"}
	for _, use := range w.uses {
		if use.record != 0 {
			g.add(use.record, numbers[use.value])
		}
	}
	return w.t.execGiven(g, `INSERT INTO id_uses (record_id, number) SELECT record_id, number FROM given WHERE TRUE ON CONFLICT DO NOTHING`)
}

// idNumbers returns the numbers of stored values, and 0 for one that has none.
func (t *tx) idNumbers(project int64, values []string) (map[string]int64, error) {
	type entry struct {
		value  string
		number int64
	}
	numbers := map[string]int64{}
	return numbers, eachGiven(t, givenKeys(distinct(slices.Clone(values))), func(e *entry) []any { return []any{&e.value, &e.number} },
		func(e entry) error { numbers[e.value] = e.number; return nil },
		`SELECT given_key, COALESCE((SELECT number FROM id_numbers WHERE project_id = $1 AND value = given_key), 0) FROM given`, project)
}

// numberAll is idNumbers that gives the next numbers, in order, to the values that have none.
func (t *tx) numberAll(project int64, values []string) (map[string]int64, error) {
	numbers, err := t.idNumbers(project, values)
	if err != nil {
		return nil, err
	}
	var fresh []string
	for _, value := range values {
		if numbers[value] == 0 {
			fresh, numbers[value] = append(fresh, value), -1
		}
	}
	if len(fresh) == 0 {
		return numbers, nil
	}
	var last int64
	if err := t.row(`INSERT INTO id_counters (project_id, last) VALUES ($1, $2)
		ON CONFLICT (project_id) DO UPDATE SET last = id_counters.last + $2 RETURNING last`, project, len(fresh)).scan(&last); err != nil {
		return nil, err
	}
	g := given{columns: "value, number"}
	for i, value := range fresh {
		numbers[value] = last - int64(len(fresh)-1-i)
		g.add(value, numbers[value])
	}
	return numbers, t.execGiven(g, `INSERT INTO id_numbers (project_id, value, number) SELECT CAST($1 AS BIGINT), value, number FROM given`, project)
}

// relearn gathers the known values of up to limit stale subjects from their
// records again, and returns how many there were.
func (w *recordWriter) relearn(limit int) (int, error) {
	subjects, err := list(w.t, textColumn, `DELETE FROM stale_subjects WHERE project_id = $1 AND subject IN
		(SELECT subject FROM stale_subjects WHERE project_id = $1 LIMIT $2) RETURNING subject`, w.project, limit)
	if err != nil {
		return 0, err
	}
	g := givenKeys(subjects)
	w.t.execGiven(g, `DELETE FROM known_values WHERE project_id = $1 AND subject IN (SELECT given_key FROM given)`, w.project)
	err = eachGiven(w.t, g, func(s *Stored) []any { return []any{asJSON(&s.Record), asJSON(&s.Findings)} },
		func(s Stored) error { w.learn(s.Record.Subject, w.t.pipeline.Known(s.Record, s.Findings)); return nil },
		`SELECT c.body, c.findings FROM given CROSS JOIN records r CROSS JOIN contents c
		WHERE r.project_id = $1 AND r.subject = given_key AND c.record_id = r.id`, w.project)
	if err != nil {
		return 0, err
	}
	w.storeKnown()
	return len(subjects), nil
}
