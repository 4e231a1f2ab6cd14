package charset

import (
	"sync"

	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/transform"
)

// mapPairs rewrites the two-byte characters of a CP932 stream.
type mapPairs func(pair [2]byte) [2]byte

func (mapPairs) Reset() {}

func (f mapPairs) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	n := 0
	for n < len(src) {
		c := src[n]
		lead := 0x81 <= c && c <= 0x9F || 0xE0 <= c && c <= 0xFC
		switch {
		case n+2 > len(dst):
			return n, n, transform.ErrShortDst
		case lead && n+1 < len(src):
			pair := f([2]byte{c, src[n+1]})
			n += copy(dst[n:], pair[:])
		case lead && !atEOF:
			return n, n, transform.ErrShortSrc
		default:
			dst[n] = c
			n++
		}
	}
	return n, n, nil
}

// userDefinedToGeta turns a user-defined character (外字) into 〓. The decoder
// would report it just as it reports a bad byte.
func userDefinedToGeta(pair [2]byte) [2]byte {
	if 0xF0 <= pair[0] && pair[0] <= 0xF9 && 0x40 <= pair[1] && pair[1] <= 0xFC && pair[1] != 0x7F {
		return [2]byte{0x81, 0xAC}
	}
	return pair
}

// asWindowsWrites picks Windows' code for the kanji that CP932 holds twice,
// such as 髙. The encoder picks the other.
func asWindowsWrites(pair [2]byte) [2]byte {
	if pair[0] == 0xED || pair[0] == 0xEE {
		if code, ok := windowsCodes()[pair]; ok {
			return code
		}
	}
	return pair
}

var windowsCodes = sync.OnceValue(func() map[[2]byte][2]byte {
	codes := map[[2]byte][2]byte{}
	roundTrip := transform.Chain(japanese.ShiftJIS.NewDecoder(), japanese.ShiftJIS.NewEncoder())
	for code := 0xFA40; code <= 0xFC4B; code++ {
		windows := [2]byte{byte(code >> 8), byte(code)}
		if written, _, err := transform.Bytes(roundTrip, windows[:]); err == nil && len(written) == 2 {
			codes[[2]byte(written)] = windows
		}
	}
	return codes
})
