package e2e

import (
	"bytes"
	"testing"

	"nanashi/internal/replace"
	"nanashi/internal/store"
)

func TestAnAdminLooksUpATokenAndDownloadsTheMapping(t *testing.T) {
	s := newSite(t)
	project := s.addProject("ward", "visits.csv", "患者ID,氏名\nP001,山田太郎\nP002,鈴木花子\n")
	admin, manager := s.member(project, "ann", store.Admin), s.member(project, "bob", store.Manager)
	admin.visit(projectPage(project, "export"))
	admin.release("[name=download]:enabled")
	key := replace.NewKeyFile()
	admin.choose("[name=key]", "fileKey")
	admin.upload("[name=key-file]", "site.key", key)
	admin.release("[name=download]:enabled")

	for _, language := range []string{"ja", "en"} {
		admin.speak(language)
		admin.click(`[data-release="1"] [name=way-back]`)
		admin.fill("dialog [name=token]", "ID000002")
		admin.click("dialog [type=submit]")
		admin.waitText("dialog [role=status]", "P002")
		admin.screenshot("way-back-" + language)
		admin.click("dialog [name=close]")
		admin.waitGone("dialog")
	}

	admin.click(`[data-release="2"] [name=way-back]`)
	admin.upload("dialog [name=key-file]", "site.key", key)
	admin.fill("dialog [name=token]", "ID000002")
	admin.click("dialog [type=submit]")
	admin.waitText("dialog [role=status]", "no such token")
	if name, file := admin.download("dialog [name=mapping]:enabled"); name != "release-2.mapping.csv" || !bytes.Contains(file, []byte("p002,NAME,鈴木花子,[氏名1],")) {
		t.Errorf("%s holds %s", name, file)
	}

	manager.visit(projectPage(project, "export"))
	manager.wait("[name=download-again]")
	manager.waitGone("[name=way-back]")
}
