package store

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"nanashi/internal/workbench/audit"
)

// TestEveryAuditActionHasAName follows the action of each call of audit back to its literals.
func TestEveryAuditActionHasAName(t *testing.T) {
	names, err := os.ReadFile("../../web/src/audit/actions.ts")
	if err != nil {
		t.Fatal(err)
	}
	source := parseStore(t)
	actions := source.passedTo("audit", 1)
	if len(actions) < 60 {
		t.Errorf("only %d actions were found", len(actions))
	}
	for _, action := range actions {
		if !regexp.MustCompile(`(?m)^  "?` + regexp.QuoteMeta(action) + `"?: \{ en: ".+", ja: ".+" \}`).Match(names) {
			t.Errorf("%s has no name in audit/actions.ts", action)
		}
	}
}

func TestEveryKeyOfADetailHasWords(t *testing.T) {
	words, err := os.ReadFile("../../web/src/audit/details.ts")
	if err != nil {
		t.Fatal(err)
	}
	keys := 0
	for _, declaration := range parseStore(t).declarations {
		for node := range ast.Preorder(declaration) {
			call, ok := node.(*ast.CallExpr)
			if !ok || !slices.Contains([]string{"audit", "reviseSetup", "writeCheckpoint"}, nameOf(call.Fun)) {
				continue
			}
			for _, key := range regexp.MustCompile(`[" ](\w+)=`).FindAllStringSubmatch(types.ExprString(call.Args[len(call.Args)-1]), -1) {
				if keys++; !regexp.MustCompile(`(?m)^  "?` + key[1] + `[:=]`).Match(words) {
					t.Errorf("%s= has no words in audit/details.ts", key[1])
				}
			}
		}
	}
	if keys < 25 {
		t.Errorf("only %d keys were found", keys)
	}
}

type storeSource struct {
	*testing.T
	files        *token.FileSet
	declarations []ast.Decl
}

func parseStore(t *testing.T) storeSource {
	s := storeSource{T: t, files: token.NewFileSet()}
	paths, _ := filepath.Glob("*.go") // The pattern is valid.
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(s.files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		s.declarations = append(s.declarations, file.Decls...)
	}
	return s
}

func nameOf(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	}
	return ""
}

// passedTo returns the strings that calls of a function give as one of its arguments.
func (s storeSource) passedTo(function string, argument int) (values []string) {
	for _, declaration := range s.declarations {
		for node := range ast.Preorder(declaration) {
			if call, ok := node.(*ast.CallExpr); ok && nameOf(call.Fun) == function {
				found := s.valuesOf(call.Args[argument], declaration.(*ast.FuncDecl))
				if len(found) == 0 {
					s.Errorf("%s: cannot tell which action this is", s.files.Position(call.Pos()))
				}
				values = append(values, found...)
			}
		}
	}
	return values
}

func (s storeSource) valuesOf(e ast.Expr, in *ast.FuncDecl) (values []string) {
	switch e := e.(type) {
	case *ast.BasicLit:
		value, _ := strconv.Unquote(e.Value)
		return []string{value}
	case *ast.SelectorExpr:
		if e.Sel.Name == "CheckpointAction" {
			return []string{audit.CheckpointAction}
		}
	case *ast.CallExpr:
		if nameOf(e.Fun) == "string" {
			return s.declared("ExportKind", in)
		}
	case *ast.IndexExpr:
		return s.valuesOf(e.X, in)
	case *ast.CompositeLit:
		for _, element := range e.Elts {
			values = append(values, s.valuesOf(element.(*ast.KeyValueExpr).Value, in)...)
		}
	case *ast.Ident:
		var parameters []string
		for _, field := range in.Type.Params.List {
			for _, name := range field.Names {
				parameters = append(parameters, name.Name)
			}
		}
		if i := slices.Index(parameters, e.Name); i >= 0 {
			return s.passedTo(in.Name.Name, i)
		}
		for node := range ast.Preorder(in) {
			if assign, ok := node.(*ast.AssignStmt); ok {
				if i := slices.IndexFunc(assign.Lhs, func(left ast.Expr) bool { return nameOf(left) == e.Name }); i >= 0 && i < len(assign.Rhs) {
					values = append(values, s.valuesOf(assign.Rhs[i], in)...)
				}
			}
		}
		return append(values, s.declared(e.Name, in)...)
	}
	return values
}

// declared returns the values of the package's constants and variables that have a name or a type.
func (s storeSource) declared(name string, in *ast.FuncDecl) (values []string) {
	for _, declaration := range s.declarations {
		if group, ok := declaration.(*ast.GenDecl); ok {
			for _, spec := range group.Specs {
				if spec, ok := spec.(*ast.ValueSpec); ok && (spec.Names[0].Name == name || nameOf(spec.Type) == name) {
					values = append(values, s.valuesOf(spec.Values[0], in)...)
				}
			}
		}
	}
	return values
}
