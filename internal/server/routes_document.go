package server

import (
	"cmp"
	"context"
	"net/http"

	"nanashi"

	"nanashi/internal/record"
	"nanashi/internal/store"
	"nanashi/internal/workbench/document"
	"nanashi/internal/workbench/review"
)

type (
	// A DocumentCall brings all that the server needs, since it keeps nothing between two.
	DocumentCall struct {
		Document document.Source `json:"document"`
		Table    string          `json:"table,omitempty" doc:"roles (the default), another built-in table that keeps a mapping, or one in TOML."`
		Mapping  string          `json:"mapping,omitempty" doc:"The CSV of a mapping to continue."`
	}
	correctedCall struct {
		DocumentCall
		Result review.Result `json:"result"`
	}
	examinedAnswer struct {
		document.Examined
		Mapping string `json:"mapping" doc:"The request's, or a new one without rows, whose secret keeps the date offset of later calls the same."`
	}
	writtenAnswer struct {
		document.Written
		Mapping string `json:"mapping" doc:"The continued mapping."`
		Rows    int    `json:"rows" doc:"How many rows it has."`
	}
	occurrencesCall struct {
		Document document.Source `json:"document"`
		Mark     markedString    `json:"mark"`
	}
	mappingCall struct {
		Mapping string `json:"mapping"`
	}
	mappingAnswer struct {
		Rows  int    `json:"rows"`
		Table string `json:"table,omitempty" doc:"The built-in table that replaces names as the mapping's were, if any."`
	}
)

var tableOfOperation = map[string]string{"role": "roles", "tag": "tags", "surrogate": "surrogate", "letter": "letters", "number": "symbols"}

// documentRoutes serve the page for one document.
func (s *Server) documentRoutes() {
	route(s, http.MethodPost, "/document/examine", "Propose what to hide in one document", func(ctx context.Context, _ store.Actor, in *jsonBody[DocumentCall]) (*jsonBody[examinedAnswer], error) {
		d, engine, m, err := s.openDocument(ctx, in.Body)
		if err != nil {
			return nil, err
		}
		examined, err := d.Examine(ctx, engine)
		return respond(examinedAnswer{examined, string(m.Bytes())}, err)
	})
	route(s, http.MethodPost, "/document/occurrences", "Find a marked string in the rest of its document", func(_ context.Context, _ store.Actor, in *jsonBody[occurrencesCall]) (*jsonBody[occurrences], error) {
		d, err := readDocument(in.Body.Document)
		if err != nil {
			return nil, err
		}
		// The search needs protected terms and little of the model, and someone is waiting for it.
		engine, err := nanashi.New(nanashi.Options{Model: s.options.Model, Fast: true, Jobs: 1})
		if err != nil {
			return nil, err
		}
		mark := in.Body.Mark
		spans, err := d.Occurrences(engine, mark.Field, record.Span{Start: mark.Start, End: mark.End, Label: mark.Label})
		return respond(occurrences{spans}, err)
	})
	route(s, http.MethodPost, "/document/preview", "Preview a corrected document", func(ctx context.Context, _ store.Actor, in *jsonBody[correctedCall]) (*jsonBody[previewAnswer], error) {
		d, engine, _, err := s.openDocument(ctx, in.Body.DocumentCall)
		if err != nil {
			return nil, err
		}
		outputs, err := d.Preview(ctx, engine, in.Body.Result)
		return respond(previewAnswer{outputs}, err)
	})
	route(s, http.MethodPost, "/document/write", "Write a corrected document, and continue the mapping", func(ctx context.Context, _ store.Actor, in *jsonBody[correctedCall]) (*jsonBody[writtenAnswer], error) {
		d, engine, m, err := s.openDocument(ctx, in.Body.DocumentCall)
		if err != nil {
			return nil, err
		}
		written, err := d.Write(ctx, engine, in.Body.Result)
		if err != nil {
			return nil, err
		}
		// A mapping that has outgrown its limit could reveal nothing, so the document is held back too.
		csv := string(m.Bytes())
		continued, err := mappingOf(csv)
		return respond(writtenAnswer{written, csv, continued.rows}, err)
	})
	route(s, http.MethodPost, "/document/mapping", "Check that a saved mapping can reveal", func(_ context.Context, _ store.Actor, in *jsonBody[mappingCall]) (*jsonBody[mappingAnswer], error) {
		m, err := revealingMapping(in.Body.Mapping)
		return respond(mappingAnswer{m.rows, tableOfOperation[m.names]}, err)
	})
}

func readDocument(source document.Source) (*document.Document, error) {
	if err := checkTexts(source.Text); err != nil {
		return nil, err
	}
	return document.Read(source)
}

func (s *Server) openDocument(ctx context.Context, in DocumentCall) (*document.Document, *nanashi.Engine, *nanashi.Mapping, error) {
	engine, err := s.engineFor(cmp.Or(in.Table, "roles"), "")
	if err != nil {
		return nil, nil, nil, err
	}
	engine, m, err := continuing(ctx, engine, in.Mapping)
	if err != nil {
		return nil, nil, nil, err
	}
	d, err := readDocument(in.Document)
	return d, engine, m, err
}
