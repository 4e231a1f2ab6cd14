package marker

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"testing"
)

func TestFindSeesThroughEncodings(t *testing.T) {
	for _, name := range []string{Japanese, Latin, strings.ToLower(Latin), "Smith"} {
		for _, before := range []string{"", "a", "ab"} {
			text := before + name + "."
			twice, _ := json.Marshal(strconv.QuoteToASCII(text))
			for _, written := range []string{
				text, strings.ToUpper(text), string(twice), url.PathEscape(text), strconv.QuoteToASCII(text), fmt.Sprintf("%X", text), fmt.Sprintf("%d", []byte(text)),
				base64.StdEncoding.EncodeToString([]byte(text)), base64.RawURLEncoding.EncodeToString([]byte(text)),
			} {
				if found := Find(written) != ""; found == (name == "Smith") {
					t.Errorf("%s: found is %t", written, found)
				}
			}
		}
	}
}
