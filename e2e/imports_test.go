package e2e

import "testing"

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
	b.waitText("dialog .samples", "外科")
	b.screenshot("dictionary-import")
	b.click("dialog [type=submit]")
	b.waitText("[role=status]", "Added 2 terms")
	b.click("#term-imports summary")
	b.click("[name=undo]")
	b.waitText("dialog", "2 terms")
	b.click("dialog [type=submit]")
	b.waitText(".empty-state", "No terms")

	// Under unknown headers, the columns are a person's to choose.
	b.upload("[type=file]", "near.csv", cp932(t, "甲,乙\r\n北,ひだまり\r\n南,こもれび\r\n"))
	b.choose("dialog [name=encoding]", "cp932")
	b.waitText("dialog .samples", "ひだまり")
	b.wait("dialog [type=submit]:disabled")
	b.click("dialog [name=headed]")
	b.choose(`dialog [aria-label="Label of 乙"]`, "FACILITY")
	b.waitText("#terms-ahead", "2 terms are new")
	b.click("dialog [type=submit]")
	b.waitText("tbody:has(.label-FACILITY)", "こもれび")
}
