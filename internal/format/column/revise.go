package column

import (
	"maps"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

// With returns the rules that result when later choices are laid over r.
func (r Rules) With(later Rules) Rules {
	merged := Rules{Treatments: map[string]record.Treatment{}, Subject: r.Subject}
	maps.Copy(merged.Treatments, r.Treatments)
	for header := range later.Treatments {
		maps.DeleteFunc(merged.Treatments, func(inner string, _ record.Treatment) bool { return covers(header, inner) })
	}
	maps.Copy(merged.Treatments, later.Treatments)
	if later.Subject != "" {
		merged.Subject = later.Subject
	}
	return merged
}

// Revise makes a settled plan follow later choices.
func (p *Plan) Revise(later Rules) {
	p.Rules, p.byHeader = p.Rules.With(later), nil
	for i := range p.Columns {
		c := &p.Columns[i]
		key := text.Key(c.Header)
		if key == later.Subject && key != "" {
			p.Subject = c.Header
			if _, isWhole := c.Treatment.Label(); !isWhole {
				c.Treatment, c.Why = record.Treatment(record.ID), ByRule
			}
		}
		if treatment, ok := p.Rules.treatmentOf(key); ok {
			c.overrule(treatment)
		}
	}
}
