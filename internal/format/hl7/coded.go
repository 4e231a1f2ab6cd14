package hl7

import (
	"slices"
	"strings"
	"unicode/utf8"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

// standardSystems are published code lists.
const standardSystems = `HL7\d{4}|LN|LOINC|SCT|SNM\w{0,2}|SNOMED(?:-?CT)?|I9C?\w?|I10\w{0,3}|ICD[-\w]{0,6}|C4|CPT\w?|HCPCS|` +
	`NDC|CVX|MVX|RXNORM|RxNorm|NCIT|UCUM|ISO\+?|ANSI?\+|ISO(?:3166|639)[-_\d]{0,2}|DCM|MDC|CDCREC|CDCPHINVS|NIP\d{3}|cdcgs1vis|ATC|` +
	`JC10|JLAC1[01]|HOT\d{0,2}|YJ|MDCDX2|MR9P|JHS[A-Z]\d{3,4}|JSHR\d{3}|IHE[A-Z]{0,4}|JAMISD\w{1,3}|JJ1017[-\w]{0,5}|2\.16\.840\.1\.113883\.[56]\.[\d.]+`

var (
	standardSystem = whole(standardSystems)
	// siteTables are the HL7 tables that a site fills with its own people and places.
	siteTables = whole(`HL70(?:010|30[0-47-8]|36[1-3]|113|115)`)
	listedCode = whole(`[\w.+*/#:-]{0,20}\d[\w.+*/#:-]{0,20}|[A-Z][A-Za-z]{0,2}[-+]?|[A-Z]{4,5}|[a-z]{2,3}`)
	wordCode   = whole(`[A-Z][A-Z_-]{0,19}`)
	// uncoded is the code under which systems file text that someone typed.
	uncoded = whole(`9{4,}|0{4,}(?:999)?|20999999|OTH|UNK`)
)

const longestDisplay = 200

// codedTypes returns the types of the components of a coded value: twice a code,
// its display and its system, then their versions and the original text.
func codedTypes(kind string, parts []string) []string {
	types := []string{"code", "text", "system", "code", "text", "system", "result", "result", "text"}
	for i := 0; i <= 3; i += 3 {
		code, display, system := at(parts, i), at(parts, i+1), at(parts, i+2)
		if kind == "UNIT" {
			types[i], types[i+1] = "unit", "unit"
		}
		if siteTables.MatchString(system) {
			types[i], types[i+1] = "id", "org"
			continue
		}
		if kind != "TERM" && !standardSystem.MatchString(system) {
			continue
		}
		// A code that is a word, such as SODIUM, shows that it is one by a system beside it.
		if !listedCode.MatchString(code) && (system == "" || !wordCode.MatchString(code)) {
			continue
		}
		types[i] = "kept"
		isTyped := uncoded.MatchString(code) && !strings.HasPrefix(system, "HL7")
		// No system has a space or a Japanese name, but a given name in its place may.
		fits := !strings.ContainsFunc(system, func(r rune) bool { return r == ' ' || r >= utf8.RuneSelf })
		if fits && !isTyped && utf8.RuneCountInString(display) <= longestDisplay {
			types[i+1] = "display"
		}
	}
	return types
}

var title = whole(`(?i)M\.?D\.?|D\.?O\.?|Ph\.?D\.?|RN|NP|Dr\.?|Mrs?\.?|Ms\.?|医師`)

// isPerson reports whether a value has a title or a degree where a person (XCN) has
// them. Senders that miscount their fields put doctors where codes belong.
func isPerson(parts []string) bool {
	return title.MatchString(at(parts, 5)) || title.MatchString(at(parts, 6))
}

func at(parts []string, i int) string {
	if i < len(parts) {
		return parts[i]
	}
	return ""
}

// examineEchoes sends to examination each kept value that repeats one of the
// message's own identifiers, as happens when a sender miscounts its fields.
func examineEchoes(fields []record.Field) {
	const shortestID, mostNames = 6, 16
	stated := map[string]bool{}
	var fullNames []string
	for _, f := range fields {
		label, ok := f.Treatment.Label()
		switch {
		case label == record.Name:
			parts := strings.Fields(f.Text)
			for _, part := range parts {
				stated[text.Key(part)] = len(part) > 2
			}
			if len(parts) > 1 && len(fullNames) < mostNames {
				fullNames = append(fullNames, text.Key(strings.Join(parts, "")))
			}
		case ok && label != record.Facility && len(f.Text) >= shortestID:
			stated[text.Key(f.Text)] = true
		}
	}
	for i, f := range fields {
		if f.Treatment != record.Keep && f.Kind != record.KindDisplay || len(f.Text) <= 2 {
			continue
		}
		key := text.Key(f.Text)
		if stated[key] || slices.ContainsFunc(fullNames, func(name string) bool { return strings.Contains(key, name) }) {
			fields[i].Treatment, fields[i].Kind = treat("text", f.Text)
		}
	}
}
