package parquet

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"unicode/utf8"

	pq "github.com/parquet-go/parquet-go"

	"nanashi/internal/fault"
	"nanashi/internal/format/layout"
	"nanashi/internal/record"
)

// Signature begins and ends a Parquet file.
const Signature = "PAR1"

// A Reader yields the heading, and then the rows. It holds one page of each column.
type Reader struct {
	source  *source
	file    *pq.File
	heading *record.Record
	leaves  []*leaf
	cursors []cursor
	// group is the next row group, and left counts the rows still to come of the current one.
	group int
	left  int64
	row   int
	// starts says where each leaf's fields begin in the row being read.
	starts []int
}

// NewReader opens the Parquet file in file, whose first bytes may have been read into stream already.
func NewReader(file, stream io.Reader) (*Reader, error) {
	source, err := sourceOf(file, stream)
	if err != nil {
		return nil, err
	}
	r := &Reader{source: source}
	if err := r.readSchema(); err != nil {
		source.close()
		return nil, err
	}
	return r, nil
}

func (r *Reader) readSchema() (err error) {
	defer guard(&err)
	if r.file, err = r.source.open(); err != nil {
		return err
	}
	s := schema{Root: &node{}}
	if err := s.Root.addChildren(r.file.Root(), 0); err != nil {
		return err
	}
	o := outlineOf(s.Root)
	if len(o.leaves) > layout.MaxColumns {
		return fault.Errorf("parquet-too-many-columns", "the file has more than the limit of %d columns", layout.MaxColumns)
	}
	if slices.ContainsFunc(o.named, func(n *node) bool { return !utf8.ValidString(n.name) }) {
		return errDamaged
	}
	r.heading = &record.Record{Line: 1, Heading: true, Fields: o.heading}
	if !s.readMetadata(r.file.Metadata().KeyValueMetadata, o.leaves) {
		r.heading.Omitted = []string{"metadata"}
	}
	r.leaves, r.cursors, r.starts = o.leaves, make([]cursor, len(o.leaves)), make([]int, len(o.leaves)+1)
	r.heading.Frame, err = json.Marshal(s)
	return err
}

// Layout names the format. The schema is in the heading.
func (r *Reader) Layout() layout.Layout { return layout.Layout{Format: layout.Parquet} }

// Next returns the next record, or io.EOF. Rows are numbered as the lines of a CSV with a header.
func (r *Reader) Next() (rec record.Record, err error) {
	defer guard(&err)
	if heading := r.heading; heading != nil {
		r.heading = nil
		return *heading, nil
	}
	for r.left <= 0 {
		if err := r.nextGroup(); err != nil {
			return rec, err
		}
	}
	r.left, r.row = r.left-1, r.row+1
	values := min(r.starts[len(r.leaves)], 2*len(r.leaves)) // Most rows are like the last.
	rec = record.Record{Line: r.row + 1, Fields: make([]record.Field, 0, values), Frame: make([]byte, 0, 2*values)}
	size := 0
	for _, l := range r.leaves {
		if err := r.readLeaf(l, &rec, &size); err != nil {
			return record.Record{}, fault.AtLine(rec.Line, err)
		}
		r.starts[l.number+1] = len(rec.Fields)
	}
	return rec, nil
}

func (r *Reader) nextGroup() error {
	for i := range r.cursors {
		if c := &r.cursors[i]; c.pages != nil && c.more() || c.failed { // More values than rows.
			return r.source.cause()
		}
	}
	r.closeCursors()
	if r.group == len(r.file.RowGroups()) || len(r.leaves) == 0 {
		return io.EOF
	}
	group, described := r.file.RowGroups()[r.group], r.file.Metadata().RowGroups[r.group]
	if r.group, r.left = r.group+1, group.NumRows(); r.left == 0 {
		return nil
	}
	for i, chunk := range group.ColumnChunks() {
		if err := r.source.checkPages(&described.Columns[i]); err != nil {
			return err
		}
		r.cursors[i].pages = chunk.Pages()
	}
	return nil
}

// readLeaf adds the values that a column has in one row.
func (r *Reader) readLeaf(l *leaf, rec *record.Record, size *int) error {
	c, entry := &r.cursors[l.number], -1
	if !c.more() || c.values[0].RepetitionLevel() != 0 {
		return r.source.cause()
	}
	for {
		v := c.values[0]
		c.values = c.values[1:]
		f := record.Field{Column: l.path, Kind: l.Type.fieldKind()}
		definition := v.DefinitionLevel()
		if definition > l.definition || v.RepetitionLevel() > l.repetition {
			return errDamaged
		}
		if definition == l.definition {
			var ok bool
			if f.Text, ok = l.Type.show(v); !ok && l.Type.Kind == text {
				return fault.Errorf("parquet-not-utf8", "column %d holds a string that is not UTF-8: convert it, and write the file again", l.number+1)
			} else if !ok {
				f.Text, rec.Omitted, definition = "", append(rec.Omitted, "binary"), l.withoutValue()
			}
		}
		if key := l.keyLeaf; key != nil {
			if v.RepetitionLevel() <= key.repetition {
				entry++
			}
			f.Column = join(rec.Fields[r.starts[key.number]:r.starts[key.number+1]][entry].Column, l.path)
		}
		if l.namesValues() {
			f.Column, f.Kind = join(f.Column, f.Text), record.KindKey
		}
		rec.Fields, rec.Frame = append(rec.Fields, f), append(rec.Frame, byte(v.RepetitionLevel()), byte(definition)) //nolint:gosec // Within MaxDepth.
		if *size += len(f.Column) + len(f.Text); *size > layout.MaxRowBytes || len(rec.Fields) > MaxValues {
			return fault.Errorf("parquet-long-row", "the row has more than the limit of %d MiB or %d values", layout.MaxRowBytes>>20, MaxValues)
		}
		if l.repetition == 0 || !c.more() || c.values[0].RepetitionLevel() == 0 {
			return nil
		}
	}
}

// withoutValue is the definition level of a value that is left out: null, if the column allows that.
func (l *leaf) withoutValue() int {
	if l.Optional {
		return l.definition - 1
	}
	return l.definition
}

func (r *Reader) closeCursors() {
	for i := range r.cursors {
		r.cursors[i].close()
	}
}

// Close releases the pages, and the copy of a stream.
func (r *Reader) Close() error {
	r.closeCursors()
	r.source.close()
	return nil
}

// A cursor goes through the values of one column of a row group.
type cursor struct {
	pages  pq.Pages
	page   pq.Page
	reader pq.ValueReader
	// values are those of buffer that have not been taken. They point into page.
	values []pq.Value
	buffer [64]pq.Value
	failed bool
}

// more reports whether values has one to take.
func (c *cursor) more() bool {
	for len(c.values) == 0 && !c.failed {
		if c.reader == nil {
			c.release()
			page, err := c.pages.ReadPage()
			if err != nil {
				c.failed = !errors.Is(err, io.EOF)
				return false
			}
			c.page, c.reader = page, page.Values()
		}
		n, err := c.reader.ReadValues(c.buffer[:])
		if c.values = c.buffer[:n]; err != nil || n == 0 {
			c.reader, c.failed = nil, err != nil && !errors.Is(err, io.EOF)
		}
	}
	return !c.failed
}

func (c *cursor) release() {
	if c.page != nil {
		pq.Release(c.page)
		c.page = nil
	}
}

func (c *cursor) close() {
	if c.release(); c.pages != nil {
		_ = c.pages.Close() // Only read.
	}
	c.pages, c.reader, c.values = nil, nil, nil
}
