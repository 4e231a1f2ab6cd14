// Package e2e drives the workbench in Chromium, against a real server.
//
// The tests look for Chromium on PATH, or at $NANASHI_CHROMIUM. Without one they
// are skipped, unless $CI is set. $NANASHI_SCREENSHOTS names a folder for pictures.
package e2e

import (
	"context"
	"fmt"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"nanashi/internal/server"
	"nanashi/internal/store"
	"nanashi/internal/testkit/storetest"
	"nanashi/internal/workbench/ingest"
	"nanashi/internal/workbench/jobs"
	"nanashi/internal/workbench/review"
)

const (
	// password is that of every account that a test makes.
	password = "a long enough password"
	// patience bounds every wait, generously, for busy machines.
	patience = 30 * time.Second
)

var closeBrowser = func() {}

func TestMain(m *testing.M) {
	m.Run()
	closeBrowser()
}

func findChromium() string {
	if path := os.Getenv("NANASHI_CHROMIUM"); path != "" {
		return path
	}
	// The headless shell is Chromium without its own tabs and toolbars, which are most of what a new window costs.
	for _, name := range []string{"chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

// sharedBrowser starts the one Chromium of all tests.
var sharedBrowser = sync.OnceValues(func() (context.Context, error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findChromium()), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(patience),
		// The first two are chromedp's defaults. Each of the others starts a process, never used, for every new window.
		chromedp.Flag("disable-features", "Translate,BlinkGenPropertyTrees,SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium refuses to start as root with its sandbox.
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	browser, stop := chromedp.NewContext(allocator)
	closeBrowser = func() {
		_ = chromedp.Cancel(browser) // A kill would reach only the script that Debian starts it with.
		stop()
		release()
	}
	return browser, chromedp.Do(browser)
})

// A site is a server with its background jobs, on loopback, over an empty workspace.
type site struct {
	*server.Server
	t      testing.TB
	url    string
	place  storetest.Place
	runner *jobs.Runner
}

func newSite(t testing.TB) *site {
	t.Helper()
	needBrowser(t)
	return startSite(t)
}

// needBrowser also lets its test run beside others, with which it shares only the browser.
func needBrowser(t testing.TB) {
	t.Helper()
	if findChromium() == "" {
		if os.Getenv("CI") != "" {
			t.Fatal("Chromium is not installed")
		}
		t.Skip("Chromium is not installed")
	}
	if test, ok := t.(*testing.T); ok {
		test.Parallel()
	}
}

func startSite(t testing.TB) *site {
	t.Helper()
	return startFilledSite(t, func(*store.Store, *server.Options) {})
}

// startFilledSite lets fill write to the workspace before any job runs.
func startFilledSite(t testing.TB, fill func(*store.Store, *server.Options)) *site {
	t.Helper()
	place := storetest.NewPlace(t)
	st := place.Open(t)
	var options server.Options
	fill(st, &options)
	handler := server.New(st, options)
	runner, err := jobs.Start(context.Background(), st, handler.Projects, handler.Ingest, 1)
	check(t, err)
	t.Cleanup(runner.Stop)
	listening := httptest.NewServer(handler)
	t.Cleanup(listening.Close)
	return &site{handler, t, listening.URL, place, runner}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually reports whether a condition came true in time.
func eventually(condition func() bool) bool {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if condition() {
			return true
		}
	}
	return false
}

// addUser makes an account; admin is for the whole workspace.
func (s *site) addUser(name string, admin bool) store.User {
	s.t.Helper()
	user, err := s.Store.AddUser(s.t.Context(), store.Local, name, password, admin)
	check(s.t, err)
	return user
}

// addProject makes a project of one UTF-8 file, and waits until its records are examined.
func (s *site) addProject(name, fileName, content string) int64 {
	s.t.Helper()
	ctx := s.t.Context()
	project, err := s.Store.CreateProject(ctx, store.Local, name)
	check(s.t, err)
	file := ingest.File{Path: fileName, Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(content)), nil }}
	imported, err := s.Ingest.Import(ctx, store.Local, project.ID, []ingest.File{file}, ingest.Settings{})
	check(s.t, err)
	if imported.Added == 0 {
		s.t.Fatalf("nothing was imported: %+v", imported)
	}
	if !eventually(func() bool { return s.count(project.ID, review.Detecting) == 0 }) {
		s.t.Fatal("detection did not finish")
	}
	return project.ID
}

// count returns how many of a project's records are in a state.
func (s *site) count(project int64, state review.State) int {
	s.t.Helper()
	p, err := s.Store.Project(s.t.Context(), store.Local, project)
	check(s.t, err)
	return p.Counts[state]
}

// signIn returns a tab at the project list, signed in as the user.
func (s *site) signIn(user store.User) *tab {
	s.t.Helper()
	secret, err := s.Store.EntryLink(s.t.Context(), user.ID)
	check(s.t, err)
	tab := s.newTab("/enter/" + secret)
	tab.wait(".top-bar")
	return tab
}

// projectPage returns the address of a project's page, for tab.visit.
func projectPage(project int64, page string) string { return fmt.Sprintf("/p/%d/%s", project, page) }
