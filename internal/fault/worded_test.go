package fault

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// neverOnAPage lists the codes that only a command can meet.
var neverOnAPage = strings.Fields(`bad-backup bad-database bad-key.workspace bad-audit-export empty-database moved-workspace
	newer-workspace no-workspace not-empty unreleased-workspace workspace-in-use`)

// A use is a place that makes a fault.
type use struct {
	at, code, format string
	values           int
}

func sourceFiles(t *testing.T, root, suffix string) (paths []string) {
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, suffix) && !strings.HasSuffix(path, "_test.go") {
			paths = append(paths, filepath.ToSlash(path))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

// eachCall visits the calls in the Go files below root.
func eachCall(t *testing.T, root string, visit func(at, function string, args []ast.Expr)) {
	files := token.NewFileSet()
	for _, path := range sourceFiles(t, root, ".go") {
		file, err := parser.ParseFile(files, path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			if call, ok := node.(*ast.CallExpr); ok {
				visit(files.Position(node.Pos()).String(), types.ExprString(call.Fun), call.Args)
			}
		}
	}
}

// textOf returns the value of a string that is written out, or is a constant of the same file.
func textOf(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.BasicLit:
		text, _ := strconv.Unquote(e.Value)
		return text
	case *ast.BinaryExpr:
		return textOf(e.X) + textOf(e.Y)
	case *ast.Ident:
		if e.Obj != nil && e.Obj.Kind == ast.Con {
			spec := e.Obj.Decl.(*ast.ValueSpec)
			return textOf(spec.Values[slices.IndexFunc(spec.Names, func(name *ast.Ident) bool { return name.Name == e.Name })])
		}
	}
	return ""
}

// uses finds the calls of New and Errorf, and of the server's newProblem.
func uses(t *testing.T) (all []use) {
	eachCall(t, "..", func(at, function string, args []ast.Expr) {
		own := strings.HasPrefix(at, "../fault/")
		switch {
		case function == "fault.New", function == "newProblem":
			args = args[1:]
		case function != "fault.Errorf" && (!own || function != "Errorf"):
			return
		}
		if u := (use{at, textOf(args[0]), textOf(args[1]), len(args) - 2}); u.code != "" {
			all = append(all, u)
		} else if !strings.HasPrefix(at, "../server/problem.go") {
			t.Errorf("%s: write the code out, so that it can be checked", at)
		}
	})
	return all
}

const quoted = `("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "`[^`]*`)"

var (
	wording     = regexp.MustCompile(`"?([a-z0-9.-]+)"?: \{\s*en: ` + quoted + `,\s*ja: ` + quoted + `,?\s*\}`)
	placeholder = regexp.MustCompile(`\{(\w+)[|}]`)
	// commandLine matches a flag or a command.
	commandLine = regexp.MustCompile(`--[a-z]|nanashi (import|export|rare|sweep|key|open|serve)\b|openapi`)
	english     = regexp.MustCompile(`[a-z]{2,} [a-z]{2,} [a-z]{2,}`)
)

// wordings returns the English and the Japanese of each code.
func wordings(t *testing.T) map[string][]string {
	all := map[string][]string{}
	for _, path := range sourceFiles(t, "../../web/src", "roblems.ts") {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range wording.FindAllStringSubmatch(string(source), -1) {
			if all[found[1]] != nil {
				t.Errorf("%s: %s is worded twice", path, found[1])
			}
			all[found[1]] = found[2:]
		}
	}
	return all
}

func TestEveryFaultIsWordedInBothLanguages(t *testing.T) {
	worded, first := wordings(t), map[string]use{}
	for _, u := range uses(t) {
		if slices.Contains(neverOnAPage, u.code) {
			continue
		}
		if other, met := first[u.code]; met && other.format != u.format {
			t.Errorf("%s: %s has another message at %s: give this one a variant, as in %q", u.at, u.code, other.at, u.code+".something")
		}
		if first[u.code] = u; worded[u.code] == nil {
			t.Errorf("%s: %s needs an en and a ja in a problems.ts of web/src", u.at, u.code)
		}
		for _, text := range worded[u.code] {
			for _, name := range placeholder.FindAllStringSubmatch(text, -1) {
				if n, err := strconv.Atoi(name[1]); err != nil || n >= u.values {
					t.Errorf("%s: %s has %d values, which do not fit {%s} in %s", u.at, u.code, u.values, name[1], text)
				}
			}
		}
	}
	if len(first) < 300 {
		t.Errorf("only %d codes were found", len(first))
	}
	for code, texts := range worded {
		en, ja := texts[0], texts[1]
		if commandLine.MatchString(en+ja) || len(en) <= 2 || len(ja) <= 2 || english.MatchString(ja) {
			t.Errorf("%s must name a control, in each language: %s, %s", code, en, ja)
		}
	}
}

// A reader's error that is no fault would reach a page without its cause.
func TestReadersFailWithFaults(t *testing.T) {
	// These are for the command line alone, or are wrapped by faults.
	plain := regexp.MustCompile(`^\.\./format/(output/|column/rules\.go)`)
	wrapped := []string{"unsupported kind of file", "no column has the header", "the zip holds an SS-MIX2 storage"}
	eachCall(t, "../format", func(at, function string, args []ast.Expr) {
		if (function == "errors.New" || function == "fmt.Errorf") && !plain.MatchString(at) && !slices.Contains(wrapped, textOf(args[0])) {
			t.Errorf("%s: use fault.Errorf, and word its code in web/src/shared/fileProblems.ts", at)
		}
	})
}
