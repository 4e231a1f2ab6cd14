package e2e

import (
	"fmt"
	"strings"
	"testing"

	"nanashi/internal/record"
	"nanashi/internal/workbench/review"
	"nanashi/internal/workbench/review/desk"
)

func TestReviewCarriesConfirmedPassagesAndPagesToWhatIsNew(t *testing.T) {
	const (
		visit, again = "面会に来た「ぽんた」は本人の古くからの友人である。\n", "面会に来た「ぽんこ」は本人の古くからの友人である。\n"
		today        = "本日は熱もなく、食事を全量摂取することができた。\n"
		newText      = `[...document.querySelectorAll("[data-side=original] .is-new")].map(e => e.textContent).join("")`
		mayConfirm   = `document.querySelector("[name=confirm]").matches(".primary")`
	)
	pasted := func(from int) (lines string) {
		for i := range 25 {
			lines += fmt.Sprintf("観察項目その%d：とくに変わりはなく、このまま様子をみる。\n", from+i)
		}
		return lines
	}
	first, second := visit+pasted(1)+pasted(26)+pasted(51), visit+pasted(1)+today+pasted(26)+again+pasted(51)
	site := newSite(t)
	s := &screen{site: site, user: site.addUser("admin", true), project: site.addProject("ward", "ward.csv", fmt.Sprintf("患者ID,看護記録\nP1,\"%s\"\nP1,\"%s\"\n", first, second))}
	var opened desk.Review
	s.open()
	s.want(`document.querySelectorAll(".is-carried, .carried-note").length`, "0")
	s.api("POST", fmt.Sprintf("/projects/%d/records/1/open", s.project), nil, &opened)
	opened.Result.Spans[1] = []record.Span{{Start: 6, End: 9, Label: record.Name}}
	s.api("POST", fmt.Sprintf("/projects/%d/records/1/confirm", s.project), review.Draft{Version: opened.Version, Result: opened.Result}, new(desk.Next))

	s.open()
	s.want(shownID, "2")
	s.want(newText, today+again)
	s.want(`document.querySelector("[data-side=original] mark .is-carried")?.textContent`, "ぽんた")
	s.waitText(".carried-note", "97%")
	s.screenshot("carried-top")
	// Each press shows one of the new lines, which are pages apart, and the last pages are never needed.
	for _, line := range []string{today, again} {
		s.want(mayConfirm, "false")
		s.press("\r")
		s.want(`(() => {
			const frame = document.querySelector(".review-text").getBoundingClientRect();
			return [...document.querySelectorAll("[data-side=original] .is-new")]
				.filter(e => e.getBoundingClientRect().top > frame.top && e.getBoundingClientRect().bottom < frame.bottom).map(e => e.textContent).join("").trim();
		})()`, strings.TrimSpace(line))
	}
	s.screenshot("carried")
	s.confirm()
	s.api("POST", fmt.Sprintf("/projects/%d/records/2/open", s.project), nil, &opened)
	if marks := opened.Result.Spans[1]; opened.State != review.Confirmed || len(marks) == 0 || marks[0].Start != 6 || marks[0].End != 9 {
		t.Errorf("the record is %s with %v", opened.State, marks)
	}
}
