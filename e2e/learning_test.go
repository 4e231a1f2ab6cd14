package e2e

import (
	"testing"

	"nanashi/internal/store"
)

func TestACorrectionChangesTheNextRecordAndFlagsAnEarlierOne(t *testing.T) {
	site := newSite(t)
	notes := "note\n午後はひだまりへ行く予定。橋本法の説明を受けた。\n退院後はひだまりを利用する。橋本法で経過をみる。\n週に二回ひだまりで入浴している。\n"
	s := &screen{site: site, user: site.addUser("admin", true), project: site.addProject("ward", "notes.csv", notes)}
	s.open()
	s.confirm()
	s.waitText(".review-text", "退院後")
	s.visit(projectPage(s.project, "export"))
	s.download("[name=download]")

	s.visit(projectPage(s.project, "review"))
	s.waitText(".review-text", "退院後")
	s.drag("original", "橋本法")
	s.click(`.review-labels [name=REGIMEN]`)
	s.press("\x1b")
	s.drag("original", "ひだまり")
	s.click(`.review-labels [name=FACILITY]`)
	s.wantMarks("ひだまり/FACILITY 橋本法/REGIMEN")
	s.confirm()
	s.waitText(".review-text", "入浴")
	s.wantMarks("ひだまり/FACILITY")

	if !eventually(func() bool {
		project, err := site.Store.Project(t.Context(), store.Local, s.project)
		return err == nil && project.Attention == 2
	}) {
		t.Fatal("the job flagged no record, or kept back no term")
	}
	s.visit(projectPage(s.project, "learning"))
	for _, language := range []string{"ja", "en"} {
		s.speak(language)
		s.waitText("#flags mark", "ひだまり")
		s.waitText("#flags .caution", "#1")
		s.waitText("#waiting", "橋本法")
		s.waitText(".nav-count", "2")
		s.screenshot("learning-" + language)
	}
	s.click("#waiting [name=accept]")
	s.waitText(".nav-count", "1")
	s.click("#flags [name=reopen]")
	s.waitText("[data-side=original] mark", "ひだまり")

	s.visit(projectPage(s.project, "dictionaries/learned"))
	s.waitText("tbody", "ひだまり")
	s.screenshot("learned")
	s.click("[name=remove]")
	s.want(`document.querySelectorAll("tbody tr").length`, "1")
}
