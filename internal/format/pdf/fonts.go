package pdf

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"

	"golang.org/x/text/encoding/charmap"
)

// The fonts of the output. None is embedded: the viewer supplies Helvetica and a Japanese Gothic.
const (
	latin      = "L"
	horizontal = "H"
	vertical   = "V"
)

// helveticaWidths are those of the characters from the space to the tilde, in thousandths of an em.
var helveticaWidths = [...]int16{
	278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333, 278, 278,
	556, 556, 556, 556, 556, 556, 556, 556, 556, 556, 278, 278, 584, 584, 584, 556,
	1015, 667, 667, 722, 722, 667, 611, 778, 722, 278, 500, 667, 556, 833, 722, 778,
	667, 778, 722, 667, 611, 722, 667, 944, 667, 667, 611, 278, 278, 278, 469, 556,
	333, 556, 556, 500, 556, 556, 278, 556, 556, 222, 222, 500, 222, 833, 556, 556,
	556, 556, 333, 500, 278, 556, 500, 722, 500, 500, 500, 334, 260, 334, 584,
}

// latinCode returns a character's code in Helvetica, if it has one.
func latinCode(char rune) (byte, bool) {
	code, ok := charmap.Windows1252.EncodeRune(char)
	return code, ok && code >= ' '
}

// advanceOf returns the width that a character is written with, in ems.
func advanceOf(char rune) float64 {
	if ' ' <= char && char <= '~' {
		return float64(helveticaWidths[char-' ']) / 1000
	}
	if isHalfWidthKana(char) {
		return 0.5
	}
	if _, ok := latinCode(char); !ok || strings.ContainsRune("—…‰™Ææ", char) {
		return 1
	}
	if strings.ContainsRune("‘’“”•·°²³¹íìîï", char) {
		return 0.35
	}
	return 0.6
}

func widthOf(text []rune) (ems float64) {
	for _, char := range text {
		ems += advanceOf(char)
	}
	return ems
}

func utf16Hex(char rune) string {
	if high, low := utf16.EncodeRune(char); char > 0xFFFF {
		return fmt.Sprintf("%04X%04X", high, low)
	}
	return fmt.Sprintf("%04X", char)
}

// writeFonts writes the fonts, and returns the dictionary that names them.
func (f *file) writeFonts(used map[rune]bool) string {
	var widths strings.Builder
	for code := ' '; code <= 0xFF; code++ {
		fmt.Fprintf(&widths, "%.0f ", 1000*advanceOf(charmap.Windows1252.DecodeByte(byte(code))))
	}
	helvetica := f.add("<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding/FirstChar 32/LastChar 255/Widths[" + widths.String() + "]>>")
	descriptor := f.add("<</Type/FontDescriptor/FontName/HeiseiKakuGo-W5/Flags 4/FontBBox[-92 -250 1010 922]/ItalicAngle 0/Ascent 880/Descent -120/CapHeight 737/StemV 80>>")
	// CIDs 327 to 389 are the half-width katakana.
	gothic := f.add(fmt.Sprintf("<</Type/Font/Subtype/CIDFontType0/BaseFont/HeiseiKakuGo-W5/FontDescriptor %d 0 R"+
		"/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 5>>/DW 1000/W[327 389 500]>>", descriptor))
	characters := f.addStream(toUnicode(used))
	japanese := func(mode string) int {
		return f.add(fmt.Sprintf("<</Type/Font/Subtype/Type0/BaseFont/HeiseiKakuGo-W5/Encoding/UniJIS-UTF16-%s/DescendantFonts[%d 0 R]/ToUnicode %d 0 R>>", mode, gothic, characters))
	}
	return fmt.Sprintf("<</%s %d 0 R/%s %d 0 R/%s %d 0 R>>", latin, helvetica, horizontal, japanese(horizontal), vertical, japanese(vertical))
}

// toUnicode lets each character be copied as itself, even one that the Japanese font lacks.
func toUnicode(used map[rune]bool) []byte {
	const mostInBlock = 100
	out := []byte("/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n/CMapName /Text def /CMapType 2 def\n" +
		"3 begincodespacerange <0000> <D7FF> <D800DC00> <DBFFDFFF> <E000> <FFFF> endcodespacerange\n")
	for block := range slices.Chunk(slices.Sorted(maps.Keys(used)), mostInBlock) {
		out = fmt.Appendf(out, "%d beginbfchar\n", len(block))
		for _, char := range block {
			out = fmt.Appendf(out, "<%s> <%[1]s>\n", utf16Hex(char))
		}
		out = append(out, "endbfchar\n"...)
	}
	return append(out, "endcmap CMapName currentdict /CMap defineresource pop end end\n"...)
}
