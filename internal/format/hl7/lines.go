package hl7

import (
	"strings"
)

// continuation is the segment that carries the rest of the one before, which may be cut anywhere.
const continuation = "ADD"

// withContinuations returns a segment with the ADD segments that follow it joined on, as a receiver reads it.
func (p *parser) withContinuations(message string) (segment, end, rest string) {
	segment, end, rest = p.cutSegment(message)
	opening := continuation + p.Delimiters.field()
	if !strings.HasPrefix(rest, opening) || isHeader(segment[:min(len(segment), len(continuation))]) {
		return segment, end, rest
	}
	var whole strings.Builder
	for whole.WriteString(segment); strings.HasPrefix(rest, opening); whole.WriteString(segment[len(opening):]) {
		segment, end, rest = p.cutSegment(rest)
	}
	return whole.String(), end, rest
}

// A report is a text that runs over several segments, a line in each.
type report struct {
	// topic is what the segments have in common.
	topic string
	// field is the one that holds the text, and segment the number of the last that gave it a line.
	field, segment int
	lines          []string
}

// topicOf returns what the segments of one text have in common, or "" if field n is no line of one.
func topicOf(name string, n int, values []string) string {
	switch {
	case name == "NTE" && n == 3:
		return name
	case name == "OBX" && n == 5:
		return values[3]
	}
	return ""
}

// line reads a text, and joins it to the report that the segment before it continued.
func (p *parser) line(topic, raw string) {
	fields, shape := len(p.record.Fields), len(p.shape)
	p.field("TX", raw)
	if _, styled := p.Styles[fields]; styled || len(p.record.Fields) != fields+1 || !p.record.Fields[fields].IsProse() ||
		strings.Contains(p.record.Fields[fields].Text, "\n") {
		return
	}
	line := p.record.Fields[fields].Text
	if r := &p.report; r.topic == topic && r.segment == p.segments-1 {
		p.record.Fields = p.record.Fields[:fields]
		p.shape[shape+strings.IndexByte(string(p.shape[shape:]), valueMark)] = lineMark
		r.segment, r.lines = p.segments, append(r.lines, line)
		return
	}
	p.closeReport()
	p.report = report{topic, fields, p.segments, []string{line}}
}

func (p *parser) closeReport() {
	if r := p.report; len(r.lines) > 1 {
		p.record.Fields[r.field].Text = strings.Join(r.lines, "\n")
		p.setStyle(r.field, style{Lines: len(r.lines)})
	}
}
