package server

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"nanashi"

	"nanashi/internal/fault"
	"nanashi/internal/record"
	"nanashi/internal/store"
)

// The limits of a batch. The known values count once for each text that they stand beside.
const (
	maxBatchTexts  = 1000
	maxKnownValues = 20_000
)

type (
	detectRequest struct {
		Text string `json:"text"`
	}
	detectResponse struct {
		Spans []record.Span `json:"spans" nullable:"false"`
	}
	knownValue struct {
		Term  string       `json:"term"`
		Label record.Label `json:"label,omitempty" doc:"NAME by default."`
	}
	batchText struct {
		Text    string       `json:"text"`
		Subject string       `json:"subject,omitempty" doc:"In place of the request's."`
		Known   []knownValue `json:"known,omitempty" doc:"Besides the request's."`
	}
	anonymizeRequest struct {
		Text    *string      `json:"text,omitempty" doc:"One text. Give this or texts."`
		Texts   []batchText  `json:"texts,omitempty" doc:"A batch, taken as the rows of one file."`
		Subject string       `json:"subject,omitempty" doc:"The patient's or customer's ID. A subject's texts share their numbering and date offset."`
		Known   []knownValue `json:"known,omitempty" doc:"What identifier columns would hold: the subject's name, ID, phone."`
		Table   string       `json:"table,omitempty" doc:"tags (the default), letters, symbols, roles, surrogate, kamei, tokumei, safe-harbor, or a table in TOML."`
		Key     string       `json:"key,omitempty" doc:"The content of a key file."`
		Mapping *string      `json:"mapping,omitempty" doc:"The CSV of a mapping to continue, or an empty string to start one."`
	}
	anonymizeResponse struct {
		Text         *string              `json:"text,omitempty"`
		Replacements []record.Replacement `json:"replacements,omitzero" nullable:"false"`
		Results      []record.Output      `json:"results,omitzero" nullable:"false" doc:"For a batch, in place of text and replacements."`
		Mapping      string               `json:"mapping,omitempty" doc:"The continued mapping, if the request had one. It holds the originals."`
	}
)

// textRoutes are the calls that keep nothing and belong to no project.
func (s *Server) textRoutes() {
	route(s, http.MethodPost, "/detect", "List a text's identifiers and protected terms", func(ctx context.Context, _ store.Actor, in *jsonBody[detectRequest]) (*jsonBody[detectResponse], error) {
		engine, err := s.engineFor("", "")
		if err = cmp.Or(err, checkTexts(in.Body.Text)); err != nil {
			return nil, err
		}
		spans, err := engine.Detect(ctx, in.Body.Text)
		return respond(detectResponse{append([]record.Span{}, spans...)}, err)
	})
	route(s, http.MethodPost, "/anonymize", "Replace the identifiers of a text, or of a batch", func(ctx context.Context, _ store.Actor, in *jsonBody[anonymizeRequest]) (*jsonBody[anonymizeResponse], error) {
		return respond(s.anonymize(ctx, in.Body))
	})
}

func (s *Server) anonymize(ctx context.Context, in anonymizeRequest) (answer anonymizeResponse, err error) {
	engine, err := s.engineFor(in.Table, in.Key)
	if err != nil {
		return answer, err
	}
	records, err := in.records()
	if err != nil {
		return answer, err
	}
	m := nanashi.NewMapping(nil)
	if in.Mapping != nil {
		if engine, m, err = continuing(ctx, engine, *in.Mapping); err != nil {
			return answer, err
		}
	}
	results, err := engine.AnonymizeRecords(ctx, records)
	if err != nil {
		return answer, err
	}
	for i := range results {
		results[i].Replacements = append([]record.Replacement{}, results[i].Replacements...)
	}
	if answer.Mapping = string(m.Bytes()); in.Text == nil {
		answer.Results = results
	} else {
		answer.Text, answer.Replacements = &results[0].Text, results[0].Replacements
	}
	return answer, nil
}

// records checks a request's texts, and gives each what the request says of all.
func (in anonymizeRequest) records() (records []nanashi.Record, err error) {
	switch {
	case (in.Text == nil) == (in.Texts == nil):
		return nil, fault.New(fault.Invalid, "bad-request.text-or-texts", "give either text or texts")
	case len(in.Texts) > maxBatchTexts:
		return nil, fault.New(fault.TooLarge, "too-large.batch", "a batch may have %d texts: send several, with one mapping", maxBatchTexts)
	case in.Text != nil:
		in.Texts = []batchText{{Text: *in.Text}}
	}
	var all []string
	known := 0
	for _, each := range in.Texts {
		if known += len(in.Known) + len(each.Known); known > maxKnownValues {
			return nil, fault.New(fault.TooLarge, "too-large.known-values", "a call may have %d known values, counted for each text", maxKnownValues)
		}
		r := nanashi.Record{Text: each.Text, Subject: cmp.Or(each.Subject, in.Subject)}
		for _, value := range slices.Concat(in.Known, each.Known) {
			label, isLabel := record.ParseLabel(string(cmp.Or(value.Label, record.Name)))
			if !isLabel || !label.IsIdentifier() {
				return nil, fault.New(fault.Invalid, "bad-known", "a known value takes the label of an identifier, such as NAME, ID or PHONE")
			}
			r.Known, all = append(r.Known, nanashi.Term{Term: value.Term, Label: label}), append(all, value.Term)
		}
		records, all = append(records, r), append(all, r.Text, r.Subject)
	}
	return records, checkTexts(all...)
}
