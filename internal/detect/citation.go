package detect

import (
	"regexp"

	"nanashi/internal/record"
)

const (
	citedYear      = `(?:19|20)\d\d`
	citedReference = `\d{1,2}(?:[,~-]\d{1,2})*`
)

var (
	// citation follows an author, with a year or the number of a reference. Staff are also
	// named before ら, and a year may open their date.
	citation = regexp.MustCompile(`^(?:(?:ら| et al\.?),? ?(?:\(?` + citedYear + `\)|\[` + citedReference + `\])` +
		`|(?:ら| et al\.?),? ?` + citedYear + `(?:$|[;,。\n]|\.(?:$|\D))` +
		`|ら[がは]` + citedYear + `年に[^。.\n]{0,20}(?:報告|提唱|記載)(?:し[たて]|$)` +
		`|ら\(?` + citedReference + `\)[はがにのも]` +
		`| et al\.?,? \(?[A-Z][A-Za-z. ]{1,30} ` + citedYear + `; ?\d)`)
	// reporting follows an author, or staff who were present, or somebody with a year of birth.
	reporting = regexp.MustCompile(`^ら(?:[はがも][^。.\n]*(?:報告して|述べて|提唱して)(?:いる|おり)|の報告(?:では|によ))|^\(` + citedYear + `\)[はがにのも]`)
	// scholarly words are found in papers, and not in records of care.
	scholarly = regexp.MustCompile(`自験例|本邦報告|文献的考察`)
)

// isCitedAuthor reports whether a name is certainly that of a source in the literature.
func (p *passage) isCitedAuthor(name record.Span) bool {
	const sentence, paper = 120, 1000
	if p.at(name.End) != 'ら' && p.at(name.End) != '(' && (p.at(name.End+1) != 'e' || p.at(name.End+2) != 't') {
		return false
	}
	after := string(p.runes[name.End:min(len(p.runes), name.End+sentence)])
	return citation.MatchString(after) ||
		reporting.MatchString(after) && scholarly.MatchString(string(p.runes[max(0, name.Start-paper):min(len(p.runes), name.End+paper)]))
}
