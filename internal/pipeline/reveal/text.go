package reveal

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"nanashi/internal/lang/names"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// Revealed is a text with its originals back. Offsets are code points of Text.
type Revealed struct {
	Text     string     `json:"text"`
	Restored []Restored `json:"restored" nullable:"false"`
	Unplaced []Unplaced `json:"unplaced" nullable:"false"`

	// edits ties each of Restored to what it replaced.
	edits []record.Replacement
}

// Restored is where an original stands again.
type Restored struct {
	Start int          `json:"start"`
	End   int          `json:"end"`
	Label record.Label `json:"label"`
}

// Unplaced is what looks like a replacement, and has no certain original. Text is as it came, and never an original.
type Unplaced struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
	Why   Why    `json:"why"`
}

// Why is one of the codes below.
type Why = string

// The reasons. Under all but the last, the text stays as it is.
const (
	// Unknown is a tag that the mapping does not have, or not for this subject.
	Unknown Why = "unknown"
	// SeveralSubjects needs to be told whose text it is.
	SeveralSubjects Why = "several-subjects"
	// SeveralOriginals replaced different things.
	SeveralOriginals Why = "several-originals"
	// Doubtful may as well be an ordinary letter, word or number.
	Doubtful Why = "doubtful"
	// DateNotInMapping was moved like the subject's other dates, from which it was presumably reckoned.
	DateNotInMapping Why = "date-not-in-mapping"
)

// A line is one of a field, folded.
type line struct {
	runes []rune
	// offset is where it starts in the folded field.
	offset   int
	japanese bool
	// dates is filled on first use, and told is whom the line names.
	dates []record.Span
	told  holder
	*field
}

// A field is a text with what its place in a record says of it.
type field struct {
	text   string
	folded text.Folded
	lines  []*line
	// label is set in a column of identifiers, isKept in one of values, and isCaption for a header or a key.
	label                     record.Label
	isKept, isCaption, isCell bool
	// isUnowned is set for a heading or a file's name, which the mapping has under no subject.
	isUnowned bool
	// mayBeDays is set under a header that suggests dates, over values that do not.
	mayBeDays bool
	slot      slot
}

// A find is a stretch of a line that may be a replacement. Without a key it is a date by its shape.
type find struct {
	start, end int
	key        string
	// entries is set for a phrase.
	entries  []*entry
	doubtful bool
}

func newField(s string) *field {
	f := &field{text: s, folded: text.Fold(s)}
	for runes, start := f.folded.Runes, 0; start < len(runes); {
		length := slices.Index(runes[start:], '\n')
		if length < 0 {
			length = len(runes) - start
		}
		if l := runes[start : start+length]; length > 0 {
			f.lines = append(f.lines, &line{runes: l, offset: start, japanese: slices.ContainsFunc(l, text.IsJapanese), field: f})
		}
		start += length + 1
	}
	return f
}

// isWhole reports whether a find is all of a cell.
func (l *line) isWhole(f find) bool {
	return l.isCell && len(l.lines) == 1 && skip(l.runes, 0, 1, " ") == f.start && skip(l.runes, f.end, 1, " ") == len(l.runes)
}

// Text reveals one text. given, which may be nil, is the subject of the lines that name none.
func (x *Index) Text(s string, given *Subject) Revealed {
	f := newField(s)
	told := x.listen(f, holder{})
	return x.reveal(f, func(l *line) *Subject { return cmp.Or(l.told.one(), given, told.one(), x.sole) })
}

// listen notes whom each line of a field names, and adds them to those so far.
func (x *Index) listen(f *field, so holder) holder {
	if len(x.subjects) < 2 {
		return so
	}
	for _, l := range f.lines {
		finds := apart(append(x.findTags(l), x.findPhrases(l, nil)...))
		l.told, so = x.told(finds, holder{}), x.told(finds, so)
	}
	return so
}

// apart sorts finds, and keeps the first and longest of those that overlap.
func apart(finds []find) []find {
	slices.SortStableFunc(finds, func(a, b find) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var read int
	return slices.DeleteFunc(finds, func(f find) bool {
		if f.start < read {
			return true
		}
		read = f.end
		return false
	})
}

func (x *Index) reveal(f *field, subjectOf func(*line) *Subject) Revealed {
	w := newWriter(f.text)
	for _, l := range f.lines {
		s := subjectOf(l)
		if unowned := x.subjects[""]; l.isUnowned && unowned != nil && len(x.pool(unowned).entries) > 0 {
			s = unowned
		}
		finds := append(x.findTags(l), x.findPhrases(l, s)...)
		if x.shifts && !l.isKept {
			finds = append(finds, l.findDates()...)
		}
		if whole := strings.TrimSpace(string(l.runes)); x.counts && (l.label == record.Date || l.mayBeDays) && len(l.lines) == 1 {
			if _, err := strconv.Atoi(whole); err == nil && (l.label == record.Date || s == nil || s.wroteDays(whole) != nil) {
				start := skip(l.runes, 0, 1, " ")
				finds = []find{{start: start, end: start + len(whole), key: tagMark + dayWord + whole}}
			}
		}
		finds = apart(finds)
		to := l.slotFor(finds)
		for _, found := range finds {
			start, end := f.folded.Original(l.offset+found.start, l.offset+found.end)
			if l.isWhole(found) && l.label != "" {
				to = f.slot
			}
			original, label, why := x.place(l, found, w.slice(start, end), s, to)
			w.put(start, end, original, label, why)
		}
	}
	return w.finish()
}

// slotFor prefers a name in Latin letters where the words around the finds are English.
func (l *line) slotFor(finds []find) slot {
	var read int
	var latin bool
	for _, f := range append(slices.Clip(finds), find{start: len(l.runes)}) {
		between := l.runes[read:f.start]
		if slices.ContainsFunc(between, text.IsJapanese) {
			return slot{script: names.Kanji}
		}
		read, latin = f.end, latin || slices.ContainsFunc(between, unicode.IsLower)
	}
	if latin {
		return slot{script: names.Latin}
	}
	return slot{script: names.Kanji}
}

// place returns the original of a find in a subject's text, or why there is none. s is nil if nothing tells it.
func (x *Index) place(l *line, f find, written string, s *Subject, to slot) (original string, label record.Label, why Why) {
	if t, ok := x.tokens[f.key]; ok {
		return t.original, record.ID, ""
	}
	number, isDay := strings.CutPrefix(f.key, tagMark+dayWord)
	if isDay = isDay && len(f.key) < len(tagMark)+len(dayWord)+9; isDay || f.key == "" {
		switch {
		case s == nil && f.doubtful:
			why = Doubtful
		case s == nil:
			why = SeveralSubjects
		case isDay:
			original, why = s.countedDay(number, l.isWhole(f))
		default:
			original, why = s.unshift(written, l.japanese, f.doubtful)
		}
		return original, record.Date, why
	}
	h, entries := x.holders[f.key], f.entries
	if h.first != nil && h.first.how == keyed && x.candidates(f.key, s) == nil {
		s = h.subject // It is the same in everybody's records.
	}
	if entries == nil {
		entries = x.candidates(f.key, s)
	}
	switch {
	case f.doubtful:
		return "", "", Doubtful
	case len(entries) == 0:
		return "", "", Unknown
	case s == nil && h.several && x.shared == nil && h.first.how != keyed:
		return "", "", SeveralSubjects
	}
	if original, ok := originalOf(entries, to); ok {
		return original, entries[0].label, ""
	}
	return "", "", SeveralOriginals
}

// A writer copies a text, with the originals that it is given in order.
type writer struct {
	source        string
	runes         []rune
	out           strings.Builder
	read, written int
	result        Revealed
}

func newWriter(source string) *writer {
	return &writer{source: source, result: Revealed{Restored: []Restored{}, Unplaced: []Unplaced{}}}
}

func (w *writer) slice(start, end int) string {
	if w.runes == nil {
		w.runes = []rune(w.source)
	}
	return string(w.runes[start:end])
}

func (w *writer) put(start, end int, original string, label record.Label, why Why) {
	if original == "" && why == "" || start < w.read {
		return
	}
	was := w.slice(start, end)
	now := cmp.Or(original, was)
	w.out.WriteString(w.slice(w.read, start) + now)
	from := w.written + start - w.read
	w.read, w.written = end, from+utf8.RuneCountInString(now)
	if r := &w.result; original != "" {
		r.Restored = append(r.Restored, Restored{from, w.written, label})
		r.edits = append(r.edits, record.Replacement{Span: record.Span{Start: start, End: end, Label: label}, Start: from, End: w.written})
	}
	if why != "" {
		w.result.Unplaced = append(w.result.Unplaced, Unplaced{from, w.written, was, why})
	}
}

func (w *writer) finish() Revealed {
	if w.result.Text = w.source; w.read > 0 {
		w.result.Text = w.out.String() + w.slice(w.read, len(w.runes))
	}
	return w.result
}
