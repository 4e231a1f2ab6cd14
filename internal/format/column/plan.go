// Package column decides how each column of a file is treated: replaced whole,
// examined as free text, kept or dropped.
package column

import (
	"slices"
	"strings"
	"unicode"

	"nanashi/internal/lang"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// A Plan holds the treatment of each column of one file or sheet. It survives
// a trip through JSON, and is not safe for concurrent use.
type Plan struct {
	Columns []Column `json:"columns"`
	// Subject is the header of the column that says whose row it is, or empty.
	Subject string `json:"subject,omitempty"`
	// Rules are kept for the columns that are first met after the sample.
	Rules Rules `json:"rules,omitzero"`

	byHeader map[string]Column
	// captions remembers what the cells beside numbers say of them.
	captions map[string]record.Label
}

// A Column is the treatment of the fields under one header.
type Column struct {
	// Header is source text, and may hold an identifier.
	Header    string           `json:"header"`
	Treatment record.Treatment `json:"treatment"`
	// Why is one of the fixed codes ByRule to ByDefault.
	Why string `json:"why"`
	// Dropped is the label that a dropped column would have had, if any.
	Dropped record.Label `json:"dropped,omitempty"`
}

const (
	// maxColumns bounds a plan where JSON keys are data. Columns past it are
	// treated all the same, but not listed.
	maxColumns = 20_000
	// longestValue is as many bytes of a cell as it takes to see what it is.
	longestValue = 200
)

// Settle plans a file or sheet from its first thousand or so records.
func Settle(sample []record.Record, rules Rules) Plan {
	var headers []string
	cells := map[string]values{}
	for _, r := range sample {
		for _, f := range r.Fields {
			if f.Column == "" || f.Kind == record.KindKey || f.Kind == record.KindNumbers || f.Typed {
				continue
			}
			v, met := cells[f.Column]
			if !met {
				headers = append(headers, f.Column)
			}
			if start := strings.ToValidUTF8(f.Text[:min(len(f.Text), longestValue)], ""); !r.Heading && !lang.IsPlaceholder(start) {
				v = append(v, fold(start))
			}
			cells[f.Column] = v
		}
	}
	p := Plan{Rules: rules, byHeader: map[string]Column{}}
	for _, header := range headers {
		p.add(header, cells[header])
	}
	return p
}

func fold(s string) string { return strings.TrimSpace(text.FoldString(s)) }

func (p *Plan) add(header string, v values) Column {
	key := text.Key(header)
	d := decide(header, v)
	chosen := key == p.Rules.Subject && key != ""
	if _, isWhole := d.treatment.Label(); chosen && !isWhole {
		d = whole(record.ID, ByRule)
	}
	c := Column{Header: header, Treatment: d.treatment, Why: d.why}
	if treatment, ok := p.Rules.treatmentOf(key); ok {
		c.overrule(treatment)
	}
	if chosen || d.subject && p.Subject == "" {
		p.Subject = header
	}
	p.list(c)
	return c
}

func (c *Column) overrule(treatment record.Treatment) {
	c.Dropped = droppedLabel(c.Treatment, treatment, c.Dropped)
	c.Treatment, c.Why = treatment, ByRule
}

// droppedLabel returns what was an identifier until the user dropped it.
func droppedLabel(before, after record.Treatment, earlier record.Label) record.Label {
	if after != record.Drop {
		return ""
	} else if label, whole := before.Label(); whole {
		return label
	}
	return earlier
}

func (p *Plan) list(c Column) {
	if len(p.Columns) < maxColumns {
		p.Columns = append(p.Columns, c)
		p.byHeader[c.Header] = c
	}
}

// Apply sets the treatment of each field of r, and its subject. A column that
// the sample lacked is settled by its header and joins the plan. A subject that
// the format gave stays, and so does a typed field's treatment unless a rule names it.
func (p *Plan) Apply(r *record.Record) {
	if p.byHeader == nil {
		p.byHeader = map[string]Column{}
		for _, c := range p.Columns {
			p.byHeader[c.Header] = c
		}
	}
	for i := range r.Fields {
		f := &r.Fields[i]
		if f.Typed {
			p.overrule(f)
			continue
		}
		f.Treatment, f.Dropped = record.FreeText, ""
		switch {
		case f.Kind == record.KindBoxes && !p.drops(f.Column):
			f.Treatment = record.Treatment(captionLabel(r.Fields[i-1].Text))
		case f.Kind == record.KindNumbers && (f.Column == "" || p.byHeader[f.Column].Treatment == record.Keep):
			f.Treatment = record.Keep
		case f.Column == "":
		case r.Heading || f.Kind == record.KindKey:
			if p.drops(f.Column) {
				f.Treatment = record.Drop
			}
		default:
			c, ok := p.byHeader[f.Column]
			if !ok {
				c = p.add(f.Column, nil)
			}
			if f.Treatment, f.Dropped = c.treatmentOf(f.Text), c.Dropped; f.Treatment == record.Keep && c.Why != ByRule && i > 0 {
				f.Treatment = p.besideCaption(r.Fields[i-1].Text, f.Text)
			}
			if f.Column == p.Subject && r.Subject == "" && !lang.IsPlaceholder(f.Text) {
				r.Subject = text.Key(f.Text)
			}
		}
	}
}

// besideCaption treats a number that would be kept. A sheet of captions and values may
// have the patient's ID among the weights.
func (p *Plan) besideCaption(caption, cell string) record.Treatment {
	const longest, mostRemembered = 48, 4096
	if len(caption) > longest || !strings.ContainsFunc(caption, unicode.IsLetter) {
		return record.Keep
	}
	label, met := p.captions[caption]
	if !met {
		if m := meaningOf(caption); m.sense == subjectNumber {
			label = record.ID
		} else if slices.Contains([]sense{identifier, phone, address, age, birthDate}, m.sense) {
			label = captionLabel(caption)
		}
		if p.captions == nil || len(p.captions) == mostRemembered {
			p.captions = map[string]record.Label{}
		}
		p.captions[strings.Clone(caption)] = label
	}
	if label == "" || len(cell) < 3 && label != record.Age {
		return record.Keep
	}
	return record.Treatment(label)
}

// overrule applies the user's rule, if any, to a typed field. Only then does its
// caption join the plan, since a message has hundreds and each file has a plan.
func (p *Plan) overrule(f *record.Field) {
	if len(p.Rules.Treatments) == 0 {
		return
	}
	if treatment, ok := p.Rules.treatmentOf(text.Key(f.Column)); ok {
		f.Treatment, f.Dropped = treatment, droppedLabel(f.Treatment, treatment, f.Dropped)
		if _, listed := p.byHeader[f.Column]; !listed {
			p.list(Column{Header: f.Column, Treatment: treatment, Why: ByRule})
		}
	}
}

func (p *Plan) drops(header string) bool {
	if c, ok := p.byHeader[header]; ok {
		return c.Treatment == record.Drop
	}
	if len(p.Rules.Treatments) == 0 {
		return false
	}
	treatment, _ := p.Rules.treatmentOf(text.Key(header))
	return treatment == record.Drop
}

// treatmentOf keeps a cell unexamined only by the user's rule or for its own
// shape: a remark in a column of weights may name someone.
func (c Column) treatmentOf(cell string) record.Treatment {
	if c.Why == ByRule || c.Treatment != record.Keep && (c.Treatment != record.Treatment(record.Name) || c.Why != ByValues) {
		return c.Treatment
	}
	switch value := fold(cell); {
	case c.Why == AsCode && !isCode(value), c.Why == AsMeasurement && !isQuantity(value),
		c.Why == AsQuantity && (!isQuantity(value) || mayBeSerial(value)), c.Why == ByValues && isSentence(value):
		return record.FreeText
	}
	return c.Treatment
}
