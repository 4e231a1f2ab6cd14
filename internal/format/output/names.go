package output

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"nanashi/internal/format/layout"
)

// maxStem leaves room for a counter and an extension within the 255 bytes that
// file systems allow a name.
const maxStem = 220

// reservedName matches the devices of Windows, and the papers of a release.
var reservedName = regexp.MustCompile(`(?i)^(CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[0-9¹²³]|` + layout.ReleaseStem + `) *(\.|$)`)

// Names hands out paths that are legal on Windows and distinct on every file
// system. Its zero value is ready to use.
type Names struct {
	// uses counts how often each path was asked for, in its compared form.
	uses map[string]int
}

// Claim returns a path in folder, as close to stem+extension as it can be, that
// it has not returned before. It does not look at the disk.
func (n *Names) Claim(folder, stem, extension string) string {
	if n.uses == nil {
		n.uses = map[string]int{}
	}
	stem = legalStem(stem)
	extension = strings.TrimRight(strings.Map(legalRune, extension), ". ")
	path := filepath.Join(folder, stem+extension)
	wanted := compared(path)
	for n.uses[compared(path)] > 0 {
		n.uses[wanted]++
		path = filepath.Join(folder, stem+"-"+strconv.Itoa(n.uses[wanted])+extension)
	}
	n.uses[compared(path)] = 1
	return path
}

// compared makes equal the names that Windows or macOS take for one.
func compared(path string) string { return strings.ToUpper(norm.NFC.String(path)) }

func legalStem(stem string) string {
	stem = strings.Map(legalRune, stem)
	if len(stem) > maxStem {
		stem = strings.ToValidUTF8(stem[:maxStem], "")
	}
	// A leading dot would hide the file, and Windows drops a trailing one.
	stem = strings.Trim(stem, ". ")
	switch {
	case stem == "":
		return "unnamed"
	case reservedName.MatchString(stem):
		return "_" + stem
	}
	return stem
}

func legalRune(r rune) rune {
	if unicode.IsControl(r) || r == unicode.ReplacementChar || strings.ContainsRune(`<>:"/\|?*`, r) {
		return '_'
	}
	return r
}
