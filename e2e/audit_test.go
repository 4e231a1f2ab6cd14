package e2e

import (
	"bytes"
	"testing"

	"nanashi/internal/workbench/audit"
)

func TestAuditLogIsSearchedExportedAndChecked(t *testing.T) {
	s := newSite(t)
	s.addProject("notes", "note.txt", "経過は良好。")
	b := s.signIn(s.addUser("kanri", true))
	b.visit("/audit")
	b.waitText("tbody", "Created the project")
	b.fill("[name=to]", "2020/4/1")
	b.click(".audit-filter [type=submit]")
	b.waitText(".empty-state", "No entries")
	b.fill("[name=to]", "2099")
	b.choose("[name=action]", "create-project")
	b.waitText("tbody", "Created the project")

	_, file := b.download("[name=jsonl]")
	entries, checkpoint, err := audit.CheckFile(bytes.NewReader(file))
	if entries != 1 || err != nil {
		t.Fatalf("%d entries, %v", entries, err)
	}
	b.waitText(".checkpoint", checkpoint.String())

	b.click("[name=verify]")
	b.fill("[name=checkpoint]", checkpoint.String())
	b.click("#verify [type=submit]")
	b.waitText("#verify [role=status]", "up to the given checkpoint is unchanged")
	b.screenshot("audit-sound")
	checkpoint.Seq--
	b.fill("[name=checkpoint]", checkpoint.String())
	b.click("#verify [type=submit]")
	b.waitText("#verify [role=alert]", "rewritten here or earlier")
	b.speak("ja")
	b.screenshot("audit-damaged")
}
