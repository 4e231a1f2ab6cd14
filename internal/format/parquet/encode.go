package parquet

import (
	"encoding/binary"
	"errors"
	"io"
	"reflect"
	"slices"

	pq "github.com/parquet-go/parquet-go"

	"nanashi/internal/fault"
)

// groupBytes bounds a row group, which is held in memory until it is complete.
const groupBytes = 32 << 20

// encode writes the rows that a Writer has spooled, in the encodings that every reader knows.
func encode(out io.Writer, s schema, leaves []*leaf, rows io.Reader) (err error) {
	if len(leaves) == 0 {
		return fault.Errorf("parquet-no-columns", "no column is left to write")
	}
	defer guard(&err)
	options := []pq.WriterOption{
		pq.NewSchema("schema", s.Root.column()), pq.Compression(&pq.Snappy), pq.DataPageVersion(1), pq.DefaultEncoding(&pq.Plain),
		pq.PageBufferSize(max(1<<10, min(256<<10, groupBytes/len(leaves)))),
	}
	// Statistics would hold two whole notes for each page.
	for _, path := range s.Root.textPaths(nil) {
		options = append(options, pq.SkipPageBounds(path...), pq.SkipPageStatistics(path...))
	}
	file := pq.NewWriter(out, options...)
	for _, entry := range s.metadata() {
		file.SetKeyValueMetadata(entry.Key, entry.Value)
	}
	var spooled []byte
	var batch []pq.Row
	for inBatch, inGroup := 0, 0; ; {
		var size [4]byte
		_, err := io.ReadFull(rows, size[:])
		ended := errors.Is(err, io.EOF)
		if !ended {
			n := int(binary.LittleEndian.Uint32(size[:]))
			spooled = slices.Grow(spooled[:0], n)[:n]
			if _, next := io.ReadFull(rows, spooled); err != nil || next != nil {
				return errors.Join(err, next)
			}
			batch = slices.Grow(batch, 1)[:len(batch)+1]
			batch[len(batch)-1] = appendValues(batch[len(batch)-1][:0], string(spooled), leaves)
			inBatch, inGroup = inBatch+n, inGroup+n
		}
		if ended || inBatch > 32<<10 {
			if _, err := file.WriteRows(batch); err != nil {
				return err
			}
			if batch, inBatch = batch[:0], 0; ended {
				return file.Close()
			}
			if inGroup > groupBytes {
				if err := file.Flush(); err != nil {
					return err
				}
				inGroup = 0
			}
		}
	}
}

// appendValues reads a spooled row: for each value its two levels, its length and its text.
func appendValues(row pq.Row, spooled string, leaves []*leaf) pq.Row {
	for number := -1; spooled != ""; {
		repetition, definition := int(spooled[0]), int(spooled[1])
		length, n := binary.Uvarint([]byte(spooled[2:min(len(spooled), 2+binary.MaxVarintLen32)]))
		shown := spooled[2+n:][:length]
		if spooled = spooled[2+n+len(shown):]; repetition == 0 {
			number++
		}
		var value pq.Value
		if l := leaves[number]; definition == l.definition {
			value, _ = l.Type.store(shown) // The Writer has chosen a type that fits.
		}
		row = append(row, value.Level(repetition, definition, number))
	}
	return row
}

func (n *node) textPaths(path []string) (paths [][]string) {
	if n.Type != nil && n.Type.isString() {
		return [][]string{path}
	}
	for _, child := range n.Children {
		paths = append(paths, child.textPaths(append(slices.Clip(path), child.name))...)
	}
	return paths
}

// column returns the node as the library writes it.
func (n *node) column() (c pq.Node) {
	if n.Type != nil {
		c = n.Type.column()
	} else {
		g := &group{annotation: pq.Group{}.Type()}
		if n.List {
			g.annotation = pq.List(pq.String()).Type()
		} else if n.Map {
			g.annotation = pq.Map(pq.String(), pq.String()).Type()
		}
		for _, child := range n.Children {
			g.fields = append(g.fields, &field{child.column(), child.name})
		}
		c = g
	}
	if n.Optional {
		c = pq.Optional(c)
	} else if n.Repeated {
		c = pq.Repeated(c)
	}
	return pq.FieldID(c, n.ID)
}

// A group keeps its fields in order, where the library's sorts them.
type group struct {
	pq.Group
	annotation pq.Type
	fields     []pq.Field
}

func (g *group) Type() pq.Type      { return g.annotation }
func (g *group) Fields() []pq.Field { return g.fields }

type field struct {
	pq.Node
	name string
}

func (f *field) Name() string { return f.name }

// Value is for rows that are Go values, which are never written here.
func (f *field) Value(reflect.Value) reflect.Value { return reflect.Value{} }
