package server

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"unicode/utf8"

	"nanashi/internal/detect"
	"nanashi/internal/fault"
	"nanashi/internal/format/charset"
	"nanashi/internal/lang/lexicon"
	"nanashi/internal/record"
	"nanashi/internal/replace"
	"nanashi/internal/store"
	"nanashi/internal/workbench/project"
)

// maxTextLength bounds a stateless call, in characters. Longer texts go in as files.
const maxTextLength = 1_000_000

type (
	detectRequest struct {
		Text string `json:"text"`
	}
	detectResponse struct {
		Spans []record.Span `json:"spans" nullable:"false"`
	}
	anonymizeRequest struct {
		Text  string `json:"text"`
		Table string `json:"table,omitempty" doc:"tags (the default), letters, symbols, surrogate, kamei, tokumei, safe-harbor, or a table in TOML."`
	}
)

// textRoutes are the calls that keep nothing and belong to no project.
func (s *Server) textRoutes() {
	spansOf := func(text string, identifiers []lexicon.Entry) ([]record.Span, error) {
		if err := checkText(text); err != nil {
			return nil, err
		}
		return detect.New(detect.Options{Model: s.options.Model, Identifiers: identifiers}).Detect(text), nil
	}

	route(s, http.MethodPost, "/detect", "List a text's identifiers and protected terms", func(_ context.Context, _ store.Actor, in *jsonBody[detectRequest]) (*jsonBody[detectResponse], error) {
		spans, err := spansOf(in.Body.Text, nil)
		return respond(detectResponse{append([]record.Span{}, spans...)}, err)
	})
	route(s, http.MethodPost, "/anonymize", "Replace a text's identifiers", func(_ context.Context, _ store.Actor, in *jsonBody[anonymizeRequest]) (*jsonBody[record.Output], error) {
		builtin, _ := replace.Source(cmp.Or(strings.ToLower(strings.TrimSpace(in.Body.Table)), replace.Names()[0]))
		table, err := project.ParseTable(cmp.Or(builtin, in.Body.Table))
		if err != nil {
			return nil, err
		}
		var identifiers []lexicon.Entry
		for _, entry := range table.Entries() {
			identifiers = append(identifiers, lexicon.Entry(entry))
		}
		spans, err := spansOf(in.Body.Text, identifiers)
		if err != nil {
			return nil, err
		}
		text := record.Record{Fields: []record.Field{{Text: in.Body.Text}}}
		output := table.NewScope(replace.NewTokens()).Apply(text, [][]record.Span{spans})[0]
		output.Replacements = append([]record.Replacement{}, output.Replacements...)
		return respond(output, nil)
	})
}

func checkText(text string) error {
	if utf8.RuneCountInString(text) > maxTextLength {
		return fault.New(fault.TooLarge, "too-large", "a text may have %d characters: import a longer one as a file", maxTextLength)
	}
	// JSON decoding turns bytes that are not UTF-8 into U+FFFD; NUL and ESC mark UTF-16
	// and ISO-2022-JP. In such text no name would be found.
	if strings.ContainsAny(text, "\uFFFD\x00") || charset.HasJISEscape([]byte(text)) {
		return fault.New(fault.Invalid, "wrong-encoding", "the text is garbled (it holds U+FFFD, NUL or an escape of JIS): send it as UTF-8")
	}
	return nil
}
