// Package nanashi finds and replaces the identifiers in Japanese and English
// free text. Its functions are safe for concurrent use. The first call loads the
// built-in dictionary and model, which takes about a second.
package nanashi

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"nanashi/internal/detect"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/replace"
	fold "nanashi/internal/text"
)

// A Span is an identifier or a protected term in a text.
type Span struct {
	// Start and End count Unicode code points, not bytes. End is exclusive.
	Start, End int
	// Label is an identifier's FACILITY, NAME, ADDRESS, ID, EMAIL, PHONE, DATE,
	// AGE, URL or RARE, or a protected term's DRUG, DISEASE, TEST, REGIMEN or OUTCOME.
	Label string
	// Protected says that the span must survive, and is not replaced.
	Protected bool
	// Score is the detector's confidence, from 0 to 1.
	Score float64
	// Reason names the rule, dictionary or model that proposed the span.
	Reason string
}

var builtIn = sync.OnceValue(func() *detect.Detector { return detect.New(detect.Options{}) })

// ErrNotUTF8 refuses text in another encoding, in which no name would be found.
var ErrNotUTF8 = errors.New("nanashi: the text is not UTF-8")

// Detect returns the identifiers and protected terms of text, in order and
// without overlaps.
func Detect(text string) ([]Span, error) {
	if !isText(text) {
		return nil, ErrNotUTF8
	}
	var spans []Span
	for _, s := range builtIn().Detect(text) {
		spans = append(spans, Span{s.Start, s.End, string(s.Label), s.Label.IsProtected(), s.Score, string(s.Reason)})
	}
	return spans, nil
}

// Anonymize returns text with its identifiers replaced as the default table says,
// by numbered tags. Equal identifiers get equal tags.
func Anonymize(text string) (string, error) { return defaultTable().Anonymize(text) }

var defaultTable = sync.OnceValue(func() *Table {
	table, err := BuiltInTable(replace.Names()[0])
	if err != nil {
		panic(err) // The table is embedded.
	}
	return table
})

// A Table says what replaces each kind of identifier.
type Table struct {
	replacements *replace.Table
	detector     *detect.Detector
	key          *Key
}

// BuiltInTable returns the table tags, letters, symbols, surrogate, kamei, tokumei or safe-harbor.
func BuiltInTable(name string) (*Table, error) {
	source, ok := replace.Source(name)
	if !ok {
		return nil, fmt.Errorf("nanashi: there is no table %q: the tables are %s", name, strings.Join(replace.Names(), ", "))
	}
	return ParseTable(source)
}

// ParseTable reads a table in TOML, such as `nanashi table show tags` prints.
func ParseTable(toml string) (*Table, error) {
	replacements, err := replace.Parse(toml)
	if err != nil {
		return nil, fmt.Errorf("nanashi: %w", err)
	}
	var options detect.Options
	for _, entry := range replacements.Entries() {
		options.Identifiers = append(options.Identifiers, lexicon.Entry(entry))
	}
	return &Table{replacements: replacements, detector: detect.New(options)}, nil
}

// Anonymize returns text with its identifiers replaced as t says. Numbers and
// letters start again with each call.
func (t *Table) Anonymize(text string) (string, error) { return t.AnonymizeSubject("", text) }

// AnonymizeSubject is Anonymize for a text about the patient or customer with that ID.
// With a key, each subject's dates move by an offset of its own, the same in every call.
func (t *Table) AnonymizeSubject(subject, text string) (string, error) {
	if !isText(text) {
		return "", ErrNotUTF8
	}
	key := replace.NewKey(replace.Numbered)
	if t.key != nil {
		key.Secret, key.Tokens = t.key.key.Secret, t.key.key.Tokens
	}
	r := record.Record{Subject: fold.Key(subject), Fields: []record.Field{{Text: text}}}
	return t.replacements.NewScope(replace.NewKeyedTokens(key)).Apply(r, [][]record.Span{t.detector.Detect(text)})[0].Text, nil
}

// isText also refuses NUL and ESC, by which UTF-16 and ISO-2022-JP pass for UTF-8.
func isText(s string) bool { return utf8.ValidString(s) && !strings.ContainsAny(s, "\x00\x1b") }
