package e2e

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"nanashi/internal/store"
)

func TestACorrectionChangesTheNextRecordAndFlagsAnEarlierOne(t *testing.T) {
	site := newSite(t)
	notes := "note\n若いころの駅伝優勝を話す。鈴木歩きの説明を受けた。\n退院後も駅伝優勝の話が多い。鈴木歩きを続ける。\n入浴中に駅伝優勝の話をした。\n"
	s := &screen{site: site, user: site.addUser("admin", true), project: site.addProject("ward", "notes.csv", notes)}
	s.open()
	s.press(kb.Enter)
	s.waitText(".review-text", "退院後")
	s.visit(projectPage(s.project, "export"))
	s.release("[name=download]:enabled")

	s.visit(projectPage(s.project, "review"))
	s.waitText(".review-text", "退院後")
	s.click(`.review-labels [name=REGIMEN]`)
	s.drag("original", "鈴木歩き")
	s.press(kb.Escape)
	s.drag("original", "駅伝優勝")
	s.click(`.review-labels [name=RARE]`)
	s.wantMarks("駅伝優勝/RARE 鈴木歩き/REGIMEN")
	s.press(kb.Enter)
	s.waitText(".review-text", "入浴")
	s.wantMarks("駅伝優勝/RARE")

	if !eventually(func() bool {
		project, err := site.Store.Project(t.Context(), store.Local, s.project)
		return err == nil && project.Attention == 2
	}) {
		t.Fatal("the job flagged no record, or kept back no term")
	}
	s.visit(projectPage(s.project, "learning"))
	for _, language := range []string{"ja", "en"} {
		s.speak(language)
		s.waitText("#flags mark", "駅伝優勝")
		s.waitText("#flags .caution", "#1")
		s.waitText("#waiting", "鈴木歩き")
		s.waitText(".nav-count", "2")
		s.screenshot("learning-" + language)
	}
	s.click("#waiting [name=accept]")
	s.click("dialog [type=submit]")
	s.waitText(".nav-count", "1")
	s.click("#flags [name=reopen]")
	s.waitText("[data-side=original] mark", "駅伝優勝")

	s.visit(projectPage(s.project, "dictionaries/learned"))
	s.waitText("tbody", "駅伝優勝")
	s.screenshot("learned")
	s.click("[name=remove]")
	s.click("dialog [type=submit]")
	s.want(`document.querySelectorAll("tbody tr").length`, "1")
}
