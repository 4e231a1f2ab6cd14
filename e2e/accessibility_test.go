package e2e

import (
	_ "embed"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"nanashi/internal/store"
	"nanashi/internal/workbench/review"
)

//go:embed accessibility.js
var auditScript string

// An auditor runs axe-core in a tab, and looks for what only a mouse could do.
type auditor struct {
	*screen
	seen    map[string]bool
	dialogs int
}

func newAuditor(s *screen) *auditor {
	axe, err := os.ReadFile("../web/node_modules/axe-core/axe.min.js")
	if os.IsNotExist(err) && os.Getenv("CI") == "" {
		s.t.Skip("axe-core is not installed: run npm ci in web")
	}
	check(s.t, err)
	eval[bool](s.tab, string(axe)+"\n;"+auditScript)
	return &auditor{screen: s, seen: map[string]bool{}}
}

// first reports whether this is the first time of something.
func (a *auditor) first(what string) bool {
	defer func() { a.seen[what] = true }()
	return !a.seen[what]
}

// check audits a part of the page, which is a JavaScript expression.
func (a *auditor) check(where, part string) {
	a.t.Helper()
	for _, fault := range eval[[]string](a.tab, "audit.faults("+part+")") {
		if a.first(fault) {
			a.t.Errorf("%s: %s", where, fault)
		}
	}
}

// visit gives up whatever the pressing of buttons has left unsaved.
func (a *auditor) visit(page string) {
	a.tab.visit(page)
	if eval[bool](a.tab, "!!"+element("dialog[open]")) {
		if a.first("leaving") {
			a.check("leaving unsaved input", element("dialog[open]"))
		}
		a.click("dialog [type=submit]")
		a.waitGone("dialog[open]")
	}
}

// variable matches what differs between addresses of one kind of page.
var variable = regexp.MustCompile(`/records/\w*|/review/\d+|\d+|\?.*`)

// crawl audits one of each kind of page that links lead to, and returns them.
func (a *auditor) crawl(queue ...string) (pages []string) {
	for ; len(queue) > 0; queue = queue[1:] {
		if page := queue[0]; a.first(variable.ReplaceAllString(page, "N")) {
			a.visit(page)
			part := element("main")
			if a.first("the top bar") {
				part = "document"
			}
			a.check(page, part)
			pages, queue = append(pages, page), append(queue, eval[[]string](a.tab, "audit.links()")...)
		}
	}
	return pages
}

// openDialogs presses each kind of button on a page, and audits the dialogs that they open.
func (a *auditor) openDialogs(page string) {
	a.visit(page)
	// The tabs of one page share their buttons.
	section := js(regexp.MustCompile(`^(/p/\d+)?/\w*`).FindString(page))
	for eval[bool](a.tab, "audit.rest().then(() => audit.pressNext("+section+"))") {
		if title := a.value(element("dialog[open] h2") + "?.textContent"); title != "undefined" {
			if a.first(title) {
				a.t.Logf("%s: %s", page, title)
				a.check(page+", "+title, element("dialog[open]"))
				a.dialogs++
			}
			a.press(kb.Escape)
			a.waitGone("dialog[open]")
		}
		if !strings.HasPrefix(a.value("location.hash"), "#"+page) {
			a.visit(page)
		}
	}
}

func TestEveryPageAndDialogIsAccessible(t *testing.T) {
	var doubtful int64
	s := newDemo(t, func(st *store.Store) { doubtful = addDoubtful(t, st) })
	// Lists have rows, and so their buttons, only once there is something in them.
	s.site.addUser("kango", false)
	s.api("PUT", "/projects/1/members", map[string]string{"name": "kango", "role": "reviewer"}, nil)
	s.api("POST", "/me/tokens", map[string]string{"name": "etl"}, nil)
	s.api("POST", fmt.Sprintf("/projects/%d/doubts/settle", doubtful), store.Settlement{Text: "並木", Label: "NAME"}, nil)
	s.visit(projectPage(1, "review"))
	s.wait(".guide")
	s.drag("original", "由香里")
	s.press("2")
	s.readAndConfirm()
	_, err := s.site.Release.Export(t.Context(), store.Local, 1, false, discardedFiles{})
	check(t, err)
	s.speak("ja")

	a := newAuditor(s)
	// Links that are followed later find these kinds of page seen.
	pages := a.crawl(projectPage(1, "records"), projectPage(doubtful, "doubts"), projectPage(doubtful, "doubts/settled"), projectPage(1, "review"), "/")
	for _, page := range pages {
		a.openDialogs(page)
	}
	t.Logf("%d pages, %d dialogs", len(pages), a.dialogs)
	if len(pages) < 25 || a.dialogs < 12 {
		t.Errorf("only %d pages and %d dialogs were found: %v", len(pages), a.dialogs, pages)
	}

	a.checkWhatInputLeadsTo(doubtful)

	for page, shown := range map[string]string{"/": "[name=password]", "/set-up/unknown": ".gate"} {
		signedOut := &screen{tab: s.site.newTab(page)}
		signedOut.wait(shown)
		newAuditor(signedOut).check(page+", signed out", "document")
	}
}

// checkWhatInputLeadsTo audits the screens and dialogs that no link or button alone brings up.
func (a *auditor) checkWhatInputLeadsTo(project int64) {
	dialog := func(name string) {
		a.wait("dialog[open]")
		a.check(name, element("dialog[open]"))
		a.press(kb.Escape)
		a.waitGone("dialog")
	}
	a.visit(projectPage(2, "review"))
	a.wait(".review[data-editable=true]")
	a.press("h")
	dialog("holding a record")
	a.click(".review [name=help]")
	dialog("the review's keys")

	a.visit(projectPage(project, "dictionaries"))
	a.wait("main button")
	a.upload("main [type=file]", "terms.csv", []byte("病名\n高見病\n"))
	dialog("a dictionary's import")

	a.visit(projectPage(1, "erase"))
	a.fill("[name=ids]", "20418836")
	a.click("[name=find]")
	dialog("erasing a person")

	a.visit(projectPage(project, "import"))
	a.choose(treatmentOf("#columns", 1), "keep")
	dialog("changing a column")
	a.upload("#new-import [type=file]", "more.csv", []byte("患者ID,本文\n1,発熱のため受診した。\n"))
	a.wait(".samples")
	a.check("an import's preview", element("main"))
	a.click("[name=import]")
	a.waitGone(".samples")

	a.visit("/document")
	a.fill("main textarea", letter)
	a.click("main .primary")
	a.wait(".review-text")
	a.check("one document", element("main"))

	disputed := a.site.addNotes(note{"佐藤さんが来た。", "佐藤/NAME"})
	second := a.site.member(disputed, "second", store.Reviewer)
	settings, err := a.site.Store.Settings(a.t.Context(), store.Local, disputed)
	check(a.t, err)
	settings.Reviewers = 2
	check(a.t, a.site.Store.SetSettings(a.t.Context(), store.Local, disputed, settings))
	first, err := a.site.Desk.Next(a.t.Context(), store.Actor{UserID: 1, Admin: true}, disputed, nil)
	check(a.t, err)
	first.Review.Result.Spans[0] = nil
	check(a.t, a.site.Store.Confirm(a.t.Context(), store.Actor{UserID: 1, Admin: true}, disputed, first.Review.ID, review.Draft{Version: first.Review.Version, Result: first.Review.Result}))
	second.visit(projectPage(disputed, "review"))
	second.wait(".review-text")
	second.press(kb.Enter)
	second.wait(".differences")
	newAuditor(second).check("differences", "document")
}

// discardedFiles is a release.Destination that keeps nothing.
type discardedFiles struct{}

func (discardedFiles) Expect([]string) error { return nil }

func (discardedFiles) Add(_ string, content func(io.Writer) error) error { return content(io.Discard) }
