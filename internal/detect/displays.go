package detect

import (
	"slices"
	"strings"

	"nanashi/internal/format/column"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// examineDisplay asks more of the model than free text does. A list's entry has no context,
// and many read like a name: White, Christian, a maker of vaccines.
func (d *Detector) examineDisplay(display string) []record.Span {
	p := &passage{runes: text.Fold(display).Runes}
	return slices.DeleteFunc(d.examineText(nil, display), func(span record.Span) bool {
		if span.Reason != record.ByModel || !span.Label.IsIdentifier() || p.hasTitle(span) {
			return false
		}
		written := p.textOf(span)
		loneWord := !strings.ContainsFunc(written, text.IsJapanese) && !strings.Contains(written, " ")
		return span.Score < confident || loneWord || span.Len() == len(p.runes) && !column.IsPersonName(written)
	})
}

// NeedsReading reports whether a record has free text, or an identifier in a code's display.
func NeedsReading(r record.Record, findings record.Findings) bool {
	for i, f := range r.Fields {
		if f.IsProse() || f.Kind == record.KindDisplay && f.Treatment.Examined() && i < len(findings) && len(findings[i]) > 0 &&
			slices.ContainsFunc(read(f.Text, findings[i]).settle(nil), func(s record.Span) bool { return s.Label.IsIdentifier() }) {
			return true
		}
	}
	return false
}
