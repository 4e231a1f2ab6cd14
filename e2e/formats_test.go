package e2e

import (
	"os"
	"strings"
	"testing"
)

func TestAMessageIsPreviewedImportedAndReadAsARecord(t *testing.T) {
	site := newSite(t)
	messages, err := os.ReadFile("../examples/result.hl7")
	check(t, err)
	s := &screen{site: site, user: site.addUser("admin", true), project: site.addProject("ward", "result.hl7", string(messages))}
	s.open()
	s.speak("en")
	s.waitText(".review-typed summary", "replaced by data type")
	s.screenshot("review-hl7")
	s.click(".review-typed summary")
	s.waitText(".review-typed dl", "ID000001")
	s.screenshot("review-hl7-open")
	if shown := s.text(".review-text"); strings.Contains(shown, "OBX|") || strings.Contains(shown, "JC10") {
		t.Errorf("segments or codes are shown: %s", shown)
	}

	messages, err = os.ReadFile("../examples/batch.hl7")
	check(t, err)
	s.visit(projectPage(s.project, "import"))
	s.upload("#new-import input[type=file]", "batch.hl7", append(messages, "MSH|\r"...))
	s.waitText("#new-import table", "From the data type")
	s.screenshot("import-hl7")
	s.click("[name=import]:enabled")
	s.waitText("#imports", "batch.hl7: 1 record was left out as unreadable")
	s.visit(projectPage(s.project, "export"))
	s.waitText(".gaps", "batch.hl7: left out, as it cannot be examined")
	s.screenshot("export-hl7")
}
