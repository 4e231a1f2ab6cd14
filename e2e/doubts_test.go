package e2e

import (
	"io"
	"strings"
	"testing"

	"nanashi/internal/server"
	"nanashi/internal/store"
	"nanashi/internal/testkit/storetest"
	"nanashi/internal/workbench/ingest"
)

// addDoubtful makes a project in which 高見 is an unsure candidate and 並木 a near miss, whatever the model thinks.
// No jobs may run yet.
func addDoubtful(t testing.TB, st *store.Store) int64 {
	project, err := st.CreateProject(t.Context(), store.Local, "doubtful")
	check(t, err)
	const notes = "note\n午後は高見から並木を眺めて過ごした。\n高見の見物だと笑う。\n散歩で高見まで歩いた。夜は並木と巡視。\n"
	file := ingest.File{Path: "notes.csv", Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(notes)), nil }}
	_, err = ingest.New(st).Import(t.Context(), store.Local, project.ID, []ingest.File{file}, ingest.Settings{})
	check(t, err)
	storetest.Score(t, st, project.ID, map[string]float64{"高見": 0.3, "並木": 0.05})
	return project.ID
}

func TestAManagerSettlesDoubtfulStrings(t *testing.T) {
	needBrowser(t)
	s := &screen{}
	s.site = startFilledSite(t, func(st *store.Store, _ *server.Options) { s.project = addDoubtful(t, st) })
	s.tab = s.site.signIn(s.site.addUser("kanri", true))
	s.visit(projectPage(s.project, "doubts"))
	const rows = `[...document.querySelectorAll("[data-doubt]")].map(row => row.dataset.doubt).join()`
	s.want(rows, "高見,並木")
	s.waitText("[data-doubt=高見] li", "の見物だと笑う")

	s.click("[data-doubt=高見] [name=leave]")
	s.waitText("dialog .warning", "loses its mark in 3 unopened records")
	s.click("dialog [type=submit]")
	s.waitGone("dialog")
	s.speak("ja")
	s.screenshot("doubts-ja")
	s.click("[data-doubt=並木] [name=mask]")
	s.choose("dialog [name=label]", "FACILITY")
	s.settle()
	s.screenshot("doubts-mask-ja")
	s.click("dialog [type=submit]")
	s.waitGone("dialog")

	s.visit(projectPage(s.project, "review"))
	s.wantMarks("並木/FACILITY")
	s.waitGone(".review-text .near-miss")

	s.visit(projectPage(s.project, "doubts/settled"))
	s.want(rows, "並木,高見")
	s.click("[data-doubt=高見] [name=take-back]")
	s.click("dialog [type=submit]")
	s.want(rows, "並木")
	s.visit(projectPage(s.project, "review/2"))
	s.wantMarks("高見/NAME")

	s.speak("en")
	s.visit(projectPage(s.project, "audit"))
	for _, entry := range []string{"Chose to mask a doubtful string", "Chose to leave a doubtful string readable", "Took back a decision"} {
		s.waitText("tbody", entry)
	}
}
