package e2e

import (
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"nanashi/internal/store"
)

// countChanges has the page count, from now on, its requests to addresses that end in one of the pattern's words.
func (s *screen) countChanges(pattern string) {
	s.t.Helper()
	s.until(fmt.Sprintf(`(real => (window.changes = 0, window.fetch = (url, ...rest) => (window.changes += /\/(%s)$/.test(url), real(url, ...rest))))(window.fetch.bind(window))`, pattern))
}

// slowDoubleClick is a double click at its worst: the next row's button is in place by the second click.
func (s *screen) slowDoubleClick(selector, rows string, left int) {
	s.t.Helper()
	at := s.middleOf(selector)
	check(s.t, s.driver.mouse(clickAt(at, 1)...))
	s.wantRows(rows, left)
	s.until(fmt.Sprintf(`document.elementFromPoint(...%s).matches(%s)`, js(at), js(selector)))
	check(s.t, s.driver.mouse(clickAt(at, 2)...))
}

func (b *tab) middleOf(selector string) point {
	b.t.Helper()
	b.wait(selector)
	return eval[point](b, fmt.Sprintf(`(e => {
		e.scrollIntoView({block: "nearest"});
		const box = e.getClientRects()[0];
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(%s)`, element(selector)))
}

func (s *screen) wantRows(list string, n int) {
	s.t.Helper()
	s.want(fmt.Sprintf(`document.querySelectorAll(%s).length`, js(list+" tbody tr")), fmt.Sprint(n))
}

func TestADoubleClickDismissesOneFlagWhichCanBeBroughtBack(t *testing.T) {
	site := newSite(t)
	notes := "note\n朝は駅伝優勝を話す。\n昼は駅伝優勝を話す。\n夜は駅伝優勝を話す。\n退院後も駅伝優勝と町内会長の話が多い。\n"
	s := &screen{site: site, user: site.addUser("admin", true), project: site.addProject("ward", "notes.csv", notes)}
	s.open()
	for _, next := range []string{"昼は", "夜は", "退院後"} {
		s.press(kb.Enter)
		s.waitText(".review-text", next)
	}
	for _, rare := range []string{"駅伝優勝", "町内会長"} {
		s.drag("original", rare)
		s.click(`.review-labels [name=RARE]`)
		s.press(kb.Escape)
	}
	s.wantMarks("駅伝優勝/RARE 町内会長/RARE")
	s.press(kb.Enter)
	s.want(queueState, "done")
	if !eventually(func() bool {
		project, err := site.Store.Project(t.Context(), store.Local, s.project)
		return err == nil && project.Attention == 3
	}) {
		t.Fatal("the three records were not flagged")
	}

	s.visit(projectPage(s.project, "learning"))
	s.wantRows("#flags", 3)
	s.countChanges("dismiss|remove")
	s.slowDoubleClick("#flags [name=dismiss]", "#flags", 2)
	s.want("changes", "1")

	// Nor does Enter, held or pressed again, act on a row that the focus has come to.
	enter := func(held bool) {
		s.until(fmt.Sprintf("(%s.focus(), true)", element("#flags [name=dismiss]")))
		_, err := chromedp.Call(s.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Code: "Enter", Key: "Enter", Text: "\r", WindowsVirtualKeyCode: 13, AutoRepeat: &held})
		check(t, err)
	}
	enter(false)
	s.wantRows("#flags", 1)
	enter(true)
	s.want("changes", "2")

	s.click("[name=dismissed]")
	s.wantRows("#dismissed", 2)
	s.waitText("#dismissed", "朝は駅伝優勝")
	s.screenshots("dismissed-flags")
	s.click("#dismissed [name=restore-all]")
	s.wantRows("#flags", 3)
	s.wantRows("#dismissed", 0)
	s.waitText(".nav-count", "3")

	s.visit(projectPage(s.project, "dictionaries/learned"))
	s.wantRows("main", 2)
	s.doubleClick(s.middleOf("[name=remove]"))
	s.waitText("dialog", "until a reviewer marks it again")
	s.want("changes", "2")
	s.doubleClick(s.middleOf("dialog [type=submit]"))
	s.wantRows("main", 1)
	s.want("changes", "3")
}

func TestADoubleClickKeepsOneRareTerm(t *testing.T) {
	site := newSite(t)
	s := &screen{site: site, project: site.addProject("ward", "notes.csv", "note\nファブリー病の既往。\nポンペ病の既往。\nゴーシェ病の既往。\n")}
	s.tab = site.signIn(site.addUser("admin", true))
	s.api("POST", fmt.Sprintf("/projects/%d/rarity/count?unreviewed=true", s.project), nil, nil)
	s.visit(projectPage(s.project, "rarity"))
	s.wantRows("#terms", 3)
	s.countChanges("decide")
	s.slowDoubleClick("#terms [name=clear]", "#terms", 2)
	s.want("changes", "1")
	s.click("[data-status=cleared]")
	s.wantRows("#terms", 1)
	s.click("#terms [name=undo]")
	s.waitText("[data-status=undecided]", "3")

	s.click("#rare-list")
	s.fill("[name=term]", "川崎病")
	s.click("#back")
	s.wait("#unsaved")
	s.click("dialog [name=cancel]")
	s.waitGone("dialog")
	s.click("[name=add]")
	s.click("[name=remove]")
	s.waitText("dialog", "川崎病")
	s.click("dialog [type=submit]")
	s.wait(".empty-state")
}
