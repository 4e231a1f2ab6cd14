package replace

import "nanashi/internal/record"

// Put makes r ready for a writer, by putting the outputs into its fields.
func Put(r *record.Record, outputs []Output) {
	r.Edits = make([][]record.Edit, len(outputs))
	for i, o := range outputs {
		r.Fields[i].Text = o.Text
		for _, made := range o.Replacements {
			r.Edits[i] = append(r.Edits[i], record.Edit{Start: made.Span.Start, End: made.Span.End, NewStart: made.Start, NewEnd: made.End})
		}
	}
}
