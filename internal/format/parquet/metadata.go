package parquet

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/parquet-go/parquet-go/format"
)

const (
	arrowKey  = "ARROW:schema"
	pandasKey = "pandas"
)

// readMetadata takes the types that only Arrow's and pandas' metadata tell, and none of their text.
// It reports whether the file had nothing else of its author's there.
func (s *schema) readMetadata(entries []format.KeyValue, leaves []*leaf) (complete bool) {
	complete = true
	for _, entry := range entries {
		switch {
		case entry.Key == arrowKey:
			s.Arrow = readArrow(entry.Value, leaves)
			complete = complete && s.Arrow
		case entry.Key == pandasKey:
			complete = s.readPandas(entry.Value) && complete
		case strings.HasPrefix(entry.Key, "org.apache.spark."), entry.Key == "writer.model.name": // The schema again, and versions.
		default:
			complete = false
		}
	}
	return complete
}

// metadata describes the output as the source was described.
func (s *schema) metadata() (entries []format.KeyValue) {
	if s.Pandas {
		entries = append(entries, format.KeyValue{Key: pandasKey, Value: s.pandas()})
	}
	if s.Arrow {
		entries = append(entries, format.KeyValue{Key: arrowKey, Value: arrowSchema(s.Root, entries)})
	}
	return entries
}

// A pandasFrame is what pandas needs to restore an index and its nullable types.
type pandasFrame struct {
	// Index holds the names of columns, or a range, which no column holds.
	Index   []any          `json:"index_columns"`
	Columns []pandasColumn `json:"columns"`
	// pandas' description of the format requires these two.
	ColumnIndexes []any  `json:"column_indexes"`
	Version       string `json:"pandas_version"`
}

type pandasColumn struct {
	Name       any    `json:"name"`
	Field      string `json:"field_name"`
	PandasType string `json:"pandas_type"`
	Dtype      string `json:"numpy_type"`
	Metadata   any    `json:"metadata"`
}

var nullableDtype = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:U?Int(?:8|16|32|64)|Float(?:32|64)|boolean|string)$`)
})

// readPandas reports false for an index that is a range other than the default: it may be one of IDs, and is left out.
func (s *schema) readPandas(value string) (complete bool) {
	var frame pandasFrame
	if json.Unmarshal([]byte(value), &frame) != nil {
		return false
	}
	byName := map[string]*node{}
	for _, n := range s.Root.Children {
		byName[n.name] = n
	}
	for _, c := range frame.Columns {
		if n := byName[c.Field]; n != nil && nullableDtype().MatchString(c.Dtype) {
			n.Dtype = c.Dtype
		}
	}
	s.Pandas, complete = true, true
	for i, level := range frame.Index {
		switch level := level.(type) {
		case string:
			if n := byName[level]; n != nil {
				n.Index = i + 1
			}
		case map[string]any:
			complete = level["name"] == nil && level["start"] == 0.0 && level["step"] == 1.0
		}
	}
	return complete
}

func (s *schema) pandas() string {
	frame := pandasFrame{Index: []any{}, Columns: []pandasColumn{}, ColumnIndexes: []any{}, Version: "2.0.0"}
	for _, n := range slices.SortedStableFunc(slices.Values(s.Root.Children), func(a, b *node) int { return a.Index - b.Index }) {
		c := pandasColumn{Name: n.name, Field: n.name, PandasType: "object", Dtype: "object"}
		if n.Dtype != "" {
			c.Dtype = n.Dtype
		}
		if n.Index > 0 {
			if frame.Index = append(frame.Index, n.name); n.Fixed != "" {
				c.Name = nil
			}
		}
		if n.Index > 0 || n.Dtype != "" {
			frame.Columns = append(frame.Columns, c)
		}
	}
	encoded, _ := json.Marshal(frame) //nolint:errchkjson // It holds only strings.
	return string(encoded)
}
