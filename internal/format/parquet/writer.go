package parquet

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"io"
	"strconv"

	"nanashi/internal/format/layout"
	"nanashi/internal/format/output"
	"nanashi/internal/record"
)

// A Writer keeps the rows in a private file until Close, since a column's type is
// known only after its last value: one tag among dates makes them all strings.
type Writer struct {
	out     io.Writer
	schema  schema
	columns []*column

	spool  *output.Sealed
	buffer *bufio.Writer
	row    []byte
}

// A column is a leaf, with what has been seen of its values.
type column struct {
	*leaf
	// asText is set once a value does not fit the type.
	asText bool
	// identifies says that it is replaced whole, and filled that it has had a value.
	identifies, filled bool
	keys               layout.Names
}

// NewWriter returns a writer to out.
func NewWriter(out io.Writer) *Writer { return &Writer{out: out} }

// Write takes the heading, and then each row.
func (w *Writer) Write(r record.Record) error {
	if r.Heading != (w.spool == nil) {
		return layout.ErrFrame
	}
	if r.Heading {
		return w.begin(r)
	}
	if len(r.Frame) != 2*len(r.Fields) {
		return layout.ErrFrame
	}
	w.row = append(w.row[:0], 0, 0, 0, 0)
	number := -1
	for i, f := range r.Fields {
		repetition, definition := int(r.Frame[2*i]), int(r.Frame[2*i+1])
		if repetition == 0 {
			number++
		}
		if number < 0 || number >= len(w.columns) || definition > w.columns[number].definition || repetition > w.columns[number].repetition {
			return layout.ErrFrame
		}
		if c := w.columns[number]; !c.dropped {
			value, definition := c.take(f, i < len(r.Edits) && len(r.Edits[i]) > 0, repetition, definition)
			w.row = binary.AppendUvarint(append(w.row, byte(repetition), byte(definition)), uint64(len(value))) //nolint:gosec // They were bytes.
			w.row = append(w.row, value...)
		}
	}
	if number != len(w.columns)-1 {
		return layout.ErrFrame
	}
	binary.LittleEndian.PutUint32(w.row, uint32(len(w.row)-4)) //nolint:gosec // A row is limited.
	_, err := w.buffer.Write(w.row)
	return err
}

func (w *Writer) begin(heading record.Record) (err error) {
	if json.Unmarshal(heading.Frame, &w.schema) != nil || w.schema.Root == nil {
		return layout.ErrFrame
	}
	w.schema.Root.takeFixedNames()
	o := outlineOf(w.schema.Root)
	if len(o.named) != len(heading.Fields) {
		return layout.ErrFrame
	}
	for i, n := range o.named {
		n.name, n.dropped = heading.Fields[i].Text, heading.Fields[i].Treatment == record.Drop
	}
	w.schema.Root.prune()
	for _, l := range o.leaves {
		w.columns = append(w.columns, &column{leaf: l})
	}
	if w.spool, err = output.NewSealed(); err == nil {
		w.buffer = bufio.NewWriterSize(w.spool, 64<<10)
	}
	return err
}

// takeFixedNames gives each node its fixed name, if it has one.
func (n *node) takeFixedNames() {
	n.name = n.Fixed
	for _, child := range n.Children {
		child.takeFixedNames()
	}
}

// prune takes out what is dropped, and the groups that this leaves incomplete. The names that remain are made distinct.
func (n *node) prune() {
	key, value := n.entry()
	var kept []*node
	taken := layout.Names{}
	for _, child := range n.Children {
		child.dropped = child.dropped || n.dropped
		if child.prune(); !child.dropped {
			child.name, kept = distinct(taken, child.name), append(kept, child)
		}
	}
	if key != nil && value.dropped {
		key.dropped, kept = true, nil
	}
	n.Children, n.dropped = kept, n.dropped || n.Type == nil && len(kept) == 0
}

func distinct(taken layout.Names, name string) string {
	return taken.Claim(func(n int) (string, string) {
		if n == 1 {
			return name, name
		}
		numbered := name + "_" + strconv.Itoa(n)
		return numbered, numbered
	})
}

// take returns the text and the definition level to write for a field, and notes what it means for the type.
func (c *column) take(f record.Field, replaced bool, repetition, definition int) (string, int) {
	label, whole := f.Treatment.Label()
	identifies := whole && label != record.Date && label != record.Age
	c.identifies = c.identifies || identifies
	if definition < c.definition {
		return "", definition
	}
	value := f.Text
	if f.Treatment == record.Drop {
		value = ""
	}
	if c.Optional && value == "" && (f.Treatment == record.Drop || !c.Type.isString()) {
		return "", c.withoutValue()
	}
	if c.filled = true; !c.asText && !c.Type.isString() {
		// A stand-in for an ID is no number, even if it is all digits.
		_, fits := c.Type.store(value)
		c.asText = !fits || replaced && identifies
	}
	if c.isKey {
		if repetition < c.repetition || c.keys == nil {
			c.keys = layout.Names{}
		}
		unique := distinct(c.keys, value)
		value, c.asText = unique, c.asText || unique != value && !c.Type.isString()
	}
	return value, definition
}

// Close writes the file.
func (w *Writer) Close() error {
	if w.spool == nil {
		return layout.ErrFrame
	}
	defer w.spool.Discard()
	if err := w.buffer.Flush(); err != nil {
		return err
	}
	var leaves []*leaf
	for _, c := range w.columns {
		// A column of IDs with only nulls is to match the other files of its data set.
		if c.asText || c.identifies && !c.filled && !c.Type.isString() && c.Type.Kind != null {
			c.Type, c.Dtype = &valueType{Kind: text}, ""
		}
		if !c.dropped {
			leaves = append(leaves, c.leaf)
		}
	}
	return encode(w.out, w.schema, leaves, bufio.NewReaderSize(w.spool.Reader(), 64<<10))
}
