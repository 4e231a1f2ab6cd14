package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/review"
	"nanashi/internal/workbench/review/desk"
)

// A visitor uses one project through each of the servers in turn, as behind a load balancer.
type visitor struct {
	site
	servers []string
	token   string
	actor   store.Actor
	project int64
	calls   int
}

func (s site) newVisitor(name string, servers []string, project int64, role store.Role) *visitor {
	user, err := s.store.AddUser(s.Context(), store.Local, name, "a long enough password", false)
	s.check(err)
	s.check(s.store.SetMember(s.Context(), store.Local, project, name, role))
	actor := store.Actor{UserID: user.ID}
	token, err := s.store.AddToken(s.Context(), actor, "test", 0)
	s.check(err)
	return &visitor{site: s, servers: servers, token: token.Secret, actor: actor, project: project}
}

// send repeats a request while the server says that the database is away, and reports success.
func (v *visitor) send(method, path, contentType string, body []byte, answer any) bool {
	for v.Context().Err() == nil {
		v.calls++
		address := fmt.Sprintf("%s/api/projects/%d/%s", v.servers[v.calls%len(v.servers)], v.project, path)
		request, _ := http.NewRequestWithContext(v.Context(), method, address, bytes.NewReader(body))
		request.Header = http.Header{"Authorization": {"Bearer " + v.token}, "Content-Type": {contentType}}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			v.Error(err)
			return false
		}
		received, _ := io.ReadAll(response.Body)
		switch _ = response.Body.Close(); {
		case response.StatusCode == http.StatusServiceUnavailable:
			time.Sleep(100 * time.Millisecond)
		case response.StatusCode != http.StatusOK || json.Unmarshal(received, answer) != nil:
			v.Errorf("%s: %d %s", path, response.StatusCode, received)
			return false
		default:
			return true
		}
	}
	return false
}

func (v *visitor) call(method, path string, body, answer any) bool {
	encoded, _ := json.Marshal(body)
	return v.send(method, path, "application/json", encoded, answer)
}

// upload sends a file to one server, and asks the other to import it.
func (v *visitor) upload(path string) {
	content, err := os.ReadFile(path) //nolint:gosec // The test's own.
	v.check(err)
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, _ := form.CreateFormFile("file", filepath.Base(path))
	_, _ = part.Write(content)
	v.check(form.Close())
	var receipt struct{ ID int64 }
	if !v.send(http.MethodPost, "uploads", form.FormDataContentType(), body.Bytes(), &receipt) ||
		!v.call(http.MethodPost, "imports", map[string]any{"uploads": []int64{receipt.ID}}, new(store.Import)) {
		v.FailNow()
	}
}

// A panel keeps what its reviewers were handed and what the servers acknowledged.
type panel struct {
	handed sync.Map // from a record's ID to its *visitor
	// confirmed has the last review.Draft of each record, by ID.
	confirmed sync.Map
	count     atomic.Int64
	closing   atomic.Bool
}

// review saves each record twice and confirms it, until the panel closes. Each step names the
// version that the last one returned, so a save that was lost shows as a conflict.
func (p *panel) review(v *visitor) {
	for next := new(desk.Next); !p.closing.Load() || next.Review != nil; time.Sleep(100 * time.Millisecond) {
		if next.Review == nil {
			if !v.call(http.MethodPost, "next", struct{}{}, next) {
				return
			}
			continue
		}
		r, last := next.Review, p.closing.Load()
		if earlier, _ := p.handed.LoadOrStore(r.ID, v); earlier != v {
			v.Errorf("record %d went to two reviewers", r.ID)
		}
		draft := review.Draft{Version: r.Version, Result: r.Result}
		for _, start := range []int{5, 0} {
			mark := record.Span{Start: start, End: start + 2, Label: record.ID, Score: 1, Reason: record.ByReviewer}
			draft.Result.Spans[1] = append([]record.Span{mark}, slices.DeleteFunc(draft.Result.Spans[1], mark.Overlaps)...)
			var saved struct{ Version int64 }
			if !v.call(http.MethodPut, fmt.Sprintf("records/%d/draft", r.ID), draft, &saved) {
				return
			}
			draft.Version = saved.Version
		}
		if next = new(desk.Next); !v.call(http.MethodPost, fmt.Sprintf("records/%d/confirm", r.ID), draft, next) {
			return
		}
		p.confirmed.Store(r.ID, draft)
		if p.count.Add(1); last {
			return
		}
	}
}
