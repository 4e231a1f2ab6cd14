package archive

import (
	"archive/zip"
	"io"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"nanashi/internal/format/charset"
)

// pathsOf gives each entry its path, or "" for a folder.
func pathsOf(entries []*zip.File, encoding string) ([]string, error) {
	const markedUTF8 = 0x800
	names := make([]string, len(entries))
	var unmarked []int
	var raw []string
	for i, entry := range entries {
		names[i] = controls.ReplaceAllString(entry.Name, "_")
		if entry.Flags&markedUTF8 == 0 && strings.ContainsFunc(entry.Name, func(r rune) bool { return r >= utf8.RuneSelf }) {
			unmarked, raw = append(unmarked, i), append(raw, names[i])
		}
	}
	decoded, err := decode(raw, encoding)
	if err != nil {
		return nil, err
	}
	for n, i := range unmarked {
		names[i] = decoded[n]
	}
	for i, name := range names {
		names[i] = confine(name)
	}
	return names, nil
}

// decode takes all names at once, since one alone may be too short to show a wrong encoding.
func decode(names []string, encoding string) ([]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	r, err := charset.NewReader(strings.NewReader(strings.Join(names, "\n")), encoding)
	if err != nil {
		return nil, err
	}
	all, err := io.ReadAll(r)
	decoded := strings.Split(string(all), "\n")
	if err != nil || len(decoded) != len(names) || r.Encoding == charset.UTF16LE || r.Encoding == charset.UTF16BE {
		return nil, ErrNames
	}
	return decoded, nil
}

var (
	controls = regexp.MustCompile(`[\x00-\x1f]`)
	drive    = regexp.MustCompile(`^[A-Za-z]:`)
)

// confine comes after decoding, since the second byte of 表 or ソ in CP932 is that of a backslash.
// macOS writes が as two characters, which are joined.
func confine(name string) string {
	name = strings.ReplaceAll(norm.NFC.String(strings.ToValidUTF8(name, "_")), `\`, "/")
	if strings.HasSuffix(name, "/") {
		return ""
	}
	return path.Clean("/" + drive.ReplaceAllString(name, ""))[1:]
}
