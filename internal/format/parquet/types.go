package parquet

import (
	"time"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"nanashi/internal/record"
)

// A kind is a way to show values as text. Stored frames hold these words.
type kind string

const (
	text      kind = "text"
	boolean   kind = "boolean"
	integer   kind = "integer"
	float     kind = "float"
	decimal   kind = "decimal"
	date      kind = "date"
	clock     kind = "clock"
	timestamp kind = "timestamp"
	uuid      kind = "uuid"
	null      kind = "null"
	// bytesOrText is examined where it is text, as older programs store strings. Other values are left out.
	bytesOrText kind = "bytes"
	// opaque values are all left out.
	opaque kind = "opaque"
)

// A valueType is the type of a leaf.
type valueType struct {
	Kind     kind    `json:"kind"`
	Physical pq.Kind `json:"physical"`
	// Bits is the width of a number, and Length the bytes of a decimal of fixed length.
	Bits      int  `json:"bits,omitempty"`
	Length    int  `json:"length,omitempty"`
	Unsigned  bool `json:"unsigned,omitempty"`
	Scale     int  `json:"scale,omitempty"`
	Precision int  `json:"precision,omitempty"`
	// Unit is that of a time, or of an integer that Arrow knows as a duration.
	Unit time.Duration `json:"unit,omitempty"`
	// UTC marks a time that is an instant, and Zone is the well-known zone to show it in.
	UTC  bool   `json:"utc,omitempty"`
	Zone string `json:"zone,omitempty"`
	// Categories is set for what Arrow holds as a dictionary.
	Categories bool `json:"categories,omitempty"`

	location *time.Location
}

// maxDigits is as many as Arrow's widest decimal has.
const maxDigits = 76

func typeOf(source pq.Type) *valueType {
	t := &valueType{Physical: source.Kind()}
	var annotation format.LogicalTypeValue
	if logical := source.LogicalType(); logical != nil {
		annotation = logical.Value
	}
	switch a := annotation.(type) {
	case *format.StringType, *format.EnumType, *format.JsonType:
		t.Kind = text
	case *format.IntType:
		t.Kind, t.Bits, t.Unsigned = integer, int(a.BitWidth), !a.IsSigned
	case *format.DecimalType:
		if t.Kind, t.Scale, t.Precision = decimal, int(a.Scale), int(a.Precision); t.Scale < 0 || t.Scale > t.Precision || t.Precision > maxDigits {
			return &valueType{Kind: opaque}
		}
		if t.Physical == pq.FixedLenByteArray {
			t.Length = source.Length()
		}
	case *format.DateType:
		t.Kind = date
	case *format.TimeType:
		t.Kind, t.Unit, t.UTC = clock, a.Unit.Value.Duration(), a.IsAdjustedToUTC
	case *format.TimestampType:
		t.Kind, t.Unit, t.UTC = timestamp, a.Unit.Value.Duration(), a.IsAdjustedToUTC
	case *format.UUIDType:
		t.Kind = uuid
	case *format.Float16Type:
		t.Kind, t.Bits = float, 32 // Which holds each of its values exactly.
	case *format.NullType:
		t.Kind = null
	case nil:
		t.setUnannotated()
	default:
		t.Kind = opaque
	}
	return t
}

func (t *valueType) setUnannotated() {
	switch t.Physical {
	case pq.Boolean:
		t.Kind = boolean
	case pq.Int32:
		t.Kind, t.Bits = integer, 32
	case pq.Int64:
		t.Kind, t.Bits = integer, 64
	case pq.Int96:
		t.Kind, t.Unit = timestamp, time.Nanosecond
	case pq.Float:
		t.Kind, t.Bits = float, 32
	case pq.Double:
		t.Kind, t.Bits = float, 64
	case pq.ByteArray:
		t.Kind = bytesOrText
	default:
		t.Kind = opaque
	}
}

// isString reports whether the type holds any text.
func (t *valueType) isString() bool {
	return t.Kind == text || t.Kind == bytesOrText || t.Kind == opaque
}

func (t *valueType) fieldKind() record.Kind {
	switch t.Kind {
	case integer, float, decimal, clock:
		return record.KindNumber
	case date, timestamp:
		return record.KindDate
	default:
		return ""
	}
}

// column returns the type as the library writes it.
func (t *valueType) column() pq.Node {
	unit := map[time.Duration]pq.TimeUnit{time.Millisecond: pq.Millisecond, time.Microsecond: pq.Microsecond, time.Nanosecond: pq.Nanosecond}[t.Unit]
	switch t.Kind {
	case text:
		return pq.String()
	case boolean:
		return pq.Leaf(pq.BooleanType)
	case integer:
		if t.Unsigned {
			return pq.Uint(t.Bits)
		}
		return pq.Int(t.Bits)
	case float:
		if t.Bits == 32 {
			return pq.Leaf(pq.FloatType)
		}
		return pq.Leaf(pq.DoubleType)
	case decimal:
		physical := map[pq.Kind]pq.Type{pq.Int32: pq.Int32Type, pq.Int64: pq.Int64Type, pq.ByteArray: pq.ByteArrayType}[t.Physical]
		if physical == nil {
			physical = pq.FixedLenByteArrayType(t.Length)
		}
		return pq.Decimal(t.Scale, t.Precision, physical)
	case date:
		return pq.Date()
	case clock:
		return pq.TimeAdjusted(unit, t.UTC)
	case timestamp:
		if t.Physical == pq.Int96 {
			return pq.Leaf(pq.Int96Type)
		}
		return pq.TimestampAdjusted(unit, t.UTC)
	case uuid:
		return pq.UUID()
	case null:
		return pq.Leaf(nullType{pq.Int32Type})
	default:
		return pq.Leaf(pq.ByteArrayType)
	}
}

// nullType is that of a column that has only ever held nulls.
type nullType struct{ pq.Type }

func (nullType) LogicalType() *format.LogicalType {
	return &format.LogicalType{Value: &format.NullType{}}
}

func (nullType) ConvertedType() *deprecated.ConvertedType { return nil }
