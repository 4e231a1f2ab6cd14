package store

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"strconv"

	"nanashi/internal/fault"
	"nanashi/internal/format/column"
	"nanashi/internal/record"
)

// An ImportState says how far an import has come.
type ImportState string

// The states of an import. One that failed has left out at least one file.
const (
	ImportReading     ImportState = "reading"
	ImportInterrupted ImportState = "interrupted"
	ImportDone        ImportState = "done"
	ImportFailed      ImportState = "failed"
)

// An Import is one reading of files into a project.
type Import struct {
	ID        int64       `json:"id"`
	User      string      `json:"user"`
	CreatedAt int64       `json:"createdAt"`
	State     ImportState `json:"state" enum:"reading,interrupted,done,failed"`
	Added     int         `json:"added"`
	// Present counts the records that the project already had.
	Present int `json:"present"`
	// Changed counts the records whose key the project has with other content.
	Changed int `json:"changed"`
	// Expected counts the records in the files. It is 0 while they are being checked.
	Expected  int `json:"expected"`
	FileCount int `json:"fileCount"`
	// Files lists the first files, and those that failed or have gaps.
	Files []ImportedFile `json:"files" nullable:"false"`
}

// An ImportedFile has an Error if it was left out.
type ImportedFile struct {
	Name  string `json:"name"`
	Error string `json:"error"`
	// Cause is the Error for a page to word.
	Cause *fault.Error `json:"cause,omitempty"`
	Gaps  *Gaps        `json:"gaps,omitempty"`
}

// Choices say how files are read. A project remembers all but the Format, and an import's choice to keep a column.
type Choices struct {
	Format   string       `json:"format,omitempty"`
	Encoding string       `json:"encoding,omitempty"`
	Rules    column.Rules `json:"rules"`
	// Key is the text.Key of the header of the column that a record is known by.
	Key string `json:"key,omitempty"`
	// NoKey ends the use of an earlier Key.
	NoKey bool `json:"noKey,omitempty"`
}

// With lays later choices over c.
func (c Choices) With(later Choices) Choices {
	if later.NoKey {
		c.Key = ""
	}
	return Choices{Format: later.Format, Encoding: cmp.Or(later.Encoding, c.Encoding), Rules: c.Rules.With(later.Rules), Key: cmp.Or(later.Key, c.Key)}
}

// Choices returns what a project remembers.
func (s *Store) Choices(ctx context.Context, a Actor, project int64) (Choices, error) {
	return valueAs(ctx, s, a, project, Manager, func(t *tx) (Choices, error) { return t.choices(project, 0) })
}

// choices adds up those of one import, of the imports that read anything, and
// of the changes of columns.
func (t *tx) choices(project, own int64) (Choices, error) {
	type row struct {
		Choices
		ofOther bool
	}
	all, err := list(t, func(r *row) []any { return []any{asJSON(&r.Choices), &r.ofOther} },
		`SELECT c.choices, COALESCE(i.id, $2) <> $2 FROM choices c LEFT JOIN imports i ON i.id = c.import_id
		WHERE c.project_id = $1 AND (i.id IS NULL OR i.id = $2 OR i.added + i.present + i.changed > 0) ORDER BY c.id`, project, own)
	var sum Choices
	for _, c := range all {
		// Nobody reads a kept column, and the next file may hold anything under its header.
		maps.DeleteFunc(c.Rules.Treatments, func(_ string, to record.Treatment) bool { return c.ofOther && to == record.Keep })
		sum = sum.With(c.Choices)
	}
	return sum, err
}

func (t *tx) rememberEncoding(project int64) error {
	c, err := t.choices(project, 0)
	if err != nil {
		return err
	}
	return t.exec(`UPDATE projects SET encoding = $2 WHERE id = $1`, project, c.Encoding)
}

// BeginImport starts an import of the named files or, if the same command was
// interrupted, returns that one. command is a digest of the names and choices.
func (s *Store) BeginImport(ctx context.Context, a Actor, project int64, command string, names []string, c Choices) (id int64, err error) {
	err = s.writeAs(ctx, a, project, Manager, func(t *tx) error {
		err := t.row(`SELECT id FROM imports WHERE project_id = $1 AND command = $2 AND state IN ('reading', 'interrupted')`, project, command).scan(&id)
		if errors.Is(err, errNotFound) {
			id, err = t.createImport(a, project, command, names, c)
		}
		return err
	})
	return id, err
}

func (t *tx) createImport(a Actor, project int64, command string, names []string, c Choices) (id int64, err error) {
	if err := t.row(`INSERT INTO imports (project_id, user_id, state, created_at, command, alive_at) VALUES ($1, $2, 'reading', $3, $4, $3) RETURNING id`,
		project, a.UserID, t.now, command).scan(&id); err != nil {
		return 0, err
	}
	files := given{columns: "number, name"}
	for number, name := range names {
		files.add(number, name)
	}
	t.execGiven(files, `INSERT INTO import_files (import_id, number, name) SELECT CAST($1 AS BIGINT), number, name FROM given`, id)
	t.exec(`INSERT INTO choices (project_id, import_id, choices) VALUES ($1, $2, $3)`, project, id, asJSON(c))
	return id, t.audit(a, "import", project, 0, strconv.FormatInt(id, 10))
}

// An ImportRun is the right to write an import, until another run takes over.
type ImportRun struct {
	Project, Import int64
	// Given are the import's own choices, and Choices adds what the project remembers.
	Given, Choices Choices
	Files          []FileProgress

	number int64
}

// FileProgress says how much of a file is stored.
type FileProgress struct {
	// Digest identifies the content of which Position records and headings are stored.
	Digest   string
	Position int64
	Done     bool
}

// ErrImportOver says that an import needs this run no more.
var ErrImportOver = fault.New(fault.Conflict, "import-over", "the import was undone, or another process took it over")

// RunImport takes over an unfinished import.
func (s *Store) RunImport(ctx context.Context, project, id int64) (*ImportRun, error) {
	run := &ImportRun{Project: project, Import: id}
	err := s.writeIn(ctx, project, func(t *tx) error {
		now, err := t.clock()
		if err != nil {
			return err
		}
		err = t.row(`UPDATE imports SET run = run + 1, state = 'reading', alive_at = $3
			WHERE id = $1 AND project_id = $2 AND state IN ('reading', 'interrupted') RETURNING run`, id, project, now).scan(&run.number)
		if errors.Is(err, errNotFound) {
			return ErrImportOver
		}
		if err != nil {
			return err
		}
		if err := t.row(`SELECT choices FROM choices WHERE import_id = $1`, id).scan(asJSON(&run.Given)); err != nil {
			return err
		}
		if run.Choices, err = t.choices(project, id); err != nil {
			return err
		}
		run.Choices.Format = run.Given.Format
		run.Files, err = list(t, func(f *FileProgress) []any { return []any{&f.Digest, &f.Position, &f.Done} },
			`SELECT digest, position, done FROM import_files WHERE import_id = $1 ORDER BY number`, id)
		return err
	})
	return run, err
}

// writeRun is write for a run that has not been stopped. It is also a sign of life.
func (s *Store) writeRun(ctx context.Context, run *ImportRun, work func(*tx) error) error {
	return s.writeIn(ctx, run.Project, func(t *tx) error {
		now, err := t.clock()
		if err != nil {
			return err
		}
		n, err := t.changed(`UPDATE imports SET alive_at = $3 WHERE id = $1 AND run = $2 AND state = 'reading'`, run.Import, run.number, now)
		if err != nil {
			return err
		}
		if n == 0 {
			return ErrImportOver
		}
		return work(t)
	})
}

// KeepImportAlive keeps a run that has nothing to write from showing as interrupted.
func (s *Store) KeepImportAlive(ctx context.Context, run *ImportRun) error {
	return s.writeRun(ctx, run, func(*tx) error { return nil })
}

// ExpectRecords notes how many records the run's files hold, for showing its progress.
func (s *Store) ExpectRecords(ctx context.Context, run *ImportRun, records int) error {
	return s.writeRun(ctx, run, func(t *tx) error {
		return t.exec(`UPDATE imports SET expected = $2 WHERE id = $1`, run.Import, records)
	})
}

// InterruptImport notes that a run has stopped short of the end.
func (s *Store) InterruptImport(ctx context.Context, run *ImportRun) error {
	return s.writeRun(ctx, run, func(t *tx) error {
		return t.exec(`UPDATE imports SET state = 'interrupted' WHERE id = $1`, run.Import)
	})
}

// FinishImport ends an import and deletes its uploads.
func (s *Store) FinishImport(ctx context.Context, run *ImportRun) error {
	return s.writeRun(ctx, run, func(t *tx) error {
		t.exec(`UPDATE imports SET state = CASE WHEN EXISTS (SELECT 1 FROM import_files WHERE import_id = $1 AND error <> '')
			THEN 'failed' ELSE 'done' END WHERE id = $1`, run.Import)
		t.exec(`DELETE FROM uploads WHERE import_id = $1`, run.Import)
		return t.rememberEncoding(run.Project)
	})
}

// Imports lists a project's imports, newest first.
func (s *Store) Imports(ctx context.Context, a Actor, project int64) ([]Import, error) {
	return valueAs(ctx, s, a, project, Manager, func(t *tx) ([]Import, error) { return t.imports(project, 0) })
}

// Import returns one import.
func (s *Store) Import(ctx context.Context, a Actor, project, id int64) (one Import, err error) {
	err = s.readAs(ctx, a, project, Manager, func(t *tx) error {
		imports, err := t.imports(project, id)
		if len(imports) != 1 {
			return cmp.Or(err, errNotFound)
		}
		one = imports[0]
		return err
	})
	return one, err
}

// listedFiles is how many files of an import are named though they did not fail.
const listedFiles = 5

// imports lists one import or, given 0, all. Uploads never stay interrupted,
// since their job starts again.
func (t *tx) imports(project, id int64) ([]Import, error) {
	now, err := t.clock()
	if err != nil {
		return nil, err
	}
	imports, err := list(t, func(i *Import) []any {
		return []any{&i.ID, &i.User, &i.CreatedAt, &i.State, &i.Added, &i.Present, &i.Changed, &i.Expected, &i.FileCount}
	}, `SELECT i.id, COALESCE(u.name, ''), i.created_at,
			CASE WHEN i.state = 'reading' AND i.command <> '' AND i.alive_at < $3 THEN 'interrupted' ELSE i.state END,
			i.added, i.present, i.changed, i.expected, (SELECT COUNT(*) FROM import_files WHERE import_id = i.id)
		FROM imports i LEFT JOIN users u ON u.id = i.user_id
		WHERE i.project_id = $1 AND ($2 = 0 OR i.id = $2) ORDER BY i.id DESC`, project, id, now-deadAfter.Milliseconds())
	for i := 0; i < len(imports) && err == nil; i++ {
		imports[i].Files, err = list(t, func(f *ImportedFile) []any { return []any{&f.Name, &f.Error, asJSON(&f.Gaps)} },
			`SELECT name, error, gaps FROM import_files WHERE import_id = $1 AND (number < $2 OR error <> '' OR gaps <> 'null') ORDER BY number`, imports[i].ID, listedFiles)
		for n, file := range imports[i].Files {
			if file.Error != "" {
				cause := fault.Decode(file.Error)
				imports[i].Files[n].Error, imports[i].Files[n].Cause = cause.Message, cause
			}
		}
	}
	return imports, err
}
