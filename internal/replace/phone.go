package replace

import (
	"regexp"
	"strings"

	"github.com/nyaruka/phonenumbers"

	"nanashi/internal/text"
)

var (
	// phoneShape is a whole number, area code included, in the form of a key.
	phoneShape = regexp.MustCompile(`^\(?\+?(?:[-.()・]*\d){10,15}$`)
	digitGroup = regexp.MustCompile(`\d+`)
)

// areaCode keeps the country and area codes and crosses out the rest, in one
// layout however the number was written.
func areaCode(in input) (string, bool) {
	written := text.Key(in.text)
	if !phoneShape.MatchString(written) {
		return "", false
	}
	digits := strings.Join(digitGroup.FindAllString(written, -1), "")
	region, layout, keptGroups := "US", phonenumbers.NATIONAL, 1
	switch {
	case strings.Contains(written, "+"):
		digits, layout, keptGroups = "+"+digits, phonenumbers.INTERNATIONAL, 2
	case digits[0] == '0':
		region = "JP"
	case in.japanese:
		return "", false // as likely a Japanese number that lost its zero
	}
	number, err := phonenumbers.Parse(digits, region)
	if err != nil {
		return "", false
	}
	groups := digitGroup.FindAllString(phonenumbers.Format(number, layout), -1)
	if len(groups) <= keptGroups || len(groups[keptGroups-1]) > len("01234") {
		return "", false
	}
	for i := keptGroups; i < len(groups); i++ {
		groups[i] = strings.Repeat("x", len(groups[i]))
	}
	if layout == phonenumbers.INTERNATIONAL {
		groups[0] = "+" + groups[0]
	}
	return strings.Join(groups, "-"), true
}
