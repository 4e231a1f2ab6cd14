package hl7

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"nanashi/internal/fault"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// MaxValues bounds the delimiters of a message, and so its values.
const MaxValues = 1_000_000

var (
	errPatients = fault.Errorf("hl7-several-patients", "the message has notes on several patients, whose dates cannot share a shift: export one patient a message")
	errNoHeader = fault.Errorf("hl7-no-header", "segments follow a batch header or trailer without an MSH segment")
	errTooMany  = fault.Errorf("hl7-too-many-values", "the message has more values than the limit of %d", MaxValues)

	segmentName = whole(`[A-Z][A-Z0-9]{2}`)
)

// A parser splits the text of a message into fields and a frame.
type parser struct {
	frame
	record record.Record
	shape  []byte
	// column is the caption of the HL7 field being read.
	column string
	// patient tells apart the patients of PID segments, even those without an ID.
	patient string
	// other is the patient of the segments being read, unless that is the first.
	other string
	// segments counts those read so far.
	segments int
	report   report
	err      error
}

func (p *parser) parse(message string, heading bool) (record.Record, error) {
	values := 0
	for _, delimiter := range p.Delimiters {
		values += strings.Count(message, string(delimiter))
	}
	if values > MaxValues {
		return record.Record{}, errTooMany
	}
	for message != "" && p.err == nil {
		var segment, end string
		segment, end, message = p.withContinuations(message)
		if heading && message != "" {
			return record.Record{}, errNoHeader
		}
		p.segment(segment)
		p.shape = append(p.shape, end...)
	}
	if p.err != nil {
		return record.Record{}, p.err
	}
	p.closeReport()
	examineEchoes(p.record.Fields)
	p.Shape, p.record.Heading = string(p.shape), heading
	p.record.Frame, p.err = json.Marshal(p.frame)
	return p.record, p.err
}

// cutSegment returns the first segment and its line ends. A line that is no
// segment continues the one before, as when a note has unescaped line breaks.
func (p *parser) cutSegment(message string) (segment, end, rest string) {
	for from := 0; ; from = len(message) - len(rest) {
		length := strings.IndexAny(message[from:], lineEnds)
		if length < 0 {
			return message, "", ""
		}
		segment, rest = message[:from+length], strings.TrimLeft(message[from+length:], leaders)
		if rest == "" || p.startsSegment(rest) {
			// Indentation goes, since a segment must start its line.
			return segment, strings.Map(keepLineEnds, message[len(segment):len(message)-len(rest)]), rest
		}
	}
}

func keepLineEnds(r rune) rune {
	if strings.ContainsRune(lineEnds, r) {
		return r
	}
	return -1
}

func (p *parser) startsSegment(line string) bool {
	if len(line) < 3 {
		return false
	}
	if len(line) == 3 || strings.IndexByte(lineEnds, line[3]) >= 0 {
		return segments[line[:3]] != nil
	}
	name := strings.ToUpper(line[:3])
	return line[3] == p.Delimiters[0] && (segmentName.MatchString(line[:3]) || segments[name] != nil)
}

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (p *parser) segment(segment string) {
	if strings.Contains(segment, "\r") {
		segment = lineBreaks.Replace(segment)
	}
	values := strings.Split(segment, p.Delimiters.field())
	name, first := strings.ToUpper(values[0]), 1
	if !segmentName.MatchString(name) {
		p.err = fault.Errorf("hl7-separator", "a segment does not use the field separator of its header")
		return
	}
	p.shape, p.segments = append(p.shape, name...), p.segments+1
	if isHeader(name) {
		// The separator is itself the first field, and the other delimiters the second.
		p.shape, first = append(p.shape, p.Delimiters...), 3
		values = append([]string{name}, values...)
	}
	if name == "PID" {
		p.notePatient(values)
	}
	for n := first; n < len(values); n++ {
		p.shape = append(p.shape, p.Delimiters[0])
		if values[n] == "" {
			continue
		}
		kind := fieldType(name, n, values)
		p.column = name + "-" + strconv.Itoa(n)
		if caption := cmp.Or(captions[p.column], typeCaptions[kind]); caption != "" {
			p.column += " " + caption
		}
		label := record.Label("")
		if name == "OBX" && n == 5 {
			label = p.answerLabel(kind, values)
		}
		switch topic := topicOf(name, n, values); {
		case label != "":
			p.answer(kind, label, values[n])
		case kind == "TX" && topic != "":
			p.line(topic, values[n])
		default:
			p.field(kind, values[n])
		}
	}
}

func fieldType(segment string, n int, values []string) string {
	if segment == "OBX" && n == 5 {
		kind := valueTypes[strings.ToUpper(strings.TrimSpace(values[2]))]
		if kind == "TX" && at(values, 6) != "" {
			// A value with a unit is a result, however many digits it has.
			if number.MatchString(values[n]) {
				return "NM"
			}
			return "result"
		}
		return cmp.Or(kind, "-")
	}
	if segment == "ZI1" {
		segment = "IN1" // SS-MIX2's copy of it
	}
	return cmp.Or(at(segments[segment], n-1), "-")
}

// notePatient takes the subject from the first ID of PID-3, or else of the older
// PID-2 and PID-4.
func (p *parser) notePatient(values []string) {
	d, subject := p.Delimiters, ""
	for id := range strings.SplitSeq(at(values, 3)+d.repetition()+at(values, 2)+d.repetition()+at(values, 4), d.repetition()) {
		id, _, _ = strings.Cut(id, d.component())
		if id, _, _ = strings.Cut(id, d.subcomponent()); !isBlank(id) {
			subject = text.Key(p.unescape(id, &style{}))
			break
		}
	}
	switch patient := cmp.Or(subject, text.Key(at(values, 5))); p.patient {
	case "", patient:
		p.patient, p.record.Subject, p.other = patient, subject, ""
	default:
		p.other = cmp.Or(patient, "unknown")
	}
}

func (p *parser) unescape(raw string, s *style) string {
	value, err := p.Delimiters.unescape(raw, p.Encoding, s)
	p.err = cmp.Or(p.err, err)
	return value
}

// add puts a field in the record and its mark in the shape.
func (p *parser) add(mark byte, kind, value string, s style) {
	f := record.Field{Column: p.column, Text: value, Typed: true, Subject: p.other}
	f.Treatment, f.Kind = treat(kind, value)
	// Only a typed date is shifted by its own patient's offset.
	if isNote := strings.HasPrefix(p.column, "OBX-5") || strings.HasPrefix(p.column, "NTE"); p.other != "" && isNote && f.IsProse() {
		p.err = cmp.Or(p.err, errPatients)
	}
	if !s.isUsual() {
		p.setStyle(len(p.record.Fields), s)
	}
	p.record.Fields, p.shape = append(p.record.Fields, f), append(p.shape, mark)
}

func (p *parser) setStyle(field int, s style) {
	if p.Styles == nil {
		p.Styles = map[int]style{}
	}
	p.Styles[field] = s
}
