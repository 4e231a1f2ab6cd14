package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"nanashi/internal/fault"
	"nanashi/internal/pipeline"
	"nanashi/internal/replace"
)

func testKey(t testing.TB) *Key {
	file, err := replace.ParseKey(replace.NewKeyFile())
	noError(t, err)
	return NewKey(file.Secret, file.Fingerprint())
}

func noError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openFolder(t testing.TB, f Folder) *Store {
	t.Helper()
	s, err := f.Create(t.Context(), pipeline.Facts{})
	noError(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func backUp(t testing.TB, s *Store, key *Key) Backup {
	t.Helper()
	b := Backup{filepath.Join(t.TempDir(), "控え #1 50%"), key}
	noError(t, os.WriteFile(b.Path, nil, 0o600))
	noError(t, s.Backup(t.Context(), b.Path, key))
	return b
}

func change(t testing.TB, s *Store, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		noError(t, s.write(t.Context(), func(t *tx) error { return t.exec(statement) }))
	}
}

func number(t testing.TB, s *Store, query string) (n int64) {
	t.Helper()
	noError(t, s.read(t.Context(), func(t *tx) error { return t.row(query).scan(&n) }))
	return n
}

const storedName = "真壁千景"

// addRecords gives project 1 that many more records.
func addRecords(ctx context.Context, s *Store, n int) error {
	return s.write(ctx, func(t *tx) error {
		var last int64
		err := errors.Join(
			t.exec(`INSERT INTO projects (name, created_at) SELECT 'ward', 0 WHERE NOT EXISTS (SELECT 1 FROM projects)`),
			t.exec(`INSERT INTO imports (project_id, user_id, state, created_at) VALUES (1, 0, 'done', 0)`),
			t.row(`INSERT INTO sources (project_id, import_id, path, layout, plans) VALUES (1, 1, 'a.csv', '{}', '{}') RETURNING id`).scan(&last))
		for i := 0; i < n && err == nil; i++ {
			var id int64
			err = errors.Join(
				t.row(`INSERT INTO records (project_id, source_id, position, record_key, subject, state, updated_at) VALUES (1, $1, $2, $3, $4, 'pending', 0) RETURNING id`,
					last, i, fmt.Sprint(last, "-", i), storedName).scan(&id),
				t.exec(`INSERT INTO contents (record_id, body, search) VALUES ($1, $2, '')`, id, strings.Repeat(storedName, 100)))
		}
		return err
	})
}

// plainFiles returns the files in which a name, or a word of the schema, can be read.
func plainFiles(t *testing.T, folders ...string) (plain []string, all int) {
	for _, folder := range folders {
		entries, err := os.ReadDir(folder)
		noError(t, err)
		for _, entry := range entries {
			content, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			noError(t, err)
			if all++; bytes.Contains(content, []byte(storedName)) || bytes.Contains(content, []byte("project_id")) {
				plain = append(plain, entry.Name())
			}
		}
	}
	return plain, all
}

func TestEncryptedFilesHoldNoText(t *testing.T) {
	for _, key := range []*Key{nil, testKey(t)} { // The plain one shows that the search can find something.
		folder := Folder{t.TempDir(), key}
		s := openFolder(t, folder)
		search := func(when string, files int, folders ...string) {
			t.Helper()
			if plain, all := plainFiles(t, folders...); all < files || (len(plain) == 0) != (key != nil) {
				t.Errorf("%s, with key %t: text can be read in %v of %d files", when, key != nil, plain, all)
			}
		}
		noError(t, addRecords(t.Context(), s, 200))
		search("while open", 3, folder.Path)
		change(t, s, `DELETE FROM records WHERE id > 100`, `INSERT INTO scrubs (rewritten) VALUES (FALSE)`)
		if done, err := s.Scrub(t.Context()); !done || err != nil {
			t.Fatal(done, err)
		}
		search("after erasure", 3, folder.Path)
		backup := backUp(t, s, key)
		search("in a backup", 1, filepath.Dir(backup.Path))
		noError(t, s.Close())
		search("once closed", 1, folder.Path)
		restored := Folder{t.TempDir(), key}
		noError(t, backup.RestoreTo(t.Context(), restored))
		search("once restored", 1, restored.Path)
		if n := number(t, openFolder(t, restored), `SELECT COUNT(*) FROM contents WHERE body LIKE '`+storedName+`%'`); n != 100 {
			t.Errorf("%d records came back", n)
		}
	}
}

// SQLite's temporary files have no name, so they are read through the process's handles.
func TestEncryptedTemporaryFilesHoldNoText(t *testing.T) {
	if _, err := os.Stat("/proc/self/fd"); err != nil {
		t.Skip("the system does not show a process's files")
	}
	temporary := t.TempDir()
	t.Setenv("SQLITE_TMPDIR", temporary)
	for _, key := range []*Key{testKey(t), nil} {
		s := openFolder(t, Folder{t.TempDir(), key})
		noError(t, addRecords(t.Context(), s, 200))
		change(t, s, `PRAGMA temp.cache_size = 2`, `CREATE TEMP TABLE spilled AS SELECT * FROM contents`)
		var spilled []byte
		handles, _ := filepath.Glob("/proc/self/fd/*")
		for _, handle := range handles {
			if name, _ := os.Readlink(handle); strings.HasSuffix(name, " (deleted)") && strings.HasPrefix(name, temporary) {
				content, err := os.ReadFile(handle)
				noError(t, err)
				spilled = append(spilled, content...)
			}
		}
		if len(spilled) < 100_000 || bytes.Contains(spilled, []byte(storedName)) != (key == nil) {
			t.Errorf("with key %t: unexpected content in %d bytes of temporary files", key != nil, len(spilled))
		}
		noError(t, s.Close())
	}
}

func TestBackupIsConsistentBesideAWriter(t *testing.T) {
	key := testKey(t)
	encrypted := Folder{t.TempDir(), key}
	usual := newStore(t)
	for name, pair := range map[string][2]*Store{"usual": {usual, usual}, "encrypted": {openFolder(t, encrypted), openFolder(t, encrypted)}} {
		const batch = 20
		noError(t, addRecords(t.Context(), pair[0], 50*batch))
		var writing sync.WaitGroup
		ctx, stop := context.WithCancel(t.Context())
		writing.Go(func() {
			for ctx.Err() == nil {
				if err := addRecords(t.Context(), pair[0], batch); err != nil {
					t.Error(err)
					return
				}
			}
		})
		// On a busy machine the writer may not get a turn during every backup.
		for overlapped := false; !overlapped && !t.Failed(); {
			before := number(t, pair[1], `SELECT COUNT(*) FROM records`)
			backup := backUp(t, pair[1], key)
			after := number(t, pair[1], `SELECT COUNT(*) FROM records`)
			folder := Folder{Path: t.TempDir()}
			noError(t, backup.RestoreTo(t.Context(), folder))
			s := openFolder(t, folder)
			records := number(t, s, `SELECT COUNT(*) FROM records`)
			if records < before || records%batch != 0 || records != number(t, s, `SELECT COUNT(*) FROM contents`) || records != number(t, s, `SELECT SUM(records) FROM state_counts`) {
				t.Errorf("%s: the backup's %d records, of at least %d, do not match its other tables", name, records, before)
			}
			overlapped = after > records
		}
		stop()
		writing.Wait()
	}
}

func TestBadBackupsAreRefusedAndLeaveNothing(t *testing.T) {
	for _, key := range []*Key{nil, testKey(t)} {
		folder := Folder{t.TempDir(), key}
		s := openFolder(t, folder)
		noError(t, addRecords(t.Context(), s, 20))
		content := func() []byte {
			content, err := os.ReadFile(backUp(t, s, key).Path)
			noError(t, err)
			return content
		}
		good := content()
		flipped := bytes.Clone(good)
		flipped[len(good)-1000] ^= 1
		database, err := os.ReadFile(folder.database().path)
		noError(t, err)
		_, err = s.writer.Exec(`PRAGMA foreign_keys = off; DELETE FROM sources`)
		noError(t, err)
		orphans := content()
		change(t, s, `DELETE FROM contents`, `DELETE FROM records`)
		newer := backUp(t, s, key)
		noError(t, os.Truncate(newer.Path, 0))
		change(t, s, `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE)`)
		noError(t, errors.Join(copyFile(t.Context(), s.readers, sqliteFile{newer.Path, key}), sqliteFile{newer.Path, key}.seal(t.Context())))
		future, err := os.ReadFile(newer.Path)
		noError(t, err)

		for name, c := range map[string]struct {
			content []byte
			want    string
		}{
			"empty":          {nil, "cut short"},
			"half":           {good[:len(good)/2], "cut short"},
			"one byte short": {good[:len(good)-1], "cut short"},
			"a database":     {database, "not made by nanashi backup"},
			"one bit":        {flipped, "damaged or changed"},
			"a page missing": {good[cipherBlock:], "damaged or changed"},
			"orphans":        {orphans, "integrity check"},
			"newer tables":   {future, "newer nanashi"},
			"newer file":     {bytes.Replace(good, []byte("nanashi-backup-1"), []byte("nanashi-backup-2"), 1), "newer nanashi"},
		} {
			place := t.TempDir()
			backup := Backup{filepath.Join(place, "backup"), key}
			noError(t, os.WriteFile(backup.Path, c.content, 0o600))
			if err := backup.RestoreTo(t.Context(), Folder{filepath.Join(place, "new", "workspace"), key}); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s, with key %t: %v", name, key != nil, err)
			}
			if left, _ := os.ReadDir(place); len(left) != 1 {
				t.Errorf("%s left %v", name, left)
			}
		}
	}
}

func TestNewerFolderIsLeftUntouched(t *testing.T) {
	for _, folder := range []Folder{{t.TempDir(), nil}, {t.TempDir(), testKey(t)}} {
		s := openFolder(t, folder)
		change(t, s, `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE)`)
		noError(t, s.Close())
		before, err := os.ReadFile(folder.database().path)
		noError(t, err)
		if _, err := folder.Open(t.Context(), pipeline.Facts{}); !fault.Is(err, fault.Conflict) || !strings.Contains(err.Error(), "upgrade nanashi") {
			t.Errorf("got %v", err)
		}
		after, err := os.ReadFile(folder.database().path)
		if files, _ := filepath.Glob(filepath.Join(folder.Path, databaseFile+"*")); err != nil || !bytes.Equal(before, after) || len(files) != 1 {
			t.Errorf("the workspace changed, and has %v: %v", files, err)
		}
	}
}
