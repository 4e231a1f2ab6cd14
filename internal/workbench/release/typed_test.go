package release_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"nanashi/internal/pipeline"
	"nanashi/internal/store"
)

// The name stands in one file's typed field and another file's free text, where
// nothing else says that it is one. Line 5 starts a message of two patients, which is refused.
var messages = map[string]string{
	"a.hl7": "MSH|^~\\&|||||20240315103000||ORU^R01|M10001|P|2.5||||||UNICODE UTF-8\rPID|1||7710045821\r" +
		"NTE|1||本日の月見草は7710045821の件。\rOBX|1|ED|1^Report^LN||^AP^PDF^Base64^JVBERi0xLjQ=\r" +
		"MSH|^~\\&|||||20240315110000||ORU^R01|M10003|P|2.5\rPID|1||7710099998\rPID|2||7710099999\rNTE|1||seen\r",
	"b.hl7": "BHS|^~\\&|||||20240314180000||||B20001\r" +
		"MSH|^~\\&|||||20240314091500||ADT^A01|M10002|P|2.5||||||UNICODE UTF-8\rPID|1||7710045821||月見草^澪||19580317|F\r",
}

func TestMessagesAreExportedAsAnonymizeWritesThem(t *testing.T) {
	f := newFixture(t, messages)
	exported, summary := f.export(true)
	if again, _ := f.export(true); !maps.Equal(exported, again) {
		t.Error("two exports of one project differ")
	}
	imported := must(f.store.Imports(t.Context(), store.Local, f.project))[0]
	for _, file := range []store.ImportedFile{summary.FilesWithGaps[0], imported.Files[0]} {
		if g := file.Gaps; file.Name != "a.hl7" || g.Unreadable != 1 || !strings.HasPrefix(g.Places[0], "line 5: ") || len(g.Omitted) != 1 {
			t.Errorf("%s: gaps = %+v", file.Name, g)
		}
	}

	in, out := t.TempDir(), t.TempDir()
	for name, content := range messages {
		f.ok(os.WriteFile(filepath.Join(in, name), []byte(content), 0o600))
	}
	tools := must(f.cache.Get(t.Context(), f.project))
	run := must(pipeline.Anonymize(t.Context(), tools.Tools, pipeline.Input{Paths: []string{in}}, pipeline.Output{Path: out}))
	if len(run.Failures) != 1 || !strings.Contains(run.Failures[0].Error(), "a.hl7: line 5: ") || len(run.Omitted) != 1 || run.Files != 2 {
		t.Errorf("summary = %+v", run)
	}
	date, leak := regexp.MustCompile(`\|(?:19|20)\d{6}`), regexp.MustCompile(`月見草|77100|19580317|20240315`)
	for name := range messages {
		got, want := exported[name], string(must(os.ReadFile(filepath.Join(out, name)))) //nolint:gosec // The test's own.
		if date.ReplaceAllString(got, "|DATE") != date.ReplaceAllString(want, "|DATE") || leak.MatchString(got) || !date.MatchString(got) {
			t.Errorf("export:    %q\nanonymize: %q", got, want)
		}
	}
}
