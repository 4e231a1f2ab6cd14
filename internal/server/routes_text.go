package server

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"unicode/utf8"

	"nanashi"

	"nanashi/internal/fault"
	"nanashi/internal/format/charset"
	"nanashi/internal/record"
	"nanashi/internal/replace"
	"nanashi/internal/store"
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
		Table string `json:"table,omitempty" doc:"tags (the default), letters, symbols, roles, surrogate, kamei, tokumei, safe-harbor, or a table in TOML."`
	}
)

// textRoutes are the calls that keep nothing and belong to no project.
func (s *Server) textRoutes() {
	route(s, http.MethodPost, "/detect", "List a text's identifiers and protected terms", func(ctx context.Context, _ store.Actor, in *jsonBody[detectRequest]) (*jsonBody[detectResponse], error) {
		engine, err := s.engineFor("", in.Body.Text)
		if err != nil {
			return nil, err
		}
		spans, err := engine.Detect(ctx, in.Body.Text)
		return respond(detectResponse{append([]record.Span{}, spans...)}, err)
	})
	route(s, http.MethodPost, "/anonymize", "Replace a text's identifiers", func(ctx context.Context, _ store.Actor, in *jsonBody[anonymizeRequest]) (*jsonBody[record.Output], error) {
		engine, err := s.engineFor(in.Body.Table, in.Body.Text)
		if err != nil {
			return nil, err
		}
		result, err := engine.Anonymize(ctx, in.Body.Text)
		result.Replacements = append([]record.Replacement{}, result.Replacements...)
		return respond(result, err)
	})
}

// engineFor takes a table by its name or in TOML, and checks the text that it is for.
func (s *Server) engineFor(nameOrSource, text string) (*nanashi.Engine, error) {
	builtin, _ := replace.Source(cmp.Or(strings.ToLower(strings.TrimSpace(nameOrSource)), replace.Names()[0]))
	table, err := nanashi.ParseTable(cmp.Or(builtin, nameOrSource))
	if err != nil {
		return nil, fault.New(fault.Invalid, "bad-table", "%v", err)
	}
	if err := checkText(text); err != nil {
		return nil, err
	}
	return nanashi.New(nanashi.Options{Table: table, Model: s.options.Model, Jobs: 1})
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
