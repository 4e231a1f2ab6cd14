package e2e

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// tabTo presses Tab until the focus is on an element, which must then show that it has it.
func (s *screen) tabTo(selector string) {
	s.t.Helper()
	const mostStops = 80
	s.wait(selector + ":not(:disabled)")
	for stops := 0; !eval[bool](s.tab, "document.activeElement.matches("+js(selector)+")"); stops++ {
		if stops == mostStops {
			s.t.Fatalf("Tab does not reach %s. The page says:\n%s", selector, s.value("document.body.innerText"))
		}
		s.press(kb.Tab)
	}
	if !eval[bool](s.tab, `(style => style.outlineStyle !== "none" || style.boxShadow !== "none")(getComputedStyle(document.activeElement))`) {
		s.t.Errorf("%s does not show the focus", selector)
	}
}

func (s *screen) enterOn(selector string) {
	s.t.Helper()
	s.tabTo(selector)
	check(s.t, s.driver.press('\r'))
}

func (s *screen) typeInto(selector, text string) {
	s.t.Helper()
	s.tabTo(selector)
	s.insert(text)
}

func TestFromAnEmptyWorkspaceToAReleaseByKeyboard(t *testing.T) {
	site := newSite(t)
	link, err := site.Store.SetUpLink(t.Context())
	check(t, err)
	s := &screen{site: site, tab: site.newTab("/set-up/" + link)}
	s.enterOn("[name=language]")
	s.want("document.documentElement.lang", "ja")
	s.typeInto("[name=name]", "kanri")
	s.typeInto("[name=password]", password)
	s.typeInto("[name=again]", password)
	s.press(kb.Enter)
	s.enterOn("[name=new-project]")
	s.typeInto("dialog [name=name]", "病棟")
	s.press(kb.Enter)

	// The file chooser is the system's, so the test only sees that the key asks for it.
	s.wait("#new-import")
	s.until(`!addEventListener("click", e => e.target.type === "file" && (e.preventDefault(), e.target.id = "asked"), true)`)
	s.enterOn("#new-import button:has(+ [type=file]:not([webkitdirectory]))")
	s.until(element("#asked"))
	s.upload("#asked", "notes.csv", []byte("患者ID,氏名,本文\n20482,真壁 千景,真壁 千景さんは若いころの駅伝優勝を話す。\n"))
	s.waitText(".samples", "真壁")
	s.enterOn("[name=import]")
	s.waitText("#imports .states", "確認待ち 1")

	s.enterOn(`nav [href$="/review"]`)
	s.wait(".review-text")
	s.press("f")
	s.insert("駅伝優勝")
	s.press(kb.Enter)
	s.press("0")
	s.waitText("[data-side=original] mark.label-RARE", "駅伝優勝")
	s.confirm()

	s.enterOn(`nav [href$="/export"]`)
	s.waitGone(".loading-state")
	s.enterOn("[name=download]")
	_, zipped := s.downloaded()
	archive, err := zip.NewReader(bytes.NewReader(zipped), int64(len(zipped)))
	check(t, err)
	var released []byte
	check(t, fs.WalkDir(archive, ".", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, "notes.csv") {
			released, err = fs.ReadFile(archive, path)
		}
		return err
	}))
	if !bytes.Contains(released, []byte("さんは若いころの")) || bytes.Contains(released, []byte("真壁")) || bytes.Contains(released, []byte("駅伝")) {
		t.Errorf("the release is %q", released)
	}
}
