package pdf

import (
	"encoding/binary"
	"io/fs"
	"testing/fstest"
)

// standInFonts is all the file system that pdfium sees. Many Japanese PDFs embed no font, and pdfium passes over
// text for which it has no shapes, with no error. So it gets a font that has a square for every character.
func standInFonts() fs.FS {
	return fstest.MapFS{"usr/share/fonts/square.ttf": {Data: squareFont()}}
}

// squareFont returns the least that makes a TrueType font. Each table is given in words of 16 bits.
func squareFont() []byte {
	const em, left, right, bottom, top = 1000, 100, 900, -20, 780
	const cjkCodePages = 0x3E // The high word of ulCodePageRange1.
	metrics := make([]int16, 43)
	metrics[0], metrics[2], metrics[3], metrics[39] = 1, 400, 5, cjkCodePages
	tables := []struct {
		tag   string
		words []int16
	}{
		{"OS/2", metrics},
		// Format 13 maps U+0021 to U+3FFFF to glyph 1.
		{"cmap", []int16{0, 1, 3, 10, 0, 12, 13, 0, 0, 28, 0, 0, 0, 1, 0, 0x21, 3, -1, 0, 1}},
		{"glyf", []int16{1, left, bottom, right, top, 3, 0, 0x0101, 0x0101, left, 0, right - left, 0, bottom, top - bottom, 0, bottom - top, 0}},
		{"head", []int16{1, 0, 1, 0, 0, 0, 0x5F0F, 0x3CF5, 0, em, 0, 0, 0, 0, 0, 0, 0, 0, left, bottom, right, top, 0, 8, 2, 0, 0}},
		{"hhea", []int16{1, 0, 880, -120, 0, em, 0, 0, right, 1, 0, 0, 0, 0, 0, 0, 0, 2}},
		{"hmtx", []int16{em, 0, em, left}},
		{"loca", []int16{0, 0, 18}},
		{"maxp", []int16{1, 0, 2, 4, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0}},
		// The family is "Sq", and so is the style.
		{"name", []int16{0, 2, 30, 1, 0, 0, 1, 2, 0, 1, 0, 0, 2, 2, 0, 'S'<<8 | 'q'}},
	}
	put := func(to []byte, data any) []byte {
		to, _ = binary.Append(to, binary.BigEndian, data) // The data has a fixed size.
		return to
	}
	count := int16(len(tables))
	font, content := put(nil, []int16{1, 0, count, 128, 3, 16*count - 128}), []byte{}
	for _, table := range tables {
		font = put(append(font, table.tag...), []int32{0, int32(12 + 16*len(tables) + len(content)), int32(2 * len(table.words))})
		content = put(put(content, table.words), make([]int16, len(table.words)%2))
	}
	return append(font, content...)
}
