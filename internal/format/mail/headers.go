package mail

import (
	"net/mail"
	"strings"
	"time"
	"unicode"

	"nanashi/internal/record"
)

type headerKind int

const (
	textHeader headerKind = iota + 1
	addressHeader
	dateHeader
	idHeader
)

// knownHeader returns the usual spelling and the kind of a header that can be examined. Any other,
// such as Received or one of a site's own, may name a host, an account or a person in a code of its own.
func knownHeader(name string) (string, headerKind) {
	for kind, names := range [...]string{
		textHeader:    "Subject Comments Keywords Organization Thread-Topic Importance X-Priority Auto-Submitted",
		addressHeader: "From Sender Reply-To To Cc Bcc Resent-From Resent-Sender Resent-To Resent-Cc Resent-Bcc",
		dateHeader:    "Date Resent-Date",
		idHeader:      "Message-ID In-Reply-To References Resent-Message-ID",
	} {
		for known := range strings.FieldsSeq(names) {
			if strings.EqualFold(known, name) {
				return known, headerKind(kind)
			}
		}
	}
	return "", 0
}

func (p *parser) headers(e entity) (kept []header, err error) {
	_, ps := e.field("content-type")
	for _, raw := range e.headers {
		name, kind := knownHeader(raw.name)
		if kind == 0 {
			if raw.name != "mime-version" && !strings.HasPrefix(raw.name, "content-") { // Those are written anew.
				p.omit("header")
			}
			continue
		}
		value, err := p.rawText(raw.value, ps["charset"])
		if err != nil {
			return nil, err
		}
		h := header{Name: name}
		switch kind {
		case addressHeader:
			h.Mailboxes, err = p.mailboxes(name, value)
		case dateHeader:
			h.Value = p.date(name, value)
		case idHeader:
			h.Value = p.messageIDs(name, value)
		case textHeader:
			value, err = p.headerText(value)
			h.Value = phrase{p.add(record.Field{Column: name, Text: value})}
		}
		if err != nil {
			return nil, err
		} else if h.Value != nil || h.Mailboxes != nil {
			kept = append(kept, h)
		} else if value != "" {
			p.omit("header")
		}
	}
	return kept, nil
}

// fieldTime never ends in Z, as a date does that a table has cut to its year or month.
const fieldTime = "2006-01-02T15:04:05-07:00"

var namedZone = lazily(`(:\d\d)\s+([A-Za-z]+)\s*(?:\(.*\))?$`)

func (p *parser) date(caption, value string) phrase {
	// The library would look a zone's name up in this computer's own zone.
	if m := namedZone().FindStringSubmatchIndex(value); m != nil {
		offset, known := map[string]string{
			"UT": "+0000", "UTC": "+0000", "GMT": "+0000", "Z": "+0000", "JST": "+0900", "EST": "-0500", "EDT": "-0400",
			"CST": "-0600", "CDT": "-0500", "MST": "-0700", "MDT": "-0600", "PST": "-0800", "PDT": "-0700",
		}[strings.ToUpper(value[m[4]:m[5]])]
		if !known {
			return nil
		}
		value = value[:m[3]] + " " + offset
	}
	moment, err := mail.ParseDate(value)
	if err != nil {
		if moment, err = time.Parse(time.RFC3339, value); err != nil {
			return nil
		}
	}
	return phrase{p.addAs(record.Date, record.KindTime, caption, moment.Format(fieldTime))}
}

// ownDomain completes the addresses and IDs that are written in place of real ones. No mail can reach it.
const ownDomain = "@nanashi.invalid"

var bracketed = lazily(`<([^<>]*)>`)

func (p *parser) messageIDs(caption, value string) (ids phrase) {
	if decoded, err := p.headerText(value); err == nil { // Some mailers encode a long list.
		value = decoded
	}
	if !strings.ContainsAny(value, "<> ") {
		value = "<" + value + ">"
	}
	for _, m := range bracketed().FindAllStringSubmatch(value, -1) {
		id := strings.TrimSuffix(strings.Join(strings.FieldsFunc(m[1], unicode.IsSpace), ""), ownDomain)
		if id == "" {
			continue
		}
		if ids = append(ids, p.addAs(record.ID, record.KindToken, caption, id)); p.depth == 0 && p.ids[caption] == "" {
			p.ids[caption] = id
		}
	}
	return ids
}
