package store

import (
	"errors"
	"maps"
	"slices"

	"nanashi/internal/fault"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// An ErasedPerson is a subject, or a record that names none.
type ErasedPerson struct {
	ID      string   `json:"id"`
	Names   []string `json:"names" nullable:"false"`
	Records int      `json:"records"`
	// File is that of the first record.
	File string `json:"file"`
}

// A RecordList counts records, and names the first of them.
type RecordList struct {
	Count int           `json:"count"`
	First []RecordPlace `json:"first" nullable:"false"`
}

// A RecordPlace says where a record is.
type RecordPlace struct {
	Record int64  `json:"record"`
	File   string `json:"file"`
	// Subject says that the record is filed under somebody.
	Subject bool `json:"subject"`
}

func (l *RecordList) add(r RecordPlace) {
	const mostListed = 200
	if l.Count++; len(l.First) < mostListed {
		l.First = append(l.First, r)
	}
}

// find lists the people of a request, their records, and the others that mention them.
func (e *eraser) find(request ErasureRequest) error {
	e.Erasure = Erasure{People: []ErasedPerson{}, Unknown: []int{}, Releases: []int64{}}
	e.Unfiled.First, e.Mentions.First = []RecordPlace{}, []RecordPlace{}
	if err := e.findSubjects(request.Subjects); err != nil {
		return err
	}
	for _, id := range distinct(slices.Clone(request.Records)) {
		var subject string
		err := e.row(`SELECT subject FROM records WHERE id = $2 AND project_id = $1`, e.project, id).scan(&subject)
		switch {
		case errors.Is(err, errNotFound):
			return fault.New(fault.NotFound, "not-found.record", "the project has no record %d", id)
		case err == nil && subject == "":
			err = e.meet(`r.id = $2`, id)
		case err == nil:
			e.subjects = append(e.subjects, subject)
		}
		if err != nil {
			return err
		}
	}
	e.subjects = distinct(e.subjects)
	for _, subject := range e.subjects {
		e.people.AddID(subject)
		if err := e.meet(`r.subject = $2`, subject); err != nil {
			return err
		}
	}
	if e.Subjects = len(e.People); e.Subjects == 0 {
		return nil
	}
	slices.Sort(e.records)
	if err := e.findElsewhere(); err != nil {
		return err
	}
	e.Records = len(e.records)
	releases, err := e.idsGiven(givenKeys(e.records), `SELECT DISTINCT export_id FROM given CROSS JOIN exported_records WHERE record_id = given_key`)
	e.Releases = append(e.Releases, distinct(releases)...)
	return err
}

// findSubjects also takes another ID of a subject, since FHIR's subjects are known
// by their resources and not by their patient numbers.
func (e *eraser) findSubjects(ids []string) error {
	for i, id := range ids {
		found, err := list(e.tx, textColumn, `SELECT subject FROM records WHERE project_id = $1 AND subject = $2 AND subject <> '' LIMIT 1`, e.project, Indexable(text.Key(id)))
		if err == nil && len(found) == 0 {
			found, err = list(e.tx, textColumn, `SELECT DISTINCT subject FROM known_values WHERE project_id = $1 AND value = $2 AND label = 'ID' AND stated LIMIT 2`,
				e.project, text.FoldString(id))
		}
		switch {
		case err != nil:
			return err
		case len(found) == 0:
			e.Unknown = append(e.Unknown, i+1)
		case len(found) > 1:
			return fault.New(fault.Invalid, "ambiguous-subject", "ID %d of the list is not a subject's own, and several subjects have it: name one of the records instead", i+1)
		default:
			e.people.AddID(id)
		}
		e.subjects = append(e.subjects, found...)
	}
	return nil
}

// A filedRecord is a record with the path of its file.
type filedRecord struct {
	RecordPlace
	body record.Record
}

const filedRecords = `SELECT r.id, s.path, r.subject <> '', c.body FROM records r JOIN contents c ON c.record_id = r.id JOIN sources s ON s.id = r.source_id
	WHERE r.project_id = $1 AND `

func filedInto(r *filedRecord) []any { return []any{&r.Record, &r.File, &r.Subject, asJSON(&r.body)} }

// meet takes the records that meet a condition for one person's.
func (e *eraser) meet(condition string, value any) error {
	const mostNames = 4
	person := ErasedPerson{Names: []string{}}
	err := each(e.tx, filedInto, func(r filedRecord) error {
		if person.Records++; person.Records == 1 {
			person.ID, person.File = writtenSubject(r.body), r.File
		}
		for _, name := range e.people.Meet(r.body) {
			if len(person.Names) < mostNames && !slices.Contains(person.Names, name) {
				person.Names = append(person.Names, name)
			}
		}
		e.records = append(e.records, r.Record)
		return nil
	}, filedRecords+condition+` ORDER BY r.id`, e.project, value)
	e.People = append(e.People, person)
	return err
}

// writtenSubject returns the subject as the record spells it.
func writtenSubject(rec record.Record) string {
	for _, f := range rec.Fields {
		if rec.Subject != "" && f.Treatment == record.Treatment(record.ID) && text.Key(f.Text) == rec.Subject {
			return f.Text
		}
	}
	return rec.Subject
}

func (e *eraser) erases(id int64) bool {
	_, found := slices.BinarySearch(e.records, id)
	return found
}

// findElsewhere sorts the other records that name the people into theirs and others'.
func (e *eraser) findElsewhere() error {
	naming, err := e.recordsNaming()
	if err != nil {
		return err
	}
	for _, r := range naming {
		if r.Subject {
			e.people.MeetOther(r.body)
		}
	}
	shared := map[string]bool{}
	for _, r := range naming {
		if !r.Subject && e.people.Own(r.body, r.File) {
			e.Unfiled.add(r.RecordPlace)
			e.records = append(e.records, r.Record)
			continue
		}
		var texts []string
		for _, f := range r.body.Fields {
			texts = append(texts, f.Text, f.Column)
		}
		keys := e.people.Mentions(texts...)
		for _, key := range keys {
			shared[key] = true
		}
		if len(keys) > 0 || !r.Subject && e.people.In(r.File) {
			e.Mentions.add(r.RecordPlace)
		}
	}
	e.Shared = len(shared)
	slices.Sort(e.records)
	return nil
}

// recordsNaming returns the other records whose text, keys or path may name the people.
func (e *eraser) recordsNaming() (naming []filedRecord, err error) {
	type row struct {
		id, source int64
		text       string
	}
	into := func(r *row) []any { return []any{&r.id, &r.source, &r.text} }
	sources, ids := map[int64]bool{}, map[int64]bool{}
	err = each(e.tx, into, func(r row) error {
		sources[r.source] = e.people.MayBeIn(text.Key(r.text))
		return nil
	}, `SELECT 0, id, path || ' ' || plans FROM sources WHERE project_id = $1`, e.project)
	if err != nil {
		return nil, err
	}
	err = each(e.tx, into, func(r row) error {
		if !e.erases(r.id) && (sources[r.source] || e.people.MayBeIn(r.text)) {
			ids[r.id] = true
		}
		return nil
	}, `SELECT r.id, r.source_id, c.search FROM records r JOIN contents c ON c.record_id = r.id WHERE r.project_id = $1`, e.project)
	for _, id := range slices.Sorted(maps.Keys(ids)) {
		var r filedRecord
		if err == nil {
			err = e.row(filedRecords+`r.id = $2`, e.project, id).scan(filedInto(&r)...)
		}
		naming = append(naming, r)
	}
	return naming, err
}
