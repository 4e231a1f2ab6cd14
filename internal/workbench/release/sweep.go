package release

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"nanashi/internal/detect"
	"nanashi/internal/fault"
	"nanashi/internal/pipeline"
	"nanashi/internal/pipeline/naming"
	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/text"
	"nanashi/internal/workbench/review"
)

// SweepFigures counts what the last sweep looked for, and its matches.
type SweepFigures struct {
	store.MatchCounts

	// blocked has the first few records with an open match.
	blocked []int64
}

// refusal is nil unless a match is open.
func (f SweepFigures) refusal() error {
	if f.Open == 0 {
		return nil
	}
	numbers := strings.ReplaceAll(strings.Trim(fmt.Sprint(f.blocked), "[]"), " ", ", ")
	return fault.New(fault.Conflict, "sweep-hits",
		"the last sweep found known identifiers left readable (matches: %d, first in records: %s): mask or clear them with nanashi sweep, or on the release page", f.Open, numbers)
}

func (f *SweepFigures) count(m match) {
	const mostNamed = 10
	switch {
	case m.decision == store.Cleared:
		f.Cleared++
	case m.isMasked():
		f.Masked++
	default:
		if f.Open++; len(f.blocked) < mostNamed && !slices.Contains(f.blocked, m.Record) {
			f.blocked = append(f.blocked, m.Record)
		}
	}
}

// A match is a known identifier in text that would be written as it is. Its Record is 0 in a heading or a file's name.
type match struct {
	store.Place
	text, digest string
	decision     store.MatchDecision
	// decided is set where a person chose to leave the text: in a confirmed record or a kept column.
	decided, kept bool
	// field is the text that it stands in, and content the digest of its record.
	field   []rune
	content string
}

func (m match) isMasked() bool {
	return m.decision == store.Masked || m.decision == store.Undecided && !m.decided
}

// ownerOf makes a record without a subject one of its own.
func ownerOf(subject string, recordID int64) string {
	if subject != "" || recordID == 0 {
		return store.Indexable(subject) // The database gives that in its place.
	}
	return "\x00" + strconv.FormatInt(recordID, 10)
}

// sweep counts the matches in all that the plan writes.
func (e *exporter) sweep() (SweepFigures, error) { return e.eachMatch(func(match) {}) }

func (e *exporter) eachMatch(visit func(match)) (SweepFigures, error) {
	figures := SweepFigures{MatchCounts: store.MatchCounts{Sought: e.sweeper.sought}}
	e.meter.begin("checking", 0)
	for _, source := range slices.Concat(e.sources, e.storages) {
		err := e.eachMatchOf(source, func(m match) {
			figures.count(m)
			visit(m)
		})
		if err != nil {
			return figures, err
		}
	}
	return figures, e.err
}

func (e *exporter) eachMatchOf(source int64, visit func(match)) error {
	// It is costly, and needed only where a name or a heading has a match.
	var inFile *detect.Known
	readKnown := func() (err error) {
		if inFile == nil {
			inFile, err = e.knownInFile(source)
		}
		return err
	}
	path, _, err := e.view.SourceFile(source)
	if err != nil {
		return err
	}
	// A storage's paths are made of its records' fields.
	if matches := e.matchesIn(store.Stored{Record: pipeline.PathRecord(strings.Split(path, "/"))}, nil); len(matches) > 0 && !slices.Contains(e.storages, source) {
		if err := readKnown(); err != nil {
			return err
		}
		unswept := e.Paths([]naming.Place{naming.Mark(e.Detector, strings.Split(path, "/"), inFile)})[0]
		for _, m := range matches {
			if strings.Contains(unswept, m.text) {
				visit(m)
			}
		}
	}
	return e.eachOfSource(source, e.sweeper.hasMatches, func(s store.Stored) (err error) {
		var result review.Result
		if s.ID != 0 {
			result, err = e.reviewedResult(s)
		} else if len(e.matchesIn(s, nil)) == 0 {
			return nil
		} else if err = readKnown(); err == nil {
			result.Spans = e.HeadingSpans(s.Record, nil, inFile)
		}
		if err != nil {
			return err
		}
		for _, m := range e.matchesIn(s, result.Spans) {
			visit(m)
		}
		return nil
	})
}

// matchesIn returns the matches that marks leave in a record or heading. It sets e.err if it fails.
func (e *exporter) matchesIn(s store.Stored, marks [][]record.Span) (matches []match) {
	owner := ownerOf(s.Record.Subject, s.ID)
	found := e.foundIn(s, marks)
	var dismissed []store.Place
	if found != nil && s.State == review.Confirmed {
		var err error
		dismissed, err = e.view.DismissedFlags(s.ID)
		e.err = cmp.Or(e.err, err)
	}
	var rare [][]record.Span
	if found != nil {
		_, rare = e.rare.Mark(s.Record, marks)
	}
	for field, spans := range found {
		// An accepted rare term is replaced in any case.
		spans = slices.DeleteFunc(spans, func(span record.Span) bool {
			return slices.ContainsFunc(rare[field], func(r record.Span) bool {
				return r.Reason == record.ByRarity && r.Contains(span)
			})
		})
		if len(spans) == 0 {
			continue
		}
		runes, kept := []rune(s.Record.Fields[field].Text), s.Record.Fields[field].Treatment == record.Keep
		for _, span := range spans {
			m := match{Place: store.Place{Record: s.ID, Field: field, Span: span}, text: string(runes[span.Start:span.End]), kept: kept, field: runes, content: s.Digest}
			m.decided = s.State == review.Confirmed || kept && s.ID != 0
			m.digest = e.digestOf(m, owner)
			m.decision = cmp.Or(e.sweeper.decisions[m.digest], store.Undecided)
			// Whoever dismissed a flag has cleared this very place.
			if m.decision == store.Undecided && slices.ContainsFunc(dismissed, func(p store.Place) bool { return p.Field == field && p.Span.Contains(span) }) {
				continue
			}
			if e.Changes(s.Record.Subject, m.text, span.Label) {
				matches = append(matches, m)
			}
		}
	}
	return matches
}

// digestOf names a match's string without holding it. A date is another for each owner.
func (e *exporter) digestOf(m match, owner string) string {
	mac := hmac.New(sha256.New, []byte("sweep "+e.view.Secret))
	mac.Write([]byte(text.Key(m.text)))
	if m.Span.Label == record.Date {
		mac.Write([]byte(" " + owner))
	}
	return hex.EncodeToString(mac.Sum(nil)[:8])
}

// toMask returns, for each field, the matches that are to be masked, or nil if there are none.
func (e *exporter) toMask(s store.Stored, marks [][]record.Span) (spans [][]record.Span) {
	if e.sweeper == nil || !e.sweeper.mayMask(s) {
		return nil
	}
	for _, m := range slices.DeleteFunc(e.matchesIn(s, marks), func(m match) bool { return !m.isMasked() }) {
		if spans == nil {
			spans = make([][]record.Span, len(s.Record.Fields))
		}
		spans[m.Field] = append(spans[m.Field], m.Span)
	}
	return spans
}
