package mail

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"nanashi/internal/record"
)

// A parser turns one message into a record.
type parser struct {
	named   string
	formats Formats
	record  record.Record
	// ids has the first message ID in each header of the outermost message.
	ids                     map[string]string
	parts, depth, textBytes int
}

func (p *parser) parse(raw []byte) error {
	if len(raw) > MaxMessageBytes {
		return errTooLarge()
	}
	p.ids = map[string]string{}
	message, err := p.message(raw)
	if err != nil {
		return err
	} else if p.isFull() {
		return errTooLarge()
	}
	p.record.Frame, err = json.Marshal(message)
	return err
}

func (p *parser) isFull() bool {
	return len(p.record.Fields) > maxFields || p.textBytes > MaxMessageBytes
}

// add appends a field, whose treatment no guess from its caption will change.
func (p *parser) add(f record.Field) piece {
	if p.isFull() {
		return piece{}
	}
	f.Typed, f.Treatment = true, cmp.Or(f.Treatment, record.FreeText)
	p.record.Fields, p.textBytes = append(p.record.Fields, f), p.textBytes+len(f.Text)
	return piece{Field: len(p.record.Fields)}
}

func (p *parser) addAs(label record.Label, kind record.Kind, caption, text string) piece {
	return p.add(record.Field{Column: caption, Text: text, Kind: kind, Treatment: record.Treatment(label)})
}

func (p *parser) omit(kind string) { p.record.Omitted = append(p.record.Omitted, kind) }

func (p *parser) message(raw []byte) (*part, error) {
	e, err := readEntity(raw)
	if err != nil {
		return nil, err
	}
	message := &part{Type: messageType}
	if message.Headers, err = p.headers(e); err != nil {
		return nil, err
	} else if len(message.Headers) == 0 && e.get("content-type") == "" {
		return nil, errNotMail()
	}
	if mediaType, _ := e.field("content-type"); isEncrypted(mediaType) || bytes.HasPrefix(bytes.TrimSpace(e.body), []byte("-----BEGIN PGP MESSAGE")) {
		return nil, errEncrypted()
	}
	message.Body, err = p.part(e, plainType)
	return message, err
}

func isEncrypted(mediaType string) bool {
	return mediaType == "multipart/encrypted" || strings.HasSuffix(mediaType, "pkcs7-mime")
}

// part returns nil for one that is left out. An attachment that cannot be read is, but a body that
// cannot be read is an error, as the message would pass for an empty one.
func (p *parser) part(e entity, usualType string) (*part, error) {
	p.parts++
	p.depth++
	defer func() { p.depth-- }()
	if p.parts > maxParts || p.depth > maxDepth {
		return nil, errTooLarge()
	}
	mediaType, ps := e.field("content-type")
	if mediaType == "" || mediaType == "text" {
		mediaType = usualType
	}
	disposition, _ := e.field("content-disposition")
	name, nameErr := p.fileName(e)
	switch isBody := name == "" && nameErr == nil && disposition != "attachment"; {
	case isEncrypted(mediaType):
		p.omit("encrypted part")
		return nil, nil
	case strings.HasPrefix(mediaType, "multipart/"):
		return p.multipart(e, mediaType, ps)
	case isBody && (mediaType == plainType || mediaType == htmlType):
		return p.body(e, mediaType, ps)
	}
	fields, omitted, textBytes := len(p.record.Fields), len(p.record.Omitted), p.textBytes
	attached, err := p.attachment(e, mediaType, ps, name)
	if err != nil {
		p.record.Fields, p.record.Omitted, p.textBytes = p.record.Fields[:fields], p.record.Omitted[:omitted], textBytes
		p.omit(omittedAs(mediaType, err))
		return nil, nil
	}
	if attached.Attached = name != "" || disposition == "attachment" || attached.Type != messageType; nameErr != nil {
		p.omit("header")
	}
	return attached, nil
}

func (p *parser) body(e entity, mediaType string, ps parameters) (*part, error) {
	content, err := e.content()
	if err != nil {
		return nil, err
	}
	if mediaType == htmlType {
		return p.html(content, ps["charset"])
	}
	if start := bytes.TrimSpace(content); bytes.HasPrefix(start, []byte("%PDF-")) || bytes.HasPrefix(start, []byte(`{\rtf`)) {
		return nil, errDamaged()
	}
	body, err := p.plainText(content, ps)
	return &part{Type: plainType, Text: phrase{p.add(record.Field{Column: "body", Text: body})}}, err
}

func (p *parser) multipart(e entity, mediaType string, ps parameters) (*part, error) {
	content, err := e.content()
	if err != nil {
		return nil, err
	}
	boundary, _ := ps.joined("boundary")
	raws, before, after, err := splitParts(content, strings.TrimSpace(boundary))
	if err != nil {
		return nil, err
	}
	// Mail programs show neither. What comes before is mostly a note that this is MIME.
	if len(bytes.TrimSpace(before)) > 0 && !bytes.Contains(before, []byte("MIME")) || len(bytes.TrimSpace(after)) > 0 {
		p.omit("unknown content")
	}
	whole, usualType := &part{Type: mixedType}, plainType
	switch mediaType {
	case "multipart/alternative":
		whole.Type = mediaType
	case "multipart/digest":
		usualType = messageType
	}
	for _, raw := range raws {
		inner, err := readEntity(raw)
		if err != nil {
			return nil, err
		}
		if kept, err := p.part(inner, usualType); err != nil {
			return nil, err
		} else if kept != nil {
			whole.Parts = append(whole.Parts, kept)
		}
	}
	switch {
	case len(whole.Parts) == 0:
		return nil, nil
	case len(whole.Parts) == 1 && !whole.Parts[0].Attached:
		return whole.Parts[0], nil // All that is left of a signed text, or of one with pictures.
	}
	return whole, nil
}
