package e2e

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"nanashi/internal/store"
	"nanashi/internal/workbench/review"
)

const differencesLeft = `document.querySelector(".differences")?.dataset.left`

// member returns the screen of a new member of a project, at the project list.
func (s *site) member(project int64, name string, role store.Role) *screen {
	s.t.Helper()
	user := s.addUser(name, false)
	check(s.t, s.Store.SetMember(s.t.Context(), store.Local, project, name, role))
	return &screen{tab: s.signIn(user), site: s, user: user, project: project}
}

// reenter comes to the queue anew, instead of waiting for the screen to ask again.
func (s *screen) reenter() {
	s.t.Helper()
	s.visit("/")
	s.wait(".projects")
	s.visit(projectPage(s.project, "review"))
}

// take picks a reviewer's version of the difference in hand, by its key.
func (s *screen) take(reviewer string) {
	s.t.Helper()
	s.wait(".differences-choice")
	s.press(s.value(`[...document.querySelectorAll(".sides h2")].find(h => h.textContent.includes(` + js(reviewer) + `)).firstChild.textContent`))
}

func (s *screen) screenshots(name string) {
	s.t.Helper()
	for _, language := range []string{"ja", "en"} {
		s.speak(language)
		s.screenshot(name + "-" + language)
	}
}

func TestTwoReviewersDisagreeConvergeAndExport(t *testing.T) {
	const marks = "佐藤/NAME 山田病院/FACILITY 2024年4月12日/DATE 03-1234-5678/PHONE 11223344/PHONE"
	site := newSite(t)
	project := site.addNotes(
		note{"【紹介】佐藤一さんは山田病院から転院。\n【現病歴】2024年4月12日、自宅で胸痛が出現し救急要請。\n【連絡先】03-1234-5678（整理番号 11223344）\n【方針】主治医は鈴木先生。長女の美咲さんに説明した。", marks},
		note{"みどり苑に入所中。", "みどり苑/FACILITY"})
	ann, bob, manager := site.member(project, "ann", store.Reviewer), site.member(project, "bob", store.Reviewer), site.member(project, "manager", store.Manager)

	manager.visit(projectPage(project, "dashboard"))
	manager.wait("[data-chart=agreement] .chart-empty")
	manager.screenshots("dashboard-empty")
	manager.click("[data-chart=agreement] a")
	manager.fill("[name=reviewers]", "2")
	manager.click("[name=learning]")
	manager.click(".settings [type=submit]")
	manager.waitText(".settings [role=status]", "Saved")
	manager.screenshots("settings")

	// Blind first reviews: Bob starts from the candidates, though Ann's review is in.
	ann.reenter()
	ann.wantMarks(marks)
	for _, name := range []string{"佐藤一", "鈴木"} {
		ann.press("2")
		ann.drag("original", name)
	}
	ann.press(kb.Enter)
	ann.wantMarks("みどり苑/FACILITY")
	ann.press(kb.Enter)
	ann.want(queueState, "waiting")
	ann.screenshots("waiting")
	ann.press("b")
	ann.waitText(".review-card .notice", "Your review is in")

	bob.reenter()
	bob.wantMarks(marks)
	bob.press("4")
	bob.clickText("original", "11223344")
	bob.press(kb.Enter)

	// In round 1 Bob keeps his shorter name, so that one difference goes round again.
	bob.want(differencesLeft, "3")
	bob.waitText(".differences-head", "Round 1 of 2")
	bob.want(`[...document.querySelectorAll(".sides mark:not(.is-agreed)")].map(m => m.textContent).sort().join(" ")`, "11223344 11223344 佐藤 佐藤一 鈴木")
	bob.press(kb.Enter)
	bob.waitText(".review-status", "Settle every difference")
	bob.take("ann")
	bob.want(differencesLeft, "2")
	bob.press("z", chromedp.ModifierCtrl)
	bob.want(differencesLeft, "3")
	bob.take("bob")
	bob.waitText(".review-exposed", "“一” is readable")
	bob.screenshot("differences-exposed")
	bob.press("z")
	bob.want(differencesLeft, "3")
	bob.take("bob")
	bob.take("bob")
	bob.take("ann")
	bob.press(kb.Enter)
	bob.wantMarks("みどり苑/FACILITY")
	bob.press(kb.ArrowRight)
	bob.fill("[name=replacement]", "介護施設")
	bob.press(kb.Enter)
	bob.wantOutput("介護施設に入所中。")
	bob.click("[name=confirm]")
	bob.want(differencesLeft, "1")
	bob.press("s")
	bob.want(queueState, "skipped")

	ann.reenter()
	ann.want(differencesLeft, "3")
	ann.take("ann")
	ann.want(differencesLeft, "2")
	ann.screenshots("differences")
	ann.take("bob")
	ann.take("ann")
	ann.press(kb.Enter)

	// In round 2 both also mend what both had missed.
	for _, reviewer := range []*screen{ann, bob} {
		if reviewer == bob {
			bob.reenter()
		}
		reviewer.waitText(".differences-head", "Round 2 of 2")
		reviewer.want(differencesLeft, "1")
		reviewer.take("ann")
		reviewer.press("m")
		reviewer.wait(".review-labels")
		reviewer.press("2")
		reviewer.drag("original", "美咲")
		reviewer.wantMarks("佐藤一/NAME 山田病院/FACILITY 2024年4月12日/DATE 03-1234-5678/PHONE 11223344/ID 鈴木/NAME 美咲/NAME")
		reviewer.wait("[data-current=true]")
		reviewer.screenshot("mending")
		reviewer.press(kb.Enter)
		reviewer.waitText(".differences-choice", "みどり苑")
	}
	if confirmed, disputed := site.count(project, review.Confirmed), site.count(project, review.Disputed); confirmed != 1 || disputed != 1 {
		t.Fatalf("%d confirmed and %d disputed, want one of each", confirmed, disputed)
	}

	// Neither answers about the second record, so the manager takes it over.
	manager.visit(projectPage(project, "export"))
	manager.waitText("[data-tally=disputed] b", "1")
	manager.screenshots("export-disputed")
	manager.click("[data-tally=disputed]")
	manager.wait(".list .state-disputed")
	manager.screenshots("records-disputed")
	manager.click(".list .excerpt")
	manager.click("[name=take-over]")
	manager.waitText(".differences-head", "Manager's decision")
	manager.take("bob")
	manager.want(differencesLeft, "0")
	manager.screenshot("decision")
	manager.confirm()

	manager.visit(projectPage(project, "export"))
	_, exported := manager.release("[name=download]:enabled")
	const want = "note\n\"【紹介】[氏名1]さんは[施設1]から転院。\n【現病歴】[日付1]、自宅で胸痛が出現し救急要請。\n【連絡先】[電話1]（整理番号 [ID1]）\n" +
		"【方針】主治医は[氏名2]先生。長女の[氏名3]さんに説明した。\"\n介護施設に入所中。\n"
	if unquoted := strings.NewReplacer(`"`, ""); unquoted.Replace(string(exported)) != unquoted.Replace(want) {
		t.Errorf("exported\n%s\nwant\n%s", exported, want)
	}

	manager.visit(projectPage(project, "dashboard"))
	for selector, want := range map[string]string{
		"[data-chart=states] h2": "2 of 2 records ready", "[data-chart=progress] b": "2", "[data-chart=corrections] b": "2.00",
		"[data-label=DATE] b": "100.0%", "[data-label=PHONE] b": "66.6%", "[data-label=NAME] b": "0.0%",
	} {
		manager.want(element(selector)+"?.textContent", want)
	}
	manager.screenshots("dashboard")
}
