package e2e

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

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

	s.pickFile("#new-import", "notes.csv", "患者ID,氏名,本文\n20482,真壁 千景,真壁 千景さんは若いころの駅伝優勝を話す。\n")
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
