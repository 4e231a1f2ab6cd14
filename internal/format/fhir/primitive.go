package fhir

import (
	"mime"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"nanashi/internal/lang"
	"nanashi/internal/record"
)

var (
	isoDate   = regexp.MustCompile(`^\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01])(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[-+]\d\d:\d\d)?)?)?)?$`)
	isTime    = regexp.MustCompile(`^\d\d:\d\d(:\d\d(\.\d+)?)?$`)
	isCode    = regexp.MustCompile(`^[!-?A-~]{1,64}$`)
	isVersion = regexp.MustCompile(`^\d{1,6}(\.\d{1,4}){0,3}$`)
	isUnit    = regexp.MustCompile(`^(?:[a-zμµ°℃%]+|[A-Z]{1,3}|[a-zμµ]{1,2}[A-Z][a-z]?|mmHg|cmH2O|Torr|Cel|[\dx×*^.²³ ()\[\]/]|単位|時間|[錠包回日週月年歳分秒本枚個滴袋瓶万]|カプセル){1,8}$`)

	// harmless says, for some strings, which values identify nobody and are kept.
	harmless = map[string]*regexp.Regexp{
		"HumanName.prefix":                 isTitle,
		"HumanName.suffix":                 isTitle,
		"Address.country":                  regexp.MustCompile(`^([A-Z]{2,3}|日本国?|Japan)$`),
		"Address.state":                    regexp.MustCompile(`^([A-Z]{2}|` + lang.AnyOf("prefectures") + `)$`),
		"Extension.valueString":            regexp.MustCompile(`^(IDE|SYL|ABC)$`), // the script of a name
		"Meta.versionId":                   isVersion,
		"Coding.version":                   regexp.MustCompile(`^(http://snomed\.info/sct/[\d/]+version/)?[vV]?[\d.-]{1,12}$`),
		"SampledData.data":                 regexp.MustCompile(`^[-+\d.eEUL ]+$`),
		"BundleLink.relation":              regexp.MustCompile(`^(self|first|last|next|prev|previous|alternate)$`),
		"QuestionnaireItem.linkId":         isCode,
		"QuestionnaireResponseItem.linkId": isCode,
	}
	isTitle = regexp.MustCompile(`(?i)^((mr|mrs|ms|miss|dr|prof|jr|sr|md|phd|rn|jd|ii|iii)\.?|様|殿|医師|先生)$`)

	// prescriptionOrders number the groups of a prescription, and the drugs in a group.
	prescriptionOrders = regexp.MustCompile(`^urn:oid:1\.2\.392\.100495\.20\.3\.8[12]$|/Medication-RPGroupNumber$|/MedicationAdministrationIndex$`)
)

func (w *walker) keep(at place, text string) piece { return w.field(at, text, record.Keep, "") }

func (w *walker) prose(at place, text string) piece { return w.field(at, text, record.FreeText, "") }

// word adds a name from a vocabulary that we do not have. It is examined as a key is.
func (w *walker) word(at place, text string) piece {
	p := w.field(at, text, record.FreeText, record.KindKey)
	p.Form = asURLPart
	return p
}

func (w *walker) token(at place, text string, as form) piece {
	p := w.field(at, text, record.Treatment(record.ID), record.KindToken)
	p.Form = as
	return p
}

func (w *walker) date(at place, text string) piece {
	if !isoDate.MatchString(text) {
		return w.field(at, text, record.Treatment(record.Date), "")
	}
	return w.field(at, text, record.Treatment(record.Date), record.KindTime)
}

var numberTypes = set("decimal integer positiveInt unsignedInt")

func (w *walker) primitive(v *value, at place) *shape {
	switch {
	case strings.TrimSpace(v.text) == "":
		return &shape{}
	case at.dataType == "base64Binary":
		return w.omit(binaryName(at.owner))
	case at.dataType == "xhtml":
		return w.narrative(v.text, at)
	case v.kind == stringKind, !numberTypes[at.dataType] && (at.dataType != "" || at.label != ""):
		return &shape{Pieces: w.pieces(v.text, at)}
	}
	s := &shape{Kind: numberKind}
	treatment := record.Keep
	switch {
	case (at.label == record.ID || at.label == record.Address) && at.owner == "Extension":
		return w.omit("number")
	case at.facts.age != 0 && at.key == "value":
		s.Role, treatment = at.facts.age, record.Treatment(record.Age)
	case at.key == "valueInteger" && at.answerLabel(v.text, "") != "":
		s.Role, treatment = answerRole, record.Treatment(at.answerLabel(v.text, ""))
	case at.dataType == "":
		treatment = record.FreeText
	}
	s.Pieces = []piece{w.field(at, v.text, treatment, record.KindNumber)}
	return s
}

func binaryName(owner string) string {
	if owner == "Signature" {
		return "signature"
	}
	return "binary"
}

// pieces treats a string by its data type.
func (w *walker) pieces(text string, at place) []piece {
	name := at.owner + "." + at.key
	if pattern := harmless[name]; pattern != nil && pattern.MatchString(text) {
		return []piece{w.keep(at, text)}
	}
	switch name {
	case "Reference.reference", "BundleEntry.fullUrl", "BundleEntryRequest.url", "BundleEntryResponse.location",
		"BundleLink.url", "Attachment.url", "Subscription.criteria":
		return w.link(text, at)
	case "BundleEntryRequest.ifNoneExist":
		if strings.Contains(text, "?") {
			return w.link(text, at)
		}
		return w.query(text, at)
	case "BundleEntryRequest.ifMatch", "BundleEntryRequest.ifNoneMatch", "BundleEntryResponse.etag":
		if text == "*" {
			return []piece{literal("*")}
		}
		return []piece{literal(`W/"`), w.version(strings.Trim(strings.TrimPrefix(text, "W/"), `"`), at), literal(`"`)}
	case "BundleEntryResponse.status":
		if code, err := strconv.Atoi(text[:min(3, len(text))]); err == nil {
			if len(text) == 3 || text[min(4, len(text)):] == http.StatusText(code) {
				return []piece{w.keep(at, text)}
			}
		}
	case "Identifier.value":
		if IsPrescriptionOrder(at.facts.system, text) {
			return []piece{w.keep(at, text)}
		}
		return w.identifier(text, at)
	case "Coding.system", "Extension.url", "Meta.profile":
		return w.system(text, at)
	}
	switch at.dataType {
	case "uri", "url", "canonical", "oid", "uuid":
		return w.uri(text, at)
	case "id":
		if strings.EqualFold(at.key, "uid") {
			return []piece{literal(uuidArc), w.token(at, text, asOID)}
		}
	}
	return []piece{w.piece(text, at)}
}

// piece treats a string that is one field.
func (w *walker) piece(text string, at place) piece {
	switch {
	case at.dataType == "resourceType" && IsResourceType(text):
		return literal(text)
	case at.dataType == "resourceType":
		return w.word(at, text)
	case at.dataType == "id" || at.key == "id":
		return w.id(text, at)
	case at.dataType == "date" || at.dataType == "dateTime" || at.dataType == "instant":
		return w.date(at, text)
	case at.key == "contentType":
		return w.keep(at, plainMediaType(text))
	case at.owner == "Coding" && at.key == "display" && at.facts.coded, at.owner == "CodeableConcept" && at.facts.displays[text]:
		return w.field(at, text, record.FreeText, record.KindDisplay)
	case at.key == "code" && !at.facts.coded && strings.HasSuffix(at.caption, ".meta.tag.code") && isWords.MatchString(text) && strings.ContainsAny(text, "0123456789"):
		return w.token(at, text, asText) // Sites tag resources with their patient's or visit's number.
	case isFixed(text, at):
		return w.keep(at, text)
	}
	label := at.label
	switch {
	case at.owner == "ContactPoint" && at.key == "value":
		label = contactLabel(at.facts.system, text)
	case at.owner == "Reference" && at.key == "display":
		// A display may say only what the person is: 紹介元医師.
		if label = at.facts.display; isRole(text) {
			label = ""
		}
	case at.key == "valueString" && label == "":
		label = at.answerLabel(text, "")
	case at.owner == "Coding" || at.owner == "CodeableConcept":
		label = ""
	case typeLabels[at.dataType] != "":
		label = typeLabels[at.dataType]
	case at.dataType == "Identifier":
		label = record.ID
	}
	switch label {
	case "":
		return w.prose(at, text)
	case record.ID:
		return w.number(text, at)
	}
	return w.field(at, text, record.Treatment(label), "")
}

// isFixed reports whether a string is a code or a unit.
func isFixed(text string, at place) bool {
	switch {
	case at.owner == "Extension" && at.label == record.ID:
		return false
	case at.dataType == "code":
		return at.facts.coded || isCode.MatchString(text)
	case at.dataType == "time":
		return isTime.MatchString(text)
	case at.owner == "Coding", at.owner == "CodeableConcept":
		return false
	case at.key == "unit":
		return at.facts.coded || len(text) <= 20 && isUnit.MatchString(text) && !isWords.MatchString(text)
	}
	return at.owner == "Extension" && at.label == "" && isVersion.MatchString(text) && len(text) <= 3
}

// isWords finds what may be a name or a long number among the letters of a unit.
var isWords = regexp.MustCompile(`[A-Za-z]{7}|\d{5}|^[A-Z][a-z]{2}[a-qs-z]`)

var isMediaType = regexp.MustCompile(`^(text|image|audio|video|application|multipart|message|model)/[a-z\d.+-]{1,80}$`)

// plainMediaType drops the parameters that may hold a file's name.
func plainMediaType(contentType string) string {
	mediaType, parameters, err := mime.ParseMediaType(contentType)
	switch encoding := parameters["charset"]; {
	case err != nil || !isMediaType.MatchString(mediaType):
		return "application/octet-stream"
	case !isCode.MatchString(encoding):
		return mediaType
	case len(parameters) == 1:
		return contentType
	default:
		return mediaType + "; charset=" + encoding
	}
}
