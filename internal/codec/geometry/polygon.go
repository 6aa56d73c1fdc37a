package geometry

import (
	"math"
	"slices"
)

// MaxPolygonCorners bounds one polygon, since cutting a concave one takes time with the square of its corners.
const MaxPolygonCorners = 1 << 14

// A Triangulator cuts polygons into triangles. It keeps its memory from one to the next. The zero value is ready.
type Triangulator struct {
	corners []corner
	// dents are the corners that were not convex at first. Only those can lie inside an ear.
	dents     []uint32
	triangles []uint32
}

// A corner is a point of a polygon in its own plane, in which the polygon runs counter-clockwise.
type corner struct {
	x, y           float64
	previous, next uint32
	isEar, isCut   bool
}

// Cut returns the triangles of a polygon, whose corners are the given vertices of a flat list of positions. Each three
// numbers of the result are places in polygon, and turn the way that it does. The next call overwrites them.
//
// The polygon may be concave, bent, or joined to its holes by bridges. Whatever it is, n corners give n−2 triangles.
func (t *Triangulator) Cut(positions []float32, polygon []uint32) []uint32 {
	t.triangles = t.triangles[:0]
	if len(polygon) > 3 {
		t.flatten(positions, polygon)
		if len(t.dents) > 0 {
			t.clipEars()
			return t.triangles
		}
	}
	for i := 2; i < len(polygon); i++ {
		t.triangles = append(t.triangles, 0, uint32(i-1), uint32(i))
	}
	return t.triangles
}

// flatten views the polygon along the axis that it faces most.
func (t *Triangulator) flatten(positions []float32, polygon []uint32) {
	origin := positions[3*int(polygon[0]):]
	offset := func(vertex uint32, axis int) float64 {
		return float64(positions[3*int(vertex)+axis%3]) - float64(origin[axis%3])
	}
	facing, largest := 0, 0.0
	for axis := range 3 {
		var area float64
		for i := 2; i < len(polygon); i++ {
			a, b := polygon[i-1], polygon[i]
			area += float64(offset(a, axis+1)*offset(b, axis+2)) - float64(offset(a, axis+2)*offset(b, axis+1))
		}
		if math.Abs(area) > math.Abs(largest) {
			facing, largest = axis, area
		}
	}
	across, up := facing+1, facing+2
	if largest < 0 {
		across, up = up, across
	}
	count := uint32(len(polygon))
	t.corners = t.corners[:0]
	for i := range count {
		x, y := offset(polygon[i], across), offset(polygon[i], up)
		t.corners = append(t.corners, corner{x: x, y: y, previous: (i + count - 1) % count, next: (i + 1) % count})
	}
	t.dents = t.dents[:0]
	for i := range count {
		if t.turnAt(i) <= 0 {
			t.dents = append(t.dents, i)
		}
	}
}

// turn is positive if a path from a through b to c turns left.
func turn(a, b, c *corner) float64 {
	return float64((b.x-a.x)*(c.y-a.y)) - float64((b.y-a.y)*(c.x-a.x))
}

func (t *Triangulator) turnAt(i uint32) float64 {
	tip := &t.corners[i]
	return turn(&t.corners[tip.previous], tip, &t.corners[tip.next])
}

func (c *corner) meets(other *corner) bool { return c.x == other.x && c.y == other.y }

// isEar reports whether a corner can be cut off: it is convex, and its triangle holds no other part of the outline.
func (t *Triangulator) isEar(i uint32) bool {
	b := &t.corners[i]
	a, c := &t.corners[b.previous], &t.corners[b.next]
	if b.meets(a) || b.meets(c) {
		return true // A repeated corner covers nothing.
	}
	return turn(a, b, c) > 0 && !slices.ContainsFunc(t.dents, func(dent uint32) bool {
		p := &t.corners[dent]
		isInside := !p.isCut && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0
		// Each end of a bridge to a hole is a corner twice.
		return isInside && !p.meets(a) && !p.meets(b) && !p.meets(c)
	})
}

func (t *Triangulator) clipEars() {
	for i := range t.corners {
		t.corners[i].isEar = t.isEar(uint32(i))
	}
	at := uint32(1)
	for left := len(t.corners); left >= 3; left-- {
		// An outline that crosses itself may have no ear. The search then ends where it began, and cuts there.
		for tried := 0; tried < left && !t.corners[at].isEar; tried++ {
			at = t.corners[at].next
		}
		tip := &t.corners[at]
		t.triangles = append(t.triangles, tip.previous, at, tip.next)
		tip.isCut = true
		t.corners[tip.previous].next = tip.next
		t.corners[tip.next].previous = tip.previous
		t.corners[tip.previous].isEar = t.isEar(tip.previous)
		t.corners[tip.next].isEar = t.isEar(tip.next)
		at = tip.next
	}
}
