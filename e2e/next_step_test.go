package e2e

import (
	"context"
	"strings"
	"testing"

	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/jobs"
	"nanashi/internal/workbench/review"
)

// confirmUnmarked confirms records with nothing marked in their last field.
func (s *site) confirmUnmarked(user store.User, project int64, ids ...int64) {
	s.t.Helper()
	actor := store.Actor{UserID: user.ID}
	for _, id := range ids {
		opened, err := s.Desk.Open(s.t.Context(), actor, project, id)
		check(s.t, err)
		opened.Result.Spans[len(opened.Result.Spans)-1] = []record.Span{}
		check(s.t, s.Store.Confirm(s.t.Context(), actor, project, id, review.Draft{Version: opened.Version, Result: opened.Result}))
	}
}

func TestTheNextStepLeadsFromImportToRelease(t *testing.T) {
	site := newSite(t)
	empty, err := site.Store.CreateProject(t.Context(), store.Local, "empty")
	check(t, err)
	project := site.addProject("ward", "notes.csv", "患者ID,氏名,経過記録\nP1,勅使河原 篤,発熱はなく、食事は全量摂取できている。\nP2,高野 花子,夕食後に同室の勅使河原篤と口論になり、看護師が間に入った。\n")
	ann, ben := site.member(project, "ann", store.Manager), site.member(project, "ben", store.Reviewer)
	check(t, site.Store.SetMember(t.Context(), store.Local, empty.ID, "ann", store.Manager))
	ann.visit(projectPage(empty.ID, "records"))
	ann.wait(`.next-now [data-next=import][href$="/import"]`)
	ann.visit("/")
	ann.waitText(".project [data-next=review]", "2 left")
	ann.screenshots("next-projects")

	ben.visit(projectPage(project, "records"))
	ben.wait(`.next-now [data-next=review][href$="/review"]`)
	site.confirmUnmarked(ben.user, project, 1, 2)
	ben.visit(projectPage(project, "tables"))
	ben.wait("span[data-next=awaitRelease]")

	ann.visit(projectPage(project, "records"))
	ann.click(".next-now [data-next=release]")
	ann.waitText(".next-now [data-next=openHits]", "1 match")
	ann.click("[name=purpose][value=tokumei]")
	ann.waitText("#purpose", "Until you switch, the release uses tags")
	ann.screenshots("purpose")
	ann.click("[name=use-proposed]")
	ann.wait(`.next-now [data-next=countRare][href$="/rarity"]`)
	ann.wait(".next-blocks [data-next=openHits]")
	ann.waitText("#release-reason", "rare terms")
	ann.screenshots("next-blocks")

	ann.click("[name=purpose][value=kamei]")
	ann.click("[name=use-proposed]")
	ann.waitText("[data-step=table]", "kamei")
	ann.waitText("#release-reason", "1 open match")
	ann.wait("[name=download]:disabled")
	ann.click("[name=mask-matches]")
	if _, file := ann.release("[name=download]:enabled"); strings.Contains(string(file), "勅使河原") {
		t.Errorf("released %s", file)
	}
	ann.waitText(".next-now [data-next=released]", "#1")
}

func TestASweepAndAReleaseSurviveAClosedTab(t *testing.T) {
	site := newSite(t)
	project := site.addProject("ward", "notes.csv", "患者ID,氏名,経過記録\nP1,勅使河原 篤,発熱はなく、食事は全量摂取できている。\nP2,高野 花子,夕食後に同室の勅使河原篤と口論になり、看護師が間に入った。\n")
	ann := site.member(project, "ann", store.Manager)
	site.confirmUnmarked(ann.user, project, 1)
	// Without a worker the task waits for as long as the test needs, as a long one would.
	leaveAndComeBack := func(progress string) {
		ann.waitText(progress, "You can close this page")
		ann.wait("[name=download]:disabled")
		eval[any](ann.tab, `document.querySelector("#make-release").scrollIntoView()`)
		ann.screenshots("task-progress")
		ann.until(`location.href = "about:blank"`)
		var err error
		site.runner, err = jobs.Start(context.Background(), site.Store, site.Projects, site.Ingest, 1)
		check(t, err)
		t.Cleanup(site.runner.Stop)
		ann.tab = site.signIn(ann.user)
	}

	site.runner.Stop()
	ann.visit(projectPage(project, "export"))
	leaveAndComeBack(".sweep .task-progress")
	ann.visit(projectPage(project, "export"))
	ann.waitText(".sweep", "No match is open")

	ann.wait("[name=download]:enabled")
	site.runner.Stop()
	ann.click("[name=download]")
	leaveAndComeBack("#make-release .task-progress")
	ann.click("[data-next=collect]")
	if _, file := ann.release("[name=collect]"); !strings.Contains(string(file), "食事は全量") {
		t.Errorf("released %s", file)
	}
	ann.waitGone("[name=collect]")

	// The page still shows a clean list when somebody else confirms a leak.
	ann.wait("[name=download]:enabled")
	site.confirmUnmarked(ann.user, project, 2)
	eval[bool](ann.tab, `dispatchEvent(new Event("focus"))`)
	ann.wait("#sweep-outdated")
	if text := ann.text(".sweep"); strings.Contains(text, "No match is open") || strings.Contains(text, "0 open") {
		t.Errorf("an outdated list says: %s", text)
	}
	ann.screenshots("sweep-outdated")
	ann.click("[name=download]")
	ann.waitText("#make-release .notice.error", "sweep")
	ann.waitText("#release-reason", "1 open match")
}
