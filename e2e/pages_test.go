package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"nanashi/internal/store"
)

const wardNotes = `患者ID,氏名,記録日,体温,本文
20481,佐藤 一,2024-03-03,36.8,佐藤一さんは山田病院から西川会病院へ転院。連絡先は03-1234-5678。主治医は鈴木先生。山田病院には報告済み。
20482,橋本 千景,2024-03-04,37.9,橋本さんは橋本病の既往あり。アムロジピンを継続し、長女の梶浦澪さんに説明した。
20483,真壁 宗介,2024-03-04,36.4,94歳。東京都千代田区在住。夜間せん妄があり、鵜飼医師の指示で経過観察とした。
20484,柏木 春,2024-03-05,36.6,柏木さんより退院後の生活について相談あり。4月12日に青葉台鷺沼医院を受診予定。
20485,雲母坂 葵,2024-03-06,38.2,発熱と咳嗽が3日前から持続。胸部X線で右下肺野に浸潤影を認め、抗菌薬を開始した。
`

func TestEveryPageInBothLanguages(t *testing.T) {
	s := newSite(t)
	project := s.addProject("退院サマリー 2024", "看護記録_3月.csv", wardNotes)
	empty, err := s.Store.CreateProject(t.Context(), store.Local, "Radiology reports")
	check(t, err)
	s.addUser("ukai", false)
	check(t, s.Store.SetMember(t.Context(), store.Local, project, "ukai", store.Reviewer))
	b := s.signIn(s.addUser("kanri", true))
	base := fmt.Sprintf("/projects/%d", project)
	for term, label := range map[string]string{"川崎病": "DISEASE", "アムロジピン": "DRUG", "FOLFOX": "REGIMEN"} {
		b.api("POST", base+"/dictionaries/protected/terms", map[string]string{"term": term, "label": label}, nil)
	}
	b.api("POST", "/me/tokens", map[string]string{"name": "monthly export"}, nil)
	b.visit(projectPage(project, "review"))
	b.click("[name=confirm].primary")
	b.waitText(".review", "橋本")
	b.click("[name=hold]")
	b.fill("dialog :is(input, textarea)", "家族構成から本人を特定できるおそれ")
	b.click("dialog .primary")
	b.waitText(".review", "真壁")

	pages := []struct{ name, address, ready, en, ja string }{
		{"projects", "/", ".project", "Projects", "プロジェクト"},
		{"records", projectPage(project, "records"), ".excerpt", "Records", "レコード"},
		{"held", projectPage(project, "records/held"), ".hold-reason", "Records", "レコード"},
		{"import", projectPage(project, "import"), "#columns", "Import", "取り込み"},
		{"dictionaries", projectPage(project, "dictionaries"), ".label-DRUG", "Dictionaries", "辞書"},
		{"tables", projectPage(project, "tables"), ".tried mark", "Replacement tables", "置換表"},
		{"export", projectPage(project, "export"), ".tally", "Release", "リリース"},
		{"members", projectPage(project, "members"), "[name=member-role]", "Members", "メンバー"},
		{"audit", projectPage(project, "audit"), "tbody tr", "Audit log", "監査ログ"},
		{"erase", projectPage(project, "erase"), "[name=ids]", "Erase", "消去"},
		{"no-records", projectPage(empty.ID, "records"), ".empty-state", "Records", "レコード"},
		{"users", "/users", "[name=disable]", "Users", "ユーザー"},
		{"workspace-audit", "/audit", "tbody tr", "Audit log", "監査ログ"},
		{"account", "/account", "[name=revoke]", "Account", "アカウント"},
	}
	look := func(name, ready string, titles map[string]string) {
		t.Helper()
		for language, title := range titles {
			b.speak(language)
			b.waitText("h1", title)
			b.wait(ready)
			b.waitGone(".notice.error, .loading-state")
			if eval[bool](b, `[...document.querySelectorAll("html, main, nav, .list")].some(e => e.scrollWidth > e.clientWidth)`) {
				t.Errorf("%s is too wide for the window in %s", name, language)
			}
			b.screenshot(name + "-" + language)
		}
	}
	for _, page := range pages {
		b.visit(page.address)
		look(page.name, page.ready, map[string]string{"en": page.en, "ja": page.ja})
	}
	b.visit(projectPage(empty.ID, "import"))
	b.wait("#new-import")
	b.upload("#new-import [type=file]", "看護記録_4月.csv", []byte(wardNotes))
	look("import-preview", ".samples", map[string]string{"en": "Import", "ja": "取り込み"})

	b.speak("ja")
	b.click("[name=sign-out]")
	b.click("dialog:has(#unsaved) [type=submit]") // The file is not imported yet.
	b.waitText(".gate h1", "サインイン")               // The language outlives the reload.
	look("sign-in", "[name=password]", map[string]string{"en": "Sign in", "ja": "サインイン"})
	b.visit("/set-up/token")
	look("set-up", "[name=again]", map[string]string{"en": "Welcome", "ja": "ようこそ"})
}

func TestDictionaries(t *testing.T) {
	s := newSite(t)
	project := s.addProject("notes", "note.txt", "経過は良好。")
	b := s.signIn(s.addUser("kanri", true))
	b.visit(projectPage(project, "dictionaries/identifiers"))
	b.fill("[name=term]", "ひだまり")
	b.choose("[name=label]", "FACILITY")
	b.click("form [type=submit]")
	b.waitText("tbody .label-FACILITY", "Facility")

	b.upload("[type=file]", "staff.csv", cp932(t, "髙梨\r\n雲母坂\r\nひだまり,FACILITY\r\n"))
	b.waitText("dialog [role=alert]", "encoding")
	b.choose("dialog [name=encoding]", "cp932")
	b.click("dialog [type=submit]:enabled")
	b.waitText("[role=status]", "Added 2 terms; 1 was already here.")

	b.fill("[name=query]", "雲母")
	b.waitText("thead", "1 term")
	b.click("[name=remove]")
	b.waitText("dialog", "Remove “雲母坂”?")
	b.click("dialog [type=submit]")
	b.waitText(".empty-state", "Nothing found")
	if _, file := b.download("[name=export]"); !strings.Contains(string(file), `"髙梨",NAME`) || !strings.Contains(string(file), `"ひだまり",FACILITY`) || strings.Contains(string(file), "雲母坂") {
		t.Errorf("the exported dictionary is %q", file)
	}
	b.click("[name=put-back]")
	b.waitText("tbody", "雲母坂")

	b.click(`.tabs [href$="/protected"]`)
	b.waitText(".empty-state", "No terms")
}

func TestTableIsPreviewedSavedAndUsed(t *testing.T) {
	s := newSite(t)
	project := s.addProject("notes", "note.txt", "主治医は鈴木先生。")
	b := s.signIn(s.addUser("kanri", true))
	b.visit(projectPage(project, "tables"))
	b.fill("[name=sample]", "🎉佐藤一さんは山田病院へ転院。")
	b.choose("[name=table]", "letters")
	b.waitText(".tried", "🎉AさんはB病院へ転院。")
	b.waitText("mark.label-FACILITY", "B病院")

	b.click("[name=toml-tab]")
	b.fill("[name=source]", "[labels]\nNAME = \n")
	b.waitText("[role=alert]", "2")
	b.fill("[name=source]", "[labels]\nNAME = { op = \"fixed\", text = \"○○\" }\n")
	b.waitText(".tried", "○○さん")
	b.fill("[name=name]", "circles")
	b.click(".table-editor .primary")
	b.waitText("[name=table] :checked", "circles (in use)")

	b.click(`nav [href$="/export"]`)
	b.click("[name=unreviewed]")
	if _, file := b.release("[name=download]:enabled"); string(file) != "主治医は○○先生。" {
		t.Errorf("the export is %q", file)
	}
}

func TestRecordListSearchesAndPages(t *testing.T) {
	var rows strings.Builder
	rows.WriteString("note\n")
	for i := range 120 {
		fmt.Fprintf(&rows, "The wound was clean on day %d of the stay.\n", i)
	}
	rows.WriteString("A zoster rash appeared overnight.\n")
	s := newSite(t)
	project := s.addProject("notes", "notes.csv", rows.String())
	b := s.signIn(s.addUser("kanri", true))
	b.visit(projectPage(project, "records"))
	b.wait("[name=more]")
	b.until(`document.querySelector("[name=more]")?.click() ?? document.querySelectorAll("tbody tr").length === 121`)
	b.fill("[name=query]", "ZOSTER")
	b.until(`document.querySelectorAll("tbody tr").length === 1`)
	b.click(".excerpt")
	b.waitText(".review", "zoster rash")
}

func (b *tab) signInAs(name string) {
	b.t.Helper()
	b.fill(".gate [name=name]", name)
	b.fill(".gate [name=password]", password)
	b.click(".gate [type=submit]")
}

func TestNewReviewerIsShownOnlyWhatTheyMayDo(t *testing.T) {
	s := newSite(t)
	project := s.addProject("notes", "note.txt", "経過は良好。")
	b := s.signIn(s.addUser("kanri", true))
	b.visit("/users")
	b.click("[name=new-user]")
	b.fill("dialog [name=name]", "ukai")
	b.fill("dialog [name=password]", password)
	b.fill("dialog [name=again]", password)
	b.click("dialog [type=submit]")
	b.waitText("tbody", "ukai")
	b.visit(projectPage(project, "members"))
	b.choose("[name=name]", "ukai")
	b.click("form [type=submit]")
	b.waitText("tbody", "ukai")

	reviewer := s.newTab(projectPage(project, "dictionaries"))
	reviewer.signInAs("ukai")
	reviewer.wait(".empty-state")
	links := eval[[]string](reviewer, `[...document.querySelectorAll(".top-bar nav a")].map(a => a.textContent)`)
	if want := []string{"Review", "Records", "Dictionaries", "Tables"}; !slices.Equal(links, want) {
		t.Errorf("a reviewer is offered %v, want %v", links, want)
	}
	reviewer.waitGone("[name=term]")
	reviewer.visit(projectPage(project, "export"))
	reviewer.waitText("main", "no such page")
}

func TestEndedSignInCoversThePageAndKeepsItsWork(t *testing.T) {
	s := newSite(t)
	project := s.addProject("notes", "note.txt", "経過は良好。")
	s.addUser("other", true)
	b := s.signIn(s.addUser("kanri", true))
	b.visit(projectPage(project, "dictionaries"))
	interrupt := func(term string) {
		b.fill("[name=term]", term)
		b.api("POST", "/sign-out", nil, nil)
		b.click("main [type=submit]")
		b.wait(".gate [name=password]")
		if eval[bool](b, element("[name=term]")+".checkVisibility({visibilityProperty: true})") {
			t.Error("the page is visible while nobody is signed in")
		}
	}
	b.wait(".empty-state")
	interrupt("川崎病")
	b.signInAs("kanri")
	b.click("main [type=submit]")
	b.waitText("tbody", "川崎病")

	interrupt("橋本病")
	b.signInAs("other")
	b.waitText(".user-name", "other")
	b.wait("[name=term]")
	if left := eval[string](b, element("[name=term]")+".value"); left != "" {
		t.Errorf("the next user finds %q typed in", left)
	}
}

func TestAccountChangesPasswordAndTokens(t *testing.T) {
	s := newSite(t)
	b := s.signIn(s.addUser("ukai", false))
	b.visit("/account")
	b.fill("#tokens [name=name]", "monthly export")
	b.click("#tokens [type=submit]")
	secret := b.text(".secret")
	status := func() int {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, s.url+"/api/me", nil)
		check(t, err)
		request.Header.Set("Authorization", "Bearer "+secret)
		response, err := http.DefaultClient.Do(request)
		check(t, err)
		check(t, response.Body.Close())
		return response.StatusCode
	}
	if got := status(); got != http.StatusOK {
		t.Errorf("the token on show gets status %d", got)
	}
	b.click("[name=revoke]")
	b.click("dialog [type=submit]")
	b.waitGone(".secret")
	if got := status(); got != http.StatusUnauthorized {
		t.Errorf("the revoked token gets status %d", got)
	}

	const next = "another long password"
	b.fill("[name=current]", password)
	b.fill("[name=password]", next)
	b.fill("[name=again]", next+"!")
	b.waitText("#password form:invalid", "New password")
	b.fill("[name=again]", next)
	b.click("#password [type=submit]")
	b.waitText("[role=status]", "was changed")
	_, err := s.Store.SignIn(t.Context(), "ukai", next)
	check(t, err)
}
