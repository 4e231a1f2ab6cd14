package pipeline

import (
	"cmp"
	"slices"

	"nanashi/internal/detect"
	"nanashi/internal/format/column"
	"nanashi/internal/record"
)

// gather has a record's values sought in everybody's text, and avoided by surrogates.
func (r *run) gather(values []record.Value, rank int64) {
	if r.index == nil {
		return
	}
	for _, v := range values {
		if r.index.Add(v, machineTrust(v), rank); r.Table.UsesSurrogates() {
			r.Tokens.Real().Add(v.Label, v.Text)
		}
	}
}

func machineTrust(v record.Value) detect.Trust {
	if v.Stated {
		return detect.ByStatement
	}
	return detect.ByGuess
}

// learn gives an owner the values of a spooled record.
func (r *run) learn(owner *detect.Owner, e entry) {
	for _, v := range decodeValues(e.body) {
		if r.index == nil {
			owner.Known.Add(v)
		} else {
			owner.Add(v, machineTrust(v))
		}
	}
}

// newOwner starts with what a mapping knows of a subject.
func (r *run) newOwner(subject string) *detect.Owner {
	owner := r.index.NewOwner()
	for _, v := range r.mapped[subject] {
		owner.Add(v, machineTrust(v))
	}
	return owner
}

// ownerAt returns the subject whose last record is at an offset.
func (r *run) ownerAt(last int64) (owner *detect.Owner, err error) {
	err = r.spool.chain(last, func(e entry) bool {
		if owner == nil {
			owner = r.newOwner(decodeSubject(e.body))
		}
		r.learn(owner, e)
		return true
	})
	return cmp.Or(owner, r.index.NewOwner()), err
}

func (r *run) ownerOfHeading(subject string) (*detect.Owner, error) {
	if subject == "" || subject == r.headingSubject {
		return r.headingOwner, nil
	}
	r.headingSubject = subject
	return r.ownerAt(r.inHeadings[subject])
}

// sweep returns the known identifiers that marks leave readable, and that the table hides.
func (r *run) sweep(owner *detect.Owner, rec record.Record, findings record.Findings, marks [][]record.Span) [][]record.Span {
	if r.index == nil {
		return nil
	}
	matches := r.Detector.Sweep(owner, rec, findings, marks)
	for i := range matches {
		runes := []rune(rec.Fields[i].Text)
		matches[i] = slices.DeleteFunc(matches[i], func(m record.Span) bool { return !r.Changes(rec.Subject, string(runes[m.Start:m.End]), m.Label) })
	}
	return matches
}

// spareKept drops the matches in the columns that the user has said to keep.
func (row *row) spareKept() {
	for i := range row.matches {
		if f := row.record.Fields[i]; f.Treatment == record.Keep && row.source.reasons[columnKey{f.Column, record.Keep}] == column.ByRule {
			row.matches[i] = nil
		}
	}
}
