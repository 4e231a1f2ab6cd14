package main

import (
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/width"

	"nanashi/internal/format/labelled"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// A draft is a labelled document that is being written.
type draft struct {
	labelled.Document
	length int
}

func (d *draft) write(parts ...string) {
	for _, part := range parts {
		d.Text += part
		d.length += utf8.RuneCountInString(part)
	}
}

func (d *draft) mark(label record.Label, part string) {
	start := d.length
	d.write(part)
	d.Spans = append(d.Spans, record.Span{Start: start, End: d.length, Label: label})
}

//go:embed figures.txt
var figuresFile string

// figureLists holds the sections of figures.txt by their names, a list of fields for each line.
var figureLists = func() map[string][][]string {
	lists := map[string][][]string{}
	var name string
	for line := range strings.Lines(figuresFile) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "["):
			name = strings.Trim(line, "[]")
		case line != "" && !strings.HasPrefix(line, "# "):
			for entry := range strings.SplitSeq(line, " ; ") {
				lists[name] = append(lists[name], strings.Split(entry, "|"))
			}
		}
	}
	return lists
}()

// figures returns tables, series, counts and codes that are made by program, each between
// lines of the notes. Writers tire of numbers long before records do.
func (s *swapper) figures(notes []labelled.Document) []labelled.Document {
	const count = 2400
	documents := make([]labelled.Document, count)
	for i := range documents {
		note := pick(s, notes)
		f := figure{swapper: s, japanese: strings.ContainsFunc(note.Text, text.IsJapanese)}
		f.day = time.Date(2008+s.random.IntN(19), 1, 1+s.random.IntN(365), 0, 0, 0, 0, time.UTC)
		f.layout = pick(s, f.list("dates"))[0]
		f.quote(note)
		for range 1 + s.random.IntN(3) {
			pick(s, []func(){f.table, f.table, f.visits, f.tallies, f.series, f.counts, f.counts, f.codes})()
			f.write("\n")
		}
		f.quote(note)
		if f.japanese && s.chance(0.05) {
			f.Text = width.Widen.String(f.Text)
		}
		documents[i] = s.recase(f.Document)
	}
	return documents
}

// A figure writes numbers in one language, with the dates of one stay.
type figure struct {
	*swapper
	draft
	japanese bool
	day      time.Time
	layout   string
}

func (f *figure) list(name string) [][]string {
	if f.japanese {
		return slices.Concat(figureLists[name], figureLists[name+" ja"])
	}
	return slices.Concat(figureLists[name], figureLists[name+" en"])
}

// quote copies a short line of a note that has no label.
func (f *figure) quote(note labelled.Document) {
	lines := strings.SplitAfter(note.Text, "\n")
	n := f.random.IntN(len(lines))
	start := utf8.RuneCountInString(strings.Join(lines[:n], ""))
	if whole := (record.Span{Start: start, End: start + utf8.RuneCountInString(lines[n])}); whole.Len() < 80 && !slices.ContainsFunc(note.Spans, whole.Overlaps) {
		f.write(strings.TrimSuffix(lines[n], "\n"), "\n")
	}
}

func (f *figure) nextDate(step int) {
	f.day = f.day.AddDate(0, 0, 1+f.random.IntN(step))
	f.mark(record.Date, f.day.Format(f.layout))
}

// values returns a way to draw readings of a quantity: its name, lowest and highest value, and decimals.
func (f *figure) values(quantity []string) func() string {
	low, _ := strconv.ParseFloat(quantity[1], 64)
	high, _ := strconv.ParseFloat(quantity[2], 64)
	decimals, _ := strconv.Atoi(quantity[3])
	level, flagged := low*math.Pow(high/low, f.random.Float64()), f.chance(0.15)
	return func() string {
		level = min(max(level*math.Exp(0.25*f.random.NormFloat64()*min(1, math.Log(high/low))), low), high)
		step := math.Pow10(-decimals)
		value := strconv.FormatFloat(math.Round(level/step)*step, 'f', max(decimals, 0), 64)
		if flagged && f.chance(0.4) {
			value += pick(f.swapper, []string{"H", "L", " H", " L", "*", "↑"})
		}
		return value
	}
}

func (f *figure) separator() string {
	return pick(f.swapper, []string{" ", " ", "  ", "   ", "\t", "\t", " | ", ",", " / "})
}

// table has a row for each quantity, and mostly a date over each column.
func (f *figure) table() {
	columns, gap, step := 2+f.random.IntN(5), f.separator(), pick(f.swapper, []int{1, 4, 10, 40})
	if f.chance(0.7) {
		f.write(f.fill(pick(f.swapper, f.list("corners"))[0]))
		for range columns {
			f.write(gap)
			f.nextDate(step)
		}
		f.write("\n")
	}
	for range 2 + f.random.IntN(5) {
		quantity := pick(f.swapper, f.list("quantities"))
		f.write(quantity[0])
		draw := f.values(quantity)
		for range columns {
			f.write(gap, draw())
		}
		f.write("\n")
	}
}

// visits has a row for each date.
func (f *figure) visits() {
	gap, step, named := f.separator(), pick(f.swapper, []int{1, 7, 30}), f.chance(0.4)
	var names []string
	var draws []func() string
	for range 1 + f.random.IntN(4) {
		quantity := pick(f.swapper, f.list("quantities"))
		names, draws = append(names, quantity[0]), append(draws, f.values(quantity))
	}
	if !named {
		f.write(f.fill(pick(f.swapper, f.list("corners"))[0]), gap, strings.Join(names, gap), "\n")
	}
	for range 2 + f.random.IntN(3) {
		f.nextDate(step)
		for i, draw := range draws {
			if f.write(gap); named {
				f.write(names[i], " ")
			}
			f.write(draw())
		}
		f.write("\n")
	}
}

// series has values in running text: trends, ranges and values with their dates.
func (f *figure) series() {
	lead, comma := pick(f.swapper, []string{" ", " ", ": ", "-", "=", ""}), pick(f.swapper, []string{", ", " ", "; ", "  "})
	for range 1 + f.random.IntN(4) {
		quantity := pick(f.swapper, f.list("quantities"))
		draw, link, dated := f.values(quantity), f.fill(pick(f.swapper, f.list("links"))[0]), f.chance(0.2)
		f.write(quantity[0], lead)
		for i := range 1 + f.random.IntN(4) {
			if i > 0 {
				f.write(link)
			}
			if f.write(draw()); dated {
				f.write(" (")
				f.nextDate(20)
				f.write(")")
			}
		}
		f.write(comma)
	}
}

// counts has ratios that look like dates, some of them after a true one.
func (f *figure) counts() {
	if f.chance(0.5) {
		f.nextDate(5)
		f.write(" ")
	}
	for range 1 + f.random.IntN(3) {
		ratio := pick(f.swapper, f.list("ratios"))
		if f.chance(0.3) {
			// Scales are many, and most are written as a name in capitals and a score.
			ratio = []string{pick(f.swapper, []string{"$$$ @", "$$$$ @", "$$$-$ @", "$$$:@", "$$$$-^ @", "$¿ @", "$¿¿ @", "$$ @"}), "8", "31"}
		}
		f.write(strings.Replace(f.fill(ratio[0]), "@", f.ratio(ratio), 1), f.fill(pick(f.swapper, f.list("stops"))[0]))
	}
}

func (f *figure) ratio(kind []string) string {
	low, _ := strconv.Atoi(kind[1])
	high, _ := strconv.Atoi(kind[2])
	whole := low + f.random.IntN(high-low+1)
	part := f.random.IntN(whole + 1)
	if len(kind) > 3 {
		part = low + f.random.IntN(high-low+1) // Two sides, or two readings.
	}
	return fmt.Sprintf("%d/%d", part, whole)
}

// tallies is a table with a column of ratios.
func (f *figure) tallies() {
	gap, kind, ratios := f.separator(), pick(f.swapper, f.list("ratios")), 1+f.random.IntN(2)
	draws := []func() string{f.values(pick(f.swapper, f.list("quantities"))), f.values(pick(f.swapper, f.list("quantities")))}[:f.random.IntN(3)]
	for range 2 + f.random.IntN(4) {
		f.write(pick(f.swapper, f.list("quantities"))[0])
		for _, draw := range draws {
			f.write(gap, draw())
		}
		for range ratios {
			f.write(gap, f.ratio(kind))
		}
		f.write("\n")
	}
}

func (f *figure) codes() {
	for range 1 + f.random.IntN(3) {
		f.write(f.fill(pick(f.swapper, f.list("codes"))[0]), f.fill(pick(f.swapper, f.list("stops"))[0]))
	}
}

// fill draws a digit for each ~ of a pattern, one above zero for each ^, a capital for each $ and a small letter for each ¿.
func (f *figure) fill(pattern string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case '~':
			return '0' + f.random.Int32N(10)
		case '^':
			return '1' + f.random.Int32N(9)
		case '$':
			return 'A' + f.random.Int32N(26)
		case '¿':
			return 'a' + f.random.Int32N(26)
		case '␣':
			return ' '
		}
		return r
	}, pattern)
}
