package e2e

import (
	"testing"

	"nanashi/internal/workbench/review"
)

func TestAFailedUploadHoldsTheImportBack(t *testing.T) {
	s := newSite(t)
	project := s.addProject("ward", "a.csv", "患者ID,体重\nP1,60\n")
	b := s.signIn(s.addUser("kanri", true))
	b.visit(projectPage(project, "import"))
	b.upload("#new-import [type=file]", "b.csv", []byte("患者ID,体重\nP2,60\n"))
	b.wait("[name=import]:enabled")
	b.setOffline(true)
	b.upload("#new-import [type=file]", "c.csv", []byte("患者ID,体重\nP3,60\n"))
	b.waitText("#failed-uploads", "1 file did not arrive")
	b.wait("[name=import]:disabled")
	b.screenshot("failed-upload")
	b.setOffline(false)
	b.click("[name=retry]")
	b.waitText("[name=import]:enabled", "2 files")
	b.click("[name=import]")
	if !eventually(func() bool { return s.count(project, review.Automatic) == 3 }) {
		t.Error("a file is missing")
	}
}

func TestARosterIsShownFirstAndCanBeUndone(t *testing.T) {
	s := newSite(t)
	project := s.addProject("ward", "a.csv", "患者ID,体重\nP1,60\n")
	b := s.signIn(s.addUser("kanri", true))
	roster := []byte("職員番号,氏名,所属\n1001,鴨志田 剛,外科\n1002,楠 千夏,内科\n")
	b.visit(projectPage(project, "dictionaries/protected"))
	b.upload("[type=file]", "roster.csv", roster)
	b.waitText("dialog", "list of people")
	b.wait("dialog [type=submit]:disabled")
	b.click("dialog [type=button]")

	b.visit(projectPage(project, "dictionaries/identifiers"))
	b.upload("[type=file]", "roster.csv", roster)
	b.waitText("#terms-ahead", "鴨志田 剛")
	b.screenshot("dictionary-import")
	b.click("dialog [type=submit]")
	b.waitText("[role=status]", "Added 2 terms")
	b.click("#term-imports summary")
	b.click("[name=undo]")
	b.waitText("dialog", "2 terms")
	b.click("dialog [type=submit]")
	b.waitText(".empty-state", "No terms")
}
