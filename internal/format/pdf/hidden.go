package pdf

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/tetratelabs/wazero/api"
)

// A sight is what is known of whether a glyph can be seen.
type sight struct {
	*glyph
	centre point
	// background has no alpha if it is not known.
	background paint
	hidden     bool
	// isStruck says that a line runs through it.
	isStruck bool
}

func (g *sight) shows() bool {
	return !g.hidden && (g.background.alpha == 0 || !g.background.resembles(g.object.paint))
}

// samples are points above, at and below the middle: what hides a character covers them all.
func (g *sight) samples() [3]point {
	return [3]point{g.centre.moved(g.angle, 0, -0.2*g.size), g.centre, g.centre.moved(g.angle, 0, 0.2*g.size)}
}

// sights are sorted from top to bottom.
type sights []*sight

func (all sights) in(b box) (found sights) {
	first := sort.Search(len(all), func(i int) bool { return all[i].centre.y >= b.top })
	for _, g := range all[first:] {
		if g.centre.y > b.bottom {
			break
		}
		if b.holds(g.centre) {
			found = append(found, g)
		}
	}
	return found
}

// visible returns the glyphs that a reader of the page sees. The new page has no
// pictures, colours or clipping, so any other would come to light there.
func (s *source) visible(glyphs []*glyph) (shown []*glyph, all sights) {
	const smallest, faintest = 1, 0.05
	for _, g := range glyphs {
		hidden := g.size < smallest || g.object.paint.alpha < faintest || !g.object.clip.holds(g.centre())
		all = append(all, &sight{glyph: g, centre: g.centre(), background: paint{1, 1, 1, 1}, hidden: hidden})
	}
	painted := slices.Clone(all)
	slices.SortStableFunc(all, func(a, b *sight) int { return cmp.Compare(a.centre.y, b.centre.y) })
	for _, o := range s.objects {
		if o.kind != textObject && s.ctx.Err() == nil {
			s.layOver(o, all)
		}
	}
	s.hideInLayers(all)
	s.hideUnderAnnotations(all)
	for _, g := range painted {
		switch {
		case !g.shows():
			s.omitted[omittedHidden] = true
		case g.isStruck:
			s.omitted[omittedStruck] = true
		default:
			shown = append(shown, g.glyph)
		}
	}
	return shown, all
}

// layOver paints an object: it hides earlier text, and is the background of later text.
func (s *source) layOver(o *object, all sights) {
	o.boxes = slices.DeleteFunc(o.boxes, func(b box) bool { return strike(o, b.within(o.clip), all) })
	if o.hairline || o.bounds.area() == 0 || o.bounds.short() < 1 {
		return
	}
	touched := all.in(o.bounds)
	if len(touched) == 0 {
		return
	}
	// A letterhead is slow to draw, and hides nothing that is painted later.
	if o.kind != pathObject && o.bounds.area() > s.area.area()/20 && !slices.ContainsFunc(touched, func(g *sight) bool { return g.object.order < o.order }) {
		for _, g := range touched {
			g.background = paint{}
		}
		return
	}
	paintAt := func(p point) paint {
		if slices.ContainsFunc(o.boxes, func(b box) bool { return b.holds(p) }) {
			return o.paint
		}
		return paint{}
	}
	if len(o.boxes) == 0 || o.unsure || s.succeeds("FPDFPageObj_HasTransparency", o.handle) {
		paintAt = s.draw(o.bounds, 0, o)
	}
	for _, g := range touched {
		g.cover(paintAt, g.object.order < o.order)
	}
}

func (g *sight) cover(paintAt func(point) paint, over bool) {
	const opaque = 0.8
	for _, p := range g.samples() {
		if paintAt(p).alpha < opaque {
			if !over && paintAt(g.centre).alpha > 0.2 {
				g.background = paint{} // A blend, of which nothing is known.
			}
			return
		}
	}
	if over {
		g.hidden = true
	} else {
		g.background = paintAt(g.centre)
	}
}

// strike marks the text that a line runs through from end to end, and reports whether there
// is any. Copied from the page, a cancelled order would read as a valid one.
func strike(o *object, line box, all sights) bool {
	if line.area() == 0 || line.short() > thickestLine || o.paint.alpha < 0.5 || o.paint.gray() > 0.9 {
		return false
	}
	const reach = 8
	var crossed sights
	length := 0.0
	for _, g := range all.in(line.grown(reach)) {
		b, centre := line.turned(-g.angle), g.centre.turned(-g.angle)
		if b.width() > 0.8*g.advance && b.width() > b.height() && b.left < centre.x && centre.x < b.right && near((b.top+b.bottom)/2, centre.y, 0.22*g.size) {
			crossed, length = append(crossed, g), length+g.advance
		}
	}
	if length < 0.7*line.long() {
		return false
	}
	for _, g := range crossed {
		g.isStruck = true
	}
	return true
}

// hideInLayers hides text in a layer that is switched off, of which pdfium tells only by drawing nothing.
func (s *source) hideInLayers(all sights) {
	var unsure []*object
	for _, o := range s.objects {
		if o.kind == textObject && o.unsure && o.bounds.area() > 0 {
			unsure = append(unsure, o)
		}
	}
	if len(unsure) == 0 {
		return
	}
	paintAt, blank := s.draw(s.area, 0, unsure...), map[*object]bool{}
	for _, o := range unsure {
		blank[o] = true
		b := o.bounds.grown(1)
		for y := b.top; y <= b.bottom && blank[o]; y++ {
			for x := b.left; x <= b.right && blank[o]; x++ {
				blank[o] = paintAt(point{x, y}).alpha == 0
			}
		}
	}
	for _, g := range all {
		g.hidden = g.hidden || blank[g.object]
	}
}

func (s *source) hideUnderAnnotations(all sights) {
	const withAnnotations = 1
	marks, mayCover := s.listAnnotations()
	for _, mark := range marks {
		for _, g := range all.in(mark) {
			g.hidden = true
		}
	}
	if mayCover && len(all) > 0 {
		paintAt := s.draw(s.area, withAnnotations)
		for _, g := range all {
			g.cover(paintAt, true)
		}
	}
}

// draw paints some objects alone, and returns what they leave at each point of an
// area. They are painted on white and on black: where both agree, nothing shows through.
func (s *source) draw(area box, flags uint64, objects ...*object) func(point) paint {
	const mostPixels, white, black = 1 << 20, 0xFFFFFFFF, 0xFF000000
	if !s.alone {
		s.switchOn(s.objects, 0)
		s.alone = true
	}
	s.switchOn(objects, 1)
	defer s.switchOn(objects, 0)
	scale := min(1, math.Sqrt(mostPixels/area.area()))
	pixels := func(length float64) int32 { return int32(math.Ceil(length * scale)) }
	left, top, width, height := pixels(area.left)-1, pixels(area.top)-1, pixels(area.width())+2, pixels(area.height())+2
	bitmap := s.handle("FPDFBitmap_Create", uint64(width), uint64(height), 1) // Without alpha, blend modes would be ignored.
	defer s.call("FPDFBitmap_Destroy", bitmap)
	on := func(colour uint64) []byte {
		s.call("FPDFBitmap_FillRect", bitmap, 0, 0, uint64(width), uint64(height), colour)
		s.call("FPDF_RenderPageBitmap", bitmap, s.page, api.EncodeI32(-left), api.EncodeI32(-top), uint64(pixels(s.area.right)), uint64(pixels(s.area.bottom)), 0, flags)
		if s.err == nil && bitmap == 0 {
			s.err = errDamaged()
		}
		drawn, _ := s.memory.Read(uint32(s.handle("FPDFBitmap_GetBuffer", bitmap)), uint32(4*width*height))
		return slices.Clone(drawn)
	}
	onWhite, onBlack := on(white), on(black)
	return func(p point) paint {
		x, y := int32(p.x*scale)-left, int32(p.y*scale)-top
		if x < 0 || x >= width || y < 0 || y >= height || s.err != nil {
			return paint{}
		}
		w, b := onWhite[4*(y*width+x):], onBlack[4*(y*width+x):]
		part := func(i int) float64 { return float64(w[i]) / 255 }
		through := func(i int) float64 { return part(i) - float64(b[i])/255 }
		return paint{part(2), part(1), part(0), 1 - max(through(0), through(1), through(2))}
	}
}

func (s *source) switchOn(objects []*object, on uint64) {
	for _, o := range objects {
		s.call("FPDFPageObj_SetIsActive", o.handle, on)
	}
}
