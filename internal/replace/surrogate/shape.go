package surrogate

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"strconv"
	"strings"
	"unicode"

	"nanashi/internal/lang/names"

	"github.com/nyaruka/phonenumbers"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

// reshape draws another character of the same sort for each letter and digit.
// With keepWords, Japanese stays but for its numerals.
func reshape(original string, dice *rand.Rand, keepWords bool) string {
	const numerals = "一二三四五六七八九"
	runes := []rune(original)
	padding := min(len(original)-len(strings.TrimLeft(original, "0")), len(runes)/2)
	for i, r := range runes {
		switch {
		case i < padding:
			// Padding is part of the shape.
		case text.IsDigit(r) && (i == 0 || keepWords && !text.IsDigit(runes[i-1])):
			runes[i] = '1' + dice.Int32N(9)
		case unicode.IsDigit(r):
			runes[i] = '0' + dice.Int32N(10)
		case !text.IsWordy(r):
			runes[i] = names.Separator(r)
		case strings.ContainsRune(numerals+"〇十", r):
			runes[i] = oneOf(dice, []rune(numerals))
		case text.IsJapanese(r) && (keepWords || strings.ContainsRune("第号番年ー", r)):
		case text.IsKanji(r):
			runes[i] = []rune(oneOf(dice, pools()[names.Surnames].heads).Spelling)[0]
		case text.IsHiragana(r):
			runes[i] = oneOf(dice, []rune("さすせそたちつてとなにぬねのはひふほまみむめも"))
		case text.IsKatakana(r):
			runes[i] = oneOf(dice, []rune("アカキクケコサスセソタチテトナニハマミ"))
		case unicode.IsUpper(r):
			runes[i] = 'A' + dice.Int32N(26)
		default:
			runes[i] = 'a' + dice.Int32N(26)
		}
	}
	return string(runes)
}

// code invents an ID or a postal code.
func (s *Scene) code(original string) string {
	return s.draw(record.ID, names.Bare(original), func(dice *rand.Rand) string { return reshape(original, dice, false) })
}

func digitsOf(s string) string {
	return strings.Map(func(r rune) rune {
		if text.IsDigit(r) {
			return r
		}
		return -1
	}, s)
}

// splitPhone cuts a number's digits after its country code or leading zero.
func splitPhone(number string) (prefix, national string) {
	digits := digitsOf(number)
	if strings.Contains(number, "+") {
		for n := 1; n <= min(3, len(digits)); n++ {
			if code, _ := strconv.Atoi(digits[:n]); phonenumbers.GetSupportedCallingCodes()[code] {
				prefix = digits[:n]
				break
			}
		}
	}
	if rest := digits[len(prefix):]; len(rest) > 1 && rest[0] == '0' {
		prefix += "0"
	}
	return prefix, digits[len(prefix):]
}

var (
	// japaneseAreas has area codes by their length, without the zero.
	japaneseAreas = [][]string{1: {"3", "6"}, 2: strings.Fields("11 22 25 27 29 42 43 45 48 52 54 58 72 75 76 78 82 86 92 96 99"),
		3: strings.Fields("138 155 178 246 263 276 285 466 532 564 742 776 798 852 942 952 985")}
	americanAreas = strings.Fields("206 214 216 303 312 314 404 412 415 503 505 512 602 612 614 615 617 702 704 713 801 804 816 919")
	// serviceCode says what kind of line a Japanese number is, and not where.
	serviceCode = names.Pattern(`^(?:[5-9]0\d{8}|120\d{6}|570\d{6})$`)
	phoneWords  = names.Pattern(`(?i)内線|代表|の|ext|tel|fax|phs|x`)
)

// phone keeps the layout, the country and the kind of line.
func (s *Scene) phone(original string) string {
	prefix, national := splitPhone(original)
	if national == "" || strings.ContainsFunc(phoneWords().ReplaceAllString(original, ""), func(r rune) bool { return text.IsWordy(r) && !text.IsDigit(r) }) {
		return ""
	}
	areas := areasLike(prefix, national)
	return s.draw(record.Phone, national, func(dice *rand.Rand) string {
		digits := prefix + oneOf(dice, areas) + strconv.Itoa(2+dice.IntN(8))
		for len(digits) < len(prefix)+len(national) {
			digits += strconv.Itoa(dice.IntN(10))
		}
		return strings.Map(func(r rune) rune {
			if text.IsDigit(r) {
				r, digits = rune(digits[0]), digits[1:]
			} else if !text.IsWordy(r) {
				r = names.Separator(r)
			}
			return r
		}, original)
	})
}

// areasLike returns the codes with which a number of the same shape may begin.
func areasLike(prefix, national string) []string {
	switch japanese := prefix == "0" || strings.HasPrefix(prefix, "81"); {
	case japanese && serviceCode().MatchString(national):
		return []string{national[:1+strings.IndexByte(national, '0')]}
	case japanese && len(national) == 9:
		if number, err := phonenumbers.Parse("0"+national, "JP"); err == nil {
			if n := phonenumbers.GetLengthOfNationalDestinationCode(number); n > 0 && n < len(japaneseAreas) {
				return japaneseAreas[n]
			}
		}
	case (prefix == "" || prefix == "1") && len(national) == 10:
		return americanAreas
	}
	return []string{""}
}

// These are reserved for documentation (RFC 2606, RFC 5737), so that they reach nobody.
var (
	exampleDomains  = []string{"example.com", "example.net", "example.org"}
	exampleNetworks = []string{"192.0.2", "198.51.100", "203.0.113"}
)

// account returns a user name that holds no real name.
func (s *Scene) account(original string, dice *rand.Rand) string {
	owner := s.placeName(names.Surnames, !s.japanese, original, func(w names.Word) string { return strings.ToLower(w.In(names.Latin)) })
	account := string('a'+dice.Int32N(26)) + oneOf(dice, []string{"", ".", "_"}) + cmp.Or(owner, "user")
	if strings.ContainsFunc(original, text.IsDigit) {
		account += strconv.Itoa(dice.IntN(100))
	}
	return account
}

func (s *Scene) email(original string) string {
	if !strings.Contains(original, "@") {
		return ""
	}
	return s.draw(record.Email, names.Bare(original), func(dice *rand.Rand) string {
		return s.account(original, dice) + "@" + oneOf(dice, exampleDomains)
	})
}

var webAddress = names.Pattern(`(?i)^((?:https?|ftp)://)?(www\.)?[^/\s]+[.:][^/\s]+(/[!-}]*)?`)

// url invents a web address, an IP address or a handle.
func (s *Scene) url(original string) string {
	ip, err := netip.ParseAddr(original)
	web := webAddress().FindStringSubmatch(original)
	if err != nil && web == nil && !strings.HasPrefix(original, "@") {
		return ""
	}
	return s.draw(record.URL, names.Bare(original), func(dice *rand.Rand) string {
		switch {
		case ip.Is4():
			return fmt.Sprintf("%s.%d", oneOf(dice, exampleNetworks), 1+dice.IntN(254))
		case ip.Is6():
			return fmt.Sprintf("2001:db8::%x:%x", dice.IntN(1<<16), dice.IntN(1<<16))
		case strings.HasPrefix(original, "@"):
			// No service reserves handles, so this one says what it is.
			return fmt.Sprintf("@example_%05d", dice.IntN(100000))
		}
		return web[1] + web[2] + reshape("host", dice, false) + "." + oneOf(dice, exampleDomains) + reshape(web[3], dice, false)
	})
}
