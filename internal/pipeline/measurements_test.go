package pipeline

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"nanashi/internal/detect"
	"nanashi/internal/record"
	"nanashi/internal/replace"
)

// A chart is a made-up text of measurements and dates, with a pattern that reads its output back.
type chart struct {
	random        *rand.Rand
	text, pattern strings.Builder
	day           time.Time
	// values holds, for each group of the pattern, a measurement as written or a date.
	values []any
}

func (c *chart) write(s string) {
	c.text.WriteString(s)
	c.pattern.WriteString(regexp.QuoteMeta(s))
}

// loose writes a word that may be taken for a name, which is not this test's concern.
func (c *chart) loose(s string) {
	c.text.WriteString(s)
	c.pattern.WriteString(`[^\n]*?`)
}

func (c *chart) value(written string, meaning any) {
	c.text.WriteString(written)
	c.pattern.WriteString(`([^ \t,、。()\n]*)`)
	c.values = append(c.values, meaning)
}

func (c *chart) date(layout string) {
	c.day = c.day.AddDate(0, 0, 1+c.random.IntN(6))
	c.value(c.day.Format(layout), c.day)
}

func (c *chart) oneOf(choices string) string {
	all := strings.Split(choices, "|")
	return all[c.random.IntN(len(all))]
}

func (c *chart) measurement(kind int) {
	var s string
	switch n := c.random.IntN; kind % 6 {
	case 0:
		s = fmt.Sprint(100 * (11 + n(200)))
	case 1:
		s = fmt.Sprintf("%d.%d", 1+n(12), 1+n(28))
	case 2:
		s = fmt.Sprint(10 + n(400))
	case 3:
		s = fmt.Sprint(1000 + n(40000))
	case 4:
		s = fmt.Sprintf("%d/%d", 90+n(80), 50+n(50))
	default:
		s = fmt.Sprintf("%d-%d", 5*(1+n(4)), 29+10*n(7))
	}
	c.value(s, s)
}

const quantityNames = "Neu|D-Bil|リパーゼ|C4|ドレーン|IgM|NH3|Fe|UIBC|胸水|Zn"

func (c *chart) note() {
	c.date("2006/1/2")
	c.write("、入院。\n")
	for range 2 + c.random.IntN(3) {
		c.date(c.oneOf("1/2|1月2日|2日"))
		c.write(c.oneOf("、採血を再検。|、点滴を変更。|、解熱した。"))
		c.loose(c.oneOf(quantityNames))
		gap, kind := c.oneOf(" |\t|、"), c.random.IntN(6)
		for range 1 + c.random.IntN(4) {
			c.write(gap)
			c.measurement(kind)
		}
		c.write("。")
		if c.random.IntN(2) == 0 {
			c.write("郭清したリンパ節は ")
			ratio := fmt.Sprintf("%d/%d", 1+c.random.IntN(5), 8+c.random.IntN(20))
			c.value(ratio, ratio)
			c.write(" が陽性。")
		}
	}
}

func (c *chart) table() {
	kinds := c.random.Perm(6)[:3]
	c.write("患者ID,採取日")
	for i := range kinds {
		c.write(",")
		c.loose(c.oneOf(quantityNames) + string(rune('a'+i)))
	}
	for range 2 + c.random.IntN(6) {
		c.write("\n")
		c.loose("0048213")
		c.write(",")
		c.date("2006/01/02")
		for _, kind := range kinds {
			c.write(",")
			c.measurement(kind)
		}
	}
	c.write("\n")
}

var (
	isTag      = regexp.MustCompile(`^(?:\[[^\]]+\])+$`)
	writtenDay = regexp.MustCompile(`^(?:(\d{4})/)?(?:(\d\d?)[/月])?(\d\d?)日?$`)
)

// readDay reads a shifted date as its recipient would: what it lacks comes from the date before.
func readDay(s string, before time.Time) (time.Time, bool) {
	m := writtenDay.FindStringSubmatch(s)
	if m == nil || before.IsZero() && m[1] == "" {
		return time.Time{}, false
	}
	for day, n := before, 0; m[1] == "" && n < 366; day, n = day.AddDate(0, 0, 1), n+1 {
		if day.Format("2") == strings.TrimPrefix(m[3], "0") && (m[2] == "" || day.Format("1") == strings.TrimPrefix(m[2], "0")) {
			return day, true
		}
	}
	day, err := time.Parse("2006/1/2", s)
	return day, err == nil
}

func TestNoMeasurementChangesAndNoIntervalIsFalse(t *testing.T) {
	random := rand.New(rand.NewPCG(12, 12)) //nolint:gosec // A seeded test.
	var measurements, tagged, intervals int
	for n := range 60 {
		c := &chart{random: random, day: time.Date(2015+random.IntN(9), 1, 1+random.IntN(365), 0, 0, 0, 0, time.UTC)}
		format := "text"
		if n%3 == 0 {
			format = "csv"
			c.table()
		} else {
			c.note()
		}
		for _, name := range replace.Names() {
			source, _ := replace.Source(name)
			table, err := replace.Parse(source)
			if err != nil {
				t.Fatal(err)
			}
			var out bytes.Buffer
			to := Output{Stdout: &out}
			if !table.Standard().OneTimeKey() {
				to.Key = &replace.Key{Secret: fmt.Sprint("secret", n), Tokens: replace.Numbered, Today: time.Now()}
			}
			if _, err := Anonymize(t.Context(), NewTools(detect.Options{}, table), Input{Stdin: strings.NewReader(c.text.String()), Format: format, Jobs: 1}, to); err != nil {
				t.Fatal(err)
			}
			groups := regexp.MustCompile(`^` + c.pattern.String() + `$`).FindStringSubmatch(out.String())
			if groups == nil {
				t.Fatalf("%s: the text lost its form:\n%s\n%s", name, &c.text, &out)
			}
			var lastTrue, lastRead time.Time
			for i, meaning := range c.values {
				got := groups[i+1]
				day, isDate := meaning.(time.Time)
				read, readable := readDay(got, lastRead)
				switch {
				case !isDate:
					if measurements++; isTag.MatchString(got) {
						tagged++
					} else if got != meaning {
						t.Errorf("%s: %s became %s in\n%s", name, meaning, got, &out)
					}
				case table.Operation(record.Date) != "shift":
					if readable || strings.HasSuffix(got, "日") && name != "symbols" {
						t.Errorf("%s: the day %s is left in\n%s", name, got, &out)
					}
				case readable:
					if !lastRead.IsZero() && read.Sub(lastRead) != day.Sub(lastTrue) {
						t.Errorf("%s: a false interval before %s:\n%s\n%s", name, got, &c.text, &out)
					}
					intervals, lastTrue, lastRead = intervals+1, day, read
				}
			}
		}
	}
	if tagged*30 > measurements || intervals < 400 {
		t.Errorf("%d of %d measurements got a tag, and %d intervals were left", tagged, measurements, intervals)
	}
}
