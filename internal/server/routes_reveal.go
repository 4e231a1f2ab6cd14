package server

import (
	"context"
	"net/http"

	"nanashi"

	"nanashi/internal/fault"
	"nanashi/internal/store"
)

type revealRequest struct {
	Text    string `json:"text"`
	Mapping string `json:"mapping" doc:"The CSV that /anonymize returned."`
	Subject string `json:"subject,omitempty" doc:"Whose text it is, by ID or token, where a tag belongs to several. - means the texts without a subject."`
}

func (s *Server) revealRoutes() {
	route(s, http.MethodPost, "/reveal", "Put the originals back into a text", func(ctx context.Context, _ store.Actor, in *jsonBody[revealRequest]) (*jsonBody[nanashi.Revealed], error) {
		if err := checkTexts(in.Body.Text, in.Body.Subject); err != nil {
			return nil, err
		}
		m, err := revealingMapping(in.Body.Mapping)
		if err != nil {
			return nil, err
		}
		revealed, err := nanashi.Reveal(ctx, m.Mapping, in.Body.Subject, in.Body.Text)
		if err != nil && ctx.Err() == nil {
			return nil, fault.New(fault.Invalid, "subject-not-in-mapping", "%v", err) // All else has been checked.
		}
		revealed.Restored, revealed.Unplaced = append([]nanashi.Restored{}, revealed.Restored...), append([]nanashi.Unplaced{}, revealed.Unplaced...)
		return respond(revealed, err)
	})
}
