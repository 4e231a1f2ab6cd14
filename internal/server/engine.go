package server

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"nanashi"

	"nanashi/internal/fault"
	"nanashi/internal/format/charset"
	"nanashi/internal/replace"
	"nanashi/internal/replace/mapping"
)

// The limits of the calls that keep nothing. More than that goes in as files.
const (
	maxTextLength   = 1_000_000
	maxMappingBytes = 8 << 20
)

// engineFor takes a table by its name or in TOML, and the content of a key file, if any.
func (s *Server) engineFor(nameOrSource, keyFile string) (*nanashi.Engine, error) {
	builtin, _ := replace.Source(cmp.Or(strings.ToLower(strings.TrimSpace(nameOrSource)), replace.Names()[0]))
	table, err := nanashi.ParseTable(cmp.Or(builtin, nameOrSource))
	if err != nil {
		return nil, fault.New(fault.Invalid, "bad-table", "%v", err)
	}
	options := nanashi.Options{Table: table, Model: s.options.Model, Jobs: 1}
	if keyFile != "" {
		if err := replace.Standard(table.Standard()).CheckKey(); err != nil {
			return nil, fault.New(fault.Invalid, "key-not-allowed", "%v", err)
		}
		if options.Key, err = nanashi.ParseKey([]byte(keyFile)); err != nil {
			return nil, fault.New(fault.Invalid, "bad-key", "%v", err)
		}
	}
	return nanashi.New(options)
}

// checkTexts bounds the texts of one call together.
func checkTexts(texts ...string) error {
	length := 0
	for _, text := range texts {
		if length += utf8.RuneCountInString(text); length > maxTextLength {
			return fault.New(fault.TooLarge, "too-large.text", "a call may have %d characters of text: import more as a file", maxTextLength)
		}
		// JSON decoding turns bytes that are not UTF-8 into U+FFFD; NUL and ESC mark UTF-16
		// and ISO-2022-JP. In such text no name would be found.
		if strings.ContainsAny(text, "\uFFFD\x00") || charset.HasJISEscape([]byte(text)) {
			return fault.New(fault.Invalid, "wrong-encoding.text", "the text is garbled (it holds U+FFFD, NUL or an escape of JIS): send it as UTF-8")
		}
	}
	return nil
}

// settingsShape keeps any other words of a mapping's header out of the errors that name its settings.
var settingsShape = regexp.MustCompile(`^(|kamei|tokumei|safe-harbor) (|subject|run) [0-9a-f-]*$`)

// A checkedMapping is that of a request.
type checkedMapping struct {
	*nanashi.Mapping
	standard replace.Standard
	rows     int
	// names is the operation that last replaced a name.
	names string
}

// mappingOf checks every row, so that a damaged mapping is refused before the long work. An empty one is new.
func mappingOf(csv string) (m checkedMapping, err error) {
	if len(csv) > maxMappingBytes {
		return m, fault.New(fault.TooLarge, "mapping-too-large", "a mapping may have %d MB here: start a new one, or use the command line", maxMappingBytes>>20)
	}
	if m.Mapping = nanashi.NewMapping([]byte(csv)); csv == "" {
		return m, nil
	}
	err = m.Read(func(r *mapping.Reader) error {
		if m.standard = replace.Standard(r.Standard); !settingsShape.MatchString(r.Standard + " " + r.Scope + " " + r.Fingerprint) {
			return mapping.ErrNoMapping
		}
		return r.Each(nil, func(row mapping.Row) {
			if m.rows++; row.Label == nanashi.Name && row.How != mapping.Own && row.How != mapping.Column {
				m.names = row.How
			}
		})
	})
	if errors.Is(err, mapping.ErrNoMapping) {
		err = fault.New(fault.Invalid, "not-a-mapping", "this is not a mapping that nanashi wrote")
	} else if err != nil {
		err = fault.New(fault.Invalid, "bad-mapping", "%v", err)
	}
	return m, err
}

// checkContinues tries a mapping on no records, which also gives a new one its header and secret.
func checkContinues(ctx context.Context, engine *nanashi.Engine) error {
	_, err := engine.AnonymizeRecords(ctx, nil)
	if err != nil && ctx.Err() == nil {
		return fault.New(fault.Invalid, "mapping-not-continued", "%v", err)
	}
	return err
}

// continuing returns the engine with the mapping of a request.
func continuing(ctx context.Context, engine *nanashi.Engine, csv string) (*nanashi.Engine, *nanashi.Mapping, error) {
	m, err := mappingOf(csv)
	if err != nil {
		return nil, nil, err
	}
	engine = engine.WithMapping(m.Mapping)
	return engine, m.Mapping, checkContinues(ctx, engine)
}

// revealingMapping is mappingOf for one that exists, and whose standard allows the way back.
func revealingMapping(csv string) (checkedMapping, error) {
	m, err := mappingOf(cmp.Or(csv, "\n"))
	if refusal := m.standard.CheckReveal(); err == nil && refusal != nil {
		err = fault.New(fault.Invalid, "reveal-forbidden", "%v", refusal)
	}
	return m, err
}
