package fhir

import (
	"cmp"
	"crypto/sha1" //nolint:gosec // Attachment.hash is SHA-1 by definition.
	"crypto/sha256"
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"math/big"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

const masked = "masked"

var (
	jsonNumber  = regexp.MustCompile(`^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?$`)
	lowerBound  = regexp.MustCompile(`^(?:>=|≥)?([1-9]\d*)`)
	xhtmlBreaks = strings.NewReplacer("&#xA;", "<br/>", "&#xD;", "", "&#34;", `"`, "&#39;", "'")
)

// A filler puts fields into a shape. FHIR has no empty strings, arrays or
// objects, so a value of which nothing is left is nil.
type filler struct {
	fields []record.Field
	err    error
}

func (f *filler) text(field int) string {
	if field < 1 || field > len(f.fields) {
		f.err = layout.ErrFrame
		return ""
	}
	if f.fields[field-1].Treatment == record.Drop {
		return ""
	}
	return f.fields[field-1].Text
}

func (f *filler) fill(s *shape) *value {
	if s == nil {
		f.err = layout.ErrFrame
		return nil
	}
	switch s.Kind {
	case entriesKind:
		return &value{kind: entriesKind}
	case objectKind:
		return f.object(s)
	case arrayKind:
		// Gaps are closed by the object, which sees an array beside its extensions.
		v := &value{kind: arrayKind}
		for _, item := range s.Items {
			v.items = append(v.items, closeGaps(f.fill(item), nil))
		}
		return v
	}
	var text strings.Builder
	hasText := false
	for _, p := range s.Pieces {
		text.WriteString(p.Literal)
		if p.Field != 0 {
			field := f.text(p.Field)
			hasText = hasText || strings.TrimSpace(field) != ""
			text.WriteString(p.Form.write(field))
		}
	}
	v := &value{kind: s.Kind, text: text.String()}
	switch {
	case s.Role == narrativeRole:
		if !hasText {
			v.text = masked
		}
		v.text = `<div xmlns="http://www.w3.org/1999/xhtml">` + v.text + "</div>"
	case strings.TrimSpace(v.text) == "":
		return nil
	case v.kind == numberKind && !jsonNumber.MatchString(v.text), v.kind == literalKind && v.text != "true" && v.text != "false":
		v.kind = stringKind
	}
	return v
}

func (as form) write(text string) string {
	switch as {
	case asUUID:
		id := uuidOf(text)
		return fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
	case asOID:
		return new(big.Int).SetBytes(uuidOf(text)).String()
	case asHost:
		return "https://" + strings.ToLower(cmp.Or(text, masked)) + ".invalid"
	case asURLPart:
		return strings.ReplaceAll(url.QueryEscape(cmp.Or(text, masked)), "%3A", ":")
	case asXHTML:
		var escaped strings.Builder
		_ = xml.EscapeText(&escaped, []byte(text)) // writing to a builder cannot fail
		return xhtmlBreaks.Replace(escaped.String())
	}
	return text
}

// uuidOf derives a UUID from a token. The token says nothing of the source, so neither does its hash.
func uuidOf(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	sum[6], sum[8] = sum[6]&0x0F|0x40, sum[8]&0x3F|0x80
	return sum[:16]
}

func (f *filler) object(s *shape) *value {
	if slices.Contains(s.Items, nil) {
		f.err = layout.ErrFrame
		return nil
	}
	content := f.content(s)
	members := make([]*value, len(s.Items))
	byKey := map[string]*value{}
	for i, item := range s.Items {
		members[i] = f.member(item, content)
		byKey[item.Key] = members[i]
	}
	for key, member := range byKey {
		if extras := byKey["_"+key]; extras != nil {
			closeGaps(member, extras)
		}
	}
	v := &value{kind: objectKind}
	keys := layout.Names{}
	add := func(key string, member *value) {
		member.key = keys.Claim(func(n int) (string, string) {
			if n == 1 {
				return key, key
			}
			numbered := key + "_" + strconv.Itoa(n)
			return numbered, numbered
		})
		v.items = append(v.items, member)
	}
	for i, item := range s.Items {
		key, member := item.Key, closeGaps(members[i], nil)
		if item.KeyField != 0 {
			key = cmp.Or(f.text(item.KeyField), masked)
		}
		switch {
		case member != nil && (item.Role == ageRole || item.Role == lowAgeRole) && member.kind == stringKind:
			// A range, such as 90+ or 40代, is written as its lower bound.
			if bound := lowerBound.FindStringSubmatch(member.text); bound != nil && byKey["comparator"] == nil {
				add(key, &value{kind: numberKind, text: bound[1]})
				if item.Role == ageRole {
					add("comparator", &value{text: ">="})
				}
			}
		case member != nil && item.Role == answerRole && member.kind == stringKind:
			add("valueString", member)
		case member != nil:
			add(key, member)
		case item.Mask == maskPrimitive && byKey["_"+key] == nil:
			add("_"+key, absent())
		case item.Mask == maskText || item.Mask == maskObject:
			add(key, standIn(item))
		}
	}
	if !slices.ContainsFunc(v.items, func(m *value) bool { return m.key != "id" && (m.key != "url" || s.Role != extensionRole) }) {
		return nil
	}
	return v
}

// content returns the encoded text of an Attachment, or nil.
func (f *filler) content(attachment *shape) []byte {
	for _, item := range attachment.Items {
		if item.Role != dataRole || len(item.Items) != 1 {
			continue
		}
		if text := f.fill(item.Items[0]); text != nil {
			content, err := encode(text.text, item)
			f.err = cmp.Or(f.err, err)
			return content
		}
	}
	return nil
}

func (f *filler) member(s *shape, content []byte) *value {
	switch {
	case s.Role == dataRole && content != nil:
		return &value{text: base64.StdEncoding.EncodeToString(content)}
	case s.Role == sizeRole && content != nil:
		return &value{kind: numberKind, text: strconv.Itoa(len(content))}
	case s.Role == hashRole && content != nil:
		sum := sha1.Sum(content) //nolint:gosec // Attachment.hash is SHA-1 by definition.
		return &value{text: base64.StdEncoding.EncodeToString(sum[:])}
	}
	return f.fill(s)
}

// closeGaps removes the nil items of an array, and returns nil if none is left.
// If an array of the items' extensions goes with it, a gap in only one becomes null.
func closeGaps(v, extras *value) *value {
	if v == nil || v.kind != arrayKind {
		return v
	}
	if extras != nil && len(extras.items) == len(v.items) && slices.ContainsFunc(extras.items, func(e *value) bool { return e != nil }) {
		null := &value{kind: literalKind, text: "null"}
		for i, item := range v.items {
			if item != nil || extras.items[i] != nil {
				v.items[i], extras.items[i] = cmp.Or(item, null), cmp.Or(extras.items[i], null)
			}
		}
	}
	if v.items = slices.DeleteFunc(v.items, func(item *value) bool { return item == nil }); len(v.items) == 0 {
		return nil
	}
	return v
}

// standIn returns what is written for a required element that was emptied.
func standIn(s *shape) *value {
	v := &value{text: masked}
	if s.Mask == maskObject {
		v = absent()
	}
	if s.Kind == arrayKind {
		return &value{kind: arrayKind, items: []*value{v}}
	}
	return v
}

func absent() *value {
	reason := &value{kind: objectKind, items: []*value{
		{key: "url", text: "http://hl7.org/fhir/StructureDefinition/data-absent-reason"},
		{key: "valueCode", text: masked},
	}}
	return &value{kind: objectKind, items: []*value{{key: "extension", kind: arrayKind, items: []*value{reason}}}}
}
