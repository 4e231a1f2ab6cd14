package replace

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

// Output is a field after replacement.
type Output struct {
	Text         string        `json:"text"`
	Replacements []Replacement `json:"replacements" nullable:"false"`
}

// A Replacement ties a span of the original to what stands in its place.
type Replacement struct {
	Span record.Span `json:"span"`
	// Start and End are code points of the output, and equal after a deletion.
	Start int `json:"start"`
	End   int `json:"end"`
	// Doubtful is set for a number that got a tag because it may be a measurement.
	Doubtful bool `json:"-"`
	// Level is that to which a group plan generalised it further, if one did.
	Level string `json:"-"`
}

// Apply returns the output of each field of r. spans[i] holds the sorted spans
// of field i, of which only identifiers are replaced. A field whose treatment is
// a label is replaced whole, whatever its spans; kept and dropped fields come
// back unchanged, but for a dropped typed one, which comes back empty.
func (s *Scope) Apply(r record.Record, spans [][]record.Span) []Output {
	outputs := make([]Output, len(r.Fields))
	// ID columns go first, since the text before them may hold their values.
	for i, f := range r.Fields {
		if TakesToken(f) {
			outputs[i] = rewrite(f.Text, wholeField(f), func(value string, _ record.Span) string {
				return s.meetColumnID(value, f.Kind == record.KindToken)
			})
		}
	}
	key := s.tokens.Key()
	around := &surroundings{record: r, spans: spans, japanese: isJapanese(r), key: key, scope: s}
	shift := func(value string, _ record.Span) string {
		if digits := s.table.typedDateDigits(); digits > 0 {
			return cutTime(value, digits, around.tellsHighAge)
		}
		return shiftTime(value, daysBack(key.Secret, cmp.Or(r.Fields[around.field].Subject, r.Subject)), around.tellsHighAge)
	}
	replace := func(original string, span record.Span) string {
		if around.span = span; span.Reason == record.ByColumn {
			return s.replace(original, span.Label, around)
		}
		bare, layout := text.Bare(original)
		return s.replace(bare, span.Label, around) + layout
	}
	around.replaced = s.spansToReplace(around)
	for i, f := range r.Fields {
		around.field = i
		_, whole := f.Treatment.Label()
		switch {
		case TakesToken(f), f.Typed && f.Treatment == record.Drop:
		case whole && f.Kind == record.KindTime:
			outputs[i] = rewrite(f.Text, wholeField(f), shift)
		default:
			outputs[i] = rewrite(f.Text, around.replaced[i], replace)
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
	} else if IsPlaceholder(cell) || label == record.Age && isAgeBelowLimit(cell) {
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

func rewrite(source string, spans []record.Span, replace func(string, record.Span) string) Output {
	var out strings.Builder
	var replacements []Replacement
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
		replacements = append(replacements, Replacement{Span: span, Start: start, End: end, Doubtful: span.IsDoubtfulNumber(original)})
	}
	if replacements == nil {
		return Output{Text: source}
	}
	out.WriteString(source)
	return Output{out.String(), replacements}
}

// isJapanese decides for the whole record, so that a row's tags are alike.
func isJapanese(r record.Record) bool {
	japanese := func(c rune) bool { return text.IsJapanese(c) || c >= 'ｦ' && c <= 'ﾝ' }
	return slices.ContainsFunc(r.Fields, func(f record.Field) bool {
		return strings.ContainsFunc(f.Column, japanese) || strings.ContainsFunc(f.Text, japanese)
	})
}

// Letter case counts where the word is also a name: Na, Nan, Null.
var (
	placeholders = strings.Fields(`不明 不詳 なし 無し 無 未記入 未入力 未記載 未登録 未設定 未定 該当なし 記載なし 同上 非公開 空欄
		n/a #n/a n.a. none unknown unspecified notavailable notapplicable tbd 計 合計 小計 総計 総合計 平均 total subtotal grandtotal`)
	casedPlaceholders = strings.Fields(`NA NaN nan NaT NULL null nil UNK \N`)
)

// IsPlaceholder reports whether a cell is blank or only says that it has no
// value, as "-", "不明" and "N/A" do, and the "合計" of a row of totals.
func IsPlaceholder(cell string) bool {
	if slices.Contains(casedPlaceholders, strings.TrimSpace(cell)) {
		return true
	}
	key := strings.Trim(text.Key(cell), "-ー_.?*/()・~×〃")
	return key == "" || slices.Contains(placeholders, key) || slices.Contains(placeholders, key+".")
}
