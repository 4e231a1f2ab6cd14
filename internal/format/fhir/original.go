package fhir

import (
	"encoding/json"
	"strings"

	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

// This file is for whoever puts the originals back in place of tokens.

// Derived returns the UUID, the digits of an OID and the host that may stand for a token.
func Derived(token string) [3]string {
	return [...]string{asUUID.write(token), asOID.write(token), asHost.write(token)}
}

// AsDerived returns the text of a token's field as Derived would have it.
func AsDerived(field string) string {
	return strings.TrimSuffix(strings.TrimPrefix(Unmarked(field), uuidArc), "/")
}

// Unmarked returns the id that a token's field was read from.
func Unmarked(field string) string {
	if id, marked := strings.CutPrefix(field, idMark); marked {
		return strings.ReplaceAll(id, "^", "")
	}
	return field
}

// Verbatim has the writer write the outputs of a record's tokens as they stand, and derive nothing from them.
func Verbatim(r *record.Record, outputs []record.Output) error {
	var fr frame
	if json.Unmarshal(r.Frame, &fr) != nil {
		return layout.ErrFrame
	}
	verbatim(fr.Shape, r.Fields, outputs)
	var err error
	r.Frame, err = json.Marshal(fr)
	return err
}

func verbatim(s *shape, fields []record.Field, outputs []record.Output) {
	if s == nil {
		return
	}
	for _, item := range s.Items {
		verbatim(item, fields, outputs)
	}
	for i, p := range s.Pieces {
		if p.Field < 1 || p.Field > len(fields) || fields[p.Field-1].Kind != record.KindToken {
			continue
		}
		f := &outputs[p.Field-1]
		switch f.Text = Unmarked(f.Text); {
		case p.Form == asOID && i > 0:
			s.Pieces[i-1].Literal = strings.TrimSuffix(s.Pieces[i-1].Literal, uuidArc)
		case p.Form == asText && i > 0 && s.Pieces[i-1].Literal == "=":
			s.Pieces[i].Form = asURLPart
		case p.Form == asHost && i+1 < len(s.Pieces) && s.Pieces[i+1].Literal == "/":
			f.Text = strings.TrimSuffix(f.Text, "/")
		}
		if p.Form == asUUID || p.Form == asOID || p.Form == asHost {
			s.Pieces[i].Form = asText
		}
	}
}
