package replace

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"

	"nanashi/internal/lang"
	"nanashi/internal/lang/calendar"
	"nanashi/internal/record"
	"nanashi/internal/replace/people"
	"nanashi/internal/replace/surrogate"
)

// An operation is one way to replace an identifier.
type operation struct {
	name string
	// only is the one label that the operation suits, or empty.
	only record.Label
	// parameter is the key of the operation's argument, or empty.
	parameter string
	optional  bool
	// numbered says that the operation needs input.number.
	numbered bool
	// countsAs names the operation whose sequence this one shares, or is empty.
	countsAs string
	// apply reports false if it cannot read the identifier, which then gets a tag.
	apply func(in input) (string, bool)
}

// input is what an operation knows of an identifier.
type input struct {
	*surroundings
	// original is the identifier as it was written.
	original string
	// text is folded, so that equal identifiers give equal output.
	text     string
	label    record.Label
	number   int
	argument string
	// digest is that of a person's fullest name.
	digest digest
	// inColumn says that the identifier is the value of an ID column.
	inColumn bool
}

// surroundings are the same for all identifiers of a record.
type surroundings struct {
	record record.Record
	spans  [][]record.Span
	// replaced holds the spans as they are replaced, with those of whole fields.
	replaced [][]record.Span
	japanese bool
	key      Key
	scope    *Scope
	// scene is set by the first surrogate.
	scene *surrogate.Scene

	// field and span say where the identifier in hand stands.
	field int
	span  record.Span

	// mentions are the record's names and facilities, and who is the one in hand, if it is one.
	mentions []people.Mention
	who      *people.Mention
	role     people.Role
	// used is the operation that replaced the identifier in hand, and usedID its identity.
	used   *operation
	usedID identity
	// daysBack is set under shift.
	daysBack int
	// dayZero is set if this record has given the scope its own.
	dayZero calendar.Date

	// These are filled on first use.
	learned      calendar.Habits
	timeline     *timeline
	person       *person
	decoded      []rune
	decodedField int
}

var tagOperation = &operation{name: "tag", numbered: true, apply: always(tag)}

var operations = []*operation{
	tagOperation,
	{name: "letter", numbered: true, apply: always(letter)},
	{name: "number", parameter: "prefix", numbered: true, apply: always(number)},
	{name: "fixed", parameter: "text", apply: always(func(in input) string { return in.argument })},
	{name: "mask", parameter: "char", optional: true, apply: always(mask)},
	tokenOperation,
	surrogateOperation,
	{name: "delete", apply: always(func(input) string { return "" })},
	{name: "municipality", only: record.Address, apply: onText(lang.Municipality)},
	{name: "prefecture", only: record.Address, apply: onText(lang.Prefecture)},
	{name: "state", only: record.Address, apply: onText(lang.State)},
	{name: "region", only: record.Address, apply: onText(lang.Region)},
	{name: "area-code", only: record.Phone, apply: areaCode},
	yearMonthOperation,
	yearOperation,
	shiftOperation,
	{name: "top-code", only: record.Age, apply: topCode},
	ageBandOperation,
	describeOperation,
	roleOperation,
	daysOperation,
}

func always(replace func(input) string) func(input) (string, bool) {
	return func(in input) (string, bool) { return replace(in), true }
}

var japaneseTags = map[record.Label]string{
	record.Facility: "施設", record.Name: "氏名", record.Address: "住所", record.Email: "メール",
	record.Phone: "電話", record.Date: "日付", record.Age: "年齢", record.Rare: "希少",
}

func tag(in input) string {
	name := string(in.label)
	if in.japanese {
		name = cmp.Or(japaneseTags[in.label], name)
	}
	return "[" + name + strconv.Itoa(in.number) + "]"
}

func number(in input) string { return in.argument + strconv.Itoa(in.number) }

func letter(in input) string {
	var letters string
	for n := in.number; n > 0; n = (n - 1) / 26 {
		letters = string(rune('A'+(n-1)%26)) + letters
	}
	if in.label == record.Facility {
		return letters + lang.FacilityType(in.text)
	}
	return letters
}

// mask leaves spaces and punctuation uncounted, since equal identifiers differ in them.
func mask(in input) string {
	var n int
	for _, r := range in.text {
		if !unicode.IsSpace(r) && !unicode.IsPunct(r) {
			n++
		}
	}
	return strings.Repeat(cmp.Or(in.argument, "*"), max(n, 1))
}

func onText(generalise func(string) (string, bool)) func(input) (string, bool) {
	return func(in input) (string, bool) { return generalise(in.text) }
}
