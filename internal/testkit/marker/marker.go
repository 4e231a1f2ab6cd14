// Package marker has the names that tests send through the product, and finds them where they must not be.
package marker

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// The names are fictional, and in no dictionary.
const (
	Japanese = "鴉羽根霧絵"
	Latin    = "Quillfeather"
	Both     = Japanese + " " + Latin
)

// Names has each name.
var Names = []string{Japanese, Latin}

// searchedBytes is how much of a name's beginning counts, since a message may cut it short.
const searchedBytes = 9

// plain drops backslashes, so that a text may be escaped any number of times.
func plain(text string) string { return strings.ToLower(strings.ReplaceAll(text, `\`, "")) }

var forms = sync.OnceValue(func() (all []string) {
	for _, name := range []string{Japanese, Latin, strings.ToLower(Latin), strings.ToUpper(Latin)} {
		part := name[:searchedBytes]
		spaced := fmt.Sprintf("% x", part)
		all = append(all, part, url.QueryEscape(part), strings.Trim(fmt.Sprintf("%+q", part), `"`),
			fmt.Sprintf("%x", part), spaced, strings.ReplaceAll(spaced, " ", `\x`), strings.Trim(fmt.Sprintf("%d", []byte(part)), "[]"))
		// Whatever comes before a name, one of these begins a group of three bytes.
		for skip := range 3 {
			aligned := []byte(name[skip : skip+searchedBytes])
			all = append(all, base64.StdEncoding.EncodeToString(aligned), base64.URLEncoding.EncodeToString(aligned))
		}
	}
	for i, form := range all {
		all[i] = plain(form)
	}
	slices.Sort(all)
	return slices.Compact(all)
})

// Find returns the surroundings of a name in text, or "". It sees through letter
// case, the escapes of JSON, URLs and Go, base64, hexadecimal and printed bytes.
func Find(text string) string {
	const around = 120
	text = plain(text)
	for _, form := range forms() {
		if at := strings.Index(text, form); at >= 0 {
			return strings.ToValidUTF8(text[max(at-around, 0):min(at+around, len(text))], "")
		}
	}
	return ""
}
