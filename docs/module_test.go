package docs

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestTheReadmesProgramRunsInAnotherModule(t *testing.T) {
	t.Parallel()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	clone, err := filepath.Abs("..")
	check(err)
	readme, err := os.ReadFile("../README.md")
	check(err)
	sums, err := os.ReadFile("../go.sum")
	check(err)
	parts := regexp.MustCompile("(?s)\n(go mod edit .*?)\n.*```go\n(.*? // (.*?\n).*?)```").FindStringSubmatch(string(readme))
	if parts == nil {
		t.Fatal("the README has no such section")
	}
	module := t.TempDir()
	check(os.WriteFile(filepath.Join(module, "main.go"), []byte(parts[2]), 0o600)) //nolint:gosec // The test's own.
	// With these and -mod=mod in place of go mod tidy, the test needs no network.
	check(os.WriteFile(filepath.Join(module, "go.sum"), sums, 0o600)) //nolint:gosec // The test's own.
	var printed []byte
	for _, line := range []string{"go mod init example.org/study", parts[1], "go run -mod=mod ."} {
		words := strings.Fields(line)
		words[len(words)-1] = strings.Replace(words[len(words)-1], "../nanashi", clone, 1)
		command := exec.Command(words[0], words[1:]...) //nolint:gosec // The README's own.
		var messages strings.Builder
		command.Dir, command.Stderr = module, &messages
		if printed, err = command.Output(); err != nil {
			t.Fatalf("%s: %v\n%s", line, err, &messages)
		}
	}
	if string(printed) != parts[3] {
		t.Errorf("printed %q, and the README shows %q", printed, parts[3])
	}
}
