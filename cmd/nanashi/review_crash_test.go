package main

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"nanashi/internal/pipeline"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/review"
	"nanashi/internal/workbench/review/desk"
)

// Several reviewers work at once, and the server is killed under them again and again.
func TestKillDuringReviewLosesNoAcknowledgedWork(t *testing.T) {
	t.Parallel()
	workspace, reviewers := reviewWorkspace(t, 60, 3)
	for _, killAfter := range []int32{7, 20, 33} {
		address, kill := serveUntilKilled(t, workspace)
		var acknowledged atomic.Int32
		var working sync.WaitGroup
		for _, r := range reviewers {
			r.check(address)
		}
		for _, r := range reviewers {
			working.Go(func() {
				r.work(address, func() {
					if acknowledged.Add(1) == killAfter {
						kill()
					}
				})
			})
		}
		if working.Wait(); acknowledged.Load() < killAfter {
			t.Fatalf("work ended after %d answers, before the kill", acknowledged.Load())
		}
	}
	address, _ := serveUntilKilled(t, workspace)
	given := map[int64]bool{}
	for _, r := range reviewers {
		r.check(address)
		for id := range r.acknowledged {
			if given[id] {
				t.Errorf("record %d went to two reviewers", id)
			}
			given[id] = true
		}
	}
}

func reviewWorkspace(t *testing.T, records, people int) (workspace string, reviewers []*crashReviewer) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	workspace, notes := filepath.Join(t.TempDir(), "workspace"), filepath.Join(t.TempDir(), "notes.csv")
	content := "患者ID,経過記録\n"
	for i := range records {
		content += fmt.Sprintf("P%05d,本日は鈴木先生が回診した。発熱はなく、食事は全量摂取できている。第%d報。\n", i/2, i)
	}
	must(os.WriteFile(notes, []byte(content), 0o600))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if out, err := exec.CommandContext(ctx, "nanashi", "import", notes, "--project", "notes", "--workspace", workspace).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	st, err := (store.Folder{Path: workspace}).Open(t.Context(), pipeline.Facts{})
	must(err)
	// Each stored result is compared with the one that was sent, so nothing may be put back into it.
	settings, err := st.Settings(t.Context(), store.Local, 1)
	must(err)
	settings.WithheldShare = new(0)
	must(st.SetSettings(t.Context(), store.Local, 1, settings))
	for i := range people {
		user, err := st.AddUser(t.Context(), store.Local, fmt.Sprint("reviewer", i), rand.Text(), false)
		must(err)
		must(st.SetMember(t.Context(), store.Local, 1, user.Name, store.Reviewer))
		token, err := st.AddToken(t.Context(), store.Actor{UserID: user.ID}, "test", 0)
		must(err)
		reviewers = append(reviewers, &crashReviewer{t, token.Secret, map[int64]acknowledgement{}})
	}
	must(st.Close())
	return workspace, reviewers
}

// serveUntilKilled starts the binary. kill gives it no chance to tidy up.
func serveUntilKilled(t *testing.T, workspace string) (address string, kill func()) {
	server := exec.Command("nanashi", "serve", "--listen", "127.0.0.1:0", "--workspace", workspace)
	server.Stderr = t.Output()
	out, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	kill = sync.OnceFunc(func() { _, _ = server.Process.Kill(), server.Wait() })
	t.Cleanup(kill)
	line, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(line[strings.LastIndex(line, " "):]), kill
}

type acknowledgement struct {
	version   int64
	confirmed bool
}

type crashReviewer struct {
	t            *testing.T
	token        string
	acknowledged map[int64]acknowledgement
}

// crashResult differs for each version of each record's draft.
func crashResult(id, version int64) review.Result {
	span := record.Span{Start: int(id % 20), End: int(id%20 + version), Label: record.Name, Score: 1, Reason: record.ByReviewer}
	return review.Result{Spans: [][]record.Span{{}, {span}}, Overrides: []review.Override{}}
}

// work saves each record twice and confirms it, until the server is gone.
func (r *crashReviewer) work(address string, acknowledged func()) {
	const lastDraft = 3
	var next desk.Next
	for alive := r.call(address, http.MethodPost, "next", struct{}{}, &next); alive && next.Review != nil; {
		id, version := next.Review.ID, next.Review.Version
		draft := review.Draft{Version: version, Result: crashResult(id, version+1)}
		if version < lastDraft {
			alive = r.call(address, http.MethodPut, fmt.Sprintf("records/%d/draft", id), draft, next.Review)
		} else {
			alive = r.call(address, http.MethodPost, fmt.Sprintf("records/%d/confirm", id), draft, &next)
		}
		if alive {
			r.acknowledged[id] = acknowledgement{version + 1, version >= lastDraft}
			acknowledged()
		}
	}
}

// check allows one more version than was acknowledged: the call that the kill cut off.
func (r *crashReviewer) check(address string) {
	for id, want := range r.acknowledged {
		var got desk.Review
		if !r.call(address, http.MethodPost, fmt.Sprintf("records/%d/open", id), struct{}{}, &got) {
			r.t.Fatal("the restarted server does not answer")
		}
		if got.Version < want.version || got.Version > want.version+1 || !got.Result.Equal(crashResult(id, got.Version)) || want.confirmed && got.State != review.Confirmed {
			r.t.Errorf("record %d is %s at version %d with %v, after %+v", id, got.State, got.Version, got.Result, want)
		}
	}
}

// call reports whether a whole answer came.
func (r *crashReviewer) call(address, method, path string, body, answer any) bool {
	encoded, _ := json.Marshal(body)
	request, _ := http.NewRequestWithContext(r.t.Context(), method, address+"/api/projects/1/"+path, bytes.NewReader(encoded))
	request.Header = http.Header{"Authorization": {"Bearer " + r.token}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close() //nolint:errcheck // A test.
	received, err := io.ReadAll(response.Body)
	if err != nil {
		return false
	}
	if response.StatusCode != http.StatusOK || bytes.Contains(received, []byte("null")) || json.Unmarshal(received, answer) != nil {
		r.t.Errorf("%s: %d %s", path, response.StatusCode, received)
		return false
	}
	return true
}
