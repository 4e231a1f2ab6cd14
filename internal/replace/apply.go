package replace

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nanashi/internal/lang"
	"nanashi/internal/record"
	"nanashi/internal/replace/mapping"
	"nanashi/internal/text"
)

// Apply returns the output of each field of r. spans[i] holds the sorted spans
// of field i, of which only identifiers are replaced. A field whose treatment is
// a label is replaced whole, whatever its spans; kept and dropped fields come
// back unchanged, but for a dropped typed one, which comes back empty.
func (s *Scope) Apply(r record.Record, spans [][]record.Span) []record.Output {
	outputs := make([]record.Output, len(r.Fields))
	// ID columns go first, since the text before them may hold their values.
	for i, f := range r.Fields {
		if TakesToken(f) {
			outputs[i] = rewrite(f.Text, wholeField(f), func(value string, _ record.Span) string {
				token := s.meetColumnID(value, f.Kind == record.KindToken)
				if s.journal != nil {
					s.noteToken(cmp.Or(f.Subject, r.Subject), value, token)
				}
				return token
			})
		}
	}
	key := s.tokens.Key()
	around := &surroundings{record: r, spans: spans, japanese: isJapanese(r), key: key, scope: s}
	shift := func(value string, _ record.Span) string {
		if digits := s.table.typedDateDigits(); digits > 0 {
			return cutTime(value, digits, around.tellsHighAge)
		}
		subject := cmp.Or(r.Fields[around.field].Subject, r.Subject)
		days, known := daysBack(key.Secret, subject), true
		if s.table.uses(record.Date, daysOperation) {
			days, known = typedDayZero.DaysTo(s.dayZero), s.dayZero.Year > 0 && subject == r.Subject
		}
		if !known {
			return ""
		}
		shifted := shiftTime(value, days, around.tellsHighAge)
		if s.journal != nil {
			s.journal.add(mapping.Row{Subject: subject, Label: record.Date, Original: value, Replacement: shifted, State: mapping.State{How: shiftOperation.name, Days: days}})
		}
		return shifted
	}
	replace := func(original string, span record.Span) string {
		if around.span = span; span.Reason == record.ByColumn {
			return s.replace(original, span.Label, around)
		}
		bare, layout := text.Bare(original)
		return s.replace(bare, span.Label, around) + layout
	}
	around.replaced = s.spansToReplace(around)
	s.meet(around)
	for i, f := range r.Fields {
		around.field = i
		_, whole := f.Treatment.Label()
		switch {
		case TakesToken(f), f.Typed && f.Treatment == record.Drop:
		case whole && f.Kind == record.KindTime:
			outputs[i] = rewrite(f.Text, wholeField(f), shift)
		default:
			outputs[i] = rewrite(f.Text, around.replaced[i], replace)
			for j, made := range outputs[i].Replacements {
				if who := around.mentionAt(i, made.Span); who != nil {
					outputs[i].Replacements[j].Person, outputs[i].Replacements[j].Role = who.Number, string(who.Role())
				}
			}
		}
	}
	return outputs
}

// TakesToken reports whether f is replaced by a token, for which Tokens may be asked
// the number of its text.Key.
func TakesToken(f record.Field) bool {
	label, whole := f.Treatment.Label()
	return whole && f.Kind != record.KindTime && (label == record.ID || f.Kind == record.KindToken) && wholeField(f) != nil
}

// wholeField returns the span of a cell's value without the spaces around it,
// or none if the value stays.
func wholeField(f record.Field) []record.Span {
	cell, label := f.Text, record.Label(f.Treatment)
	if f.Kind == record.KindTime || f.Kind == record.KindToken {
		// Not even a placeholder may stay, since it is no valid date or token.
		if strings.TrimSpace(cell) == "" {
			return nil
		}
	} else if lang.IsPlaceholder(cell) || label == record.Age && lang.IsAgeBelowLimit(cell) {
		return nil
	}
	return trimmedField(f)
}

func trimmedField(f record.Field) []record.Span {
	cell, label := f.Text, record.Label(f.Treatment)
	end := utf8.RuneCountInString(strings.TrimRightFunc(cell, unicode.IsSpace))
	start := end - utf8.RuneCountInString(strings.TrimSpace(cell))
	return []record.Span{{Start: start, End: end, Label: label, Score: 1, Reason: record.ByColumn}}
}

func rewrite(source string, spans []record.Span, replace func(string, record.Span) string) record.Output {
	var out strings.Builder
	var replacements []record.Replacement
	var read, written int
	// readTo cuts off the source up to a code point.
	readTo := func(offset int) string {
		var n int
		for ; read < offset && n < len(source); read++ {
			_, size := utf8.DecodeRuneInString(source[n:])
			n += size
		}
		part := source[:n]
		source = source[n:]
		return part
	}
	write := func(s string) int {
		out.WriteString(s)
		written += utf8.RuneCountInString(s)
		return written
	}
	for _, span := range spans {
		if !span.Label.IsIdentifier() || span.End <= read {
			continue
		}
		start := write(readTo(span.Start))
		original := readTo(span.End)
		end := write(replace(original, span))
		replacements = append(replacements, record.Replacement{Span: span, Start: start, End: end, Doubtful: span.IsDoubtfulNumber(original)})
	}
	if replacements == nil {
		return record.Output{Text: source}
	}
	out.WriteString(source)
	return record.Output{Text: out.String(), Replacements: replacements}
}

// isJapanese decides for the whole record, so that a row's tags are alike.
func isJapanese(r record.Record) bool {
	japanese := func(c rune) bool { return text.IsJapanese(c) || c >= 'ｦ' && c <= 'ﾝ' }
	return slices.ContainsFunc(r.Fields, func(f record.Field) bool {
		return strings.ContainsFunc(f.Column, japanese) || strings.ContainsFunc(f.Text, japanese)
	})
}
