package store

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/riverqueue/river"

	"nanashi/internal/fault"
	"nanashi/internal/pipeline"
	"nanashi/internal/testkit/pgtest"
)

func emptyDatabase(t testing.TB) string {
	database := pgtest.Database(t)
	if database == "" {
		t.Skip(pgtest.Variable, "is not set")
	}
	return database
}

func openDatabase(t testing.TB, address string) *Store {
	t.Helper()
	s, err := Connect(t.Context(), address, false, pipeline.Facts{})
	noError(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// dump returns the rows of a SQLite workspace, with their types, and its triggers.
func dump(t *testing.T, s *Store) map[string][]string {
	rows := map[string][]string{}
	noError(t, s.read(t.Context(), func(t *tx) error {
		tables, err := sqliteSchema(t)
		for i := 0; i < len(tables) && err == nil; i++ {
			var values []string
			for _, c := range tables[i].columns {
				values = append(values, "quote("+quoted(c.name)+")")
			}
			rows[tables[i].name], err = list(t, textColumn, `SELECT `+strings.Join(values, " || ',' || ")+` FROM `+tables[i].name+` ORDER BY 1`)
		}
		if err == nil {
			rows["triggers"], err = list(t, textColumn, `SELECT sql FROM sqlite_schema WHERE type = 'trigger' ORDER BY name`)
		}
		return err
	}))
	return rows
}

func TestMoveKeepsValuesNumbersAndJobs(t *testing.T) {
	database, folder := emptyDatabase(t), Folder{t.TempDir(), testKey(t)}
	s := openFolder(t, folder)
	noError(t, addRecords(t.Context(), s, 260))
	change(t, s, `DELETE FROM records WHERE id > 250`,
		`INSERT INTO uploads (project_id, name, created_at) VALUES (1, '2024-03-14T09:00:00Z', 0)`,
		`INSERT INTO upload_chunks VALUES (1, 0, x''), (1, 1, x'00ff80'), (1, 2, randomblob(5000000))`,
		`INSERT INTO models (project_id, version, created_at, records, baseline, accepted, report) VALUES (1, 1, 9007199254740993, 0, 0, TRUE, '{}')`)
	noError(t, s.write(t.Context(), func(t *tx) (err error) {
		for first := int64(1); first <= 4 && err == nil; first++ {
			err = t.enqueue(DetectJob{1, first, 250}, river.InsertOpts{Queue: DetectQueue, Priority: 3})
		}
		return err
	}))
	change(t, s, `UPDATE river_job SET state = 'running' WHERE id = 2`, `UPDATE river_job SET state = 'discarded', finalized_at = created_at WHERE id = 3`,
		`UPDATE river_job SET state = 'completed', finalized_at = created_at WHERE id = 4`)
	want := dump(t, s)
	noError(t, s.Close())
	if rows, err := folder.MoveTo(t.Context(), database); err != nil || rows < 500 {
		t.Fatal(rows, err)
	}
	if _, err := folder.Open(t.Context(), pipeline.Facts{}); !fault.Is(err, fault.Conflict) {
		t.Errorf("the old folder still opens: %v", err)
	}
	moved, home := openDatabase(t, database), Folder{Path: t.TempDir()}
	noError(t, backUp(t, moved, nil).RestoreTo(t.Context(), home))
	back := openFolder(t, home)
	for table, got := range dump(t, back) {
		if !strings.HasPrefix(table, "audit") && !reflect.DeepEqual(got, want[table]) {
			t.Errorf("%s came back as %.200q", table, got)
		}
	}
	for name, s := range map[string]*Store{"moved": moved, "back": back} {
		noError(t, addRecords(t.Context(), s, 1))
		for query, want := range map[string]int64{
			`SELECT MAX(id) FROM records`:      261,
			`SELECT records FROM state_counts`: 251,
			`SELECT SUM(CAST(args ->> 'first' AS BIGINT)) FROM river_job WHERE state = 'available' AND kind = 'detect' AND queue = 'detect' AND priority = 3`: 1 + 2 + 3,
		} {
			if got := number(t, s, query); got != want {
				t.Errorf("%s: %s is %d", name, query, got)
			}
		}
		if err := s.write(t.Context(), func(t *tx) error { return t.exec(`DELETE FROM audit`) }); err == nil {
			t.Errorf("%s: the audit log can be deleted", name)
		}
	}
}

func TestMoveIsAllOrNothing(t *testing.T) {
	database, folder := emptyDatabase(t), Folder{Path: t.TempDir()}
	refused := func(want string) {
		t.Helper()
		if _, err := folder.MoveTo(t.Context(), database); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), storedName) {
			t.Fatalf("got %v, and not %q", err, want)
		}
	}
	s := openFolder(t, folder)
	noError(t, addRecords(t.Context(), s, 3))
	refused("is in use")

	change(t, s, `INSERT INTO uploads (project_id, name, created_at) VALUES (1, 'a' || char(0) || CAST(x'ff' AS TEXT), '`+storedName+`')`)
	noError(t, s.Close())
	refused("table uploads")
	target := openDatabase(t, database)
	if n := number(t, target, `SELECT COUNT(*) FROM projects`); n != 0 {
		t.Errorf("a failed move left %d projects", n)
	}

	s = openFolder(t, folder)
	change(t, s, `UPDATE uploads SET created_at = 0`)
	backup := backUp(t, s, nil)
	noError(t, s.Close())
	_, err := folder.MoveTo(t.Context(), database)
	noError(t, err)
	if n := number(t, target, "SELECT COUNT(*) FROM uploads WHERE name = 'a\uFFFD\uFFFD'"); n != 1 {
		t.Error("the name that PostgreSQL cannot hold did not arrive")
	}
	refused("was moved")
	noError(t, os.Remove(filepath.Join(folder.Path, movedFile)))
	refused("already holds a workspace")
	if err := backup.RestoreToDatabase(t.Context(), database); !fault.Is(err, fault.Conflict) {
		t.Errorf("restoring over a workspace: %v", err)
	}
	openFolder(t, folder)
}

func TestNewerDatabaseIsLeftUntouched(t *testing.T) {
	database := emptyDatabase(t)
	s, err := Connect(t.Context(), database, true, pipeline.Facts{})
	noError(t, err)
	defer s.Close() //nolint:errcheck // A test.
	// River's last migration is missing, so that there is something to touch.
	change(t, s, `DELETE FROM river_migration WHERE version = (SELECT MAX(version) FROM river_migration)`,
		`INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE)`)
	const state = `SELECT (SELECT COUNT(*) FROM river_migration) + (SELECT COUNT(*) FROM goose_db_version) + (SELECT COUNT(*) FROM pg_class)`
	before := number(t, s, state)
	if _, err := Connect(t.Context(), database, true, pipeline.Facts{}); !fault.Is(err, fault.Conflict) || !strings.Contains(err.Error(), "upgrade nanashi") {
		t.Errorf("got %v", err)
	}
	if number(t, s, state) != before {
		t.Error("the database changed")
	}
}

// BenchmarkCopy times each way of copying records of 1,200 bytes.
func BenchmarkCopy(b *testing.B) {
	for _, records := range []int{10_000, 100_000} {
		folder := Folder{b.TempDir(), testKey(b)}
		s := openFolder(b, folder)
		noError(b, addRecords(b.Context(), s, records))
		backup := backUp(b, s, folder.Key)
		run := func(name string, work func(*testing.B)) {
			b.Run(fmt.Sprint(name, "/", records), func(b *testing.B) {
				for b.Loop() {
					work(b)
				}
			})
		}
		run("backup", func(b *testing.B) { backUp(b, s, folder.Key) })
		run("restore", func(b *testing.B) { noError(b, backup.RestoreTo(b.Context(), Folder{b.TempDir(), folder.Key})) })
		noError(b, s.Close())
		run("move", func(b *testing.B) {
			_, err := folder.MoveTo(b.Context(), emptyDatabase(b))
			noError(b, err)
			noError(b, os.Remove(filepath.Join(folder.Path, movedFile)))
		})
	}
}
