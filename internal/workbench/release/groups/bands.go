package groups

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"nanashi/internal/text"
)

// A quantity is a number, or the range that a table or the source made of one.
type quantity struct {
	low, high float64
	// unit is 歳 for an age that says so, and empty for other ages.
	unit string
	// open is set for "90+".
	open bool
}

const numeral = `((?:0|[1-9]\d{0,11})(?:\.\d+)?)`

var (
	thousands     = regexp.MustCompile(`^\D*\d{1,3}(?:,\d{3})+(?:\D|$)`)
	quantityShape = regexp.MustCompile(`^(?:約|満|生後)?([¥$€£]?)(-?)` + numeral + `(?:(?:[-~〜]|to)(\d{1,3}))?(\D{0,8}?)(以上|\+|代|s)?$`)
	ageUnit       = regexp.MustCompile(`^(?:[歳才]|y|y/?o|yrs?|years?(?:old)?)$`)
	infantUnit    = regexp.MustCompile(`^(?:[ヶケかカヵ箇]?月|週|日|months?|mos?|weeks?|wks?|days?)$`)
	otherUnit     = regexp.MustCompile(`^(?:[千万]?円|[年月日週回人件個点分]|時間|[ヶケかカヵ箇]月|%|[a-z]{1,4}(?:/[a-z]{1,3})?)?$`)
)

func integer(digits string) int {
	n, _ := strconv.Atoi(digits) // 0 for a part that was not written
	return n
}

func quantityOf(v value, isAge bool) (q quantity, ok bool) {
	key := text.Key(v.text)
	if thousands.MatchString(key) {
		key = strings.ReplaceAll(key, ",", "")
	}
	m := quantityShape.FindStringSubmatch(key)
	if m == nil || v.form == typedText || v.form == typedTime {
		return q, false
	}
	q.low, _ = strconv.ParseFloat(m[2]+m[3], 64)
	q.high, q.unit, q.open = q.low, m[5], m[6] == "以上" || m[6] == "+"
	if m[4] != "" {
		q.high = float64(integer(m[4]))
	}
	if m[6] == "代" || m[6] == "s" && q.unit == "" && isAge {
		q.high += 9
	} else if m[6] == "s" {
		q.unit += "s"
	}
	switch {
	case m[4] != "" && q.high <= q.low:
		return q, false
	case isAge && infantUnit.MatchString(q.unit):
		// Infants are counted in months up to their second or third year.
		if !strings.Contains(q.unit, "月") && !strings.HasPrefix(q.unit, "mo") {
			q.low = 0
		}
		return quantity{low: math.Floor(q.low / 12), high: math.Floor(q.low / 12)}, true
	case ageUnit.MatchString(q.unit):
		q.unit = pick(isJapanese(q.unit), "歳", "")
	case !otherUnit.MatchString(q.unit):
		return q, false
	case m[1] != "":
		q.unit = m[1]
	default:
		// The unit keeps its letter case: mg/dL.
		folded := fold(v.text)
		if tail := folded[max(len(folded)-len(q.unit), 0):]; strings.EqualFold(tail, q.unit) {
			q.unit = tail
		}
	}
	return q, true
}

// band returns what gives a value's band, or nothing for what is no number. The bands at
// either end are joined until they hold k subjects: top and bottom coding.
func (d *Data) band(at, width, k int, out []bool, japanese bool) func(value) string {
	c := d.columns[at]
	floor := func(n float64) int { return int(math.Floor(n/float64(width))) * width }
	quantities, readable := make([]quantity, len(c.values)), make([]bool, len(c.values))
	for i, v := range c.values {
		quantities[i], readable[i] = quantityOf(v, c.isAge)
	}
	var lows, highs []int // of each subject
	w, last, openFrom := wording{japanese: japanese, whole: true}, int32(-1), math.MinInt
	d.eachValue(at, out, func(h holding, v int32) {
		if !readable[v] {
			return
		}
		q := quantities[v]
		start := floor(q.low)
		if h.subject != last {
			last, lows, highs = h.subject, append(lows, start), append(highs, start)
		}
		n := len(lows) - 1
		lows[n], highs[n] = min(lows[n], start), max(highs[n], start)
		w.whole, w.inYears = w.whole && q.low == math.Trunc(q.low), w.inYears || q.unit == "歳"
		if q.open {
			openFrom = max(openFrom, start)
		}
	})
	none := func(value) string { return "" }
	if len(lows) < k {
		return none
	}
	slices.Sort(lows)
	slices.Sort(highs)
	bottom, top := lows[k-1], highs[len(highs)-k]
	below, above := lows[0] < bottom, highs[len(highs)-1] > top || openFrom >= top
	if bottom > top || bottom == top && below && above {
		return none // One band would hold everything.
	}
	// Free text may have a number beyond the column's ends, which are then not moved.
	clamp := func(n float64) int {
		start := floor(n)
		if below {
			start = max(start, bottom)
		}
		if above {
			start = min(start, top)
		}
		return start
	}
	return func(v value) string {
		q, readable := quantityOf(v, c.isAge)
		start := clamp(q.low)
		isBottom := below && start == bottom
		switch {
		case !readable, v.form == typedAge && (isBottom || start == 0):
			return ""
		case v.form == typedAge:
			return strconv.Itoa(start) + "+" // which FHIR writes with the comparator >=
		case v.form == typedNumber:
			return strconv.Itoa(start)
		case above && start == top:
			return w.from(start, q)
		case q.open:
			return w.from(floor(q.low), q)
		case clamp(q.high) != start:
			return v.text // already wider than a band
		case isBottom:
			return w.under(start+width, q)
		}
		return w.between(start, start+width, q)
	}
}

// A wording writes the bands of one column. None reads as a date, as 10-19 would,
// or opens with a sign, as a formula does.
type wording struct{ japanese, whole, inYears bool }

func (w wording) bound(n int, q quantity) string {
	unit := cmp.Or(q.unit, pick(w.inYears, "歳", ""))
	if strings.ContainsAny(unit, "¥$€£") {
		return unit + signed(n)
	}
	return signed(n) + unit
}

func signed(n int) string {
	if n < 0 {
		return fmt.Sprintf("(%d)", n)
	}
	return strconv.Itoa(n)
}

func (w wording) from(n int, q quantity) string {
	return w.bound(n, q) + pick(w.japanese, "以上", "+")
}

func (w wording) under(n int, q quantity) string {
	return fmt.Sprintf(pick(w.japanese, "%s未満", "under %s"), w.bound(n, q))
}

func (w wording) between(start, end int, q quantity) string {
	if w.whole {
		return signed(start) + pick(w.japanese, "～", " to ") + w.bound(end-1, q)
	}
	return signed(start) + pick(w.japanese, "以上", " to ") + w.under(end, q)
}
