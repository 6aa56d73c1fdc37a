// Package msdf draws outlines as multi-channel signed distance fields. The
// median of a field's three channels, filtered linearly, is the distance to the
// outline, and it keeps corners sharp at any magnification.
//
// Curves become short lines on a fine integer grid (path.go), overlaps are
// merged (union.go), the edges between corners get channels (contour.go), each
// texel takes the distance to its nearest edges (field.go), and texels that
// would filter badly are repaired (repair.go).
//
// The result is the same on every processor: the geometry is exact, and each
// floating-point product is converted, so that none is fused with a sum.
package msdf

import (
	"fmt"
	"image"
	"math"
)

const (
	// MaxLines bounds the lines of one path, after its curves and crossings are cut up.
	MaxLines = 1 << 14
	// MaxCoordinate bounds a path on each side of the origin, in texels.
	MaxCoordinate = 1024

	gridBits = 10
	grid     = 1 << gridBits // steps to a texel
	// flatness is how far a line may stray from its curve, in texels.
	flatness = 0.01
	// gentleTurn is the cosine of the largest turn that is not a corner: 8°.
	gentleTurn = 0.99
)

// The faults of a path.
var (
	ErrTooComplex = fmt.Errorf("an outline of more than %d pieces", MaxLines)
	ErrTooLarge   = fmt.Errorf("an outline that reaches more than %d texels from its origin", MaxCoordinate)
)

// A Point is in texels, with Y growing downward.
type Point struct{ X, Y float64 }

func (p Point) minus(q Point) Point   { return Point{p.X - q.X, p.Y - q.Y} }
func (p Point) dot(q Point) float64   { return float64(p.X*q.X) + float64(p.Y*q.Y) }
func (p Point) cross(q Point) float64 { return float64(p.X*q.Y) - float64(p.Y*q.X) }
func (p Point) length() float64       { return math.Sqrt(p.dot(p)) }

func lerp(a, b, t float64) float64 { return a + float64((b-a)*t) }

func (p Point) toward(q Point, t float64) Point { return Point{lerp(p.X, q.X, t), lerp(p.Y, q.Y, t)} }

// turns reports whether two directions differ by more than the angle with a cosine.
func turns(before, after Point, cosine float64) bool {
	return before.dot(after) < float64(cosine*float64(before.length()*after.length()))
}

// A node is a point on the grid.
type node struct{ x, y int32 }

func snap(p Point) node { return node{int32(math.Round(p.X * grid)), int32(math.Round(p.Y * grid))} }

func (n node) point() Point { return Point{float64(float64(n.x) / grid), float64(float64(n.y) / grid)} }

// A Path is closed contours, filled by the non-zero rule. They may overlap, and
// wind either way. The zero Path is empty.
type Path struct {
	spans []span
	err   error

	start, pen       Point
	opening, heading Point // the directions in which the contour left its start and reached the pen
	first            int   // the contour's first span
	run              int32
}

// MoveTo closes the present contour and starts another.
func (p *Path) MoveTo(to Point) {
	p.close()
	if p.admits(to) {
		p.start, p.pen, p.first = to, to, len(p.spans)
		p.opening, p.heading = Point{}, Point{}
	}
}

// CurveTo adds a Bézier curve from the pen: a line for one point, a quadratic for two and a cubic for three.
func (p *Path) CurveTo(points ...Point) {
	var storage [4]Point
	controls := append(append(storage[:0], p.pen), points...)
	if !p.admits(points...) || !p.steer(controls) {
		return
	}
	// A chord strays by an eighth of the second derivative over its share of the curve.
	degree, sharpest := len(points), 0.0
	for i := range degree - 1 {
		sharpest = max(sharpest, bend(controls[i:], degree).length())
	}
	pieces := math.Ceil(math.Sqrt(sharpest / (8 * flatness)))
	for i := 1.0; i < pieces; i++ {
		hull := storage
		if degree == 3 {
			reduce(hull[:], i/pieces)
		}
		inward := bend(hull[:], degree)
		reduce(hull[:3], i/pieces)
		reduce(hull[:2], i/pieces)
		// Chords between points on the curve would all lie inside it. These lie as much outside.
		p.line(hull[0].minus(Point{inward.X / (12 * pieces * pieces), inward.Y / (12 * pieces * pieces)}))
	}
	p.line(controls[degree])
}

// bend returns the second derivative that three control points give a curve.
func bend(controls []Point, degree int) Point {
	return Point{}.toward(controls[2].minus(controls[1]).minus(controls[1].minus(controls[0])), float64(degree*(degree-1)))
}

// reduce is one step of de Casteljau's construction. It leaves the last point unused.
func reduce(hull []Point, t float64) {
	for i, next := range hull[1:] {
		hull[i] = hull[i].toward(next, t)
	}
}

func (p *Path) admits(points ...Point) bool {
	for _, point := range points {
		if within := max(math.Abs(point.X), math.Abs(point.Y)) <= MaxCoordinate; !within {
			p.err = ErrTooLarge
		}
	}
	if len(p.spans) > MaxLines {
		p.err = ErrTooComplex
	}
	return p.err == nil
}

// steer starts a new run if a curve leaves the pen at a corner. It reports whether the curve goes anywhere.
func (p *Path) steer(controls []Point) bool {
	var leaving, arriving Point
	for i := 1; i < len(controls); i++ {
		if step := controls[i].minus(controls[i-1]); step != (Point{}) {
			if arriving = step; leaving == (Point{}) {
				leaving = step
			}
		}
	}
	if leaving == (Point{}) {
		return false
	}
	if p.opening == (Point{}) {
		p.opening = leaving
		p.run++
	} else if turns(p.heading, leaving, gentleTurn) {
		p.run++
	}
	p.heading = arriving
	return true
}

func (p *Path) line(to Point) {
	p.spans = appendSpan(p.spans, snap(p.pen), snap(to), 1, p.run)
	p.pen = to
}

func (p *Path) close() {
	p.CurveTo(p.start)
	if contour := p.spans[p.first:]; len(contour) > 0 && !turns(p.heading, p.opening, gentleTurn) {
		for i := len(contour) - 1; i > 0 && contour[i].run == p.run; i-- {
			contour[i].run = contour[0].run
		}
	}
	p.first = len(p.spans)
}

// Bounds returns the texels that the field needs: the outline, and half of the
// distance range around it. It is empty for an empty path.
func (p *Path) Bounds(distanceRange float64) (image.Rectangle, error) {
	if p.close(); p.err != nil || len(p.spans) == 0 {
		return image.Rectangle{}, p.err
	}
	low, high := p.spans[0].top, p.spans[0].top
	for _, s := range p.spans {
		low = node{min(low.x, s.left()), min(low.y, s.top.y)}
		high = node{max(high.x, s.right()), max(high.y, s.bottom.y)}
	}
	margin := int32(math.Ceil(distanceRange * (grid / 2)))
	floor := func(steps int32) int { return int(steps >> gridBits) }
	return image.Rect(floor(low.x-margin), floor(low.y-margin), floor(high.x+margin+grid-1), floor(high.y+margin+grid-1)), nil
}

// Draw writes the field of Bounds into atlas, with its top left texel at a
// point. A channel is 0 at half of distanceRange outside the outline, and 255 as
// far inside. Alpha is 255.
func (p *Path) Draw(atlas *image.NRGBA, at image.Point, distanceRange float64) error {
	bounds, err := p.Bounds(distanceRange)
	if bounds.Empty() {
		return err
	}
	spans, err := untangle(p.spans)
	if err != nil {
		return err
	}
	f := newField(bounds, edgesOf(boundary(spans)), distanceRange)
	f.repair()
	for y := range f.height {
		row := atlas.Pix[atlas.PixOffset(at.X, at.Y+y):]
		for x, t := range f.texels[y*f.width:][:f.width] {
			for channel, distance := range t {
				row[4*x+channel] = uint8(float64(distance*(255/distanceRange)) + 128)
			}
			row[4*x+3] = 255
		}
	}
	return nil
}
