package replace

import (
	"regexp"
	"slices"
	"strings"

	"nanashi/internal/text"
)

// One text may hold several notes, and a PDF or a web page does not even leave a blank line
// between them. So any line may open another note, unless it plainly goes on with the last.
var (
	// goesOn opens a part of SOAP, a time of day, or an item of a list.
	goesOn = regexp.MustCompile(`^[ \t]*(?:[(<【\[]?[SOAP](?:/[OP])?[):>】\]. ]|\d\d?(?::\d\d|時)|[・●○*-] ?[^-*・●○\s]|[#→⇒])`)
	// besideTitle is what may follow a date that is the title of the next line: a time, a ward, a writer.
	besideTitle = regexp.MustCompile(`^[^。]{0,20}$`)
	// nextColumn parts the texts that stand side by side on a page.
	nextColumn = strings.NewReplacer("。\t", "。\n", ".\t", ".\n")
)

// numberNotes gives the same number to the mentions that are certainly of one note.
func (a *surroundings) numberNotes() {
	mentions := a.timeline.mentions
	if !slices.ContainsFunc(mentions, func(m mention) bool { return m.lone }) {
		return // Nothing asks.
	}
	var reading text.Reading // Of the whole field, since a part does not show where its margin is.
	for i := range mentions {
		m := &mentions[i]
		if i == 0 || mentions[i-1].field != m.field {
			reading, m.note = text.Read(a.record.Fields[m.field].Text), i
			continue
		}
		earlier := mentions[i-1]
		start, end := reading.Cover(earlier.span.End, m.span.Start)
		if m.note = i; inOneNote(earlier, *m, string(reading.Runes[start:end])) {
			m.note = earlier.note
		}
	}
}

func inOneNote(earlier, later mention, between string) bool {
	lines := strings.Split(nextColumn.Replace(between), "\n")
	last := len(lines) - 1
	for i := 1; i <= last; i++ {
		switch {
		case goesOn.MatchString(lines[i]):
		case i == last && later.lone && later.heads: // The next day of a diary.
		case i == 1 && earlier.heads && besideTitle.MatchString(lines[0]) && (i == last || strings.TrimSpace(lines[i]) != ""):
		default:
			return false
		}
	}
	return true
}
