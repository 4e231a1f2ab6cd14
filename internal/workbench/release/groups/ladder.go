package groups

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"nanashi/internal/lang"
	"nanashi/internal/text"
)

var (
	codeHeader = regexp.MustCompile(`郵便|〒|コード|zip|post|code`)
	bareNumber = regexp.MustCompile(`^-?\d{1,7}(?:\.\d+)?$`)
)

// ladder lists the levels that suit a column's values, from Exact to Hidden.
func (d *Data) ladder(at, k int) []Level {
	c, holders := d.columns[at], d.holders(at, nil)
	var filled []value
	// An even sample tells the kind of a column as well as all of it.
	for i := 0; i < len(c.values); i += 1 + len(c.values)/2000 {
		if !lang.IsPlaceholder(c.values[i].text) {
			filled = append(filled, c.values[i])
		}
	}
	mostly := func(is func(value) bool) bool {
		n := 0
		for _, v := range filled {
			if is(v) {
				n++
			}
		}
		return n > 0 && 3*n >= 2*len(filled)
	}
	isCodeHeader := codeHeader.MatchString(text.Key(c.Header))
	isCode := func(v value) bool {
		code := codeOf(v)
		return code != "" && (isCodeHeader || !bareNumber.MatchString(code))
	}
	var between []Level
	switch {
	case c.Facilities:
		between = pools(holders, k)
	case !isCodeHeader && mostly(func(v value) bool {
		_, ok := dateOf(v, true)
		return ok && (v.form == typedTime || !bareNumber.MatchString(fold(v.text)) || len(v.text) == len("202401") && strings.Contains(c.Header, "日"))
	}):
		if mostly(func(v value) bool { date, _ := dateOf(v, true); return date.Day != 0 }) {
			between = []Level{month}
		}
		between = append(between, years.of(1), years.of(5), years.of(10))
	case !isCodeHeader && mostly(func(v value) bool { _, ok := quantityOf(v, c.isAge); return ok }):
		between = bands(filled, c.isAge)
	case mostly(isCode):
		between = append(prefixes(filled), pools(holders, k)...)
	case mostly(func(v value) bool { return placeOf(v.text, municipality) != "" || placeOf(v.text, prefecture) != "" }):
		between = []Level{municipality, prefecture, region}
	default:
		between = pools(holders, k)
	}
	return slices.Concat([]Level{Exact}, between, []Level{Hidden})
}

// offered is the ladder with the chosen level, and without the others that write every cell as the step before does.
func (d *Data) offered(at, k int, chosen Level) (levels []Level) {
	ladder := d.ladder(at, k)
	if !slices.Contains(ladder, chosen) {
		ladder = slices.Insert(ladder, len(ladder)-1, chosen)
	}
	var before []string
	for i, level := range ladder {
		written := d.generalise(at, level, k, nil)
		if i == 0 || level == chosen || !slices.Equal(written, before) {
			levels, before = append(levels, level), written
		}
	}
	return levels
}

// bands scales the widths 5, 10 and 20 to the spread of the numbers, outliers aside.
func bands(values []value, isAge bool) []Level {
	var numbers []float64
	for _, v := range values {
		if q, ok := quantityOf(v, isAge); ok {
			numbers = append(numbers, q.low)
		}
	}
	slices.Sort(numbers)
	tail := len(numbers) / 20
	spread, widths := numbers[len(numbers)-1-tail]-numbers[tail], []int{5, 10, 20}
	if spread < 20 && !isAge {
		widths = []int{2, 5, 10, 20}
	}
	scale := 1
	for !isAge && spread > 200*float64(scale) && 200*scale <= maxSize {
		scale *= 10
	}
	var levels []Level
	for _, width := range widths {
		levels = append(levels, band.of(width*scale))
	}
	return levels
}

func prefixes(values []value) (levels []Level) {
	longest := 0
	for _, v := range values {
		longest = max(longest, len(strings.Map(withoutMarks, codeOf(v))))
	}
	for _, n := range []int{7, 5, 4, 3, 2, 1} {
		if n < longest && (n == icdCategory || values[0].form == anyText) {
			levels = append(levels, prefix.of(n))
		}
	}
	return levels
}

// pools picks up to five thresholds, each of which pools more values than the last, but not all.
func pools(holders []int, k int) (levels []Level) {
	holders = slices.Sorted(slices.Values(holders))
	pooled := 0
	for threshold := k; threshold <= maxSize; threshold *= 2 {
		n, _ := slices.BinarySearch(holders, threshold)
		if n == len(holders) {
			break
		}
		if n > pooled {
			levels, pooled = append(levels, pool.of(threshold)), n
		}
	}
	const most = 5
	if len(levels) <= most {
		return levels
	}
	picked := make([]Level, most)
	for i := range picked {
		picked[i] = levels[int(math.Round(float64(i*(len(levels)-1))/(most-1)))]
	}
	return picked
}
