package hl7

import (
	"regexp"
	"strings"
	"time"

	"nanashi/internal/record"
)

// composites gives the type of each component. Names in capitals are HL7's, apart
// from TERM (a coded drug, test or diagnosis), UNIT, ORG (a coded organisation) and
// PROFILE. Those in lower case are the simple types that treat knows.
var composites = splitWords(map[string]string{
	"AUI":     `id TS text`,
	"CNN":     `id FN given name title title title code org id code`,
	"CP":      `MO code NM NM UNIT code`,
	"CQ":      `NM UNIT`,
	"CX":      `id check code HD code HD TS TS CWE CWE check code`,
	"DLD":     `ORG TS`,
	"DLN":     `id state TS`,
	"DR":      `TS TS`,
	"EI":      `id org id code`,
	"EIP":     `EI EI`,
	"FC":      `CWE TS`,
	"FN":      `family title name title name`,
	"HD":      `org id code`,
	"LA":      `id id id HD code code id id place place place state place state code place`,
	"MO":      `NM code`,
	"MSG":     `code code structure`,
	"NDL":     `CNN TS TS id id id HD code code id id`,
	"ORG":     `id org system id org system`,
	"PL":      `id id id HD code code id id place EI HD`,
	"PLN":     `id CWE state TS`,
	"PPN":     `id FN given name title title title code HD code check code code HD TS code CWE DR code TS TS title`,
	"PRL":     `TERM result text`,
	"PROFILE": `profile profile profile code`,
	"RI":      `result result`,
	"RPT":     `TERM code NM NM NM UNIT code code NM UNIT`,
	"SN":      `code NM sign NM`,
	"SPS":     `TERM TERM text TERM CWE CWE CWE`,
	"TQ":      `CQ RI result TS TS code text text code - CWE NM`,
	"TS":      `time code`,
	"VID":     `version CWE CWE`,
	"XAD":     `place place place state place state code place place place code DR TS TS CWE code code code name text NM CWE EI`,
	"XCN":     `id FN given name title title title code HD code check code code HD code CWE DR code TS TS title CWE CWE check code`,
	"XON":     `org code id check code HD code HD code id`,
	"XPN":     `FN given name title title title code code CWE DR code TS TS title name`,
	"XTN":     `phone code code email NM area local extension text code code phone TS TS CWE CWE EI NM`,
})

// valueTypes maps the types that OBX-2 can name to those used here.
var valueTypes = map[string]string{
	"ST": "TX", "TX": "TX", "FT": "TX", "NM": "NM", "NA": "NA", "MA": "NA", "SN": "SN", "NR": "NA",
	"CE": "CWE", "CWE": "CWE", "CNE": "CWE", "CF": "CWE", "IS": "CWE", "ID": "code", "CQ": "CQ",
	"DT": "TS", "DTM": "TS", "TS": "TS", "DR": "DR", "TM": "TM", "MO": "MO", "CP": "CP",
	"PN": "XPN", "XPN": "XPN", "CN": "XCN", "XCN": "XCN", "AD": "XAD", "XAD": "XAD", "TN": "XTN", "XTN": "XTN",
	"CK": "CX", "CX": "CX", "EI": "EI", "HD": "HD", "XON": "XON", "PL": "PL", "ED": "ED", "RP": "RP",
}

// labels holds the simple types that are identifiers whatever their value.
var labels = map[string]record.Label{
	"family": record.Name, "given": record.Name, "name": record.Name, "org": record.Facility,
	"place": record.Address, "email": record.Email,
	"phone": record.Phone, "area": record.Phone, "local": record.Phone, "extension": record.Phone,
}

func whole(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)$`) }

const (
	decimal = `[-+]?(?:\d+\.?\d*|\.\d+)`
	// measure is too short to be a date or a phone number.
	measure = `[-+]?\d{1,6}(?:\.\d+)?`
)

var number = whole(decimal + `(?:[eE][-+]?\d+)?`)

// keptForms says what a value of each type must look like to be kept unexamined.
var keptForms = map[string]*regexp.Regexp{
	"NM": number,
	"NA": number,
	"TM": whole(`\d\d(?::?\d\d){0,2}(?:\.\d{1,4})?(?:[-+]\d{4})?`),
	"code": whole(`[A-Z0-9<>=+-]{1,3}|[a-z]|\d{4}|[A-Z]{1,2}\d{1,3}|NN[A-Z]{3}|Internet|X\.400|x[45]00|` +
		`GUID|UUID|CLIA|CLIP|ANON|ACSN|UPIN|BRN|NOUSE|MAID|NICK|TEMP|ASAP|ISO\d{1,4}|HL7\d{4}`),
	"sign":      whole(`[-+/.:]`),
	"structure": whole(`[A-Z][A-Z0-9]{2}(?:_[A-Z0-9]{3})?`),
	"version":   whole(`2\.\d(?:\.\d)?`),
	"charset":   whole(`(?i)ASCII|8859/\d\d?|ISO[ -]?(?:IR\d+|2022[-\w]{0,5}|8859-\d\d?)|UNICODE(?: UTF-\d+)?|UTF-?8|2\.3|JIS X ?02\d\d[-\d]{0,5}|` + shiftJIS),
	"profile":   whole(`SS-MIX2[\d._]*[a-z]?|Z\d\d|CDCPHINVS|1\.2\.392\.200250\.2\.1\.100[\d.]*|2\.16\.840\.1\.113883\.9[\d.]*`),
	"state":     whole(`[A-Z]{2}|USA|JPN|GBR|CAN|AUS|DEU|FRA|CHN|KOR`),
	"lot":       whole(`[A-Z]{0,4}\d[A-Z\d-]{0,9}`),
	"system":    whole(standardSystems + `|99\w{1,5}|[A-Z]{1,3}`),
	"result": whole(`[<>=≦≧≤≥ ]*` + measure + `(?:[×xX*]10\^\d+|以下|以上|未満)?|` + measure + ` ?[-~～] ?(?:0|[1-9]\d{0,5})(?:\.\d+)?|` +
		`\d{1,2}(?:\.\d{1,2})+|\(?\d?[-+±]{1,3}\)?|[A-Z]\d{0,3}[A-Z]?|[BTQ]ID|PRN|陰性|陽性`),
	"unit": whole(`[a-zμµ%/\[{°℃\d][\w μµ%/.*^\[\]{}()°+-]{0,24}|[A-Z][A-Za-z]{0,2}(?:/[\wμµ./]{1,12})?|[錠包本個枚回日分袋滴瓶]{1,2}|単位|カプセル`),
	"title": whole(`(?i)[A-Z]|(?:dr|mrs?|ms|miss|prof|sir|jr|sr|i{2,3}|iv|m\.?d|ph\.?d|rn|np|pa|dds|rph|pharmd|` +
		`van|von|de|der)\.?|様|殿|医師`),
	// A value without a type is kept only if it is too small to say anything.
	"-": whole(`[A-Z]|\d{1,2}`),
}

var (
	timestamp = whole(`((?:18|19|20|21)\d\d(?:\d\d){0,5})(?:\.\d{1,6})?(?:[-+]\d{4})?`)
	longID    = whole(`[A-Za-z]{0,4}[-_]?\d{6,}(?:[-_]?[A-Za-z\d]+)*|[012](?:\.\d+){4,}|[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}`)
	// otherDate is a date as people write it, or one that no calendar has.
	otherDate = whole(`[MTSHR]?[\d\s/.:+T年月日時分秒-]+`)
)

// isTime reports whether s is a valid HL7 time with at least that many digits.
func isTime(s string, digits int) bool {
	if len(s) < digits || s[0] != '1' && s[0] != '2' {
		return false
	}
	match := timestamp.FindStringSubmatch(s)
	if match == nil || len(match[1]) < digits {
		return false
	}
	_, err := time.Parse("20060102150405"[:len(match[1])], match[1])
	return err == nil
}

// treat says what happens to a value of a simple type.
func treat(kind, value string) (record.Treatment, record.Kind) {
	if label, ok := labels[kind]; ok {
		return record.Treatment(label), ""
	}
	if form := keptForms[kind]; kind == "kept" || form != nil && form.MatchString(value) {
		return record.Keep, ""
	}
	switch {
	case kind == "display":
		return record.FreeText, record.KindDisplay
	case kind == "id":
		return record.Treatment(record.ID), record.KindToken
	case kind == "title":
		return record.Treatment(record.Name), ""
	case kind == "state":
		return record.Treatment(record.Address), ""
	case kind == "time" && isTime(value, len("2006")), isTime(value, len("20060102")):
		return record.Treatment(record.Date), record.KindTime
	case kind == "time" && otherDate.MatchString(value):
		return record.Treatment(record.Date), ""
	case longID.MatchString(value):
		return record.Treatment(record.ID), record.KindToken
	}
	return record.FreeText, ""
}

// isBlank reports whether s says nothing. Two quotes are HL7's null.
func isBlank(s string) bool { return strings.Trim(s, ` "`) == "" }
