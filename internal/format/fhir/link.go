package fhir

import (
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"nanashi/internal/record"
)

// uuidArc is the OID under which anybody may put a UUID.
const uuidArc = "2.25."

// idMark opens an id that could be a word or a value.
const idMark = "id:"

var (
	// publicURI matches the names that standards bodies give out.
	publicURI = regexp.MustCompile(`^(https?://([a-z\d-]+\.)*(hl7\.org|fhir\.org|hl7\.jp|jpfhir\.jp|medis\.or\.jp|jami\.jp|` +
		`capstandard\.jp|mhlw\.go\.jp|loinc\.org|snomed\.info|unitsofmeasure\.org|nih\.gov|cdc\.gov|cms\.gov|fda\.gov|` +
		`who\.int|whocc\.no|nema\.org|ihe\.net|ama-assn\.org|ada\.org|nucc\.org|x12\.org|genenames\.org|w3\.org)(/[\w./|#-]*)?` +
		`|urn:(ietf|iso|iso-astm|ihe):[\w.:-]+|urn:dicom:uid` +
		`|urn:oid:(1\.0|1\.2\.392\.(100495|200119|200250)|1\.2\.840\.10008|2\.16\.840\.1\.113883\.(4|5|6|12))(\.\d+)+)$`)
	// embeddedCode finds a facility's or person's code at the end of a public name.
	embeddedCode = regexp.MustCompile(`^(urn:oid:[\d.]*?|https?://jpfhir\.jp/.*?)\d{7}[\d./]*$`)
	// accession finds an entry of a public archive, such as a sample, which leads to the person.
	accession   = regexp.MustCompile(`/[A-Za-z]{1,6}_?\d{6,}(\.\d+)?/?$`)
	isAbsolute  = regexp.MustCompile(`^(?i)https?://`)
	isOperation = regexp.MustCompile(`^(_history|_search|\$(everything|export|document|validate|lastn|summary|match|expand))$`)
	searchDate  = regexp.MustCompile(`^(eq|ne|gt|lt|ge|le|sa|eb|ap)?(\d{4}-\d\d.*)$`)

	definitionTypes = set(`StructureDefinition CodeSystem ValueSet ConceptMap NamingSystem OperationDefinition
		SearchParameter CapabilityStatement ImplementationGuide`)
	searchKeys = set(`identifier _id patient subject encounter name family given birthdate date _lastUpdated`)
	codedKeys  = set(`_count _offset _sort _format _include _revinclude _summary status code category gender type class`)
)

func isPublic(uri string) bool { return publicURI.MatchString(uri) && !embeddedCode.MatchString(uri) }

// id adds the id of a resource. Every ID is sought in the subject's text, so one
// that could be a word or a value there, as "1" or "glucose", gets a prefix.
func (w *walker) id(id string, at place) piece { return w.token(at, markedID(id), asText) }

func markedID(id string) string {
	digits := 0
	var marked strings.Builder
	for _, r := range id {
		if unicode.IsDigit(r) {
			digits++
		} else if unicode.IsUpper(r) {
			marked.WriteByte('^') // ids differ by letter case, and tokens do not
		}
		marked.WriteRune(r)
	}
	if digits < 5 {
		id = idMark + marked.String()
	}
	return id
}

// number adds a number that people use, such as a patient's.
func (w *walker) number(text string, at place) piece { return w.token(at, Marked(text), asText) }

// identifier adds an Identifier's value, which stays a URI if it is one.
func (w *walker) identifier(text string, at place) []piece {
	if strings.HasPrefix(text, "urn:") || isAbsolute.MatchString(text) {
		return w.link(text, at)
	}
	return []piece{w.number(text, at)}
}

func (w *walker) version(text string, at place) piece {
	if isVersion.MatchString(text) {
		return w.keep(at, text)
	}
	return w.id(text, at)
}

// system adds the name of a code system, extension or profile. A site's own keeps
// its last word, which says what it means. An identifier's system cannot: references
// match on it, and an examined word may be replaced differently in each record.
func (w *walker) system(uri string, at place) []piece {
	last := uri[strings.LastIndex(uri, "/")+1:]
	switch {
	case publicURI.MatchString(uri) || strings.ContainsFunc(last, isNotInWord):
		return w.uri(uri, at)
	case last == uri:
		return []piece{w.word(at, uri)}
	case isAbsolute.MatchString(uri) && last != "" && strings.Count(uri, "/") > 2:
		return []piece{w.token(at, strings.TrimSuffix(uri, last), asHost), literal("/"), w.word(at, last)}
	}
	return w.uri(uri, at)
}

func isNotInWord(r rune) bool {
	return r > unicode.MaxASCII || !unicode.IsLetter(r) && r != '-' && r != '_'
}

// uri adds a URI that may be a public name.
func (w *walker) uri(uri string, at place) []piece {
	_, segments := splitBase(uri)
	switch {
	case IsResourceType(uri):
		return []piece{literal(uri)}
	case !publicURI.MatchString(uri), len(segments) > 1 && !definitionTypes[segments[0]], len(segments) == 0 && accession.MatchString(uri):
		return w.link(uri, at)
	}
	if match := embeddedCode.FindStringSubmatch(uri); match != nil {
		return []piece{w.keep(at, match[1]), w.token(at, uri[len(match[1]):], asOID)}
	}
	return []piece{w.keep(at, uri)}
}

// splitBase splits a path before its resource type. Without one, all is base.
func splitBase(path string) (base string, segments []string) {
	all := strings.Split(path, "/")
	for i, segment := range all {
		if IsResourceType(segment) {
			return strings.Join(all[:i], "/"), all[i:]
		}
	}
	return path, nil
}

// link adds a reference or URL, so that equal parts get equal replacements.
func (w *walker) link(link string, at place) []piece {
	if id, ok := strings.CutPrefix(link, "urn:uuid:"); ok {
		return []piece{literal("urn:uuid:"), w.token(at, id, asUUID)}
	}
	if oid, ok := strings.CutPrefix(link, "urn:oid:"); ok {
		return []piece{literal("urn:oid:" + uuidArc), w.token(at, oid, asOID)}
	}
	link, fragment, hasFragment := strings.Cut(link, "#")
	path, query, hasQuery := strings.Cut(link, "?")
	path, version, hasVersion := strings.Cut(path, "|")
	pieces := w.path(path, at)
	if hasVersion {
		pieces = append(pieces, literal("|"), w.version(version, at))
	}
	if hasQuery {
		pieces = append(append(pieces, literal("?")), w.query(query, at)...)
	}
	if hasFragment {
		pieces = append(pieces, literal("#"))
	}
	if fragment != "" {
		pieces = append(pieces, w.id(fragment, at))
	}
	return pieces
}

func (w *walker) path(path string, at place) (pieces []piece) {
	base, segments := splitBase(path)
	switch base = strings.TrimSuffix(base, "/"); {
	case strings.Contains(base, ":"):
		pieces = append(pieces, w.token(at, base, asHost))
	case base != "":
		pieces = append(pieces, w.id(base, at))
	}
	for i, segment := range segments {
		if len(pieces) > 0 {
			pieces = append(pieces, literal("/"))
		}
		switch {
		case segment == "" || isOperation.MatchString(segment) || i != 1 && IsResourceType(segment):
			pieces = append(pieces, literal(segment))
		case segments[i-1] == "_history":
			pieces = append(pieces, w.version(segment, at))
		default:
			pieces = append(pieces, w.id(unescape(segment), at))
		}
	}
	return pieces
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// query adds the parameters of a search, as in a conditional reference.
func (w *walker) query(query string, at place) (pieces []piece) {
	for i, parameter := range strings.Split(query, "&") {
		if i > 0 {
			pieces = append(pieces, literal("&"))
		}
		key, values, hasValue := strings.Cut(parameter, "=")
		switch key = unescape(key); {
		case key == "" || searchKeys[key] || codedKeys[key]:
			pieces = append(pieces, literal(key))
		case hasValue:
			pieces = append(pieces, w.word(at, key))
		default:
			pieces = append(pieces, w.id(key, at))
		}
		separator := "="
		for value := range strings.FieldsFuncSeq(values, func(r rune) bool { return r == ',' }) {
			pieces = append(append(pieces, literal(separator)), w.searchValue(key, unescape(value), at)...)
			separator = ","
		}
	}
	return pieces
}

func (w *walker) searchValue(key, text string, at place) (pieces []piece) {
	if system, code, ok := strings.Cut(text, "|"); ok {
		switch {
		case system == "" || strings.Contains(system, "?"):
		case strings.HasSuffix(key, "identifier"):
			pieces = w.uri(system, at)
		default:
			pieces = w.system(system, at)
		}
		pieces, text = append(pieces, literal("|")), code
	}
	date := searchDate.FindStringSubmatch(text)
	switch {
	case text == "":
		return pieces
	case strings.Contains(text, "?"):
		return append(pieces, w.token(at, text, asText))
	case strings.HasSuffix(key, "identifier"):
		return append(pieces, w.identifier(text, at)...)
	case codedKeys[key] && isCode.MatchString(text):
		p := w.keep(at, text)
		p.Form = asURLPart
		return append(pieces, p)
	case date != nil && isoDate.MatchString(date[2]):
		p := w.field(at, date[2], record.Treatment(record.Date), record.KindTime)
		p.Form = asURLPart
		return append(pieces, literal(date[1]), p)
	}
	return append(pieces, w.link(text, at)...)
}
