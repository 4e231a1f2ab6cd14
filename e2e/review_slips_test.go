package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/review"
)

const (
	quoted      = `document.querySelector(".review-quote")?.textContent`
	confirmText = `document.querySelector("[name=confirm]").firstChild.textContent`
)

// wantExposed checks that the screen says, within a line of it, that a text has become readable.
func (s *screen) wantExposed(text string) {
	s.t.Helper()
	s.waitText(".review-exposed", "“"+text+"”")
	s.want(`((note, text) => Math.abs(text.top - note.top) < 50 && note.left < text.right && text.left < note.right)(
		...[".review-exposed", ".is-exposed"].map(each => document.querySelector(each).getBoundingClientRect()))`, "true")
}

func (s *screen) doubleClick(at point) {
	s.t.Helper()
	check(s.t, s.driver.mouse(append(clickAt(at, 1), clickAt(at, 2)...)...))
}

// mash presses keys without waiting for anything to be seen.
func (s *screen) mash(keys string) {
	s.t.Helper()
	for _, key := range keys {
		check(s.t, s.driver.press(key))
	}
}

// pressEnterAsSoonAs has Enter pressed the moment that an expression comes true, which no real key could be timed for.
func (s *screen) pressEnterAsSoonAs(expression string) {
	s.t.Helper()
	s.until(`(new MutationObserver((_, observer) => {
		if (!(` + expression + `)) return;
		observer.disconnect();
		document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", code: "Enter", bubbles: true}));
	}).observe(document.body, {subtree: true, childList: true, attributes: true, characterData: true}), true)`)
}

func (s *screen) wantCount(state review.State, want int) {
	s.t.Helper()
	if got := s.site.count(s.project, state); got != want {
		s.t.Fatalf("%d records are %s, want %d", got, state, want)
	}
}

func TestReviewSlipsOfTheMouseExposeNothing(t *testing.T) {
	const marks = "田中/NAME 佐藤一/NAME 佐藤一/NAME"
	s := newScreen(t, note{"田中さんと面談。\n佐藤一さんにロキソニンを処方。\n佐藤一さんは帰宅。担当は鈴木\n経過は良好。\n明日も来院。", "田中/NAME 佐藤/NAME 佐藤/NAME"})

	// A protecting key after a resize is meant for what is selected next.
	s.drag("original", "佐藤一")
	s.wantMarks(marks)
	s.press("q")
	s.waitText(".review-status", "press Q again")
	s.drag("original", "ロキソニン")
	s.wantMarks("田中/NAME 佐藤一/NAME ロキソニン/DRUG 佐藤一/NAME")
	s.waitGone(".review-exposed")

	// The keyboard resizes equals as the mouse does, and also takes them back.
	s.press("zz", chromedp.ModifierCtrl)
	s.wantExposed("一")
	s.clickText("original", "佐藤")
	s.press(kb.ArrowRight+kb.ArrowRight+kb.ArrowLeft, chromedp.ModifierShift)
	s.wantMarks(marks)

	// Protecting on purpose leaves the equals hidden as the machine had them, says so, and is taken back whole.
	s.press("qq")
	s.wantMarks("田中/NAME 佐藤一/DRUG 佐藤/NAME")
	s.wantExposed("佐藤一")
	s.screenshots("review-exposed")
	s.press("z")
	s.wantMarks(marks)
	s.waitGone(".review-exposed")

	// The pointer slips over the middle of 田, which the browser takes for a selection.
	first := s.edges("original", "田")
	middle := point{(first[0][0] + first[1][0]) / 2, first[0][1]}
	s.dragBetween(point{middle[0] - 2, middle[1]}, point{middle[0] + 2, middle[1] + 1})
	s.want(quoted, "田中")
	s.wantMarks(marks)
	s.drag("original", "田")
	s.wantExposed("中")
	s.click("[name=take-back]")
	s.wantMarks(marks)
	s.clickText("original", "田中")
	s.press(kb.Delete)
	s.wantExposed("田中")
	s.press("z")
	s.wantMarks(marks)

	// A drag that ends past the divider ends with its line.
	from, divider := s.edges("original", "鈴木")[0], s.centre(".review-pair")[0]
	s.dragBetween(from, point{divider + 8, from[1]})
	s.want(quoted, "鈴木")
	from = s.edges("output", "経過")[1]
	s.dragBetween(from, point{divider - 8, from[1]})
	s.want(quoted, "経過")

	// The second click on a label does not arm it for the next name.
	s.doubleClick(s.centre(".review-labels [name=OUTCOME]"))
	s.clickText("original", "田中")
	s.wantMarks(marks + " 経過/OUTCOME")
}

func TestReviewActsOnlyOnWhatWasSeen(t *testing.T) {
	filler := strings.Repeat("経過は良好。\n", 22)
	s := newScreen(t, note{"一件目。", ""}, note{"二件目。", ""}, note{"三件目。", ""},
		note{"鈴木先生より。\n" + filler + "田中さん。\n" + filler + "佐藤さん。", "鈴木/NAME 田中/NAME 佐藤/NAME"})
	s.waitText(".review-source", "#"+s.first+" ")
	s.pressEnterAsSoonAs(shownID + ` === "2"`)
	s.press("\r")
	s.wantOutput("二件目。")
	s.glance()
	s.wantCount(review.Confirmed, 1)
	s.doubleClick(s.centre("[name=confirm]"))
	s.wantOutput("三件目。")
	s.glance()
	s.wantCount(review.Confirmed, 2)
	s.mash("\r\r")
	s.wantMarks("鈴木/NAME 田中/NAME 佐藤/NAME")

	// Neither ← nor a jump to the end counts as reading.
	s.press(kb.ArrowLeft)
	s.want(quoted, "鈴木")
	s.press(kb.Escape + kb.End)
	s.until(`(e => e.scrollTop > e.clientHeight)(` + element(".review-text") + `)`)
	s.settle()
	s.want(confirmText, "Read on")

	// → goes on from what is on screen, and stops at the last mark.
	s.press(kb.ArrowRight)
	s.want(quoted, "佐藤")
	s.press(kb.ArrowRight)
	s.waitText(".review-status", "no later mark")
	s.want(quoted, "佐藤")

	// Enter shows what was passed over, and a double press does not confirm the last page unseen.
	s.pressEnterAsSoonAs(confirmText + ` === "Confirm"`)
	for s.value(confirmText) != "Confirm" {
		s.press("\r")
		s.settle()
	}
	s.glance()
	s.wantCount(review.Confirmed, 3)
	s.confirm()
}

func TestReviewAppliesOrAsksAboutWhatWasTyped(t *testing.T) {
	s := newScreen(t, note{"鈴木先生と田中さん。", "田中/NAME"}, note{"経過は良好。", ""})

	// With no mark to replace, what follows C runs no shortcut.
	s.press("cdr hs2\r")
	s.waitGone("dialog")
	s.glance()
	s.want(shownID+` + document.querySelectorAll(".is-armed").length`, s.first+"0")

	s.drag("original", "鈴木")
	s.press("2cdr")
	s.want(`document.activeElement.value`, "dr")
	s.clickText("original", "田中")
	s.waitText("[data-current=true] [data-side=output]", "dr先生と")

	// One that is refused, or is still being converted, keeps the record open.
	s.press("c")
	s.insert("田中氏")
	s.click("[name=confirm]")
	s.waitText(".review-replacement [role=alert]", "Esc gives it up")
	s.clickText("original", "鈴木")
	s.want(`document.activeElement.value`, "田中氏")
	s.press(kb.Escape + "c")
	s.compose("かんじゃ")
	s.pressThroughIME("KeyS")
	if firefoxProgram == "" { // Firefox ends a conversion at any click, and the text is then applied as it stands.
		s.click("[name=confirm]")
		s.waitText(".review-replacement [role=alert]", "Finish converting")
	}
	s.wantCount(review.Confirmed, 0)
	s.insert("患者")
	s.click("[name=confirm]")
	s.wantOutput("経過は良好。")
	s.press("b")
	s.wantOutput("dr先生と患者さん。")
}

func TestReviewTellsTheTruthOnABadLine(t *testing.T) {
	s := newScreen(t, note{"鈴木先生より。", ""}, note{"二件目。", ""}, note{"三件目。", ""})
	s.line.set(lineHangs)
	s.drag("original", "鈴木")
	s.press("2h")
	s.insert("要相談")
	s.press(kb.Escape)
	s.waitGone("dialog")
	s.waitText(".notice", "has not answered")
	s.waitText(".review-save", "Not saved")

	s.line.set(lineCut)
	s.press("h")
	s.want(`document.activeElement.value`, "要相談")
	s.press("\r")
	s.waitText(".notice", "The hold is not saved yet. The server cannot be reached.")
	s.waitText(".review-save", "Not saved")
	s.want(warnsOnClosing, "true")
	s.screenshots("review-offline-hold")
	s.line.set(lineUp)
	s.wantOutput("二件目。")
	s.wantStored("held", "鈴木/NAME")

	s.line.set(lineLosesAnswers)
	s.press("\r")
	s.waitText(".notice", "not confirmed yet")
	s.line.set(lineUp)
	s.press("\r")
	s.wantOutput("三件目。")
	s.wantCount(review.Confirmed, 1)

	s.visit(projectPage(s.project, "review/"+s.first))
	s.waitText(".notice", "On hold: 要相談")
	s.press("o")
	s.waitText(".notice", "It was on hold: 要相談")
}

func TestReviewLeavesRecordsToColleagues(t *testing.T) {
	site := newSite(t)
	project := site.addNotes(note{"夜間は雲母坂さんと巡視。", ""}, note{"雲母坂さんが来院。", ""}, note{"経過は良好。", ""})
	ann := site.member(project, "ann", store.Reviewer)
	bob := store.Actor{UserID: site.addUser("bob", true).ID, Admin: true}
	confirmAsBob := func(id int64) {
		t.Helper()
		var draft review.Draft
		if !eventually(func() bool {
			opened, err := site.Desk.Open(t.Context(), bob, project, id)
			check(t, err)
			draft = review.Draft{Version: opened.Version, Result: opened.Result}
			return opened.Editable
		}) {
			t.Fatalf("record %d is still reserved", id)
		}
		check(t, site.Store.Confirm(t.Context(), bob, project, id, draft))
	}
	open := func(id int) {
		t.Helper()
		ann.click(fmt.Sprintf(`td.fit [href$="/review/%d"]`, id))
		ann.want(shownID, fmt.Sprint(id))
	}

	// A look at a record frees it again, and the search is still there.
	ann.visit(projectPage(project, "records"))
	ann.fill("[name=query]", "良好")
	ann.want(`document.querySelectorAll("tbody tr").length`, "1")
	open(3)
	ann.until(`(history.back(), true)`)
	ann.want(element("[name=query]")+"?.value", "良好")
	confirmAsBob(3)

	// So does a skip. A link to the record that the page began with brings that back.
	ann.visit(projectPage(project, "review/1"))
	ann.want(shownID, "1")
	ann.press("s")
	ann.want(shownID, "2")
	confirmAsBob(1)
	ann.drag("original", "雲母坂")
	ann.press("2")
	ann.confirm()
	if !eventually(func() bool {
		page, err := site.Store.Flags(t.Context(), bob, project, 0)
		return err == nil && len(page.Flags) > 0
	}) {
		t.Fatal("nothing was flagged")
	}
	ann.visit(projectPage(project, "review/1"))
	ann.waitText(".notice.warning", "This record is flagged")
	ann.waitText(".notice", "Only its reviewers or a manager")
	ann.waitGone("[name=reopen]")
	ann.screenshots("review-flagged")
	ann.visit(projectPage(project, "records"))
	ann.fill("[name=query]", "巡視")
	ann.waitText("tbody .badge", "Flagged")
}

func TestReviewReopensWithEveryHitMarked(t *testing.T) {
	site := newSite(t)
	project := site.addProject("notes", "notes.csv", "患者ID,氏名,経過記録\nP1,勅使河原 篤,発熱はない。\n"+
		"P2,高野 花子,同室の勅使河原篤と口論。勅使河原篤は謝罪し、夜は勅使河原篤と将棋を指す。\n")
	ann := site.member(project, "ann", store.Manager)
	actor := store.Actor{UserID: ann.user.ID}
	for id := int64(1); id <= 2; id++ {
		opened, err := site.Desk.Open(t.Context(), actor, project, id)
		check(t, err)
		opened.Result.Spans[2] = []record.Span{}
		check(t, site.Store.Confirm(t.Context(), actor, project, id, review.Draft{Version: opened.Version, Result: opened.Result}))
	}
	ann.visit(projectPage(project, "export"))
	ann.click("[name=reopen-match]")
	ann.wantMarks("勅使河原篤/NAME 勅使河原篤/NAME 勅使河原篤/NAME")
}
