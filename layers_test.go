package nanashi_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// mayNotUse lists, for a folder of internal, those that none of its packages may reach by any chain of imports.
var mayNotUse = map[string]string{
	"record":   "text lang fault format detect replace pipeline store workbench server",
	"text":     "lang format detect replace pipeline store workbench server",
	"lang":     "format detect replace pipeline store workbench server",
	"format":   "detect replace pipeline store workbench server",
	"detect":   "replace pipeline store workbench server",
	"replace":  "detect pipeline store workbench server",
	"pipeline": "store workbench server",
	"store":    "detect replace pipeline server",
}

func TestLayers(t *testing.T) {
	if folders, err := os.ReadDir("internal"); err != nil || len(folders) > 14 {
		t.Errorf("internal has %d folders: %v", len(folders), err)
	}
	listed, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}} `, "./internal/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	met := map[string]bool{}
	for line := range strings.Lines(string(listed)) {
		name, used, _ := strings.Cut(line, " ")
		folder := strings.Split(name, "/")[2]
		for other := range strings.FieldsSeq(mayNotUse[folder]) {
			if met[folder] = true; strings.Contains(used, "nanashi/internal/"+other+" ") || strings.Contains(used, "nanashi/internal/"+other+"/") {
				t.Errorf("%s depends on %s", name, other)
			}
		}
	}
	if len(met) != len(mayNotUse) {
		t.Errorf("only these layers exist: %v", met)
	}
}
