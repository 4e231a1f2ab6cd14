package pdf

import "math"

// pdfium's kinds of page object.
const (
	textObject = iota + 1
	pathObject
	imageObject
	shadingObject
	formObject
)

// An object is something that a page paints.
type object struct {
	handle uint64
	kind   int
	// order is its place in the order of painting.
	order int
	// clip is the part of the page in which it may paint, and bounds that in which it does.
	bounds, clip box
	paint        paint
	// unsure says that only drawing it tells whether it shows: it is in a form or an optional layer.
	unsure bool
	// boxes holds the rectangles and the level or upright lines of a path, and drawing says that it has more.
	boxes   []box
	drawing bool
	// hairline marks a path that is only a line, too thin to hide anything.
	hairline bool
}

// A paint is a colour, with parts from 0 to 1.
type paint struct{ red, green, blue, alpha float64 }

func (p paint) gray() float64 { return 0.3*p.red + 0.59*p.green + 0.11*p.blue }

func (p paint) resembles(o paint) bool {
	const tolerance = 0.08
	return near(p.red, o.red, tolerance) && near(p.green, o.green, tolerance) && near(p.blue, o.blue, tolerance)
}

// A source is an open page of the file.
type source struct {
	*library
	page uint64
	// shown takes PDF's coordinates to those of a Page, and area is the whole of that.
	shown   matrix
	area    box
	objects []*object
	// alone says that every object has been switched off, for one to be drawn alone.
	alone      bool
	tooComplex bool
	omitted    map[string]bool
}

func (s *source) measure() {
	s.call("FPDF_GetPageBoundingBox", s.page, s.out)
	crop := s.box()
	turn := point{1, 0}.turned(90 * s.number("FPDFPage_GetRotation", s.page))
	turn = point{math.Round(turn.x), math.Round(turn.y)}
	s.shown = matrix{a: 1, d: -1}.then(matrix{a: turn.x, b: turn.y, c: -turn.y, d: turn.x})
	crop = crop.mapped(s.shown.apply)
	s.shown.e, s.shown.f = -crop.left, -crop.top
	s.area = box{0, 0, crop.width(), crop.height()}
	s.tooComplex = s.area.long() > maxSide
}

// A setting is what an object has from the forms that hold it.
type setting struct {
	shown matrix
	clip  box
	alpha float64
	depth int
}

func (s *source) listObjects() {
	for i := range s.count("FPDFPage_CountObjects", s.page) {
		s.list(s.handle("FPDFPage_GetObject", s.page, i), setting{s.shown, s.area, 1, 0})
	}
}

func (s *source) list(handle uint64, in setting) {
	if s.tooComplex = s.tooComplex || len(s.objects) >= maxObjects || in.depth > maxDepth; s.tooComplex {
		return
	}
	o := &object{handle: handle, kind: s.number("FPDFPageObj_GetType", handle), order: len(s.objects), clip: s.clipOf(handle, in)}
	s.call("FPDFPageObj_GetBounds", handle, s.slot(0), s.slot(1), s.slot(2), s.slot(3))
	o.bounds = s.box().mapped(in.shown.apply).within(o.clip)
	o.paint, o.unsure = s.paintOf("FPDFPageObj_GetFillColor", handle), in.depth > 0 || s.isInLayer(handle)
	switch o.kind {
	case formObject:
		s.call("FPDFPageObj_GetMatrix", handle, s.out)
		inner := setting{s.matrix().then(in.shown), o.clip, in.alpha * o.paint.alpha, in.depth + 1}
		for i := range s.count("FPDFFormObj_CountObjects", handle) {
			s.list(s.handle("FPDFFormObj_GetObject", handle, i), inner)
		}
		return
	case textObject:
		const stroke, invisible, strokeAndClip, clipOnly = 1, 3, 5, 7
		switch s.number("FPDFTextObj_GetTextRenderMode", handle) {
		case stroke, strokeAndClip:
			o.paint = s.paintOf("FPDFPageObj_GetStrokeColor", handle)
		case invisible, clipOnly:
			o.paint.alpha = 0
		}
	case pathObject:
		s.readPath(o, in)
	}
	o.paint.alpha *= in.alpha
	s.objects = append(s.objects, o)
}

func (s *source) paintOf(function string, handle uint64) paint {
	if !s.succeeds(function, handle, s.slot(0), s.slot(1), s.slot(2), s.slot(3)) {
		return paint{alpha: 1}
	}
	part := func(slot uint64) float64 { return float64(s.integer(slot)) / 255 }
	return paint{part(0), part(1), part(2), part(3)}
}

func (s *source) isInLayer(handle uint64) bool {
	const optionalContent = 'O' | 'C'<<16 // In UTF-16.
	for i := range s.count("FPDFPageObj_CountMarks", handle) {
		mark := s.handle("FPDFPageObj_GetMark", handle, i)
		if s.succeeds("FPDFPageObjMark_GetName", mark, s.slot(1), 8, s.slot(0)) && s.integer(0) == 6 && s.integer(1) == optionalContent {
			return true
		}
	}
	return false
}

func (s *source) clipOf(handle uint64, in setting) box {
	clip, paths := in.clip, s.handle("FPDFPageObj_GetClipPath", handle)
	for path := range s.count("FPDFClipPath_CountPaths", paths) {
		var points []point
		for i := range s.count("FPDFClipPath_CountPathSegments", paths, path) {
			points = append(points, in.shown.apply(s.pointOf(s.handle("FPDFClipPath_GetPathSegment", paths, path, i))))
		}
		if len(points) > 0 {
			clip = clip.within(boxOf(points...))
		}
	}
	return clip
}

func (s *source) pointOf(segment uint64) point {
	s.call("FPDFPathSegment_GetPoint", segment, s.slot(0), s.slot(1))
	return point{s.float(0), s.float(1)}
}

func (s *source) readPath(o *object, in setting) {
	const curveTo, moveTo, mostSegments = 1, 2, 5000
	s.call("FPDFPath_GetDrawMode", o.handle, s.slot(0), s.slot(1))
	filled, stroked := s.integer(0) != 0 && o.paint.alpha > 0, s.integer(1) != 0
	s.call("FPDFPageObj_GetMatrix", o.handle, s.out)
	shown := s.matrix().then(in.shown)
	s.call("FPDFPageObj_GetStrokeWidth", o.handle, s.out)
	pen := max(s.float(0)*math.Sqrt(shown.determinant()), 0.25)
	o.hairline = !filled && pen < 3
	segments := s.count("FPDFPath_CountSegments", o.handle)
	if o.drawing = segments > mostSegments; o.drawing {
		return
	}
	var figures [][]point
	for i := range segments {
		segment := s.handle("FPDFPath_GetPathSegment", o.handle, i)
		kind := s.number("FPDFPathSegment_GetType", segment)
		if o.drawing = kind == curveTo; o.drawing {
			return
		}
		if kind == moveTo || figures == nil {
			figures = append(figures, nil)
		}
		figures[len(figures)-1] = append(figures[len(figures)-1], shown.apply(s.pointOf(segment)))
	}
	if filled {
		o.fill(figures)
	}
	if stroked && len(o.boxes) == 0 {
		o.paint = s.paintOf("FPDFPageObj_GetStrokeColor", o.handle)
		o.stroke(figures, pen)
	} else if stroked && !o.paint.resembles(s.paintOf("FPDFPageObj_GetStrokeColor", o.handle)) {
		// The border is painted after the fill, in its own colour.
		border := *o
		border.boxes, border.hairline, border.paint = nil, true, s.paintOf("FPDFPageObj_GetStrokeColor", o.handle)
		border.stroke(figures, min(pen, thickestLine))
		s.objects = append(s.objects, &border)
	}
}

func (o *object) fill(figures [][]point) {
	for _, figure := range figures {
		b, twiceArea := boxOf(figure...), 0.0
		for i, p := range figure {
			next := figure[(i+1)%len(figure)]
			twiceArea += p.x*next.y - next.x*p.y
		}
		// A browser's borders are mitred, and so not quite rectangles.
		if math.Abs(twiceArea)/2 < b.area()*0.99 && (b.short() > thickestLine || len(figure) > 5) {
			o.drawing = true
		} else if b.area() > 0 {
			o.boxes = append(o.boxes, b)
		}
	}
	if len(o.boxes) == 2 && o.boxes[1].within(o.boxes[0]) == o.boxes[1] { // A frame, with a hole.
		out, in := o.boxes[0], o.boxes[1]
		o.boxes = []box{
			{out.left, out.top, out.right, in.top}, {out.left, in.bottom, out.right, out.bottom},
			{out.left, out.top, in.left, out.bottom}, {in.right, out.top, out.right, out.bottom},
		}
	}
	if o.drawing { // The rest may be strokes of outlined letters.
		o.boxes = nil
	}
}

func (o *object) stroke(figures [][]point, pen float64) {
	for _, figure := range figures {
		for i := 1; i < len(figure); i++ {
			if line := boxOf(figure[i-1], figure[i]); line.short() > 0.3 {
				o.drawing = true
			} else {
				o.boxes = append(o.boxes, line.grown(pen/2))
			}
		}
	}
	if o.drawing {
		o.boxes = nil
	}
}

// listAnnotations names what lies on top of the page, and reports whether any of it could hide text.
func (s *source) listAnnotations() (marks []box, mayCover bool) {
	const link, popup, widget, redaction = 2, 16, 20, 28
	for i := range s.count("FPDFPage_GetAnnotCount", s.page) {
		annotation := s.handle("FPDFPage_GetAnnot", s.page, i)
		switch s.number("FPDFAnnot_GetSubtype", annotation) {
		case popup:
		case link:
			s.omitted[omittedLink] = true
		case widget:
			s.omitted[omittedForm], mayCover = true, true
		case redaction: // Marked for removal, but not yet removed.
			s.call("FPDFAnnot_GetRect", annotation, s.out)
			marks = append(marks, s.box().mapped(s.shown.apply))
			fallthrough
		default:
			s.omitted[omittedAnnotation], mayCover = true, true
		}
		s.call("FPDFPage_CloseAnnot", annotation)
	}
	return marks, mayCover
}
