package xlsx

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A meaning says what a number format makes of a number.
type meaning int

const (
	quantity meaning = iota
	calendar
	clock    // a time of day
	duration // elapsed time, as in [h]:mm
)

// A numberFormat is a cell's format, cleared of whatever could be source text.
type numberFormat struct {
	// code is a format string, builtinPrefix and a number, or empty for General.
	code    string
	meaning meaning
	// mask, if set, lays a whole number out as a code, as 000-0000 does. Its
	// items are literal text, or empty for a digit. It may hold source text.
	mask []string
	// pads is how many of the mask's digits are shown even if they are zero.
	pads int
	// lostText says that code lacks some literal text of the source's format.
	lostText bool
}

const builtinPrefix = "builtin "

// builtinFormat describes the formats that workbooks refer to by number alone.
// Those from 27 to 36 and from 50 to 58 are the Japanese dates and times.
func builtinFormat(id int) numberFormat {
	if id <= 0 || id >= firstCustomFormat {
		return numberFormat{}
	}
	f := numberFormat{code: builtinPrefix + strconv.Itoa(id)}
	switch {
	case id == 46:
		f.meaning = duration
	case 18 <= id && id <= 21, id == 32, id == 33, id == 45, id == 47:
		f.meaning = clock
	case 14 <= id && id <= 22, 27 <= id && id <= 36, 50 <= id && id <= 58:
		f.meaning = calendar
	}
	return f
}

const (
	firstCustomFormat = 164
	maxFormatBytes    = 1024
)

var (
	// formatToken matches a bracket, padding, a code or a run of literal text.
	formatToken = regexp.MustCompile(`(?is)(\[[^\]]*\]?)|([_*].)|` +
		`(general|g/標準|am/pm|a/p|e[-+]|\?/[1-9]\d?\d?|a{3,4}|y{1,4}|m{1,5}|d{1,4}|h{1,2}|s{1,2}|g{1,3}|e{1,2}|r{1,2}|[-+0#?.,%/:;@() ])|` +
		`((?:"[^"]*"?|\\.|[^\x00-\x7f])+|.)`)
	safeBracket = regexp.MustCompile(`(?i)^\[(?:h+|m+|s+|black|blue|cyan|green|magenta|red|white|yellow|[黒青水緑紫赤白黄]|color ?\d\d?|dbnum\d|` +
		`[<>=]{1,2}-?[\d.]{1,9}|\$[$¥￥€£]?(?:-(?:[0-9a-f]{1,8}|[a-z]{2}-[a-z]{2}(?:-x-gannen)?|x-sys(?:date|time)))?)\]$`)
	// safeLiteral matches punctuation around at most a unit or a ratio of units.
	safeLiteral = regexp.MustCompile(`^` + symbols + `(?:` + unit + `(?:/` + unit + `){0,2}` + symbols + `)?$`)
	elapsed     = regexp.MustCompile(`(?i)^\[(?:h+|m+|s+)\]$`)
	dateCode    = regexp.MustCompile(`(?i)^(?:y+|d+|g+|e+|r+|a{3,4})$`)
	quoting     = regexp.MustCompile(`(?s)"([^"]*)"?|\\(.)`)
)

const (
	symbols = `[-+±$\\¥￥€£%％‰.,/／:：()（）<>＜＞=≦≧≤≥~〜～〒△▲°℃ 　]*`
	unit    = `(?:元?年度?|[ヶかカヵ]?月|日目?|曜日?|時間?|分|秒|週|午前|午後|令和|平成|昭和|[千万]?円|[万歳才回人名件点個本錠包枚床度]|単位|` +
		`(?i:[kmcdnpμµu]?(?:g|l|m|mol|eq|iu)|u|t|mmhg|kcal|bpm|m2|m²|min|hr?|sec|days?|lbs?|oz|in|ft|c?gy|m?sv|[mg]?bq|fr|k?hz|db|k?pa|torr)|陽性|陰性|以上|以下|未満)`
)

// parseFormat keeps of a format string only its codes, punctuation and units.
// Other literal text, as in 0"山田様", is source text that no one would examine.
func parseFormat(source string) numberFormat {
	var f numberFormat
	if len(source) > maxFormatBytes {
		source = strings.ToValidUTF8(source[:maxFormatBytes], "")
	}
	var kept strings.Builder
	var codes []string
	var m maskBuilder
	for _, token := range formatToken.FindAllStringSubmatch(source, -1) {
		bracket, padding, code, literal := token[1], token[2], token[3], quoting.ReplaceAllString(token[4], "$1$2")
		m.add(bracket, code, literal)
		switch {
		case code != "":
			codes = append(codes, code)
		case elapsed.MatchString(bracket):
			f.meaning = duration
		case bracket != "" && !safeBracket.MatchString(bracket),
			padding != "" && !safeLiteral.MatchString(padding[1:]),
			token[4] != "" && (!safeLiteral.MatchString(literal) || strings.Count(token[4], `"`)%2 == 1):
			f.lostText = true
			continue
		}
		kept.WriteString(token[0])
	}
	if f.meaning != duration {
		f.meaning = meaningOf(codes)
	}
	if len(codes) > 0 || f.meaning == duration {
		f.code = kept.String()
	}
	if f.meaning == quantity {
		f.mask, f.pads = m.result()
	}
	return f
}

func meaningOf(codes []string) meaning {
	has := func(letters string) bool {
		return slices.ContainsFunc(codes, func(code string) bool { return strings.Trim(code, letters) == "" })
	}
	switch {
	case slices.ContainsFunc(codes, dateCode.MatchString):
		return calendar
	case has("hHsS"):
		return clock
	case has("mM"):
		return calendar
	}
	return quantity
}

// A maskBuilder collects the section of a format that lays out large positive
// numbers: the first, or the last after conditions such as [<=999].
type maskBuilder struct {
	items              []string
	pads               int
	conditional, ended bool
	unfit              bool
}

func (m *maskBuilder) add(bracket, code, literal string) {
	switch {
	case m.ended:
	case code == ";" && m.conditional:
		*m = maskBuilder{}
	case code == ";":
		m.ended = true
	case strings.ContainsAny(bracket, "<>="):
		m.conditional = true
	case code == "0" || code == "#":
		m.items = append(m.items, "")
		if code == "0" || m.pads > 0 {
			m.pads++
		}
	case literal != "" || code != "" && strings.Contains("-() ", code):
		m.items = append(m.items, literal+code)
	case code != "":
		m.unfit = true
	}
}

// result returns no mask for a format, such as 0"歳", that pads nothing.
func (m *maskBuilder) result() (mask []string, pads int) {
	if m.unfit || m.pads < 2 {
		return nil, 0
	}
	return m.items, m.pads
}

// display lays the digits of a whole number out by the mask.
func (f numberFormat) display(digits string) string {
	digits = strings.Repeat("0", max(0, f.pads-len(digits))) + digits
	shown := slices.Clone(f.mask)
	first := slices.Index(f.mask, "")
	for i := len(shown) - 1; i > first && digits != ""; i-- {
		if shown[i] == "" {
			digits, shown[i] = digits[:len(digits)-1], digits[len(digits)-1:]
		}
	}
	shown[first] = digits
	return strings.TrimSpace(strings.Join(shown, ""))
}
