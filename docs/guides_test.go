package docs

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark/ast"
)

// A step is a command of a console block, with the output that the guide shows for it.
// There, "…" stands for any part of a line. A command must fail if, and only if, an error is shown.
type step struct{ command, shown string }

// A result is what a step really did.
type result struct {
	output string
	failed bool
}

// A comment of this form stands where a guide sends its reader to the browser.
var reviewComment = regexp.MustCompile(`^<!-- test: ([1-5]) reviewers? confirms? every record -->\s*$`)

func TestTheGuidesShowWhatTheirCommandsPrint(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the guides' commands need a POSIX shell")
	}
	guides, err := filepath.Glob("guides/*.md")
	if err != nil || len(guides) == 0 {
		t.Fatalf("no guides: %v", err)
	}
	programs := t.TempDir()
	if out, err := exec.Command("go", "build", "-o", programs, "../cmd/nanashi").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	// A translation that gives the same commands is compared with the same run.
	runs := map[string][]result{}
	for _, guide := range guides {
		t.Run(filepath.Base(guide), func(t *testing.T) {
			steps, err := read(t, guide).steps()
			if err != nil {
				t.Fatal(err)
			}
			var script string
			for _, s := range steps {
				script += s.command + "\n"
			}
			if runs[script] == nil {
				runs[script] = newTerminal(t, programs).follow(steps)
			}
			for i, got := range runs[script] {
				if !steps[i].shows(got) {
					t.Errorf("$ %s\n--- the guide shows\n%s--- it printed (failed: %t)\n%s", steps[i].command, steps[i].shown, got.failed, got.output)
				}
			}
		})
	}
}

func TestAGuideThatShowsSomethingElseFails(t *testing.T) {
	steps, err := parse([]byte("```sh\nnot run\n```\n```console\n$ first \\\n    --flag\nid … (1)\n$ second\nnanashi: refused\n```")).steps()
	if want := []step{{"first \\\n    --flag", "id … (1)\n"}, {"second", "nanashi: refused\n"}}; err != nil || !slices.Equal(steps, want) {
		t.Fatalf("got %q, %v", steps, err)
	}
	for _, c := range []struct {
		step int
		got  result
		want bool
	}{
		{0, result{"id 42 (1)\n", false}, true},
		{0, result{"id 42 (1)\n", true}, false},
		{0, result{"id 42 (2)\n", false}, false},
		{0, result{"id 4\n2 (1)\n", false}, false},
		{0, result{"id 42 (1)\nmore\n", false}, false},
		{1, result{"nanashi: refused\n", true}, true},
		{1, result{"nanashi: refused\n", false}, false},
	} {
		if steps[c.step].shows(c.got) != c.want {
			t.Errorf("step %d shows %+v: want %t", c.step, c.got, c.want)
		}
	}
	for _, source := range []string{"no commands", "```console\nnanashi version\n```"} {
		if _, err := parse([]byte(source)).steps(); err == nil {
			t.Errorf("%q passes for a guide", source)
		}
	}
}

func (p page) steps() (steps []step, err error) {
	walk(p.root, func(n ast.Node) {
		switch n := n.(type) {
		case *ast.HTMLBlock:
			if comment := string(n.Lines().Value(p.source)); reviewComment.MatchString(comment) {
				steps = append(steps, step{command: comment})
			}
		case *ast.FencedCodeBlock:
			if string(n.Language(p.source)) != "console" {
				return
			}
			block := string(n.Lines().Value(p.source))
			if !strings.HasPrefix(block, "$ ") {
				err = fmt.Errorf("a console block does not start with a command: %s", block)
				return
			}
			for line := range strings.SplitSeq(strings.TrimSuffix(block, "\n"), "\n") {
				if command, ok := strings.CutPrefix(line, "$ "); ok {
					steps = append(steps, step{command: command})
				} else if last := &steps[len(steps)-1]; strings.HasSuffix(last.command, `\`) {
					last.command += "\n" + line
				} else {
					last.shown += line + "\n"
				}
			}
		}
	})
	if err == nil && len(steps) == 0 {
		err = errors.New("the guide has no console block")
	}
	return steps, err
}

// Editors trim the ends of lines, and a reader cannot see them.
var lineEnds = regexp.MustCompile(`(?m)[ \t]+$`)

func (s step) shows(got result) bool {
	pattern := strings.ReplaceAll(regexp.QuoteMeta(lineEnds.ReplaceAllString(s.shown, "")), "…", ".+")
	return got.failed == strings.Contains("\n"+s.shown, "\nnanashi: ") &&
		regexp.MustCompile(`\A`+pattern+`\z`).MatchString(lineEnds.ReplaceAllString(got.output, ""))
}

// A terminal is a new folder with a copy of the examples, and none of the developer's settings.
type terminal struct {
	*testing.T
	folder string
	env    []string
}

func newTerminal(t *testing.T, programs string) terminal {
	folder := t.TempDir()
	if err := os.CopyFS(filepath.Join(folder, "examples"), os.DirFS("../examples")); err != nil {
		t.Fatal(err)
	}
	return terminal{t, folder, []string{"PATH=" + programs + ":" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "TMPDIR=" + t.TempDir()}}
}

func (t terminal) command(line string) *exec.Cmd {
	shell := exec.CommandContext(t.Context(), "sh", "-c", line)
	shell.Dir, shell.Env = t.folder, t.env
	return shell
}

func (t terminal) follow(steps []step) []result {
	results := make([]result, len(steps))
	for i, s := range steps {
		if review := reviewComment.FindStringSubmatch(s.command); review != nil {
			t.review(int(review[1][0] - '0'))
		} else if variable, ok := strings.CutPrefix(s.command, "export "); ok {
			t.env = append(t.env, variable)
		} else {
			output, err := t.command(s.command).CombinedOutput()
			results[i] = result{string(output), err != nil}
		}
	}
	return results
}
