// Package parquet reads and writes Parquet files, a row at a time.
//
// The first record is a heading with the names in the schema as its fields, and the rest
// of the schema in its frame. A row has a field for each value, null or not, and in its
// frame each value's repetition and definition level. The output is built from these
// alone, so no statistic, dictionary, index or metadata of the source can reach it.
package parquet

import (
	"regexp"
	"sync"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"nanashi/internal/fault"
	"nanashi/internal/record"
)

// The limits of a file. A row is also held to layout.MaxRowBytes, and the schema to layout.MaxColumns.
const (
	MaxDepth       = 64
	MaxValues      = 250_000
	MaxPageBytes   = 256 << 20
	MaxFooterBytes = 64 << 20
)

// A schema is the frame of the heading.
type schema struct {
	Root *node `json:"root"`
	// Arrow and Pandas say that the source described itself to them, as the output then does.
	Arrow  bool `json:"arrow,omitempty"`
	Pandas bool `json:"pandas,omitempty"`
}

// A node is a column or a group of columns.
type node struct {
	// Fixed is a name that the format or pandas gave. Any other is a field of the heading.
	Fixed    string `json:"fixed,omitempty"`
	Optional bool   `json:"optional,omitempty"`
	Repeated bool   `json:"repeated,omitempty"`
	List     bool   `json:"list,omitempty"`
	Map      bool   `json:"map,omitempty"`
	// ID is what Iceberg and Delta tables know a column by.
	ID       int        `json:"id,omitempty"`
	Children []*node    `json:"children,omitempty"`
	Type     *valueType `json:"type,omitempty"`
	// Index is the column's place in pandas' index, from 1, and Dtype its nullable type there.
	Index int    `json:"index,omitempty"`
	Dtype string `json:"dtype,omitempty"`

	name    string
	dropped bool
}

func isFixed(name string, parent *node) bool {
	switch name {
	case "list", "element", "item", "array", "bag", "array_element", "key_value", "map", "key", "value":
		return parent.List || parent.Map || parent.Repeated && parent.Fixed != ""
	}
	return false
}

var unnamedIndex = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^__index_level_\d{1,2}__$`) })

// nodeOf copies the shape of a column of the source.
func nodeOf(source pq.Node) *node {
	n := &node{Optional: source.Optional(), Repeated: source.Repeated(), ID: source.ID()}
	if source.Leaf() {
		n.Type = typeOf(source.Type())
	} else if logical := source.Type().LogicalType(); logical != nil {
		_, n.List = logical.Value.(*format.ListType)
		_, n.Map = logical.Value.(*format.MapType)
	}
	return n
}

func (n *node) addChildren(source pq.Node, depth int) error {
	if depth > MaxDepth {
		return fault.Errorf("parquet-too-deep", "the columns are nested deeper than the limit of %d", MaxDepth)
	}
	for _, field := range source.Fields() {
		child := nodeOf(field)
		if child.name = field.Name(); isFixed(child.name, n) || unnamedIndex().MatchString(child.name) {
			child.Fixed = child.name
		}
		if err := child.addChildren(field, depth+1); err != nil {
			return err
		}
		n.Children = append(n.Children, child)
	}
	return nil
}

// entry returns the key and the value of a map, or nothing for any other node.
func (n *node) entry() (key, value *node) {
	if !n.Map || len(n.Children) != 1 || len(n.Children[0].Children) != 2 || n.Children[0].Children[0].Type == nil {
		return nil, nil
	}
	return n.Children[0].Children[0], n.Children[0].Children[1]
}

// A leaf is a column that holds values.
type leaf struct {
	*node
	// repetition and definition are its highest levels.
	repetition, definition int
	// path is its header. Within a map of strings it is what follows the header of the key, which is in keyLeaf.
	path    string
	keyLeaf *leaf
	// isKey is set for a map's keys. Those that are strings name their values, as in JSON.
	isKey  bool
	number int
}

func (l *leaf) namesValues() bool { return l.isKey && l.Type.Kind == text }

// An outline lists a schema's leaves and named nodes in order.
type outline struct {
	leaves []*leaf
	named  []*node
	// heading has a field for each named node.
	heading []record.Field
}

func outlineOf(root *node) *outline {
	o := &outline{}
	for _, child := range root.Children {
		o.add(child, leaf{}, "")
	}
	return o
}

// add takes the levels and path of n's parent in at, and in header its path without any keys.
func (o *outline) add(n *node, at leaf, header string) {
	at.node = n
	if n.Repeated {
		at.repetition++
	}
	if n.Repeated || n.Optional {
		at.definition++
	}
	if n.Fixed == "" || header == "" {
		at.path, header = join(at.path, n.name), join(header, n.name)
	}
	if n.Fixed == "" {
		field := record.Field{Column: header, Text: n.name}
		if n.Type == nil || at.keyLeaf != nil {
			field.Kind = record.KindKey // No value has this header.
		}
		o.named, o.heading = append(o.named, n), append(o.heading, field)
	}
	if key, value := n.entry(); key != nil {
		o.addEntries(n.Children[0], key, value, at, header)
		return
	}
	if n.Type != nil {
		at.number = len(o.leaves)
		o.leaves = append(o.leaves, &at)
	}
	for _, child := range n.Children {
		o.add(child, at, header)
	}
}

func (o *outline) addEntries(entries, key, value *node, at leaf, header string) {
	entries.Fixed, key.Fixed, value.Fixed = "key_value", "key", "value"
	at.repetition, at.definition = at.repetition+1, at.definition+1
	keys := at
	if keys.isKey = true; key.Type.Kind != text {
		keys.path = join(at.path, "key")
	}
	o.add(key, keys, header)
	if last := o.leaves[len(o.leaves)-1]; last.namesValues() {
		at.path, at.keyLeaf = "", last
	}
	o.add(value, at, header)
}

func join(path, name string) string {
	if path == "" || name == "" {
		return path + name
	}
	return path + "." + name
}
