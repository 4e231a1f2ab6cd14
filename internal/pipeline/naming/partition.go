package naming

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"nanashi/internal/format/column"
	"nanashi/internal/lang"
	"nanashi/internal/record"
)

// escapedText is what a folder's name can hold as it is: spaces, and all beyond ASCII.
var escapedText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(?:%[89a-f][\da-f]|%20)+`) })

// unescapePartitions spells out the values in the folders of a partitioned table, such as name=%E5%B1%B1.
func unescapePartitions(names []string) []string {
	names = slices.Clone(names)
	for i, name := range names[:max(0, len(names)-1)] {
		if !strings.Contains(name, "=") {
			continue
		}
		names[i] = escapedText().ReplaceAllStringFunc(name, func(escaped string) string {
			plain, _ := url.PathUnescape(escaped) // The pattern admits only valid escapes.
			return strings.ToValidUTF8(plain, "_")
		})
	}
	return names
}

// partitionOf reads a folder such as patient_id=123 as the cell that it stands for, with its treatment and subject.
func partitionOf(folder string) (cell record.Record, ok bool) {
	header, value, _ := strings.Cut(folder, "=")
	if header == "" || value == "" || value == "__HIVE_DEFAULT_PARTITION__" {
		return cell, false
	}
	cell.Fields = []record.Field{{Column: header, Text: value}}
	plan := column.Settle([]record.Record{cell}, column.Rules{})
	plan.Apply(&cell)
	return cell, true
}

// markPartition marks the whole value of a column that would be replaced whole.
func (m marks) markPartition(folder string) {
	cell, ok := partitionOf(folder)
	if !ok {
		return
	}
	// An age is replaced only if it is high.
	if label, whole := cell.Fields[0].Treatment.Label(); whole && (label != record.Age || !lang.IsAgeBelowLimit(cell.Fields[0].Text)) {
		start := len(m) - utf8.RuneCountInString(cell.Fields[0].Text)
		clear(m[start:])
		m.add(start, len(m), label)
	}
	// A folder holds many subjects, each with a shift of their own. Any shifted date would be false beside their rows'.
	for i, label := range m {
		if label == record.Date {
			m[i] = record.ID
		}
	}
}
