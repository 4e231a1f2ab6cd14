package e2e

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"testing"

	"nanashi/internal/replace"
	"nanashi/internal/store"
)

func TestReleasesAreDownloadedAgainAndFinalised(t *testing.T) {
	s := newSite(t)
	b := s.atProjects()
	project := s.addProject("ward", "visits.csv", "患者ID,氏名\nP001,山田太郎\nP002,鈴木花子\n")
	b.visit(projectPage(project, "export"))

	key := replace.NewKeyFile()
	b.choose("[name=key]", "fileKey")
	b.upload("[name=key-file]", "site.key", key)
	_, first := b.release("[name=download]:enabled")
	b.click(`[data-release="1"] [name=download-again]`)
	b.upload("dialog [name=key-file]", "other.key", replace.NewKeyFile())
	b.click("dialog [type=submit]")
	b.waitText("dialog .notice.error", "fingerprint")
	b.upload("dialog [name=key-file]", "site.key", key)
	if _, again := b.release("dialog [type=submit]"); !bytes.Equal(first, again) || bytes.Contains(first, []byte("[ID-000001]")) {
		t.Errorf("got %q, then %q", first, again)
	}

	check(t, s.Tables.Use(t.Context(), store.Local, project, "tokumei"))
	b.visit(projectPage(project, "tables"))
	b.visit(projectPage(project, "export"))
	b.wait("[data-step=rarity].blocks")
	b.wait("[name=download]:disabled")
	_, err := s.Release.CountRare(t.Context(), store.Local, project, false)
	check(t, err)
	b.visit(projectPage(project, "tables"))
	b.visit(projectPage(project, "export"))
	b.choose("[name=report-language]", "en")
	b.release("[name=download]:enabled")
	b.waitText("dialog", "Finalise release #2")
	b.click("dialog [type=button]")
	b.wait("#unfinalised")
	b.screenshot("release")
	eval[any](b.tab, `document.querySelector("#releases").scrollIntoView()`)
	b.screenshot("release-list")

	b.enterOn(`.unfinalised [name=finalise]`)
	b.enterOn("dialog [type=submit]")
	name, final := b.downloaded()
	archive, err := zip.NewReader(bytes.NewReader(final), int64(len(final)))
	check(t, err)
	report, err := fs.ReadFile(archive, "nanashi-release.html")
	check(t, err)
	if name != "release-2.final.zip" || bytes.Contains(report, []byte("Not finalised")) || !bytes.Contains(report, []byte("Destroyed 2")) {
		t.Errorf("%s holds the report %s", name, report)
	}
	b.waitGone("#unfinalised")
	b.waitGone(`[data-release="2"] [name=download-again]`)
	b.wantFocus(".page, .page *")
}
