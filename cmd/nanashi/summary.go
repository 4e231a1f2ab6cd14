package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"nanashi/internal/format"
	"nanashi/internal/pipeline"
	"nanashi/internal/record"
	"nanashi/internal/store"
)

// headerWidth is where a long header is cut, in terminal cells.
const headerWidth = 32

func printSummary(s pipeline.Summary) {
	var out strings.Builder
	writeColumns(&out, s.Columns, true)
	if s.MoreColumns {
		out.WriteString("(further columns are not listed)\n")
	}
	if s.Files > 0 {
		total := 0
		var byLabel []string
		for _, label := range record.IdentifierLabels {
			if n := s.Replaced[label]; n > 0 {
				total, byLabel = total+n, append(byLabel, fmt.Sprint(label, " ", n))
			}
		}
		fmt.Fprintf(&out, "%s in %s: %s replaced", count(s.Records, "record"), count(s.Files, "file"), count(total, "identifier"))
		if total > 0 {
			fmt.Fprintf(&out, " (%s)", strings.Join(byLabel, ", "))
		}
		out.WriteString("\n")
	}
	if s.Doubtful > 0 {
		fmt.Fprintf(&out, "%s tagged, as it is unclear whether each is an identifier or a finding\n", count(s.Doubtful, "doubtful number"))
	}
	if s.Renamed > 0 {
		fmt.Fprintf(&out, "%s renamed\n", count(s.Renamed, "file"))
	}
	if s.Skipped > 0 {
		fmt.Fprintf(&out, "%s skipped\n", count(s.Skipped, "hidden or lock file"))
	}
	for _, o := range s.Omitted {
		out.WriteString(describeOmission(o))
	}
	fmt.Fprint(os.Stderr, out.String())
}

func describeOmission(o pipeline.Omission) string {
	return fmt.Sprintf("%s: left out, as it cannot be examined: %s (%d)\n", o.Path, o.Kind, o.Count)
}

// describeGaps lists what an import could not take of its files.
func describeGaps(files []store.ImportedFile) string {
	var out strings.Builder
	for _, file := range files {
		if file.Gaps == nil {
			continue
		}
		for _, place := range file.Gaps.Places {
			fmt.Fprintf(&out, "%s: left out, as it cannot be read: %s\n", file.Name, place)
		}
		if more := file.Gaps.Unreadable - len(file.Gaps.Places); more > 0 {
			fmt.Fprintf(&out, "%s: and %d more\n", file.Name, more)
		}
		for _, kind := range slices.Sorted(maps.Keys(file.Gaps.Omitted)) {
			out.WriteString(describeOmission(pipeline.Omission{Path: file.Name, Kind: kind, Count: file.Gaps.Omitted[kind]}))
		}
	}
	return out.String()
}

func writeColumns(out *strings.Builder, columns []pipeline.Column, counted bool) {
	if len(columns) == 0 {
		return
	}
	const title = "column"
	widest := len(title)
	for _, c := range columns {
		_, cells := shorten(c.Header)
		widest = max(widest, cells)
	}
	line := func(header, treatment string, replaced any, why string) {
		header, cells := shorten(header)
		text := fmt.Sprintf("%s%*s  %-10s", header, widest-cells, "", treatment)
		if counted {
			text += fmt.Sprintf(" %8v", replaced)
		}
		out.WriteString(strings.TrimRight(text+"  "+why, " ") + "\n")
	}
	line(title, "treated as", "replaced", "why")
	for _, c := range columns {
		if c.Treatment.Examined() {
			c.Treatment = record.FreeText
		}
		line(c.Header, string(c.Treatment), c.Replaced, c.Why)
	}
}

// shorten makes a header one short line that cannot steer the terminal, and
// measures it. text/tabwriter would count a kanji as one cell, not two.
func shorten(header string) (line string, cells int) {
	var out strings.Builder
	for _, r := range header {
		if cells >= headerWidth {
			return out.String() + "...", cells + len("...")
		}
		if !unicode.IsGraphic(r) {
			r = ' '
		}
		out.WriteRune(r)
		cells++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			cells++
		}
	}
	return out.String(), cells
}

// reportFailures names each file or record that was left out, and is an error if any was.
func reportFailures(failures []pipeline.Failure) error { return leftOut(listFailures(failures)) }

func listFailures(failures []pipeline.Failure) (files, records int) {
	for _, failure := range failures {
		fmt.Fprintln(os.Stderr, "nanashi:", failure)
		if _, ok := errors.AsType[*format.RecordError](failure.Err); ok {
			records++
		}
	}
	return len(failures) - records, records
}

// leftOut is an error if any file or record was left out.
func leftOut(files, records int) error {
	var counts []string
	if files > 0 {
		counts = append(counts, count(files, "file"))
	}
	if records > 0 {
		counts = append(counts, count(records, "record"))
	}
	if counts == nil {
		return nil
	}
	return fmt.Errorf("%s left out", strings.Join(counts, " and "))
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if strings.HasSuffix(noun, "ch") {
		noun += "e"
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
