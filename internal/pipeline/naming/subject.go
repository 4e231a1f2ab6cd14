package naming

import (
	"regexp"
	"slices"
	"strings"

	"nanashi/internal/format"
	"nanashi/internal/lang/calendar"
	"nanashi/internal/text"
)

var (
	idToken = regexp.MustCompile(`(?:^|[^a-z\d])((?:patient|pt|id|mrn|no|患者|カルテ|番号|顧客|customer)[-_ .]?)?([a-z]{0,2}\d{4,}(?:-\d+)*)(?:$|[^a-z\d])`)
	// batchWord shows that a number counts deliveries, which hold many people.
	batchWord = regexp.MustCompile(`batch|export|extract|backup|dump|job|run|part|te?mp|vol|抽出|出力`)
)

// Subject returns the patient's or customer's ID in the folders and name of a file, as an ID
// column would give it, or "". A number counts wherever it stands in the name of a document,
// but a table may hold many people, so its name must open with the number or caption it.
func Subject(place []string, document bool) string {
	var fallback string
	for i, name := range unescapePartitions(place) {
		last := i == len(place)-1
		if last {
			name = strings.TrimSuffix(name, format.Ext(name))
		} else if cell, ok := partitionOf(name); ok {
			if cell.Subject != "" {
				return cell.Subject
			}
			continue // Its header says that the number is something else.
		}
		id, plain := idIn(name)
		if plain {
			return id // The outermost, since an order's number may follow inside.
		}
		if fallback == "" && (document || !last) {
			fallback = id
		}
	}
	return fallback
}

// FolderSubject returns the ID that opens the name of a folder, or "".
func FolderSubject(name string) string {
	if id, plain := idIn(name); plain {
		return id
	}
	return ""
}

// idIn returns the first ID in a name, and whether it opens the name or has a caption.
func idIn(name string) (id string, plain bool) {
	name = strings.ToLower(text.FoldString(name))
	for at := 0; ; {
		m := idToken.FindStringSubmatchIndex(name[at:])
		if m == nil {
			return "", false
		}
		token, captioned := name[at+m[4]:at+m[5]], m[2] >= 0
		// 10234567-20240418 is an ID and a date.
		parts := strings.Split(token, "-")
		if date := slices.IndexFunc(parts, isDate); date > 0 {
			token = strings.Join(parts[:date], "-")
		}
		if captioned || len(token) > 4 && !isDate(token) && !isDate(parts[0]) && !batchWord.MatchString(name[:at+m[4]]) {
			return token, captioned || at+m[4] == 0 || isDate(strings.Trim(name[:at+m[4]], "-_ "))
		}
		at += m[4] + len(parts[0])
	}
}

var dateLike = regexp.MustCompile(`^(?:(?:19|20)\d\d(?:-.*|\d\d|\d{4}|\d{8}|\d{10})?|[rh]?[0-2]\d[01]\d[0-3]\d)$`)

func isDate(token string) bool {
	if !dateLike.MatchString(token) {
		return false
	}
	_, ok := calendar.Read(token, true)
	return ok || len(token) == 4
}
