package record

// Output is a field after replacement.
type Output struct {
	Text         string        `json:"text"`
	Replacements []Replacement `json:"replacements" nullable:"false"`
}

// A Replacement ties a span of the original to what stands in its place.
type Replacement struct {
	Span Span `json:"span"`
	// Start and End are code points of the output, and equal after a deletion.
	Start int `json:"start"`
	End   int `json:"end"`
	// Person numbers the people and facilities of the subject from 1, and Role is patient, family,
	// doctor, nurse or staff if the records tell it.
	Person int    `json:"person,omitempty"`
	Role   string `json:"role,omitempty"`
	// Doubtful is set for a number that got a tag because it may be a measurement.
	Doubtful bool `json:"-"`
	// Level is that to which a group plan generalised it further, if one did.
	Level string `json:"-"`
}

// Put makes r ready for a writer, by putting the outputs into its fields.
func (r *Record) Put(outputs []Output) {
	r.Edits = make([][]Edit, len(outputs))
	for i, o := range outputs {
		r.Fields[i].Text = o.Text
		for _, made := range o.Replacements {
			r.Edits[i] = append(r.Edits[i], Edit{Start: made.Span.Start, End: made.Span.End, NewStart: made.Start, NewEnd: made.End})
		}
	}
}
