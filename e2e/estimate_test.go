package e2e

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"nanashi/internal/store"
	"nanashi/internal/workbench/review"
)

func TestAWithheldCandidateIsPutBackAndCounted(t *testing.T) {
	const byAPI = review.FirstRecords + 24
	site := newSite(t)
	content := "経過記録\n"
	for i := range byAPI + 2 {
		content += fmt.Sprintf("連絡先は03-1234-5678。発熱はなく、食事は全量摂取できている。第%d報。\n", i)
	}
	project := site.addProject("notes", "notes.csv", content)
	ann := site.member(project, "ann", store.Manager)

	ann.visit(projectPage(project, "dashboard"))
	ann.waitText(".estimate", "At least 20 more")
	ann.visit(projectPage(project, "settings"))
	ann.fill("[name=withheldShare]", "100")
	ann.click("[name=learning]")
	ann.click(".settings [type=submit]")
	ann.waitText(".settings [role=status]", "Saved")
	ann.screenshots("estimate-settings")

	actor := store.Actor{UserID: ann.user.ID}
	next, err := site.Desk.Next(t.Context(), actor, project, nil)
	check(t, err)
	found := next.Review.Result
	for i := range byAPI {
		draft := review.Draft{Version: next.Review.Version, Result: found}
		if i%8 == 0 {
			draft.Result = next.Review.Result
		}
		next, err = site.Desk.Confirm(t.Context(), actor, project, next.Review.ID, draft, nil)
		check(t, err)
	}

	ann.reenter()
	ann.wait(".withholding-note")
	ann.wantMarks("")
	ann.press(kb.Enter)
	ann.wait(".withheld-outcome[data-outcome=missed]")
	ann.screenshots("estimate-withheld")
	ann.click(".withheld-outcome a")
	ann.wait(".review[data-state=confirmed]")
	ann.wantMarks("03-1234-5678/PHONE")
	ann.waitGone(".withheld-outcome")

	ann.visit(projectPage(project, "dashboard"))
	ann.waitText(".estimate[data-enough=true]", "21 of 25")
	ann.click(".estimate summary")
	ann.screenshots("estimate")
}
