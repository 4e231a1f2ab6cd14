package e2e

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"nanashi/internal/server"
	"nanashi/internal/store"
	"nanashi/internal/workbench/review"
)

// These tests use no mouse, and never set the focus, a value or the address by script.

// atProjects signs a new administrator in.
func (s *site) atProjects() *screen {
	user := s.addUser("kanri", true)
	return &screen{site: s, user: user, tab: s.signIn(user)}
}

func (s *screen) enterProject(project int64) {
	s.t.Helper()
	s.project = project
	s.enterOn(".projects [href^=" + js("#"+projectPage(project, "")) + "]")
	s.wait(".project-name")
	s.wantFocus("body *")
}

func TestAProjectIsKeptByKeyboard(t *testing.T) {
	site := newSite(t)
	project := site.addProject("ward", "visits.csv", "患者ID,氏名,記録\nP001,山田太郎,咳。\nP002,鈴木花子,熱。\n")
	s := site.atProjects()
	s.addAUser()
	s.follow("")
	s.enterProject(project)
	for _, job := range []func(){s.keepADictionary, s.editATable, s.changeAColumn, s.keepMembers, s.checkTheAuditLog, s.eraseAPerson, s.undoAnImport, s.eraseTheProject, s.keepAToken, s.changeThePassword} {
		job()
	}
}

func (s *screen) addAUser() {
	s.follow("users")
	s.enterOn("[name=new-user]")
	s.typeInto("dialog [name=name]", "ann")
	s.typeInto("dialog [name=password]", password)
	s.typeInto("dialog [name=again]", password)
	s.agree()
	s.wantFocus("[name=new-user]")
	s.spaceOn("[data-user=ann] [type=checkbox]")
	s.waitText("dialog", "Make ann an administrator?")
	s.press(kb.Escape)
	s.waitGone("dialog")
	s.wantFocus("[data-user=ann] [type=checkbox]:not(:checked)")
	s.enterOn("[data-user=ann] button")
	s.typeInto("dialog [name=password]", password+"!")
	s.typeInto("dialog [name=again]", password+"!")
	s.agree()
	s.wantFocus("[data-user=ann] button")
	_, err := s.site.Store.SignIn(s.t.Context(), "ann", password+"!")
	check(s.t, err)
}

func (s *screen) keepADictionary() {
	s.follow("dictionaries", "identifiers")
	s.pickFile(".page", "roster.csv", "氏名\n鴨志田 剛\n楠 千夏\n不破 慧\n")
	s.waitText("#terms-ahead", "鴨志田 剛")
	s.agree()
	s.waitText("[role=status]", "Added 3 terms")
	s.wantFocus("button:has(+ [type=file])")

	// The row that moves up has the focus, and not its button.
	s.enterOn("tr:nth-child(2) [name=remove]")
	s.agree()
	s.wantFocus("tr:nth-child(2):last-child")
	s.screenshot("keyboard-row")

	s.enterOn("#term-imports summary")
	s.enterOn("#term-imports [name=undo]")
	s.agree()
	s.waitText(".empty-state", "No terms")
	s.waitGone("#term-imports")
	s.wantFocus(".page, .page *")
}

func (s *screen) editATable() {
	const names = "tr[data-label=NAME] "
	s.follow("tables")
	s.arrowTo(names+"[name=op]", "fixed")
	s.typeInto(names+"[name=argument]", "某")
	s.typeInto("[name=string]", "ひだまり")
	s.press(kb.Enter)
	s.waitText(".table-strings li", "ひだまり")
	s.enterOn("[name=remove-string]")
	s.waitGone(".table-strings li")
	s.wantFocus(".table-strings *")
	s.enterOn("[name=toml-tab]")
	s.tabTo("[name=source]")
	s.enterOn("[name=save-and-use]")
	s.waitText("[name=table]", "my-tags (in use)")
	s.waitGone("[name=save-and-use]")
	s.wantFocus(".table-editor, .table-editor *")
	s.waitText(".tried", "Dr. 某")
}

func (s *screen) changeAColumn() {
	s.follow("import")
	s.chooseInList(treatmentOf("#columns", 3), "drop")
	s.wait("#effect")
	s.agree()
	s.waitText("#columns [role=status]", "was changed")
	s.wantFocus("#columns select")
	s.want(element(treatmentOf("#columns", 3))+".value", "drop")
}

func (s *screen) keepMembers() {
	s.follow("settings")
	s.spaceOn("[name=learning]")
	s.enterOn(".settings [type=submit]")
	s.waitText(".settings [role=status]", "Saved")
	s.wantFocus(".settings *")

	s.follow("members")
	s.arrowTo("form [name=name]", "ann")
	s.enterOn("form [type=submit]")
	s.wait("[data-user=ann]")
	s.wantFocus("form")
	s.chooseInList("[data-user=ann] select", "admin")
	s.waitText("dialog", "from Reviewer to Admin")
	s.agree()
	s.want(element("[data-user=ann] select")+".value", "admin")
	s.enterOn("[data-user=ann] [name=remove]")
	s.agree()
	s.waitGone("[data-user=ann]")
	s.wantFocus(".page, .page *")
}

func (s *screen) checkTheAuditLog() {
	s.follow("audit")
	s.enterOn("[name=jsonl]")
	if _, log := s.downloaded(); !strings.Contains(string(log), "create-project") {
		s.t.Errorf("the log is %s", log)
	}
	s.wait(".checkpoint")
	s.wantFocus("[name=jsonl]")
	s.enterOn("[name=verify]")
	s.enterOn("#verify [type=submit]")
	s.wait("#verify .ok")
	s.wantFocus("#verify [type=submit]")
}

func (s *screen) eraseAPerson() {
	s.follow("erase")
	s.typeInto("[name=ids]", "P001")
	s.enterOn("[name=find]")
	s.waitText("dialog", "山田太郎")
	s.agree()
	s.waitText("[role=status]", "Erased 1 person")
	s.wantFocus("form, form *")
}

func (s *screen) undoAnImport() {
	s.follow("import")
	s.enterOn("#imports [name=undo]")
	s.waitText("dialog", "1 record will be deleted")
	s.agree()
	s.waitGone("#imports")
	s.wantFocus(".page, .page *")
}

func (s *screen) eraseTheProject() {
	s.follow("settings", "erase")
	s.enterOn("[name=erase-project]")
	s.typeInto("dialog [name=name]", "ward")
	s.press(kb.Enter)
	s.waitText("h1", "Projects")
	s.wait(".empty-state")
	s.wantFocus("body *")
}

func (s *screen) keepAToken() {
	s.follow("account")
	s.typeInto("#tokens [name=name]", "etl")
	s.press(kb.Enter)
	s.enterOn("[name=revoke]")
	s.agree()
	s.waitGone("[name=revoke]")
	s.wantFocus("#tokens, #tokens *")
}

func (s *screen) changeThePassword() {
	s.typeInto("[name=current]", password)
	s.typeInto("[name=password]", password+"?")
	s.typeInto("[name=again]", password+"?")
	s.press(kb.Enter)
	s.waitText("#password [role=status]", "was changed")
	s.wantFocus("#password *")
	s.enterOn("[name=sign-out]")
	s.typeInto(".gate [name=name]", s.user.Name)
	s.typeInto(".gate [name=password]", password+"?")
	s.press(kb.Enter)
	s.waitGone(".gate")
}

func TestDoubtsAndDisputesAreSettledByKeyboard(t *testing.T) {
	needBrowser(t)
	var doubtful int64
	site := startFilledSite(t, func(st *store.Store, _ *server.Options) { doubtful = addDoubtful(t, st) })
	disputed := site.addNotes(note{"佐藤さんが来た。", "佐藤/NAME"})
	site.disagree(disputed)
	s := site.atProjects()

	s.enterProject(doubtful)
	s.follow("learning", "doubts")
	s.enterOn("[data-doubt=並木] [name=mask]")
	s.arrowTo("dialog [name=label]", "FACILITY")
	s.agree()
	s.wantFocus("[data-doubt=並木] [role=status]")
	s.follow("settled")
	s.waitText("[data-doubt=並木]", "Facility")
	s.enterOn("[name=take-back]")
	s.agree()
	s.wantFocus(".empty-state")

	s.enterOn(`.top-bar [href="#/"]`)
	s.enterProject(disputed)
	s.follow("records")
	s.enterOn(`.list a[href$="/review/4"]:not(.excerpt)`)
	s.enterOn("[name=take-over]")
	s.waitText(".differences-head", "Manager's decision")
	s.wantFocus(".sides")
	s.take("ann")
	s.want(differencesLeft, "0")
	s.confirm()
	s.wantFocus("main *")
	s.first = "4"
	s.wantStored("confirmed", "佐藤/NAME")

	s.follow("learning", "model")
	s.enterOn("[name=train]")
	s.wait(`.model-status progress:not([max]), [data-version="1"]`)
	s.wantFocus(".model-status, [name=train]")
}

// disagree has Ann keep the marks of a project's one record, and Bob take them off.
func (s *site) disagree(project int64) {
	ctx := s.t.Context()
	var reviewers []store.Actor
	for _, name := range []string{"ann", "bob"} {
		reviewers = append(reviewers, store.Actor{UserID: s.addUser(name, false).ID})
		check(s.t, s.Store.SetMember(ctx, store.Local, project, name, store.Reviewer))
	}
	settings, err := s.Store.Settings(ctx, store.Local, project)
	check(s.t, err)
	settings.Reviewers = 2
	check(s.t, s.Store.SetSettings(ctx, store.Local, project, settings))
	for i, reviewer := range reviewers {
		next, err := s.Desk.Next(ctx, reviewer, project, nil)
		check(s.t, err)
		if i == 1 {
			next.Review.Result.Spans[0] = nil
		}
		check(s.t, s.Store.Confirm(ctx, reviewer, project, next.Review.ID, review.Draft{Version: next.Review.Version, Result: next.Review.Result}))
	}
}

func TestWhatReviewTaughtIsSettledByKeyboard(t *testing.T) {
	site := newSite(t)
	project := site.addProject("ward", "notes.csv", "note\n若いころの駅伝優勝を話す。鈴木歩きの説明を受けた。\n退院後も駅伝優勝の話が多い。鈴木歩きを続ける。\n")
	s := site.atProjects()
	s.enterProject(project)
	s.follow("review")
	s.waitText(".review-text", "若いころ")
	s.press(kb.Enter)
	s.waitText(".review-text", "退院後")
	for _, mark := range [][2]string{{"駅伝優勝", "0"}, {"鈴木歩き", "r"}} {
		s.press("f")
		s.insert(mark[0])
		s.waitText(".review-find", "1")
		s.press(kb.Enter + mark[1] + kb.Escape)
		s.waitGone(".review-find")
	}
	s.wantMarks("駅伝優勝/RARE 鈴木歩き/REGIMEN")
	s.confirm()
	if !eventually(func() bool {
		now, err := site.Store.Project(t.Context(), store.Local, project)
		return err == nil && now.Attention == 2
	}) {
		t.Fatal("the job flagged no record, or kept back no term")
	}

	s.follow("learning")
	s.waitText(".nav-count", "2")
	s.enterOn("#waiting [name=accept]")
	s.agree()
	s.wait("#waiting .empty-state")
	s.wantFocus("#waiting, #waiting *")
	s.enterOn("#flags [name=dismiss]")
	s.wantFocus("#flags .empty-state")
	s.spaceOn("[name=dismissed]")
	s.enterOn("#dismissed [name=restore]")
	s.wantFocus("#dismissed .empty-state")
	s.enterOn("#flags [name=reopen]")
	s.waitText("[data-side=original] mark", "駅伝優勝")
	s.wantFocus(".review-text")
}

func TestAReleaseIsPreparedAndTracedByKeyboard(t *testing.T) {
	site := newSite(t)
	s := site.atProjects()
	project := site.addClinic(s.user)
	s.follow("users", "")
	s.enterProject(project)

	s.follow("export", "groups")
	s.chooseInList("[name=add-column]", "住所")
	s.wait("[name=level-0]")
	s.waitText(".groups-choices", "住所")
	s.waitGone("[name=level-1]")
	s.enterOn("[name=apply]")
	s.waitText("[name=status]", "Applied")
	s.wantFocus(".groups-foot")

	s.follow("rarity")
	s.enterOn("[name=count]")
	s.enterOn(`[data-term="ファブリー病"] [name=accept]`)
	s.waitGone(`[data-term="ファブリー病"] [name=accept]`)
	s.wantFocus(".page, .page *")

	s.follow("export")
	s.waitText(".sweep [role=status]", "1 open")
	s.enterOn("[name=clear-matches]")
	s.waitText(".sweep [role=status]", "0 open, 0 masked, 1 cleared")
	s.wantFocus(".sweep tr *")
	s.enterOn("[name=undo-matches]")
	s.waitText(".sweep [role=status]", "1 open")
	s.enterOn("[name=mask-matches]")
	s.waitText(".sweep [role=status]", "0 open, 1 masked")
	s.enterOn("[name=download]")
	s.downloaded()
	s.wantFocus("#make-release, #make-release *")

	s.enterOn(`[data-release="1"] [name=way-back]`)
	s.typeInto("dialog [name=token]", "ID000002")
	s.enterOn("dialog [type=submit]")
	s.waitText("dialog [role=status]", "P70001")
	s.wantFocus("dialog [type=submit]")
	s.press(kb.Escape)
	s.wantFocus("[name=way-back]")

	s.enterOn("[name=labels]")
	_, labels := s.downloaded()
	s.wantFocus("[name=labels]")
	s.pickFile("#labels", "labels.jsonl", string(labels))
	s.wait("#labels [role=status]")
	s.wantFocus("#labels *")
}

func TestADocumentIsAnonymizedAndRevealedByKeyboard(t *testing.T) {
	s, _ := openAlone(t)
	s.typeInto("[name=document]", "担当の鈴木一郎医師が説明しました。")
	s.enterOn("[name=examine]")
	s.wantOutput("担当の[医師1]医師が説明しました。")
	s.wantFocus(".review-text")
	s.enterOn("[name=download]")
	s.downloaded()
	s.enterOn("[name=to-reveal]")
	s.wantFocus("[name=answer]")
	s.insert("[医師1]")
	s.waitText("[data-side=revealed] mark", "鈴木一郎")
	s.tabTo("[name=copy-revealed]")
}
