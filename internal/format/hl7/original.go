package hl7

import (
	"encoding/json"
	"strings"

	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

// SpreadNames has the writer spread each of a record's outputs that is a whole name over the family
// name and the empty component after it. A tag took the place of both.
func SpreadNames(r *record.Record, outputs []record.Output) error {
	var f frame
	if json.Unmarshal(r.Frame, &f) != nil || !f.Delimiters.valid() {
		return layout.ErrFrame
	}
	var shape []byte
	for i, field := 0, 0; i < len(f.Shape); i++ {
		b := f.Shape[i]
		if shape = append(shape, b); b != valueMark && b != firstMark && b != unwrittenMark {
			continue
		} else if field == len(outputs) {
			return layout.ErrFrame
		}
		isName := r.Fields[field].Treatment == record.Treatment(record.Name) && len(outputs[field].Replacements) == 1 && strings.Contains(outputs[field].Text, " ")
		after, hasComponent := strings.CutPrefix(f.Shape[i+1:], f.Delimiters.component())
		if field++; b == valueMark && isName && hasComponent && !strings.HasPrefix(after, string(valueMark)) {
			shape[len(shape)-1] = firstMark
			shape, i = append(shape, f.Shape[i+1], restMark), i+1
		}
	}
	var err error
	f.Shape = string(shape)
	r.Frame, err = json.Marshal(f)
	return err
}
