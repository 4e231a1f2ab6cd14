package fhir

import (
	"bytes"
	"encoding/base64"
	"io"
	"mime"
	"regexp"
	"strings"

	"nanashi/internal/format/charset"
)

var (
	plainTypes  = set("text/plain text/markdown text/csv text/tab-separated-values")
	markupTypes = set("text/html application/xhtml+xml")
	// disguised finds what passes for text while it holds names in forms that no detector sees.
	disguised = regexp.MustCompile(`^\s*(%PDF-|\{\\rtf)|;base64,`)
)

// attachment returns the shapes of the members that depend on an Attachment's content.
func (w *walker) attachment(v *value, at place) map[*value]*shape {
	ready := map[*value]*shape{}
	for _, member := range v.items {
		switch member.key {
		case "data":
			ready[member] = w.content(member.text, v.str("contentType"), at)
		case "size":
			ready[member] = &shape{Kind: numberKind, Role: sizeRole}
		case "hash":
			ready[member] = &shape{Role: hashRole}
		case "url":
			// Only a link to another resource still leads somewhere.
			if _, segments := splitBase(member.text); len(segments) < 2 && !strings.HasPrefix(member.text, "urn:") &&
				!strings.HasPrefix(member.text, "#") || strings.HasPrefix(member.text, "data:") {
				ready[member] = w.omit("linked file")
			}
		}
	}
	return ready
}

// content decodes an attachment of text, and leaves out any other.
func (w *walker) content(data, contentType string, at place) *shape {
	mediaType, parameters, _ := mime.ParseMediaType(contentType) // a bad one is no text type
	switch {
	case mediaType == "application/pdf":
		return w.omit("pdf")
	case strings.HasPrefix(mediaType, "image/"):
		return w.omit("image")
	case !plainTypes[mediaType] && !markupTypes[mediaType]:
		return w.omit("attachment")
	}
	encoded, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(data), ""))
	if err != nil {
		return w.omit("unreadable attachment")
	}
	reader, err := charset.NewReader(bytes.NewReader(encoded), parameters["charset"])
	if err != nil {
		return w.omit("unreadable attachment")
	}
	text, err := io.ReadAll(reader)
	if err != nil || plainTypes[mediaType] && disguised.Match(text) {
		return w.omit("unreadable attachment")
	}
	at.caption += ".data"
	s := &shape{Role: dataRole, Charset: reader.Encoding, BOM: reader.BOM}
	if markupTypes[mediaType] {
		s.Items = []*shape{w.narrative(string(text), at)}
	} else {
		s.Items = []*shape{{Pieces: []piece{w.prose(at, string(text))}}}
	}
	return s
}

// encode returns text in the charset that its attachment declares.
func encode(text string, s *shape) ([]byte, error) {
	var encoded bytes.Buffer
	writer, err := charset.NewWriter(&encoded, s.Charset, s.BOM)
	if err != nil {
		return nil, err
	}
	if _, err := io.WriteString(writer, text); err != nil {
		return nil, err
	}
	err = writer.Close()
	return encoded.Bytes(), err
}
