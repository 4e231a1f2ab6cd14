package e2e

import (
	"strings"
	"testing"

	"nanashi/internal/store"
)

func TestATableIsEditedAsAFormAndAsTOML(t *testing.T) {
	const (
		source = `document.querySelector("[name=source]")?.value`
		names  = "tr[data-label=NAME] "
	)
	site := newSite(t)
	s := site.member(site.addProject("notes", "note.txt", "主治医は鈴木先生。"), "ann", store.Manager)
	page := projectPage(s.project, "tables")
	s.visit(page)
	s.speak("ja")
	s.wantRows(".table-rules", 10)
	s.waitText(names+"output", "[氏名1]")
	s.choose(names+"[name=op]", "fixed")
	s.fill(names+"[name=argument]", "某")
	s.waitText(names+"output", "某")
	s.waitText(".tried", "某さん")
	s.choose("tr[data-label=AGE] [name=op]", "age-band")
	s.fill("tr[data-label=AGE] [name=argument]", "99")
	s.waitText(".table-editor [role=alert]", "45")
	s.fill("tr[data-label=AGE] [name=argument]", "5")
	s.waitText("tr[data-label=AGE] output", "45-49歳")
	s.screenshots("table-form")
	s.speak("ja")

	s.click("[name=toml-tab]")
	s.until(source + `?.includes('NAME = { op = "fixed", text = "某" }')`)
	s.want(source+`.includes("--table")`, "false")
	s.waitText(".table-guide", "市区町村まで")
	s.screenshot("table-toml-ja")
	s.fill("[name=source]", "# 委員会で決定\n[labels]\nNAME = \n")
	s.waitText(".table-editor [role=alert]", "3")
	s.want(`document.querySelector(".line-numbers").textContent`, "1\n2\n3\n4")
	s.click("[name=form-tab]")
	s.click("[name=mend]")
	s.fill("[name=source]", "# 委員会で決定\n[labels]\nNAME = 'letter' # 第3回\n[strings]\n\"西川会\" = \"乙会\"\n")

	// What the form cannot show, and a string that was typed but not added, both reach the TOML.
	s.click("[name=form-tab]")
	s.waitText(".table-strings", "西川会 → 乙会")
	s.choose(names+"[name=op]", "mask")
	s.fill("[name=string]", "ひだまり")
	s.click("[name=toml-tab]")
	want := "# 委員会で決定\n[labels]\nNAME = { op = \"mask\", char = \"*\" } # 第3回\n[strings]\n\"西川会\" = \"乙会\"\n\"ひだまり\" = { label = \"FACILITY\" }\n"
	s.want(source, want)

	for _, leave := range []func(){
		func() { s.click(`.top-bar [href$="/records"]`) },
		func() { s.until("(history.back(), true)") },
		func() { s.click("[name=sign-out]") },
	} {
		leave()
		s.waitText("#unsaved", "tags")
		s.click("dialog [name=cancel]")
		s.waitGone("dialog")
		s.want("location.hash", "#"+page)
		s.want(source, want)
	}

	s.click("[name=form-tab]")
	s.setOffline(true)
	s.choose(names+"[name=op]", "role")
	s.fill("[name=name]", "委員会")
	s.click("[name=save]")
	s.wait(".table-editor [role=alert]")
	s.setOffline(false)
	s.doubleClick(s.middleOf("[name=save]"))
	s.waitGone("[name=save]")
	saved, err := site.Store.OwnTables(t.Context(), store.Local, s.project)
	check(t, err)
	if len(saved) != 1 || saved[0].Source != strings.Replace(want, `{ op = "mask", char = "*" }`, `"role"`, 1) {
		t.Errorf("saved %v", saved)
	}

	s.click("[name=delete]")
	s.waitText("dialog", "委員会")
	s.click("dialog [type=submit]")
	s.want(`document.querySelector("[name=table]").textContent.includes("委員会")`, "false")
	s.waitGone("dialog")

	s.choose(names+"[name=op]", "delete")
	s.click(`.top-bar [href$="/review"]`)
	s.click("dialog [type=submit]")

	// The panel beside a record keeps its edits when it is closed.
	s.waitText(".review-text", "主治医")
	s.press("p")
	s.choose(names+"[name=op]", "letter")
	s.wantOutput("主治医はA先生。")
	s.screenshot("table-panel-ja")
	s.click(".review-table [name=close]")
	s.wantOutput("主治医は[氏名1]先生。")
	s.press("p")
	s.wantOutput("主治医はA先生。")
}
