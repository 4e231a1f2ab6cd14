package parquet

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"slices"
	"time"

	flat "github.com/google/flatbuffers/go"
	"github.com/parquet-go/parquet-go/format"
)

// Arrow keeps zones, durations and categories in a schema of its own: a FlatBuffers message
// by its Message.fbs and Schema.fbs, from which these numbers come.
const (
	arrowNull, arrowInt, arrowFloat, arrowBinary, arrowString, arrowBool, arrowDecimal = 1, 2, 3, 4, 5, 6, 7
	arrowDate, arrowTime, arrowTimestamp, arrowList, arrowStruct                       = 8, 9, 10, 12, 13
	arrowFixedBinary, arrowMap, arrowDuration                                          = 15, 17, 18

	// The slots that are read.
	messageHeader, schemaFields                          = 2, 1
	fieldKind, fieldType, fieldDictionary, fieldChildren = 2, 3, 4, 5

	version5, kindSchema = 4, 1
	continuation         = 0xFFFFFFFF
)

func arrowUnits() []time.Duration {
	return []time.Duration{time.Second, time.Millisecond, time.Microsecond, time.Nanosecond}
}

type table struct{ flat.Table }

func slot(number int) flat.VOffsetT { return flat.VOffsetT(4 + 2*number) } //nolint:gosec // A small constant.

func (t table) offset(number int) flat.UOffsetT { return flat.UOffsetT(t.Offset(slot(number))) }

func (t table) at(position flat.UOffsetT) table {
	return table{flat.Table{Bytes: t.Bytes, Pos: t.Indirect(position)}}
}

func (t table) child(number int) table { return t.at(t.Pos + t.offset(number)) }

// appendLeaves adds the fields in a vector that have no children. Offsets may be shared, so budget bounds the visits.
func (t table) appendLeaves(leaves []table, vector int, budget *int) []table {
	o := t.offset(vector)
	for i := 0; o != 0 && i < t.VectorLen(o) && *budget > 0; i++ {
		*budget--
		field, before := t.at(t.Vector(o)+flat.UOffsetT(4*i)), len(leaves) //nolint:gosec // Within the vector.
		if leaves = field.appendLeaves(leaves, fieldChildren, budget); len(leaves) == before {
			leaves = append(leaves, field)
		}
	}
	return leaves
}

// readArrow adds to the leaves' types what Arrow's schema says, and reports whether it could be read.
func readArrow(encoded string, leaves []*leaf) (ok bool) {
	defer func() { _ = recover() }() // FlatBuffers checks offsets only by Go's bounds.
	message, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return false
	}
	if binary.LittleEndian.Uint32(message) == continuation {
		message = message[4:]
	}
	budget := len(leaves) * MaxDepth
	fields := table{flat.Table{Bytes: message[4:]}}.at(0).child(messageHeader).appendLeaves(nil, schemaFields, &budget)
	if len(fields) != len(leaves) {
		return false
	}
	for i, field := range fields {
		t, details := leaves[i].Type, field.child(fieldType)
		switch kind := field.GetByteSlot(slot(fieldKind), 0); {
		case kind == arrowTimestamp && t.Kind == timestamp && t.UTC && details.offset(1) != 0:
			zone := string(details.ByteVector(details.Pos + details.offset(1)))
			if t.location = locationOf(zone); t.location != nil {
				t.Zone = zone
			}
		case kind == arrowDuration && t.Kind == integer && t.Bits == 64:
			t.Unit = arrowUnits()[details.GetInt16Slot(slot(0), 1)]
		default:
			t.Categories = t.Kind == text && field.offset(fieldDictionary) != 0
		}
	}
	return true
}

type builder struct {
	*flat.Builder
	dictionaries int64
}

// arrowSchema describes root anew. Arrow reads the other metadata from within its schema.
func arrowSchema(root *node, metadata []format.KeyValue) string {
	b := &builder{Builder: flat.NewBuilder(1024)}
	var pairs []flat.UOffsetT
	for _, entry := range metadata {
		pairs = append(pairs, b.table(b.CreateString(entry.Key), b.CreateString(entry.Value)))
	}
	schema := b.table(nil, b.fields(root.Children), b.CreateVectorOfTables(pairs))
	b.Finish(b.table(int16(version5), byte(kindSchema), schema))
	message := b.FinishedBytes()
	message = append(message, make([]byte, -len(message)&7)...)
	prefix := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, continuation), uint32(len(message))) //nolint:gosec // A schema is limited.
	return base64.StdEncoding.EncodeToString(append(prefix, message...))
}

// table writes values in the order of their slots, even those that equal a default. A nil leaves its slot empty.
func (b *builder) table(values ...any) flat.UOffsetT {
	b.StartObject(len(values))
	for i, value := range values {
		switch v := value.(type) {
		case flat.UOffsetT:
			b.PrependUOffsetT(v)
		case bool:
			b.PrependBool(v)
		case byte:
			b.PrependByte(v)
		case int16:
			b.PrependInt16(v)
		case int:
			b.PrependInt32(int32(v)) //nolint:gosec // A width or a number of digits.
		case int64:
			b.PrependInt64(v)
		default:
			continue
		}
		b.Slot(i)
	}
	return b.EndObject()
}

func (b *builder) fields(nodes []*node) flat.UOffsetT {
	offsets := make([]flat.UOffsetT, len(nodes))
	for i, n := range nodes {
		offsets[i] = b.field(n)
	}
	return b.CreateVectorOfTables(offsets)
}

func (b *builder) field(n *node) flat.UOffsetT {
	kind, children := byte(arrowStruct), n.Children
	var details []any
	var dictionary any
	switch {
	case n.Type != nil:
		if kind, details = n.Type.arrow(b); n.Type.Categories {
			dictionary = b.table(b.dictionaries, b.table(32, true))
			b.dictionaries++
		}
	case n.Map:
		kind = arrowMap
	case n.List:
		kind, children = arrowList, n.Children[0].Children
	}
	return b.table(b.CreateString(n.name), n.Optional, kind, b.table(details...), dictionary, b.fields(children))
}

// arrow returns Arrow's type and the slots of its table.
func (t *valueType) arrow(b *builder) (byte, []any) {
	unit := int16(slices.Index(arrowUnits(), t.Unit)) //nolint:gosec // One of four.
	switch t.Kind {
	case text:
		return arrowString, nil
	case boolean:
		return arrowBool, nil
	case integer:
		if t.Unit != 0 {
			return arrowDuration, []any{unit}
		}
		return arrowInt, []any{t.Bits, !t.Unsigned}
	case float:
		return arrowFloat, []any{int16(t.Bits / 32)} //nolint:gosec // 1 or 2.
	case decimal:
		if t.Precision > maxDigits/2 {
			return arrowDecimal, []any{t.Precision, t.Scale, 256}
		}
		return arrowDecimal, []any{t.Precision, t.Scale, 128}
	case date:
		return arrowDate, []any{int16(0)}
	case clock:
		if t.Unit == time.Millisecond {
			return arrowTime, []any{unit, 32}
		}
		return arrowTime, []any{unit, 64}
	case timestamp:
		if t.UTC {
			return arrowTimestamp, []any{unit, b.CreateString(cmp.Or(t.Zone, "UTC"))}
		}
		return arrowTimestamp, []any{unit}
	case uuid:
		return arrowFixedBinary, []any{16}
	case null:
		return arrowNull, nil
	default:
		return arrowBinary, nil
	}
}
