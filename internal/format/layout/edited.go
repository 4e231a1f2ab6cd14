package layout

import (
	"sort"

	"nanashi/internal/record"
)

// An EditedText is a field after replacement, for a writer that lays it back over the
// places of the original. Its methods take offsets in the original.
type EditedText struct {
	runes   []rune
	edits   []record.Edit
	dropped bool
	// placed has the replacements that Between has given out.
	placed map[int]bool
}

// NewEditedText returns a field of r, which was read with length code points. It
// reports false if r.Edits does not account for the field's text.
func NewEditedText(r record.Record, field, length int) (*EditedText, bool) {
	t := &EditedText{runes: []rune(r.Fields[field].Text), dropped: r.Fields[field].Treatment == record.Drop, placed: map[int]bool{}}
	if field < len(r.Edits) {
		t.edits = r.Edits[field]
	}
	return t, t.dropped || t.moved(length, len(t.edits)) == len(t.runes)
}

// moved returns where an offset, which follows that many edits, now is.
func (t *EditedText) moved(offset, edits int) int {
	if edits == 0 {
		return offset
	}
	last := t.edits[edits-1]
	return offset - last.End + last.NewEnd
}

// editsBefore counts the edits that end by an offset.
func (t *EditedText) editsBefore(offset int) int {
	return sort.Search(len(t.edits), func(i int) bool { return t.edits[i].End > offset })
}

// Touches reports whether any of a stretch was replaced.
func (t *EditedText) Touches(start, end int) bool {
	i := t.editsBefore(start)
	return t.dropped || i < len(t.edits) && t.edits[i].Start < end
}

// Between returns what now stands in a stretch. A replacement goes whole to the
// first stretch that it overlaps, and so takes that one's place and formatting.
func (t *EditedText) Between(start, end int) string {
	if t.dropped || start == end {
		return ""
	}
	var out []rune
	at, i := start, t.editsBefore(start)
	for ; i < len(t.edits) && t.edits[i].Start < end; i++ {
		e := t.edits[i]
		if at < e.Start {
			out = append(out, t.runes[t.moved(at, i):e.NewStart]...)
		}
		// A stretch may be asked for many times, as the name of a document's author is.
		if e.Start >= start || !t.placed[i] {
			out, t.placed[i] = append(out, t.runes[e.NewStart:e.NewEnd]...), true
		}
		at = e.End
	}
	if at < end {
		out = append(out, t.runes[t.moved(at, i):t.moved(end, i)]...)
	}
	return string(out)
}
