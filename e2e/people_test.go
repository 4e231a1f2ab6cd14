package e2e

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"nanashi/internal/store"
)

func (s *screen) wantPeople(want string) {
	s.t.Helper()
	s.want(`[...document.querySelectorAll(".review-people li > div")].map(d => [...d.children].map(m => m.textContent).join("+")).join(" ")`, want)
}

func TestReviewersMoveAMentionToAnotherPerson(t *testing.T) {
	const (
		marks    = "山田太郎/NAME 青葉病院/FACILITY 鈴木一郎/NAME 花子/NAME 太郎/NAME ハナ/NAME"
		machine  = "山田太郎+太郎 鈴木一郎 花子 ハナ 青葉病院"
		mended   = "山田太郎+太郎 鈴木一郎 花子+ハナ 青葉病院"
		released = "[氏名1]さんは[施設1]から転院。主治医は[氏名2]医師。\n妻の[氏名3]さんが来院。[氏名1]さんは「[氏名3]に任せる」と話す。"
	)
	site := newSite(t)
	project := site.addNotes(note{"山田太郎さんは青葉病院から転院。主治医は鈴木一郎医師。\n妻の花子さんが来院。太郎さんは「ハナに任せる」と話す。", marks})
	ann, bob := site.member(project, "ann", store.Manager), site.member(project, "bob", store.Reviewer)
	settings, err := site.Store.Settings(t.Context(), store.Local, project)
	check(t, err)
	settings.Reviewers = 2
	check(t, site.Store.SetSettings(t.Context(), store.Local, project, settings))

	ann.reenter()
	ann.wantPeople(machine)
	ann.click(".review-people li:nth-child(4) div button")
	ann.pressThroughIME("KeyA")
	ann.wantPeople("山田太郎+太郎+ハナ 鈴木一郎 花子 青葉病院")
	ann.press("z", chromedp.ModifierCtrl)
	ann.wantPeople(machine)
	ann.clickText("original", "ハナ")
	ann.press("aaa")
	ann.wantPeople(mended)
	ann.wantOutput(released)
	ann.screenshots("people")
	ann.press(kb.Enter)
	ann.want(queueState, "waiting")

	bob.reenter()
	bob.wantPeople(machine)
	bob.press(kb.Enter)
	bob.want(differencesLeft, "1")
	bob.waitText(".differences-choice", "same person as “花子")
	bob.screenshots("people-differences")
	// With the mouse, Bob makes the move that Ann made with the key.
	bob.press("m")
	bob.wantPeople(machine)
	bob.clickText("original", "ハナ")
	bob.click(".review-people li:nth-child(3) [name=move-here]")
	bob.wantPeople(mended)
	bob.press(kb.Enter)
	bob.want(queueState, "waiting")

	ann.reenter()
	ann.take("ann")
	ann.want(differencesLeft, "0")
	ann.press(kb.Enter)
	ann.want(queueState, "done")
	ann.visit(projectPage(project, "export"))
	if _, exported := ann.release("[name=download]:enabled"); !strings.Contains(string(exported), released) {
		t.Errorf("exported\n%s", exported)
	}
}
