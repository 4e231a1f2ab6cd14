package e2e

import (
	"testing"

	"nanashi/internal/workbench/review"
)

func TestASubjectAndThenTheProjectAreErased(t *testing.T) {
	s := newSite(t)
	b := s.signIn(s.addUser("root", true))
	project := s.addProject("ward", "visits.csv", "患者ID,氏名\nP001,山田太郎\nP002,鈴木花子\nP001,山田太郎\n")
	b.visit(projectPage(project, "erase"))

	b.fill("[name=ids]", "P999\nｐ００１")
	b.click("[name=find]")
	b.waitText("dialog", "2 records")
	b.waitText("dialog .notice", "P999")
	if left := s.count(project, review.Automatic); left != 3 {
		t.Errorf("looking left %d records", left)
	}
	b.click("dialog [type=submit]")
	b.waitText("[role=status]", "Erased 1 person")
	if left := s.count(project, review.Automatic); left != 1 {
		t.Errorf("erasing left %d records", left)
	}

	b.waitGone("dialog")
	b.click("[name=erase-project]")
	b.fill("dialog [name=name]", "ward")
	b.click("dialog [type=submit]")
	b.waitText("h1", "Projects")
	b.wait(".empty-state")
}

func TestErasureShowsWhoGoesAndWhatMentionsThem(t *testing.T) {
	s := newSite(t)
	b := s.signIn(s.addUser("root", true))
	project := s.addProject("ward", "visits.csv", "患者ID,氏名,記録\nP0001,不破 慧,咳。\n,不破 慧,熱。\n,,不破慧さんの妻から電話。\nP0002,楠 千夏,同室の不破慧さんと散歩。\n")
	b.visit(projectPage(project, "erase"))
	b.fill("[name=ids]", "P0001")
	b.click("[name=find]")
	b.waitText("dialog table", "不破 慧")
	b.waitText("#unfiled", "#2")
	b.waitText("#mentions", "2 other records")
	b.screenshot("erasure")
	b.click("[name=also]")
	b.waitText("dialog", "erases 3 records")
	b.click("dialog [type=submit]")
	b.waitText("[role=status] #mentions", "#4")
}
