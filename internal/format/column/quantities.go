package column

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"nanashi/internal/lang/wordclass"
	"nanashi/internal/text"
)

const (
	// An amount has no zeros to pad it, and is shorter than a phone number.
	amount = `(?:0|[1-9]\d{0,8}|[1-9]\d{0,2}(?:,\d{3})+)?(?:\.\d+)?`
	unit   = `(?: ?(?:[x×]10\^?\d+|[eE][-+]?\d\d?))?(?: ?(?:[%円点件人名回個例]|以上|以下|未満|[HL*↑↓]|(?i:(?:[mμnpk]?g|[mdμf]?l|[mc]m|mmhg|kcal|i?u|meq|[mμ]mol|copies)?(?:/[a-zμ]{1,4})?)))`
)

var (
	singleAmount = matches(`^[-+<>≦≧≤≥=¥$£€▲△ ]{0,3}` + amount + `(?:/\d{1,4})?` + unit + `$`)
	amountRange  = regexp.MustCompile(`^(` + amount + `) ?[-~] ?(` + amount + `)` + unit + `$`)
	hasDigit     = matches(`\d`)
	// isGraded is a result such as (-) or 2+.
	isGraded = matches(`^\(?\d?[-+±]{1,3}\)?$`)
	// isPair could be a month and a day.
	isPair    = matches(`^(?:(?:0?[1-9]|1[0-2])[-/](?:[0-2]?\d|3[01])|(?:[0-2]?\d|3[01])[-/](?:0?[1-9]|1[0-2])|(?:19|20)\d\d[-/.](?:0?[1-9]|1[0-2]))$`)
	isPostal  = matches(`^\d{3}-?\d{4}$|^\d{5}(?:-\d{4})?$`)
	isInteger = matches(`^\d+$`)
)

// isQuantity takes numbers, ratios and ranges, with their units.
func isQuantity(value string) bool {
	// Most cells are plain numbers, which need no pattern.
	if whole, fraction, hasPoint := strings.Cut(value, "."); len(whole) < 10 && allDigits(whole) && (whole[0] != '0' || whole == "0") && (!hasPoint || allDigits(fraction)) {
		return true
	}
	if m := amountRange.FindStringSubmatch(value); m != nil {
		low, errLow := strconv.ParseFloat(strings.ReplaceAll(m[1], ",", ""), 64)
		high, errHigh := strconv.ParseFloat(strings.ReplaceAll(m[2], ",", ""), 64)
		// 530-8201 is a postal code or a phone number.
		return errLow == nil && errHigh == nil && low < high && (high < 1000 || isRound(m[2]) || len(m[1]) == len(m[2]) && high < 2*low && m[1][len(m[1])-1] == '0')
	}
	return hasDigit(value) && singleAmount(value) || isGraded(value)
}

// mayBeSerial reports whether a number is as long as an ID, and not rounded as large amounts are.
func mayBeSerial(value string) bool { return len(value) >= 7 && isInteger(value) && !isRound(value) }

// areQuantities reports whether the values are amounts, without a header to say so.
func (v values) areQuantities() bool {
	return v.most(isQuantity) && !v.most(isPair) && !v.half(mayBeSerial) && !v.areSerials()
}

// areSerials reports whether the values are many numbers of five digits or more, all of one
// width and seldom round. Amounts spread over widths; IDs, postal codes and Excel's days do not.
func (v values) areSerials() bool {
	const enough = 3
	distinct := values(slices.Compact(slices.Sorted(slices.Values(v))))
	if len(distinct) < enough {
		return v.most(func(value string) bool { return len(value) >= 5 && isInteger(value) && value[len(value)-1] != '0' }) && len(distinct[0]) == len(distinct[len(distinct)-1])
	}
	width := len(distinct[len(distinct)/2])
	return width >= 5 && distinct.share(func(value string) bool { return len(value) == width && isInteger(value) }) >= 0.95 &&
		!distinct.half(func(value string) bool { return strings.HasSuffix(value, "0") })
}

var (
	// isEpochTime counts seconds or their parts since 1970, and lies between 2001 and 2036.
	isEpochTime = matches(`^(?:1\d|20)\d{8}(?:\d{3}){0,3}(?:\.\d+)?$`)
	// isSerialDay counts days as Excel does, and lies between 1982 and 2064.
	isSerialDay = matches(`^[3-5]\d{4}(?:\.\d+)?$`)
)

// runSmoothly reports whether each value is close to the one before, as in a running total or a daily count.
func (v values) runSmoothly() bool {
	const enough = 5
	var near, counting int
	for i := 1; i < len(v); i++ {
		before, _ := strconv.ParseFloat(v[i-1], 64)
		value, _ := strconv.ParseFloat(v[i], 64)
		if step := max(value-before, before-value); step <= 1 {
			counting++ // As serial numbers do.
		} else if step < 0.2*value {
			near++
		}
	}
	return len(v) >= enough && 10*(near+counting) >= 9*(len(v)-1) && near > counting
}

// isPlainWords reports whether a header is in ordinary words, of which none is a person, a paper or a number's name.
func isPlainWords(header string) bool {
	runes := []rune(strings.ToLower(fold(header)))
	if s, _ := phraseOf(fold(header)).head(); s != unknown && s != qualifier || position.MatchString(header) {
		return false
	}
	return !slices.ContainsFunc(text.Words(runes), func(w text.Word) bool {
		if text.IsLatin(runes[w.Start]) {
			return w.End-w.Start < 4 || wordclass.Lookup(runes[w.Start:w.End]).Rarity() == 0
		}
		return text.IsJapanese(runes[w.Start]) && w.Kind == 0
	})
}

func allDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }
