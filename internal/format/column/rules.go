package column

import (
	"fmt"
	"slices"
	"strings"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

// Rules are the user's own choices, which outrank headers and values. Headers
// are held as their text.Key.
type Rules struct {
	Treatments map[string]record.Treatment `json:"treatments,omitempty"`
	Subject    string                      `json:"subject,omitempty"`
}

// ParseRules reads choices of the form HEADER=LABEL|text|keep|drop, and the
// header of the subject's column, which may be empty.
func ParseRules(columns []string, subject string) (Rules, error) {
	rules := Rules{map[string]record.Treatment{}, text.Key(subject)}
	for _, choice := range columns {
		key := text.Key(choice)
		at := strings.LastIndex(key, "=")
		if at <= 0 {
			return Rules{}, fmt.Errorf("column rule %q: write HEADER=LABEL, HEADER=text, HEADER=keep or HEADER=drop", choice)
		}
		header, treatment := key[:at], record.Treatment(key[at+1:])
		if label, _ := record.ParseLabel(string(treatment)); label.IsIdentifier() {
			treatment = record.Treatment(label)
		} else if treatment != record.FreeText && treatment != record.Keep && treatment != record.Drop {
			return Rules{}, fmt.Errorf("column rule %q: after = comes text, keep, drop or one of %v", choice, record.IdentifierLabels)
		}
		if earlier, ok := rules.Treatments[header]; ok && earlier != treatment {
			return Rules{}, fmt.Errorf("column rule %q: an earlier rule gives this column %s", choice, earlier)
		}
		rules.Treatments[header] = treatment
	}
	return rules, nil
}

// NameAPlace reports whether a rule may be for a column without a header, such as #3.
func (r Rules) NameAPlace() bool {
	for header := range r.Treatments {
		if strings.HasPrefix(header, "#") {
			return true
		}
	}
	return strings.HasPrefix(r.Subject, "#")
}

// Chosen returns the treatment that a rule gives a column, or none.
func (r Rules) Chosen(header string) record.Treatment {
	if len(r.Treatments) == 0 {
		return ""
	}
	treatment, _ := r.treatmentOf(text.Key(header))
	return treatment
}

// treatmentOf returns the rule for a header's key or, in a path, for the
// nearest object around it.
func (r Rules) treatmentOf(key string) (record.Treatment, bool) {
	var nearest string
	for header := range r.Treatments {
		if len(header) > len(nearest) && covers(header, key) {
			nearest = header
		}
	}
	treatment, ok := r.Treatments[nearest]
	return treatment, ok
}

func covers(header, key string) bool {
	rest, ok := strings.CutPrefix(key, header)
	return ok && (rest == "" || len(rest) > 1 && rest[0] == '.')
}

// Unmatched returns, in order, the headers that the rules name and none of the
// given columns has. A mistyped rule must not pass for one that was obeyed.
func (r Rules) Unmatched(headers []string) []string {
	keys := make([]string, len(headers))
	for i, header := range headers {
		keys[i] = text.Key(header)
	}
	var unmatched []string
	for header := range r.Treatments {
		if !slices.ContainsFunc(keys, func(key string) bool { return covers(header, key) }) {
			unmatched = append(unmatched, header)
		}
	}
	if r.Subject != "" && !slices.Contains(keys, r.Subject) {
		unmatched = append(unmatched, r.Subject)
	}
	slices.Sort(unmatched)
	return slices.Compact(unmatched)
}
