package e2e

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"nanashi/internal/server"
	"nanashi/internal/store"
	"nanashi/internal/workbench/demo"
	"nanashi/internal/workbench/review"
)

// newDemo returns a tab that has followed the demo's link. more may add to the workspace before jobs run.
func newDemo(t *testing.T, more func(*store.Store)) *screen {
	needBrowser(t)
	var filled demo.Demo
	s := &screen{project: 1}
	s.site = startFilledSite(t, func(st *store.Store, options *server.Options) {
		var err error
		filled, err = demo.Fill(t.Context(), st)
		check(t, err)
		options.Exercises = filled.Exercises
		more(st)
	})
	s.tab = s.site.newTab("/enter/" + filled.Entry)
	s.wait(".top-bar")
	return s
}

// readAndConfirm presses Enter through a record of any length.
func (s *screen) readAndConfirm() {
	s.t.Helper()
	s.wait(".review[data-editable=true]")
	id := s.value(shownID)
	if !eventually(func() bool {
		if s.value(shownID) != id {
			return true
		}
		if s.value(element(".review")+"?.dataset.editable") == "true" {
			s.press(kb.Enter)
			s.settle()
		}
		return false
	}) {
		s.t.Fatalf("Enter did not confirm. The page says:\n%s", s.value("document.body.innerText"))
	}
}

func TestTheDemoTeachesThreeGestures(t *testing.T) {
	s := newDemo(t, func(*store.Store) {})
	const step = `document.querySelector(".guide [aria-current]")?.dataset.step`
	for i, lesson := range []struct{ language, missed, needless, planted string }{
		{"ja", "由香里", "バセドウ", "自動検出の誤りではありません"},
		{"en", "Graham", "Raynaud", "not the machine’s"},
	} {
		project := int64(i + 1)
		s.speak(lesson.language)
		s.visit(projectPage(project, "review"))
		s.want(step, "mark")
		s.waitText(".guide", lesson.planted)
		s.click("[name=answers]")
		s.waitText("[data-step=mark] q", lesson.missed)
		s.screenshot("demo-" + lesson.language)

		s.drag("original", lesson.missed)
		s.press("2")
		s.want(step, "remove")
		s.clickText("original", lesson.needless)
		s.press(kb.Delete)
		s.want(step, "confirm")
		s.readAndConfirm()
		s.want(step, "mark")
		if n := s.site.count(project, review.Confirmed); n != 1 {
			t.Errorf("%d records are confirmed, want 1", n)
		}
	}
}
