package store

import (
	"context"
	"fmt"

	"nanashi/internal/fault"
	"nanashi/internal/record"
	"nanashi/internal/text"
	"nanashi/internal/workbench/erasure"
	"nanashi/internal/workbench/release/rareterm"
	"nanashi/internal/workbench/review"
)

// An ErasureRequest names whom to erase.
type ErasureRequest struct {
	Subjects []string `json:"subjects,omitempty" maxItems:"10000" doc:"Patient or customer IDs, as the files give them."`
	Records  []int64  `json:"records,omitempty" maxItems:"10000" doc:"Records, each with all the others of its subject."`
	DryRun   bool     `json:"dryRun,omitempty" doc:"Only show what would be erased."`
}

// An Erasure says what was erased, or would be.
type Erasure struct {
	Subjects int `json:"subjects"`
	Records  int `json:"records"`
	// Reviewed counts the records that somebody had worked on.
	Reviewed int `json:"reviewed"`
	// People lists who goes, in a dry run only.
	People []ErasedPerson `json:"people" nullable:"false"`
	// Unfiled lists those of the records that name no subject, and are theirs by a name column or a path.
	Unfiled RecordList `json:"unfiled"`
	// Mentions lists the records that stay, though they hold one of the people's names or IDs.
	Mentions RecordList `json:"mentions"`
	// Unknown numbers, from 1, the IDs of the request that are nobody's.
	Unknown []int `json:"unknown" nullable:"false"`
	// Releases lists those that are known to hold any of the records, and that erasure cannot call back.
	Releases []int64 `json:"releases" nullable:"false"`
	// Terms counts the entries that left dictionaries and lists, but for the learned ones.
	Terms int `json:"terms"`
	// Models counts the trained versions whose weights were destroyed.
	Models int `json:"models"`
	// Uploads counts the files that waited to be imported, and may have held the people.
	Uploads int `json:"uploads"`
	// Shared counts their own names and IDs that also stand in other records, and stay there.
	Shared int `json:"shared"`
	// Scrubbed is false while a long read keeps a copy in the database's log.
	Scrubbed bool `json:"scrubbed"`
}

// EraseSubjects removes subjects' records and all that derives from them, also from
// the database's files. It is for the project's admins.
func (s *Store) EraseSubjects(ctx context.Context, a Actor, project int64, request ErasureRequest) (done Erasure, err error) {
	transact := s.writeAs
	if request.DryRun {
		transact = s.readAs
	}
	err = transact(ctx, a, project, Admin, func(t *tx) error {
		e := &eraser{tx: t, project: project, dry: request.DryRun, columns: map[int64]map[string]bool{}}
		defer func() { done = e.Erasure }()
		switch err := e.find(request); {
		case err != nil, len(e.records) == 0 && e.dry:
			return err
		case len(e.records) == 0:
			return fault.New(fault.NotFound, "unknown-subject", "the project has no such subject")
		}
		return e.erase(a)
	})
	switch {
	case err != nil:
	case !request.DryRun:
		done.People, done.Unfiled.First = []ErasedPerson{}, []RecordPlace{}
		done.Scrubbed, err = s.Scrub(ctx)
	case done.Records > 0:
		err = s.writeUnlocked(ctx, func(t *tx) error {
			return t.audit(a, "preview-erasure", project, 0, fmt.Sprintf("subjects=%d", done.Subjects))
		})
	}
	return done, err
}

// An eraser takes the same steps in a dry run, so that its counts are the true ones.
type eraser struct {
	*tx
	Erasure
	project  int64
	dry      bool
	subjects []string
	// records is sorted.
	records []int64
	people  erasure.People
	// listed holds the strings of the dictionaries and the tables, and traces what the records held.
	listed, traces erasure.Traces
	// decided and rare are the same for the decisions on rare terms, by rareterm.Key.
	decided, rare erasure.Traces
	// pointers are cut from the titles, paths and notes that stay.
	pointers *erasure.Traces
	// columns holds, by source, the key paths of the records.
	columns map[int64]map[string]bool
}

// change runs a statement that a dry run leaves out.
func (e *eraser) change(query string, args ...any) error {
	if e.dry {
		return nil
	}
	return e.exec(query, args...)
}

func (e *eraser) erase(a Actor) (err error) {
	if err := e.readListed(); err != nil {
		return err
	}
	for _, id := range e.records {
		if err := e.noteTraces(id); err != nil {
			return err
		}
	}
	if err := e.spareOthers(); err != nil {
		return err
	}
	loss, err := e.lossOf(e.project, e.records)
	if e.Reviewed, e.Models = loss.Reviewed, loss.Models; err != nil {
		return err
	}
	if e.dry {
		return e.removeListed()
	}
	if err := e.stopImports(e.project); err != nil {
		return err
	}
	if err := e.removeRecords(a); err != nil {
		return err
	}
	for _, step := range []func() error{e.removeListed, e.removeFiles, e.removeColumns, e.rewriteFileNames, e.rewriteHeadings, e.rewriteHoldReasons, e.rewriteReleases} {
		if err := step(); err != nil {
			return err
		}
	}
	if err := e.forgetRemoved(e.project, loss); err != nil {
		return err
	}
	return e.reviseSetup(a, e.project, "erase-subjects", fmt.Sprintf("subjects=%d records=%d", e.Subjects, e.Records))
}

func (e *eraser) removeRecords(a Actor) error {
	for _, id := range e.records {
		e.exec(`DELETE FROM records WHERE id = $1`, id)
		e.audit(a, "erase", e.project, id, "")
	}
	for _, table := range []string{"known_values", "stale_subjects"} {
		e.execGiven(givenKeys(e.subjects), `DELETE FROM `+table+` WHERE project_id = $1 AND subject IN (SELECT given_key FROM given)`, e.project)
	}
	return nil
}

// noteTraces notes whatever the machine or anybody took for an identifier in a record.
func (e *eraser) noteTraces(id int64) error {
	var rec record.Record
	var found, preset review.Result
	var search string
	if err := e.row(`SELECT body, search, findings, preset FROM contents WHERE record_id = $1`, id).
		scan(asJSON(&rec), &search, asJSON(&found.Spans), asJSON(&preset)); err != nil {
		return err
	}
	if err := e.noteColumns(id, rec); err != nil {
		return err
	}
	e.traces.AddListed(&e.listed, search)
	e.rare.AddListed(&e.decided, rareterm.Key(search))
	results, err := list(e.tx, func(r *review.Result) []any { return []any{asJSON(r)} },
		`SELECT result FROM decisions WHERE record_id = $1 UNION ALL SELECT draft FROM reviews WHERE record_id = $1
		UNION ALL SELECT candidates FROM reviews WHERE record_id = $1`, id)
	if err != nil {
		return err
	}
	e.traces.AddRecord(rec, append(results, preset)...)
	// Findings count in the folded text.
	for i, f := range rec.Fields {
		rec.Fields[i].Text = text.FoldString(f.Text)
	}
	e.traces.AddRecord(rec, found)
	return nil
}

// projectTables lists what refers to a project, each before what it refers to.
// The other tables follow these by cascade.
var projectTables = []string{
	"uploads", "choices", "imports", "lessons", "refused_terms", "models", "terms", "replacement_tables",
	"known_values", "stale_subjects", "id_numbers", "id_counters", "state_counts", "exports", "members",
}

// EraseProject removes a project with all that it holds, also from the database's
// files. Only its entries in the audit log stay. name must be the project's, against slips.
func (s *Store) EraseProject(ctx context.Context, a Actor, project int64, name string) (scrubbed bool, err error) {
	err = s.writeAs(ctx, a, project, Admin, func(t *tx) error {
		if t.row(`SELECT id FROM projects WHERE id = $1 AND name = $2`, project, name).scan(new(int64)) != nil {
			return fault.New(fault.Invalid, "wrong-project-name", "that is not the project's name")
		}
		statements := []string{
			`DELETE FROM river_job WHERE CAST(args ->> 'project' AS BIGINT) = $1`,
			`DELETE FROM exported_records WHERE export_id IN (SELECT id FROM exports WHERE project_id = $1)`,
			`DELETE FROM records WHERE project_id = $1`,
			`DELETE FROM headings WHERE source_id IN (SELECT id FROM sources WHERE project_id = $1)`,
			`DELETE FROM sources WHERE project_id = $1`,
		}
		for _, table := range projectTables {
			statements = append(statements, `DELETE FROM `+table+` WHERE project_id = $1`)
		}
		for _, statement := range append(statements, `DELETE FROM projects WHERE id = $1`) {
			t.exec(statement, project)
		}
		t.needScrub()
		return t.audit(a, "erase-project", project, 0, "")
	})
	if err != nil {
		return false, err
	}
	return s.Scrub(ctx)
}
