package e2e

import (
	"testing"

	"nanashi/internal/store"
)

func TestMatchesOfTheLastSweepAreSettled(t *testing.T) {
	site := newSite(t)
	project := site.addProject("notes", "notes.csv", "患者ID,氏名,生年月日,経過記録\n"+
		"P1,勅使河原 篤,1950-04-05,昭和25年4月5日の生まれ。発熱はなく、食事は全量摂取できている。\n"+
		"P2,高野 花子,1961-07-08,夕食後に同室の勅使河原篤と口論になり、看護師が間に入った。\n"+
		"P3,山田 一郎,1972-10-11,デイルームで勅使河原篤と将棋を指す。昼は高野豆腐を残した。\n")
	ann := site.member(project, "ann", store.Manager)
	site.confirmUnmarked(ann.user, project, 1, 2, 3)

	eval[bool](ann.tab, `(window.tops = new Set(), new MutationObserver(() => {
		const button = document.querySelector("[name=download]");
		if (button) tops.add(Math.round(button.getBoundingClientRect().top + scrollY));
	}).observe(document.body, { subtree: true, childList: true, characterData: true }), true)`)
	ann.visit(projectPage(project, "export"))
	ann.waitText(".sweep [role=status]", "4 open")
	ann.wait(".sweep tr:nth-child(3)")
	if tops := eval[[]int](ann.tab, `[...tops]`); len(tops) != 1 {
		t.Errorf("the release button moved as the sweep ended: %v", tops)
	}
	ann.click("[name=to-matches]")
	ann.wait("#sweep:focus")
	ann.click(".sweep tr:nth-child(3) [name=clear-matches]")
	ann.waitText(".sweep [role=status]", "3 open, 0 masked, 1 cleared")
	ann.screenshots("sweep")
	ann.click("[name=mask-matches]")
	ann.waitText(".sweep [role=status]", "1 open, 2 masked, 1 cleared")
	ann.click("[name=matches-view]")
	ann.click("[name=undo-matches]")
	ann.waitText(".sweep [role=status]", "3 open, 0 masked, 1 cleared")
	ann.wait("[name=download]:disabled")

	// The match that was kept as no identifier is brought back too.
	ann.click(".sweep tr:nth-child(2) [name=undo-matches]")
	ann.waitText(".sweep [role=status]", "4 open, 0 masked, 0 cleared")
	ann.click(".sweep tr:nth-child(2) [name=reopen-match]")
	ann.wait(".review[data-state=pending]")
	ann.wantMarks("勅使河原篤/NAME 高野/NAME")
}
