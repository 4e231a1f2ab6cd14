package main

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"nanashi/internal/store"
	"nanashi/internal/testkit/pgtest"
	"nanashi/internal/testkit/storetest"
)

// A site is a workspace, with the processes of the binary that a test runs on it.
type site struct {
	*testing.T
	place storetest.Place
	store *store.Store
	sql   *sql.DB
}

func newSite(t *testing.T, place storetest.Place) site {
	return site{t, place, place.Open(t), place.SQL(t)}
}

// newCluster returns a site on a PostgreSQL of its own, in which the table writes has a row
// for each time that a record's findings were stored. While the gate is closed, no findings
// are stored from row findingsGate of a file on, and no records from row recordsGate.
func newCluster(t *testing.T, findingsGate, recordsGate int) (site, *pgtest.Server) {
	server := pgtest.Start(t)
	s := newSite(t, storetest.Place{Folder: t.TempDir(), Database: server.URL})
	s.sql.SetMaxIdleConns(0) // None would outlive a crash.
	_, err := s.sql.ExecContext(t.Context(), fmt.Sprintf(`CREATE TABLE writes (record_id BIGINT);
		CREATE FUNCTION note_write() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			PERFORM pg_advisory_xact_lock_shared(1) FROM records WHERE id = NEW.record_id AND position >= %d;
			INSERT INTO writes VALUES (NEW.record_id);
			RETURN NULL;
		END $$;
		CREATE TRIGGER note_write AFTER INSERT OR UPDATE OF findings ON contents FOR EACH ROW WHEN (NEW.findings IS NOT NULL) EXECUTE FUNCTION note_write();
		CREATE FUNCTION pass_gate() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN NULL; END $$;
		CREATE TRIGGER pass_gate AFTER INSERT ON records FOR EACH ROW WHEN (NEW.position >= %d) EXECUTE FUNCTION pass_gate()`, findingsGate, recordsGate))
	s.check(err)
	return s, server
}

// closeGate closes it until open is called or the database restarts.
func (s site) closeGate() (open func()) {
	holder, err := s.sql.BeginTx(s.Context(), nil)
	s.check(err)
	_, err = holder.ExecContext(s.Context(), `SELECT pg_advisory_xact_lock(1)`)
	s.check(err)
	return func() { _ = holder.Rollback() }
}

func (s site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func selected[T any](s site, query string) (values []T) {
	s.Helper()
	rows, err := s.sql.QueryContext(s.Context(), query)
	s.check(err)
	defer rows.Close() //nolint:errcheck // Err reports it.
	for rows.Next() {
		var value T
		s.check(rows.Scan(&value))
		values = append(values, value)
	}
	s.check(rows.Err())
	return values
}

func (s site) number(query string) int {
	s.Helper()
	return selected[int](s, query)[0]
}

func (s site) await(what string, done func() bool) {
	s.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if s.Failed() || time.Now().After(deadline) {
			s.Fatal("gave up waiting for", what)
		}
	}
}

// A process has a working folder and a temporary one that no other knows.
type process struct {
	*exec.Cmd
	log   string
	ended chan struct{}
}

func (s site) start(args ...string) *process {
	s.Helper()
	p := &process{exec.CommandContext(s.Context(), "nanashi", args...), filepath.Join(s.TempDir(), "log"), make(chan struct{})} //nolint:gosec // The test's own.
	log, err := os.Create(p.log)
	s.check(err)
	defer log.Close() //nolint:errcheck // The process has its own handle.
	p.Dir, p.Stdout, p.Stderr = s.TempDir(), log, log
	p.Env = append(os.Environ(), "TMPDIR="+s.TempDir(), "NANASHI_DATABASE="+s.place.Database)
	if s.place.Database == "" {
		p.Env = append(p.Env, "NANASHI_WORKSPACE="+s.place.Folder)
	}
	s.check(p.Start())
	go func() { _ = p.Wait(); close(p.ended) }()
	s.Cleanup(func() {
		if <-p.ended; s.Failed() {
			s.Logf("%v:\n%s", args, p.output())
		}
	})
	return p
}

func (p *process) output() string {
	content, _ := os.ReadFile(p.log)
	return string(content)
}

func (p *process) running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

// ends waits for a process to end with a status, having written some words.
func (s site) ends(p *process, status int, words string) {
	s.Helper()
	s.await(fmt.Sprint("the end of ", p.Args), func() bool { return !p.running() })
	if p.ProcessState.ExitCode() != status || !strings.Contains(p.output(), words) {
		s.Fatalf("%v ended with %v, and should with status %d and %q", p.Args, p.ProcessState, status, words)
	}
}

func (s site) run(args ...string) {
	s.Helper()
	s.ends(s.start(args...), 0, "")
}

// prints waits for a pattern in a process's output, and returns its group.
func (s site) prints(p *process, pattern string) string {
	s.Helper()
	var match []string
	s.await(pattern, func() bool {
		running := p.running()
		if match = regexp.MustCompile(pattern).FindStringSubmatch(p.output()); match == nil && !running {
			s.Errorf("%v has ended", p.Args)
		}
		return match != nil
	})
	return match[1]
}

// startServers starts two that take no jobs.
func (s site) startServers() (servers []*process, addresses []string) {
	for range 2 {
		servers = append(servers, s.start("serve", "--fast", "--jobs=0", "--listen=127.0.0.1:0"))
	}
	for _, p := range servers {
		addresses = append(addresses, s.prints(p, `at (http\S+)\n`))
	}
	return servers, addresses
}

// startWorkers starts two, and returns them by their names in the database.
func (s site) startWorkers() map[string]*process {
	workers := map[string]*process{}
	for range 2 {
		p := s.start("worker", "--fast", "--jobs=1")
		s.prints(p, "(Taking jobs)")
		workers[selected[string](s, `SELECT id FROM job_runners WHERE jobs > 0 ORDER BY seniority DESC`)[0]] = p
	}
	return workers
}

// holders lists the processes that are at work on a kind of job.
func (s site) holders(kind string) []string {
	return selected[string](s, `SELECT DISTINCT attempted_by[cardinality(attempted_by)] FROM river_job WHERE state = 'running' AND kind = '`+kind+`'`)
}

// notes writes a file in which a subject's rows lie in different batches.
func (s site) notes(name string, first, rows int) (path string) {
	surnames := []string{"佐藤", "鈴木", "高橋", "田中", "伊藤", "渡辺", "山本"}
	content := bytes.NewBufferString("患者ID,経過記録\n")
	for i := first; i < first+rows; i++ {
		fmt.Fprintf(content, "P%05d,発熱はなく食事は全量摂取。2024年3月%d日、%s先生が回診。合言葉は虹色提灯。第%d報。\n", i*37%311, 1+i%28, surnames[i%len(surnames)], i)
	}
	path = filepath.Join(s.TempDir(), name)
	s.check(os.WriteFile(path, content.Bytes(), 0o600))
	return path
}
