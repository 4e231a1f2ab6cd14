package replace

import (
	"strings"
	"time"

	"nanashi/internal/lang/calendar"
	"nanashi/internal/record"
)

// This file tells whoever puts the originals back how replacements are written.

// LinkedLength is that of a token that derives from the key.
const LinkedLength = linkedLength

// TagWords returns the English word of a tag for each word that a tag may have, all in lower case.
func TagWords() map[string]string {
	words := map[string]string{}
	add := func(japanese, english string) {
		english = strings.ToLower(english)
		if words[english] = english; japanese != "" {
			words[japanese] = english
		}
	}
	for _, label := range record.IdentifierLabels {
		add(japaneseTags[label], string(label))
	}
	for _, pair := range roleTags {
		add(pair[0], pair[1])
	}
	return words
}

// DayZero returns the date for the Days of a mapping's row that the operation days wrote.
func DayZero(days int) calendar.Date { return epoch.Add(days) }

// UnshiftTime undoes the shift of a value of record.KindTime. It is empty if the value cannot be read.
func UnshiftTime(value string, days int) string {
	return rewriteTime(value, func(date time.Time, layout, rest string) string {
		if strings.HasSuffix(layout, "02") {
			return date.AddDate(0, 0, days).Format(layout) + rest
		}
		back := moveBack(date, layout, days)
		return date.AddDate(date.Year()-back.Year(), int(date.Month()-back.Month()), 0).Format(layout) + rest
	})
}
