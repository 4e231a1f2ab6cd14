package store

import (
	"nanashi/internal/record"
)

// AllRecords visits every record of the project, whatever its state, with those of a
// subject together. Only the confirmed have their findings.
func (v *View) AllRecords(visit func(Stored) error) error {
	return viewEach(v, storedInto, visit, `SELECT `+beforeFindings+`CASE WHEN r.state = 'confirmed' THEN c.findings END`+afterFindings+
		storedTables+`WHERE r.project_id = $1 ORDER BY r.subject, r.id`, v.project)
}

// TwiceBySubject goes through every record of the project, subject by subject. It gives all
// the records of one to learn, which may get no findings, and then to visit. A record
// without a subject stands alone. It holds one page, and reads a subject again if it does not fit.
func (v *View) TwiceBySubject(learn, visit func(Stored) error) error {
	var subject string
	gather, flush := v.inPages(func(s Stored) error {
		if s.Record.Subject == "" || s.Record.Subject != subject {
			subject = s.Record.Subject
			if err := v.restOfSubject(learn); err != nil {
				return err
			}
		}
		return visit(s)
	})
	err := viewEach(v, storedInto, gather, `SELECT `+storedColumns+storedTables+`WHERE r.project_id = $1 ORDER BY r.subject, r.id`, v.project)
	if err != nil {
		return err
	}
	return flush()
}

// restOfSubject visits the record that the page is handing out, and the later ones of its subject.
func (v *View) restOfSubject(visit func(Stored) error) error {
	rest := v.page.records[v.page.at:]
	subject := rest[0].Record.Subject
	if subject == "" {
		return visit(rest[0])
	}
	for _, s := range rest {
		if s.Record.Subject != subject {
			return nil
		}
		if err := visit(s); err != nil {
			return err
		}
	}
	// BETWEEN and "+ 0" keep the database to the subject's index, for the order too.
	return viewEach(v, storedInto, visit, `SELECT `+beforeFindings+`NULL`+afterFindings+storedTables+
		`WHERE r.project_id = $1 AND r.subject BETWEEN $2 AND $2 AND r.id + 0 > $3 ORDER BY r.subject, r.id`, v.project, Indexable(subject), rest[len(rest)-1].ID)
}

// HeadingSubjects returns the subjects that a heading names, as that of a FHIR bundle may.
func (v *View) HeadingSubjects() (map[string]bool, error) {
	subjects := map[string]bool{}
	return subjects, viewEach(v, func(r *record.Record) []any { return []any{asJSON(r)} },
		func(r record.Record) error {
			if r.Subject != "" {
				subjects[r.Subject] = true
			}
			return nil
		},
		`SELECT h.body FROM sources s JOIN headings h ON h.source_id = s.id WHERE s.project_id = $1`, v.project)
}

// GuessesOf returns what Guesses has for one subject.
func (v *View) GuessesOf(subject string) ([]record.Value, error) {
	return fromPage(&v.page, &v.page.guesses, Indexable(subject), func(s Stored) []string {
		// A subject that began on an earlier page has been asked about.
		if s.Record.Subject == v.page.records[0].Record.Subject {
			return nil
		}
		return []string{Indexable(s.Record.Subject)}
	}, func(subjects []string) (map[string][]record.Value, error) {
		values := map[string][]record.Value{}
		return values, eachGiven(v.t, givenKeys(subjects), func(k *knownValue) []any { return []any{&k.subject, &k.Text, &k.Label} },
			func(k knownValue) error { values[k.subject] = append(values[k.subject], k.Value); return nil },
			`SELECT subject, value, label FROM given CROSS JOIN known_values WHERE project_id = $1 AND subject = given_key AND NOT stated ORDER BY subject, value, label`, v.project)
	})
}

// Guesses visits what the machine took for an identifier in each subject's free text.
func (v *View) Guesses(visit func(subject string, guess record.Value)) error {
	type guess struct {
		subject string
		record.Value
	}
	return viewEach(v, func(g *guess) []any { return []any{&g.subject, &g.Text, &g.Label} },
		func(g guess) error { visit(g.subject, g.Value); return nil },
		`SELECT subject, value, label FROM known_values WHERE project_id = $1 AND NOT stated ORDER BY subject, value, label`, v.project)
}

// ListedIdentifiers visits the identifier dictionary, whose values are Stated, and
// the learned identifiers. Their text is not folded.
func (v *View) ListedIdentifiers(visit func(record.Value)) error {
	return viewEach(v, func(d *record.Value) []any { return []any{&d.Text, &d.Label, &d.Stated} },
		func(d record.Value) error { visit(d); return nil },
		`SELECT term, label, TRUE FROM terms WHERE project_id = $1 AND dictionary = $2
		UNION ALL SELECT term, label, FALSE FROM lessons WHERE project_id = $1 AND dictionary = $2 ORDER BY 1, 2, 3`, v.project, Identifiers)
}

// UndecidedWithoutSubject visits the records that await a decision and name no subject,
// of which Guesses has nothing.
func (v *View) UndecidedWithoutSubject(visit func(Stored) error) error {
	return viewEach(v, storedInto, visit, `SELECT `+storedColumns+storedTables+`WHERE r.project_id = $1 AND r.subject = '' AND NOT `+released+` ORDER BY r.id`, v.project)
}
