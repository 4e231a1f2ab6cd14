package e2e

import "testing"

func TestFailedJobsShowAndAreRetried(t *testing.T) {
	s := newSite(t)
	project, db := s.addProject("study", "a.txt", "電話は090-0000-1111です。"), s.place.SQL(t)
	discard := func() {
		if !eventually(func() bool {
			return db.QueryRowContext(t.Context(), `UPDATE river_job SET state = 'discarded' WHERE state = 'completed' AND kind = 'detect' RETURNING id`).Scan(new(int64)) == nil
		}) {
			t.Fatal("the job did not complete")
		}
	}
	discard()
	b := s.atProjects()
	b.speak("ja")
	b.visit(projectPage(project, "records"))
	b.waitText(".stuck-jobs", "1件")
	b.screenshot("jobs-stuck")
	b.enterOn("[name=retry-jobs]")
	b.waitGone(".stuck-jobs")
	b.wantFocus("main, main *")

	discard()
	b.visit("/jobs")
	b.speak("en")
	b.waitText("main", "study")
	b.screenshot("jobs")
	b.enterOn("[name=retry]")
	b.waitText("main", "No job has failed")
	b.wantFocus(".page, .page *")
}
