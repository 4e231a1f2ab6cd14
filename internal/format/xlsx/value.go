package xlsx

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"nanashi/internal/fault"
	"nanashi/internal/record"
)

// A row's frame has a line for each cell: one of these types, and then the code
// of its number format. It never holds the value, which is in the field alone.
const (
	textCell    = 's'
	numberCell  = 'n'
	dateCell    = 'd'
	timeCell    = 't'
	booleanCell = 'b'
	errorCell   = 'e'
	// gapCell stands for several empty cells, and is followed by their number.
	gapCell = 'g'
)

// sheetFrame is the frame of the record that opens a sheet and holds its name.
const sheetFrame = "SHEET"

const (
	dateLayout     = time.DateOnly
	dateTimeLayout = time.DateTime + ".999"
	dayMillis      = 24 * 60 * 60 * 1000
	lastSerial     = 2_957_003 // the end of 9999, counted from 1904
	// leapSerial is 29 February 1900, a day that exists in Excel alone.
	leapSerial = 60
	// maxDurationDays tells elapsed time from a date under a format for elapsed time.
	maxDurationDays = 3650
	// maxClockDays does so under a format for the time of day, where 25:30 is the small hours.
	maxClockDays = 3
	highAge      = 90
)

var (
	wholeNumber = regexp.MustCompile(`^(?:0|[1-9]\d*)$`)
	decimal     = regexp.MustCompile(`^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:E[-+]\d+)?$`)
	timeText    = regexp.MustCompile(`^(\d{2,5}):(\d\d):(\d\d(?:\.\d+)?)$`)
	errorText   = regexp.MustCompile(`^#(?:NULL!|DIV/0!|VALUE!|REF!|NAME\?|NUM!|N/A)$`)
)

// An epoch is a workbook's way of counting days.
type epoch struct{ from1904 bool }

func (e epoch) start() int64 {
	if e.from1904 {
		return time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC).UnixMilli()
	}
	return time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC).UnixMilli()
}

func (e epoch) date(serial float64) time.Time {
	if !e.from1904 && serial < leapSerial {
		serial++
	}
	return time.UnixMilli(e.start() + int64(math.Round(serial*dayMillis))).UTC()
}

func (e epoch) serial(t time.Time) (serial float64, ok bool) {
	serial = float64(t.UnixMilli()-e.start()) / dayMillis
	if !e.from1904 && serial < leapSerial+1 {
		serial--
	}
	return serial, serial >= 1
}

func dateField(t time.Time) record.Field {
	text := strings.TrimSuffix(t.Format(dateTimeLayout), " 00:00:00")
	return record.Field{Text: text, Kind: record.KindDate}
}

// readNumber turns a stored number into a field and a cell type.
func (e epoch) readNumber(stored string, f numberFormat) (record.Field, byte, error) {
	n, err := strconv.ParseFloat(stored, 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return record.Field{}, 0, fault.Errorf("xlsx-not-a-number", "the cell is marked as a number but holds none")
	}
	switch {
	case f.meaning == quantity || n < 0 || n > lastSerial || !e.from1904 && math.Floor(n) == leapSerial && f.meaning != duration:
	case n < 1 || f.meaning == clock && n < maxClockDays || f.meaning == duration && n < maxDurationDays:
		ms := int64(math.Round(n * dayMillis))
		text := fmt.Sprintf("%02d:%s", ms/3_600_000, time.UnixMilli(ms).UTC().Format("04:05.999"))
		return record.Field{Text: text, Kind: record.KindNumber}, timeCell, nil
	default:
		// A format that shows only the time hides a date, which is examined all the same.
		return dateField(e.date(n)), dateCell, nil
	}
	text := stored
	if !wholeNumber.MatchString(stored) {
		text = formatNumber(n)
	}
	if n >= highAge && strings.ContainsAny(f.code, "歳才") {
		return record.Field{Text: text + "歳"}, textCell, nil // Only its format says that it is an age.
	}
	if f.mask != nil && wholeNumber.MatchString(text) {
		if text = f.display(text); f.lostText {
			return record.Field{Text: text}, textCell, nil
		}
	}
	return record.Field{Text: text, Kind: record.KindNumber}, numberCell, nil
}

// formatNumber gives the fewest digits that stand for exactly n.
func formatNumber(n float64) string {
	if size := math.Abs(n); size != 0 && (size < 1e-9 || size >= 1e21) {
		return strconv.FormatFloat(n, 'E', -1, 64)
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}

// store returns the stored form of text, if that is still a value of the cell's type.
func (e epoch) store(text string, cellType byte, f numberFormat) (stored string, ok bool) {
	switch cellType {
	case numberCell:
		if f.mask != nil {
			digits := strings.TrimLeft(strings.Map(onlyDigits, text), "0")
			if digits == "" {
				digits = "0"
			}
			if f.display(digits) == text {
				return digits, true
			}
		}
		return text, decimal.MatchString(text)
	case dateCell:
		for _, layout := range []string{dateLayout, dateTimeLayout} {
			if t, err := time.Parse(layout, text); err == nil {
				serial, ok := e.serial(t)
				return formatNumber(serial), ok
			}
		}
	case timeCell:
		if m := timeText.FindStringSubmatch(text); m != nil {
			d, err := time.ParseDuration(m[1] + "h" + m[2] + "m" + m[3] + "s")
			return formatNumber(float64(d.Milliseconds()) / dayMillis), err == nil
		}
	case booleanCell:
		if text == "TRUE" {
			return "1", true
		}
		return "0", text == "FALSE"
	case errorCell:
		return text, errorText.MatchString(text)
	}
	return "", false
}

func onlyDigits(r rune) rune {
	if r < '0' || r > '9' {
		return -1
	}
	return r
}

// Workbooks write the characters that XML lacks, and CR, as _xHHHH_.
var (
	escaped     = regexp.MustCompile(`(?:_x[0-9A-Fa-f]{4}_)+`)
	needsEscape = regexp.MustCompile(`_x[0-9A-Fa-f]{4}|[\x00-\x08\x0B-\x1F\x{FFFE}\x{FFFF}]`)
	xmlEscaper  = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;")
)

func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escaped.ReplaceAllStringFunc(text, func(run string) string {
		var units []uint16
		for ; run != ""; run = run[len("_x0000_"):] {
			unit, _ := strconv.ParseUint(run[2:6], 16, 16) // the pattern admits only hex digits
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}

// escape prepares text for an XML element or attribute.
func escape(text string) string {
	return xmlEscaper.Replace(needsEscape.ReplaceAllStringFunc(text, func(match string) string {
		runes := []rune(match)
		return fmt.Sprintf("_x%04X_%s", runes[0], string(runes[1:]))
	}))
}
