package main

import (
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"nanashi/internal/store"
	"nanashi/internal/testkit/marker"
	"nanashi/internal/testkit/storetest"
)

// The routes and jobs are covered in internal/server. This is about what the processes themselves print and serve.
func TestProcessesShowNoMarker(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send a signal")
	}
	s := newSite(t, storetest.NewPlace(t))
	project, err := s.store.CreateProject(t.Context(), store.Local, marker.Both)
	s.check(err)
	server := s.start("serve", "--fast", "--jobs=0", "--listen=127.0.0.1:0", "--ops-listen=127.0.0.1:0", "--log-requests", "--log-level=debug")
	worker := s.start("worker", "--fast", "--ops-listen=127.0.0.1:0", "--log-format=json", "--log-level=debug")
	address := s.prints(server, `at (http\S+)\n`)
	ops := []string{"http://" + s.prints(server, `ops=(\S+)\n`), "http://" + s.prints(worker, `"ops":"([^"]+)"`)}
	v := s.newVisitor(marker.Latin, []string{address}, project.ID, store.Manager)

	for name, content := range map[string]string{".csv": "氏名,@\n@,@さんが来院した。\n", ".jsonl": `{"@":@`} {
		file := filepath.Join(t.TempDir(), marker.Both+name)
		s.check(os.WriteFile(file, []byte(strings.ReplaceAll(content, "@", marker.Both)), 0o600))
		v.upload(file)
	}
	s.await("detection", func() bool { return s.number(`SELECT COUNT(*) FROM records WHERE state = 'pending'`) == 1 })
	_, err = s.sql.ExecContext(t.Context(), `UPDATE contents SET body = '`+marker.Both+`' || body; UPDATE records SET model = 9`)
	s.check(err)
	s.check(s.store.UseModel(t.Context(), store.Local, project.ID, 0))
	s.prints(worker, "(a job failed)")

	ask := func(method, target string) string {
		request, err := http.NewRequestWithContext(t.Context(), method, target, nil)
		s.check(err)
		request.Header = http.Header{"Authorization": {"Bearer " + v.token}, "User-Agent": {marker.Both}, "Cookie": {`a="` + marker.Both}}
		response, err := http.DefaultClient.Do(request)
		s.check(err)
		defer response.Body.Close() //nolint:errcheck // Only read.
		var answer strings.Builder
		s.check(response.Header.Write(&answer))
		_, err = io.Copy(&answer, response.Body)
		s.check(err)
		if found := marker.Find(answer.String()); found != "" {
			t.Errorf("%s %s: %s", method, target, found)
		}
		return answer.String()
	}
	ask(http.MethodPost, address+"/api/projects/1/records/1/open")
	s.prints(server, "(request failed)")
	for _, base := range append(ops, address) {
		ask(http.MethodGet, base+"/"+url.PathEscape(marker.Both)+"?a;"+marker.Latin)
		ask(marker.Latin, base+"/metrics")
	}
	for i, counted := range []string{`status="500"} 1`, `nanashi_job_failures_total{kind="refresh"}`} {
		if !strings.Contains(ask(http.MethodGet, ops[i]+"/metrics"), counted) {
			t.Errorf("the metrics lack %s", counted)
		}
	}
	for _, p := range []*process{server, worker} {
		s.check(p.Process.Signal(os.Interrupt))
		s.ends(p, 0, "stopped")
		if found := marker.Find(p.output()); found != "" {
			t.Errorf("%s printed %s", p.Args[1], found)
		}
	}
}
