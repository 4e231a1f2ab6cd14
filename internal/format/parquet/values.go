package parquet

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	pq "github.com/parquet-go/parquet-go"
)

// show returns a value as a CSV would hold it, or false if it cannot be examined.
func (t *valueType) show(v pq.Value) (string, bool) {
	switch t.Kind {
	case text:
		return string(v.ByteArray()), utf8.Valid(v.ByteArray()) && !bytes.Contains(v.ByteArray(), []byte("\x1b$"))
	case bytesOrText:
		return string(v.ByteArray()), isText(v.ByteArray())
	case boolean:
		return strconv.FormatBool(v.Boolean()), true
	case integer:
		switch {
		case !t.Unsigned:
			return strconv.FormatInt(signed(v), 10), true
		case t.Bits < 64:
			return strconv.FormatUint(uint64(v.Uint32()), 10), true
		}
		return strconv.FormatUint(v.Uint64(), 10), true
	case float:
		return showFloat(v, t.Bits), true
	case decimal:
		if len(v.Bytes()) > maxDigits {
			return "", false
		}
		return t.showDecimal(v), true
	case date, clock, timestamp:
		return t.showTime(v), true
	case uuid:
		h := hex.EncodeToString(v.ByteArray())
		return h[:8] + "-" + h[8:12] + "-" + h[12:16] + "-" + h[16:20] + "-" + h[20:], true
	default:
		return "", false
	}
}

// store returns the value that s shows, or false if the type has none that says the same.
func (t *valueType) store(s string) (pq.Value, bool) {
	switch t.Kind {
	case text, bytesOrText, opaque:
		return pq.ByteArrayValue([]byte(s)), true
	case boolean:
		return pq.BooleanValue(s == "true"), s == "true" || s == "false"
	case integer:
		if t.Unsigned {
			n, err := strconv.ParseUint(s, 10, t.Bits)
			return t.whole(int64(n)), err == nil && isPlainNumber(s) //nolint:gosec // Parquet stores its bits.
		}
		n, err := strconv.ParseInt(s, 10, t.Bits)
		return t.whole(n), err == nil && isPlainNumber(s)
	case float:
		n, err := strconv.ParseFloat(s, t.Bits)
		if t.Bits == 32 {
			return pq.FloatValue(float32(n)), err == nil && isPlainNumber(s)
		}
		return pq.DoubleValue(n), err == nil && isPlainNumber(s)
	case decimal:
		return t.storeDecimal(s)
	case date, clock, timestamp:
		return t.storeTime(s)
	case uuid:
		id, err := hex.DecodeString(strings.ReplaceAll(s, "-", ""))
		return pq.FixedLenByteArrayValue(id), err == nil && len(id) == 16
	default:
		return pq.Value{}, false
	}
}

// isText refuses also PDF and RTF, which can pass for text while holding names in forms that no detector sees.
func isText(b []byte) bool {
	return utf8.Valid(b) && !bytes.HasPrefix(b, []byte("%PDF-")) && !bytes.HasPrefix(b, []byte(`{\rtf`)) &&
		!bytes.ContainsFunc(b, func(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' })
}

// isPlainNumber is false where storing a number would lose something of it: the zero of 0312, or the plus of +90.
func isPlainNumber(s string) bool {
	return s == "+Inf" || s[0] != '+' && (len(s) < 2 || s[0] != '0' || s[1] == '.')
}

func signed(v pq.Value) int64 {
	if v.Kind() == pq.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func (t *valueType) whole(n int64) pq.Value {
	if t.Physical == pq.Int32 {
		return pq.Int32Value(int32(n)) //nolint:gosec // The caller has checked its range.
	}
	return pq.Int64Value(n)
}

// showFloat writes a whole number without a point, so that an ID that pandas made a float is still that ID.
func showFloat(v pq.Value, bits int) string {
	var n float64
	switch v.Kind() {
	case pq.Float:
		n = float64(v.Float())
	case pq.Double:
		n = v.Double()
	default:
		n = halfFloat(binary.LittleEndian.Uint16(v.ByteArray()))
	}
	if size := math.Abs(n); size != 0 && (size < 1e-9 || size >= 1e21) {
		return strconv.FormatFloat(n, 'E', -1, bits)
	}
	return strconv.FormatFloat(n, 'f', -1, bits)
}

func halfFloat(bits uint16) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return sign * math.Inf(1)
	}
	return math.NaN()
}

func powerOfTwo(bytes int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(8*bytes)) } //nolint:gosec // A length.

func (t *valueType) showDecimal(v pq.Value) string {
	n := new(big.Int)
	if t.Physical == pq.Int32 || t.Physical == pq.Int64 {
		n.SetInt64(signed(v))
	} else if b := v.ByteArray(); n.SetBytes(b).Sign() > 0 && b[0] >= 0x80 {
		n.Sub(n, powerOfTwo(len(b)))
	}
	if t.Scale == 0 {
		return n.String()
	}
	digits, negative := strings.CutPrefix(n.String(), "-")
	digits = strings.Repeat("0", max(0, t.Scale+1-len(digits))) + digits
	if negative {
		digits = "-" + digits
	}
	return digits[:len(digits)-t.Scale] + "." + digits[len(digits)-t.Scale:]
}

func (t *valueType) storeDecimal(s string) (pq.Value, bool) {
	whole, fraction, _ := strings.Cut(s, ".")
	if whole == "" || len(fraction) > t.Scale || len(strings.TrimLeft(whole, "-0")) > t.Precision-t.Scale || !isPlainNumber(s) {
		return pq.Value{}, false
	}
	n, ok := new(big.Int).SetString(whole+fraction+strings.Repeat("0", t.Scale-len(fraction)), 10)
	switch {
	case !ok:
		return pq.Value{}, false
	case t.Physical == pq.Int32:
		return t.whole(n.Int64()), n.BitLen() < 32
	case t.Physical == pq.Int64:
		return t.whole(n.Int64()), n.IsInt64()
	}
	length, value := n.BitLen()/8+1, pq.ByteArrayValue
	if t.Physical == pq.FixedLenByteArray {
		if length > t.Length {
			return pq.Value{}, false
		}
		length, value = t.Length, pq.FixedLenByteArrayValue
	}
	if n.Sign() < 0 {
		n.Add(n, powerOfTwo(length))
	}
	return value(n.FillBytes(make([]byte, length))), true
}
