package e2e

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"nanashi/internal/server"
	"nanashi/internal/store"
	"nanashi/internal/testkit/storetest"
	"nanashi/internal/workbench/jobs"
)

// folderOf writes files into a folder of that name.
func folderOf(t *testing.T, name string, files map[string][]byte) string {
	t.Helper()
	root := filepath.Join(t.TempDir(), name)
	for path, content := range files {
		path = filepath.Join(root, path)
		check(t, os.MkdirAll(filepath.Dir(path), 0o750))
		check(t, os.WriteFile(path, content, 0o600))
	}
	return root
}

// drop drags a file or folder from the desktop onto the import page.
func (b *tab) drop(path string) {
	b.t.Helper()
	b.wait(".drop-zone")
	at := eval[[2]float64](b, `(box => [box.x + 10, box.y + 10])(`+element(".drop-zone")+`.getBoundingClientRect())`)
	for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		_, err := chromedp.Call(b.ctx, input.DispatchDragEvent, input.DispatchDragEventParams{
			Type: step, X: at[0], Y: at[1], Data: &input.DragData{Items: []*input.DragDataItem{}, Files: []string{path}, DragOperationsMask: 1},
		})
		check(b.t, err)
	}
}

// staged is the selector of a file on the import page.
func staged(path string) string { return fmt.Sprintf(`.staged li:has([title="%s"])`, path) }

// showFile opens a file's preview, once the page has settled.
func (b *tab) showFile(path string) {
	b.t.Helper()
	b.click(staged(path) + " [name=show]")
	b.wait(staged(path) + ".shown")
}

func TestAFolderAndItsZipAreImportedInMixedEncodings(t *testing.T) {
	s := newSite(t)
	project := s.addProject("ward", "a.csv", "患者ID,体重\nP1,60\n")
	b := s.signIn(s.addUser("kanri", true))
	files := map[string][]byte{
		"一覧表.csv":          cp932(t, "患者ID,所見\r\n1001,良好\r\n1002,頭痛\r\n"),
		"30000001/紹介状.txt": cp932(t, "紹介いたします。"),
		"30000001/経過.txt":  []byte("経過は良好。"),
		"図.pdf":            []byte("%PDF-1.7"),
		"Thumbs.db":        {0},
	}
	folder := folderOf(t, "記録", files)
	chooseEncodings := func() {
		t.Helper()
		b.waitText("#garbled", "2 files")
		b.waitText("#unreadable", "1 file")
		b.waitText("#passed-over", "1 hidden")
		b.showFile("記録/30000001/経過.txt")
		b.waitText(".text-start", "経過は良好。")
		b.showFile("記録/一覧表.csv")
		b.choose("[name=encoding]", "cp932")
		b.waitText(".samples", "頭痛")
		b.screenshot("import-folder")
		b.speak("ja")
		b.screenshot("import-folder-ja")
		b.speak("en")
		b.click("[name=for-garbled]")
		b.waitGone("#garbled")
		b.waitText("[name=import]:enabled", "3 files")
	}
	b.visit(projectPage(project, "import"))
	b.drop(folder)
	chooseEncodings()
	b.click("[name=cancel]")
	b.waitGone(".staged")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("[name=folder]"), []string{folder}))
	b.waitText(".staged", "記録/30000001/紹介状.txt")
	b.wait("[name=import]:enabled")
	b.click("[name=cancel]")
	b.waitGone(".staged")

	var zipped bytes.Buffer
	w := zip.NewWriter(&zipped)
	for path, content := range files {
		file, err := w.CreateHeader(&zip.FileHeader{Name: string(cp932(t, strings.ReplaceAll(path, "/", `\`))), NonUTF8: true})
		check(t, err)
		_, err = file.Write(content)
		check(t, err)
	}
	check(t, w.Close())
	b.upload("#new-import [type=file]", "記録.zip", zipped.Bytes())
	b.waitText("#new-import [role=alert]", "file names in this zip")
	b.choose("[name=encoding]", "cp932")
	chooseEncodings()
	b.click("[name=import]")
	b.waitText("#imports tr:first-child .badge", "Partly imported")
	b.waitText("#imports p.danger", "記録/図.pdf")
	b.waitText("#imports tr:first-child td:nth-child(3)", "4")
	b.screenshot("import-partial")
}

func TestAnSSMIX2FolderIsImportedAsOneStorage(t *testing.T) {
	s := newSite(t)
	project := s.addProject("ward", "a.csv", "患者ID,体重\nP1,60\n")
	b := s.signIn(s.addUser("kanri", true))
	folder := folderOf(t, "標準化", map[string][]byte{"拡張/紹介状.txt": []byte("紹介いたします。")})
	check(t, os.CopyFS(folder, os.DirFS("../examples/ssmix2")))
	messages, err := filepath.Glob(filepath.Join(folder, "*/*/*/*/*/*_[012]"))
	check(t, err)

	b.visit(projectPage(project, "import"))
	b.do(chromedp.SetUploadFiles(chromedp.CSS("[name=folder]"), []string{folder}))
	b.waitText("#new-import table", "Path: patient ID")
	b.click("[name=cancel]")
	b.waitGone(".staged")
	b.drop(folder)
	b.waitText("[name=import]:enabled", "1 file")
	b.screenshot("import-ssmix2")
	b.click("[name=import]")
	b.waitText("#imports", "標準化/拡張/紹介状.txt")
	b.waitText("#imports tr:first-child td:nth-child(3)", fmt.Sprint(len(messages)))
}

func TestColumnChoicesSurviveAndAKeyCanBeUnset(t *testing.T) {
	s := newSite(t)
	project := s.addProject("ward", "a.csv", "患者ID,体重\nP1,60\n")
	b := s.signIn(s.addUser("kanri", true))
	b.visit(projectPage(project, "import"))
	b.drop(folderOf(t, "x", map[string][]byte{"a.csv": []byte("通番,所見,病棟メモ\nA1,良好,内緒\n"), "b.csv": []byte("患者ID,余分\nP2,甲\n")}))
	b.waitText(".samples", "内緒")
	b.choose(treatmentOf("#new-import", 3), "drop")
	b.choose("[name=key]", "通番")
	b.choose("[name=encoding]", "cp932")
	b.waitText("#new-import [role=alert]", "x/a.csv")
	b.choose("[name=encoding]", "utf-8")
	b.until(element(treatmentOf("#new-import", 3)) + `?.value === "drop" && ` + element("[name=key]") + `.value === "通番"`)
	b.showFile("x/b.csv")
	b.waitText(".samples", "甲")
	b.choose(treatmentOf("#new-import", 2), "drop")
	b.choose("[name=subject]", "余分")
	b.click(staged("x/b.csv") + " [name=remove]")
	b.waitText("[name=import]:enabled", "1 file")
	b.click("[name=import]")
	b.waitText("#imports tr:first-child", "x/a.csv")
	b.waitText("#imports tr:first-child .badge", "Done")
	b.until(element(`#columns [aria-label$="病棟メモ"]`) + `?.value === "drop"`)

	b.upload("#new-import [type=file]", "c.csv", []byte("通番,所見\nA1,発熱\n"))
	b.until(element("[name=key]") + `?.value === "通番"`)
	b.choose("[name=key]", "")
	b.click("[name=import]")
	b.waitText("#imports tr:first-child", "c.csv")
	b.waitText("#imports tr:first-child .badge", "Done")
	b.waitText("#imports tr:first-child td:nth-child(3)", "1")
}

func TestAnImportOutlastsACutConnectionAndAClosedTab(t *testing.T) {
	needBrowser(t)
	place := storetest.NewPlace(t)
	st := place.Open(t)
	handler := server.New(st, server.Options{})
	var mended atomic.Bool
	listening := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The line breaks in the middle of the one large file.
		if r.ContentLength > 1<<20 && !mended.Load() {
			r.Body = io.NopCloser(io.LimitReader(r.Body, 1<<19))
			handler.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(listening.Close)
	s := &site{Server: handler, t: t, url: listening.URL, place: place}
	project, err := st.CreateProject(t.Context(), store.Local, "ward")
	check(t, err)
	user := s.addUser("kanri", true)
	b := s.signIn(user)
	b.visit(projectPage(project.ID, "import"))
	b.drop(folderOf(t, "x", map[string][]byte{"a.csv": []byte("患者ID,体重\nP1,60\n"), "b.csv": []byte("患者ID,体重\nP2," + strings.Repeat(" ", 1<<20) + "\nP3,60\n")}))
	b.waitText("#failed-uploads", "1 file did not arrive")
	b.waitText("#failed-uploads", "x/b.csv")
	b.waitText(".samples", "P1")
	b.wait("[name=import]:disabled")
	b.screenshot("failed-upload")
	mended.Store(true)
	b.click("[name=retry]")
	b.waitText("[name=import]:enabled", "2 files")
	b.click("[name=import]")

	// No job runs yet, so the steps can be watched.
	b.waitText("#imports .import-progress", "Checking the files")
	imports, err := st.Imports(t.Context(), store.Local, project.ID)
	check(t, err)
	run, err := st.RunImport(t.Context(), project.ID, imports[0].ID)
	check(t, err)
	check(t, st.ExpectRecords(t.Context(), run, 3))
	b.waitText("#imports .import-progress", "0 of 3 records")
	b.screenshot("import-progress")
	check(t, chromedp.Cancel(b.ctx))

	runner, err := jobs.Start(context.Background(), st, handler.Projects, handler.Ingest, 1)
	check(t, err)
	t.Cleanup(runner.Stop)
	b = s.signIn(user)
	b.visit(projectPage(project.ID, "import"))
	b.waitText("#imports .badge", "Done")
	b.waitText("#imports td:nth-child(3)", "3")
}
