package audit

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"strings"
	"time"
	"unicode/utf8"

	"nanashi/internal/fault"
)

// A Writer takes the entries of an export, oldest first. The last is the export's checkpoint entry.
type Writer interface {
	Write(Link) error
	// Finish writes the last entry, and flushes.
	Finish(Link) error
}

// A Tally sums up the entries of an export, for its checkpoint entry.
type Tally struct {
	entries int64
	hashes  hash.Hash
}

// NewTally starts at no entries.
func NewTally() *Tally { return &Tally{hashes: sha256.New()} }

// Add counts the next entry.
func (t *Tally) Add(l Link) {
	t.entries++
	_, _ = io.WriteString(t.hashes, string(l.Hash)) // A hash never fails.
}

// String is how the detail of the checkpoint entry starts.
func (t *Tally) String() string {
	return fmt.Sprintf("exported=%d sha256=%x", t.entries, t.hashes.Sum(nil))
}

type line struct {
	Link
	Checkpoint string `json:"checkpoint,omitempty"`
}

type jsonWriter struct {
	out     *bufio.Writer
	encoder *json.Encoder
}

// NewJSONLines writes the file that CheckFile reads.
func NewJSONLines(w io.Writer) Writer {
	out := bufio.NewWriter(w)
	return jsonWriter{out, json.NewEncoder(out)}
}

func (w jsonWriter) Write(l Link) error { return w.encoder.Encode(l) }

func (w jsonWriter) Finish(l Link) error {
	if err := w.encoder.Encode(line{l, l.Checkpoint().String()}); err != nil {
		return err
	}
	return w.out.Flush()
}

type csvWriter struct {
	out  *csv.Writer
	zone *time.Location
}

// NewCSV writes a table for spreadsheets, with times in a zone.
func NewCSV(w io.Writer, zone *time.Location) Writer {
	out := csv.NewWriter(w)
	out.UseCRLF = true
	// Without the byte order mark Japanese Excel reads Shift_JIS. An error here comes again in Finish.
	_ = out.Write([]string{"\uFEFFtime", "zone", "user", "userId", "action", "projectId", "recordId", "detail", "seq", "hash", "checkpoint"})
	return csvWriter{out, zone}
}

func (w csvWriter) Write(l Link) error { return w.write(l, "") }

func (w csvWriter) Finish(l Link) error {
	if err := w.write(l, l.Checkpoint().String()); err != nil {
		return err
	}
	w.out.Flush()
	return w.out.Error()
}

func (w csvWriter) write(l Link, checkpoint string) error {
	at := time.UnixMilli(l.At).In(w.zone)
	return w.out.Write([]string{at.Format(time.DateTime), at.Format("UTC-07:00"), inert(l.User), decimal(l.UserID), inert(l.Action),
		decimal(l.ProjectID), decimal(l.RecordID), inert(l.Detail), decimal(l.Seq), string(l.Hash), checkpoint})
}

// inert puts an apostrophe before what a spreadsheet might evaluate. That includes
// the text after a semicolon or tab, at which some split a line whatever the quotes.
func inert(cell string) string {
	var safe strings.Builder
	for {
		end := strings.IndexAny(cell, ";\t") + 1
		if end == 0 {
			end = len(cell)
		}
		if first, _ := utf8.DecodeRuneInString(strings.TrimLeft(cell, "'\" \r\n\uFEFF")); strings.ContainsRune("=+-@＝＋－＠", first) {
			safe.WriteByte('\'')
		}
		safe.WriteString(cell[:end])
		if cell = cell[end:]; cell == "" {
			return safe.String()
		}
	}
}

// longestLine leaves room for a checkpoint entry that lists 100,000 projects.
const longestLine = 8 << 20

// CheckFile checks an exported JSON Lines file without the workspace, and returns its
// number of entries and its checkpoint. The error names the first line that is wrong.
func CheckFile(r io.Reader) (entries int64, checkpoint Checkpoint, err error) {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, longestLine)
	heads, tally := map[int64]Head{}, NewTally()
	number, firstGap, closed := 0, 0, false
	fail := func(format string, args ...any) (int64, Checkpoint, error) {
		return 0, Checkpoint{}, fault.New(fault.Invalid, "bad-audit-export", format, args...)
	}
	for lines.Scan() {
		number++
		text := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF")))
		if len(text) == 0 {
			continue
		}
		var l line
		if json.Unmarshal(text, &l) != nil {
			return fail("line %d is not an entry: only an export in JSON Lines can be verified", number)
		}
		// An added or repeated key could show other programs a value that was not hashed.
		if written, err := json.Marshal(l); err != nil || !bytes.Equal(written, text) {
			return fail("line %d was changed: an export does not write a line so", number)
		}
		head := heads[l.ProjectID]
		switch {
		case closed:
			return fail("line %d was added after the file's end", number)
		case HashOf(l.Sum(l.Previous)) != l.Hash:
			return fail("line %d was changed: it does not match its hash", number)
		case l.Seq <= head.Seq:
			return fail("line %d is out of order or repeated", number)
		case l.Seq == head.Seq+1 && l.Previous != head.Hash:
			return fail("line %d does not follow the entry before it in its chain: one of them was changed", number)
		case l.Seq > head.Seq+1 && firstGap == 0 && l.Checkpoint == "":
			firstGap = number
		}
		heads[l.ProjectID] = Head{l.Seq, l.Hash}
		if closed = l.Checkpoint != ""; !closed {
			tally.Add(l.Link)
			continue
		}
		checkpoint = l.Link.Checkpoint()
		switch {
		case l.Action != CheckpointAction || l.Checkpoint != checkpoint.String():
			return fail("line %d was changed: it does not match its checkpoint", number)
		case strings.HasPrefix(l.Detail, tally.String()):
		case firstGap != 0:
			return fail("lines were removed, added or reordered: the first gap in a chain is before line %d", firstGap)
		default:
			return fail("lines were removed, added or reordered: they are not those that line %d sums up", number)
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return fail("line %d is too long for an entry", number+1)
	case err != nil:
		return 0, Checkpoint{}, err
	case !closed:
		return fail("the file was cut after line %d: it does not end with a checkpoint", number)
	}
	return tally.entries, checkpoint, nil
}
