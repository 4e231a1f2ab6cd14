package pdf

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"
)

// middle is how far the middle of a character is above its baseline, in ems.
const middle = 0.38

// unknown stands for a character that the file does not name, as it does for CP932's user-defined ones.
const unknown = '〓'

// A glyph is a character on a page.
type glyph struct {
	char rune
	// at is where the line through its middle starts.
	at            point
	size, advance float64
	angle         int
	vertical      bool
	// spaced says that the file has a space before it, and apart that pdfium thinks there is one.
	spaced, apart bool
	unmapped      bool
	object        *object
}

func (g *glyph) centre() point { return g.at.moved(g.angle, g.advance/2, 0) }

// A style is what the characters of one text object share.
type style struct {
	object *object
	size   float64
	angle  int
}

// readGlyphs returns the characters but for spaces, much in the order of painting.
func (s *source) readGlyphs() (glyphs []*glyph) {
	text := s.handle("FPDFText_LoadPage", s.page)
	defer s.call("FPDFText_ClosePage", text)
	count := s.count("FPDFText_CountChars", text)
	if s.tooComplex = s.tooComplex || count > maxGlyphs; s.tooComplex {
		return nil
	}
	objects := make(map[uint64]*object, len(s.objects))
	for _, o := range s.objects {
		objects[o.handle] = o
	}
	var current style
	var spaced, apart bool
	var last *glyph
	var lastOrigin point
	for i := range count {
		char := rune(s.number("FPDFText_GetUnicode", text, i))
		unmapped := s.succeeds("FPDFText_HasUnicodeMapError", text, i)
		if unicode.IsSpace(char) && (!unmapped || char == ' ') {
			generated := s.succeeds("FPDFText_IsGenerated", text, i)
			spaced, apart = spaced || !generated, true
			continue
		}
		if last != nil && utf16.IsSurrogate(last.char) && utf16.IsSurrogate(char) {
			last.char = utf16.DecodeRune(last.char, char)
			continue
		}
		if unicode.IsControl(char) && s.succeeds("FPDFText_IsHyphen", text, i) {
			char = '-'
		}
		o := objects[s.handle("FPDFText_GetTextObject", text, i)]
		if o == nil || !unmapped && unicode.In(char, unicode.Cf, unicode.Variation_Selector) {
			continue
		}
		if o != current.object {
			spaced = spaced || s.followsBlank(o, current.object)
			current = s.styleOf(o, text, i)
		}
		s.call("FPDFText_GetCharOrigin", text, i, s.slot(0), s.slot(2))
		origin := s.shown.apply(point{s.double(0), s.double(2)})
		g := &glyph{char: char, size: current.size, angle: current.angle, spaced: spaced, apart: apart, unmapped: unmapped, object: o}
		g.at, g.advance = origin.moved(g.angle, 0, -middle*g.size), g.size
		if !isWide(char) {
			s.call("FPDFText_GetLooseCharBox", text, i, s.out)
			g.advance = s.box().mapped(s.shown.apply).turned(-g.angle).right - origin.turned(-g.angle).x
			if g.advance < 0.1*g.size || g.advance > 1.1*g.size {
				g.advance = advanceOf(char) * g.size
			}
		}
		if last != nil && last.object == o && origin == lastOrigin { // A further letter of a ligature.
			last.advance = min(last.advance, advanceOf(last.char)*last.size)
			g.at, g.advance = last.at.moved(g.angle, last.advance, 0), advanceOf(char)*g.size
		}
		glyphs, last, lastOrigin, spaced, apart = append(glyphs, g), g, origin, false, false
	}
	return glyphs
}

// followsBlank reports whether a space is painted just before an object. pdfium lists no character
// for one that is painted alone, and Chromium paints each character so.
func (s *source) followsBlank(o, lastRead *object) bool {
	if o.order == 0 {
		return false
	}
	before := s.objects[o.order-1]
	return before != lastRead && before.kind == textObject && before.bounds.area() == 0
}

func (s *source) styleOf(o *object, text, index uint64) style {
	size := finite(math.Float64frombits(s.call("FPDFText_GetFontSize", text, index)))
	s.call("FPDFText_GetMatrix", text, index, s.out)
	m := matrix{a: size, d: size}.then(s.matrix()).then(s.shown)
	angle := int(math.Round(math.Atan2(m.b, m.a) * 180 / math.Pi))
	// Slanted letters are as high as upright ones.
	size = finite(m.determinant() / math.Hypot(m.a, m.b))
	// A Type 3 font has a scale of its own, which only its letters' height tells.
	if height := o.bounds.turned(-angle).height(); size < 2 && height > 3*size && o.bounds.area() > 0 {
		size = height
	}
	return style{o, min(size, s.area.long()), (angle + 360) % 360}
}

// settleCharacters gives each glyph the character that a reader takes it for. It
// reports whether they make text, with at most an odd character that has no name.
func (s *source) settleCharacters(glyphs []*glyph) (legible bool) {
	const longestGap = 2
	var unnamed, inRow, foreign int
	for _, g := range glyphs {
		g.char = usual(g.char)
		if g.unmapped || g.char == unicode.ReplacementChar || !unicode.IsGraphic(g.char) {
			g.char, s.omitted[omittedCharacter] = unknown, true
			if unnamed, inRow = unnamed+1, inRow+1; inRow > longestGap {
				return false
			}
			continue
		}
		inRow = 0
		// Shift_JIS and UTF-8 look like this in a font that claims to be Western.
		if 0xA1 <= g.char && g.char <= 0x2FF && !strings.ContainsRune("·°±×µ¥", g.char) || strings.ContainsRune("‚„†‡‰‹›", g.char) {
			foreign++
		}
	}
	return 10*unnamed <= len(glyphs) && (foreign < 4 || 3*foreign < len(glyphs))
}

// Fonts draw these radicals and kanji with one glyph, and files often name it as the radical.
const radicals, radicalKanji = "⺠⻁⻄⻑⻘⻝⻤⻨⻩⻫⻭⻯⻲⼾⿊", "民虎西長青食鬼麦黄斉歯竜亀戸黒"

// usual undoes the radicals and the forms for vertical writing, in which no name would be found.
func usual(char rune) rune {
	const symbolBullet = 0xF0B7
	switch {
	case char == symbolBullet:
		return '•'
	case 0x2E80 <= char && char <= 0x2FDF, 0xFE10 <= char && char <= 0xFE48:
		if i := strings.IndexRune(radicals, char); i >= 0 {
			return []rune(radicalKanji[i:])[0]
		}
		if plain := []rune(norm.NFKC.String(string(char))); len(plain) == 1 {
			if plain[0] <= '~' {
				return plain[0] - '!' + '！'
			}
			return plain[0]
		}
	}
	return char
}

// isWide reports whether a character takes a whole em in any Japanese font, and stands upright in vertical writing.
func isWide(char rune) bool {
	return 0x2E80 <= char && char < 0xFB00 || 0xFE10 <= char && char <= 0xFF60 || char >= 0x20000
}

func isJapanese(char rune) bool { return isWide(char) || isHalfWidthKana(char) }

func isHalfWidthKana(char rune) bool { return '｡' <= char && char <= 'ﾟ' }

// markVertical finds upright characters that are painted one below another, and gives them that direction.
func markVertical(glyphs []*glyph) {
	follows := func(above, below point, angle int, size float64) bool {
		step := point{below.x - above.x, below.y - above.y}.turned(-angle)
		return near(step.x, 0, 0.2*size) && 0.4*size < step.y && step.y < 2.3*size
	}
	beside := func(i, j int) bool {
		if i < 0 || j >= len(glyphs) {
			return false
		}
		a, b := glyphs[i], glyphs[j]
		step := point{b.at.x - a.at.x, b.at.y - a.at.y}.turned(-a.angle)
		return a.angle == b.angle && near(a.size, b.size, 0.2*a.size) && near(step.y, 0, 0.3*a.size) && step.x > 0 && step.x < a.advance+2*a.size
	}
	// A unit is a character, or a few digits set side by side in the place of one.
	type unit struct {
		glyphs         []*glyph
		centre         point
		alone, stacked bool
	}
	var units []unit
	for start := 0; start < len(glyphs); {
		end := start + 1
		for beside(end-1, end) && !glyphs[end].spaced && !isWide(glyphs[end-1].char) && !isWide(glyphs[end].char) {
			end++
		}
		first, last := glyphs[start].centre(), glyphs[end-1].centre()
		alone := end-start <= 4 && !beside(start-1, start) && !beside(end-1, end)
		units, start = append(units, unit{glyphs: glyphs[start:end], centre: point{(first.x + last.x) / 2, (first.y + last.y) / 2}, alone: alone}), end
	}
	for i := 1; i < len(units); i++ {
		a, b := &units[i-1], &units[i]
		x, y := a.glyphs[0], b.glyphs[0]
		switch {
		case x.angle == y.angle && (isWide(x.char) || isWide(y.char)) && a.alone && b.alone && follows(a.centre, b.centre, x.angle, x.size):
			a.stacked, b.stacked = true, true
		case y.angle == (x.angle+90)%360 && a.alone && follows(a.centre, y.centre(), x.angle, x.size): // Before letters on their side.
			a.stacked = true
		case x.angle == (y.angle+90)%360 && b.alone && follows(a.glyphs[len(a.glyphs)-1].centre(), b.centre, y.angle, y.size):
			b.stacked = true
		}
	}
	for _, u := range units {
		if !u.stacked {
			continue
		}
		for i, g := range u.glyphs {
			g.angle, g.vertical, g.advance = (g.angle+90)%360, true, g.size/float64(len(u.glyphs))
			g.at = u.centre.moved(g.angle, float64(i)*g.advance-g.size/2, 0)
		}
	}
}
