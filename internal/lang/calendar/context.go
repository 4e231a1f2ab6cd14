package calendar

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"nanashi/internal/text"
)

// reach is how many code points beside a date can belong to it in one step.
const reach = 32

var (
	weekdayBefore = regexp.MustCompile(`(\b(?:` + weekdayName + `)\.?,? {1,2}(?:the )?|[日月火水木金土]曜日?[ 、の]?|\([日月火水木金土]\) ?)$`)
	periodLead    = regexp.MustCompile(`\b` + periodBefore + `$`)
	periodTail    = anchored(periodAfter)
	dayBefore     = regexp.MustCompile(`(?:^|[ (])(` + digitDay + ` ?[-~] ?)$`)

	// A bare Sat or Sun does not count after a date, since "sat 95%" follows one too.
	weekdayAfter = anchored(`( ?[(\[<【](?:[日月火水木金土祝休振・/、曜]{1,6}|(?:` + weekdayName + `)\.?)[)\]>】]|[ 、の]?[日月火水木金土]曜日?|` +
		`,? (?:(?:mon|tues?|wed|thu|thurs?|fri)\b|[a-z]{3,6}day\b))|( ?[月火木金土]| [日水])(?:$|[\n、。)]| [^\d]| \d\d?[:時])`)
	kanjiTail = anchored(` ?(?:[-~、,・]|から|より|と|および|及び) ?(?:` + small + `)日`)
	digitTail = anchored(`(?:[-~,・]| [-~] |` + englishLink + `)` + digitDay + `(?:,? (?:19|20)\d\d\b)?`)
	monthTail = anchored(` ?(?:[-~、・]|から) ?(?:` + small + `)月`)

	// counts shows that the number before it is a duration, a dose or a time of day.
	counts = anchored(`\d|[.,:/-]\d|[間目分後前毎程時月年回個錠本歳才人名件度点週%]|ごと|おき|以[内上]|連続|ほど|くらい|[ヶケかカ]月|[a-z]|` +
		` (?:[ap]m|m?[gl]|mcg|kg|[cm]m|units?|(?:day|week|wk|month|year|hour|hr|minute|min|time|dose|tab|tablet)s?)\b`)
	// looseTail may as well count the word after it.
	looseTail   = anchored(`(?:,| - | ?(?:and|&) ?)\d+$`)
	wordFollows = anchored(` [a-z]`)
)

func lowered(runes []rune) (text.Folded, string) {
	folded := text.Read(string(runes)).Folded
	return folded, strings.Map(unicode.ToLower, string(folded.Runes))
}

// Widen extends the date from start to end of line over what would contradict it if only the
// date changed: weekdays, a third of its month, and the bare days of a range, or with monthRanges
// the bare months too. It takes only stretches that free allows. Offsets count code points.
func Widen(line []rune, start, end int, h Habits, monthRanges bool, free func(start, end int) bool) (int, int) {
	lone := false
	read := func(from, to int) (*Written, bool) {
		bare, _ := text.Bare(string(line[from:to]))
		return parse(bare, h, lone)
	}
	w, ok := read(start, end)
	if lone = !ok; lone {
		w, ok = read(start, end)
	}
	// take keeps a wider stretch if it reads as a whole.
	take := func(from, to int) bool {
		wider, ok := read(from, to)
		if ok = ok && !wider.partial && free(from, to) && (monthRanges || wider.Date().Day != 0 || len(wider.entries) == 1); ok {
			w, start, end = wider, from, to
		}
		return ok
	}
	if !ok {
		return start, end
	}
	for {
		folded, after := lowered(line[end:min(end+reach, len(line))])
		n := utf8.RuneCountInString(after[:w.continuation(after)])
		if n == 0 {
			break
		}
		if _, to := folded.Original(0, n); !take(start, end+to) {
			break
		}
	}
	for _, lead := range []*regexp.Regexp{dayBefore, weekdayBefore, periodLead} {
		from := max(start-reach, 0)
		folded, before := lowered(line[from:start])
		m := lead.FindStringSubmatchIndex(before)
		if first := w.entries[0]; m != nil && (first.Day == 0) == (lead == periodLead) && (lead != dayBefore || first.day.start < first.month.start) {
			offset, _ := folded.Original(utf8.RuneCountInString(before[:m[2]]), len(folded.Runes))
			take(from+offset, end)
		}
	}
	return start, end
}

// continuation returns the length of the start of after that leans on w.
func (w *Written) continuation(after string) int {
	last := w.entries[len(w.entries)-1]
	if last.Day == 0 {
		tail := monthTail.FindString(after)
		switch rest := after[len(tail):]; {
		case last.Month == 0 || !w.period.absent() || counts.MatchString(rest):
			return 0
		case tail == "":
			return len(periodTail.FindString(rest))
		case periodTail.MatchString(rest):
			return 0 // A third of a month moves by days, and so on its own.
		}
		return len(tail)
	}
	if m := weekdayAfter.FindStringSubmatchIndex(after); m != nil {
		return max(m[3], m[5])
	}
	tail := kanjiTail.FindString(after)
	rest := after[len(tail):]
	if tail == "" {
		tail = digitTail.FindString(after)
		rest = after[len(tail):]
		// March 7 and 9 others.
		if looseTail.MatchString(tail) && wordFollows.MatchString(rest) {
			return 0
		}
	} else if isDigits(rest) || isLetters(rest) {
		rest = "" // A time of day or a test follows the 日.
	}
	day := number(firstNumber.FindString(tail))
	// Only a range of days runs on into the next month: 3月30日~2日.
	if counts.MatchString(rest) || day <= last.Day && (!strings.Contains(tail, "~") || !strings.HasSuffix(tail, "日")) {
		return 0
	}
	return len(tail)
}

var firstNumber = regexp.MustCompile(small)
