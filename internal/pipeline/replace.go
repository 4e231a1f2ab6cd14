package pipeline

import (
	"slices"
	"unicode/utf8"

	"nanashi/internal/detect"
	"nanashi/internal/format/layout"
	"nanashi/internal/pipeline/naming"
	"nanashi/internal/record"
	"nanashi/internal/replace"
)

// A Scope says how far equal identifiers get equal replacements.
type Scope string

// The scopes. The empty one is PerSubject.
const (
	PerRecord  Scope = "record"
	PerSubject Scope = "subject"
	PerRun     Scope = "run"
)

// A Replacer takes records from their resolved spans to their output. A run and a release
// differ in where those come from, and in who decides on the sweep's matches.
type Replacer struct {
	Tools
	Tokens replace.Tokens
	Scope  Scope
	// Unread returns the sweep's matches to mask in what nobody reviews: a heading, or the names
	// in a path. Mark adds the rare terms that a manager has accepted. Either may be nil.
	Unread func(r record.Record, marks [][]record.Span) [][]record.Span
	Mark   func(record.Record, [][]record.Span) (record.Record, [][]record.Span)

	// ByStrings is set to write a release again that was made before tags followed people.
	ByStrings bool
	// Begin, if set, is given each new scope of a run with a mapping, in which records without an ID share one.
	Begin func(subject string, scope *replace.Scope)

	// scopes holds the subjects whose last record is still to come.
	scopes map[string]*replace.Scope
}

// ScopeOf returns the numbering for a record of a subject, and whether it starts there.
func (p *Replacer) ScopeOf(subject string, last bool) (scope *replace.Scope, fresh bool) {
	if p.Scope == PerRun || (subject == "" || layout.IsFileSubject(subject)) && p.Begin != nil {
		subject, last = "", false
	} else {
		last = last || subject == "" || p.Scope == PerRecord
	}
	if scope = p.scopes[subject]; scope == nil {
		if scope, fresh = p.Table.NewScope(p.Tokens), true; p.Begin != nil {
			p.Begin(subject, scope)
		} else if p.ByStrings {
			scope.ByStrings()
		}
	}
	switch {
	case last:
		delete(p.scopes, subject)
	case p.scopes == nil:
		p.scopes = map[string]*replace.Scope{subject: scope}
	case fresh:
		p.scopes[subject] = scope
	}
	return scope, fresh
}

// Restart forgets every numbering, for another pass over the same records.
func (p *Replacer) Restart() { p.scopes = nil }

// Changes reports whether the table would write a match of the sweep otherwise than it stands.
func (p *Replacer) Changes(subject, match string, label record.Label) bool {
	alone := record.Record{Subject: subject, Fields: []record.Field{{Text: match}}}
	return p.Table.NewScope(p.Tokens).Apply(alone, [][]record.Span{{{End: utf8.RuneCountInString(match), Label: label}}})[0].Text != match
}

// Swept returns a record and its marks for Scope.Apply, with the matches among them. A kept
// field that has one becomes free text, in a copy.
func (p *Replacer) Swept(r record.Record, marks, matches [][]record.Span) (record.Record, [][]record.Span) {
	if slices.ContainsFunc(matches, func(spans []record.Span) bool { return len(spans) > 0 }) {
		r.Fields, matches = slices.Clone(r.Fields), slices.Clone(matches)
		for i, field := range r.Fields {
			if field.Treatment == record.Keep && len(matches[i]) > 0 {
				r.Fields[i].Treatment = record.FreeText
			} else if i < len(marks) {
				matches[i] = record.Joined(slices.DeleteFunc(slices.Concat(marks[i], matches[i]), func(s record.Span) bool { return !s.Label.IsIdentifier() }))
			}
		}
		marks = matches
	}
	if p.Mark != nil {
		return p.Mark(r, marks)
	}
	return r, marks
}

func (p *Replacer) unread(r record.Record, marks [][]record.Span) [][]record.Span {
	if p.Unread == nil {
		return nil
	}
	return p.Unread(r, marks)
}

// HeadingSpans resolves a heading against what is known in its file, and adds to that. findings may be nil.
func (p *Replacer) HeadingSpans(r record.Record, findings record.Findings, inFile *detect.Known) [][]record.Span {
	if findings == nil {
		findings = p.Detector.Examine(r)
	}
	inFile.Learn(r, findings)
	return p.Detector.Resolve(r, findings, inFile)
}

// Heading returns the output of a heading, which belongs to no subject's numbering.
func (p *Replacer) Heading(r record.Record, findings record.Findings, inFile *detect.Known) []record.Output {
	marks := p.HeadingSpans(r, findings, inFile)
	scope, _ := p.ScopeOf("", true)
	return scope.Apply(p.Swept(r, marks, p.unread(r, marks)))
}

// Header anonymizes a column's header for a message or a report.
func (p *Replacer) Header(header string, inFile *detect.Known) string {
	aside := *p // It takes no number from the output.
	aside.Scope, aside.Begin = PerRecord, nil
	aside.Restart()
	return aside.Heading(record.Record{Heading: true, Fields: []record.Field{{Text: header}}}, nil, inFile)[0].Text
}

// PathRecord has a field for each folder and name of a path.
func PathRecord(names []string) (r record.Record) {
	for _, name := range names {
		r.Fields = append(r.Fields, record.Field{Text: name})
	}
	return r
}

// Place marks the identifiers in a file's path, and adds the sweep's matches there to inFile.
func (p *Replacer) Place(names []string, inFile *detect.Known) naming.Place {
	for i, matches := range p.unread(PathRecord(names), nil) {
		for _, match := range matches {
			if v, ok := detect.NewValue(string([]rune(names[i])[match.Start:match.End]), match.Label, true); ok {
				inFile.Add(v)
			}
		}
	}
	return naming.Mark(p.Detector, names, inFile)
}

// Paths returns a distinct path without identifiers for each place.
func (p *Replacer) Paths(places []naming.Place) []string {
	scope, _ := p.ScopeOf("", true)
	return naming.Paths(scope, places)
}
