package text

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/ikawaha/kagome-dict/ipa"
)

var update = flag.Bool("update", false, "write names.txt and dictionary.bin")

func TestNamesFileIsTheDictionarys(t *testing.T) {
	var want strings.Builder
	for id, kind := range whole().kinds {
		if entry := whole().Contents[id]; kind&(Surname|GivenName) != 0 {
			fmt.Fprintln(&want, entry[ipa.BaseForm-ipa.POSHierarchy], entry[ipa.Reading-ipa.POSHierarchy])
		}
	}
	if *update {
		if err := os.WriteFile("names.txt", []byte(want.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if namesFile != want.String() {
		t.Error("names.txt is stale: run go generate ./internal/text")
	}
}
