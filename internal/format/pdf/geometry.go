package pdf

import (
	"cmp"
	"math"
	"slices"
)

type point struct{ x, y float64 }

// turned returns p turned clockwise about the origin, with y downwards.
func (p point) turned(degrees int) point {
	if degrees == 0 {
		return p
	}
	sin, cos := math.Sincos(float64(degrees) * math.Pi / 180)
	return point{p.x*cos - p.y*sin, p.x*sin + p.y*cos}
}

// moved returns the point that lies so far along a line of that direction, and so far below it.
func (p point) moved(degrees int, along, below float64) point {
	by := point{along, below}.turned(degrees)
	return point{p.x + by.x, p.y + by.y}
}

type box struct{ left, top, right, bottom float64 }

func boxOf(points ...point) box {
	b := box{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)}
	for _, p := range points {
		b = box{min(b.left, p.x), min(b.top, p.y), max(b.right, p.x), max(b.bottom, p.y)}
	}
	return b
}

func (b box) width() float64  { return b.right - b.left }
func (b box) height() float64 { return b.bottom - b.top }
func (b box) area() float64   { return max(b.width(), 0) * max(b.height(), 0) }
func (b box) short() float64  { return min(b.width(), b.height()) }
func (b box) long() float64   { return max(b.width(), b.height()) }

func (b box) holds(p point) bool {
	return b.left <= p.x && p.x <= b.right && b.top <= p.y && p.y <= b.bottom
}

func (b box) within(o box) box {
	return box{max(b.left, o.left), max(b.top, o.top), min(b.right, o.right), min(b.bottom, o.bottom)}
}

func (b box) grown(by float64) box { return box{b.left - by, b.top - by, b.right + by, b.bottom + by} }

// mapped returns the box around b's corners, each moved by f.
func (b box) mapped(f func(point) point) box {
	return boxOf(f(point{b.left, b.top}), f(point{b.right, b.top}), f(point{b.left, b.bottom}), f(point{b.right, b.bottom}))
}

func (b box) turned(degrees int) box {
	return b.mapped(func(p point) point { return p.turned(degrees) })
}

// A matrix is PDF's [a b c d e f].
type matrix struct{ a, b, c, d, e, f float64 }

func (m matrix) apply(p point) point {
	return point{m.a*p.x + m.c*p.y + m.e, m.b*p.x + m.d*p.y + m.f}
}

func (m matrix) then(n matrix) matrix {
	origin := n.apply(point{m.e, m.f})
	return matrix{m.a*n.a + m.b*n.c, m.a*n.b + m.b*n.d, m.c*n.a + m.d*n.c, m.c*n.b + m.d*n.d, origin.x, origin.y}
}

func (m matrix) determinant() float64 { return math.Abs(m.a*m.d - m.b*m.c) }

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance }

func rounded(n float64) float64 { return math.Round(n*100) / 100 }

func sortBy[T any](items []T, key func(T) float64) {
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(key(a), key(b)) })
}
