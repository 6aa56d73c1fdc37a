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

// A Path is closed contours, filled by the non-zero rule. They may overlap, and
// wind either way. The zero Path is empty.
type Path struct {
	spans []span
	// err is the first fault. Nothing is added after it.
	err error

	// The rest describe the contour that is being added.

	start, pen Point
	// opening is the direction in which it left its start, and heading the one in which it reached the pen.
	opening, heading Point
	firstSpan        int
	// run numbers the present stretch between corners.
	run int32
}

// MoveTo closes the present contour and starts another.
func (p *Path) MoveTo(to Point) {
	p.close()
	if !p.admits(to) {
		return
	}
	p.start, p.pen = to, to
	p.opening, p.heading = Point{}, Point{}
}

// CurveTo adds a Bézier curve from the pen: a line for one point, a quadratic for two and a cubic for three.
func (p *Path) CurveTo(points ...Point) {
	var storage [4]Point
	storage[0] = p.pen
	controls := append(storage[:1], points...)
	if !p.admits(points...) || !p.steer(controls) {
		return
	}
	// A chord strays by an eighth of the second derivative over its share of the curve.
	degree := len(points)
	sharpest := 0.0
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
		p.line(hull[0].minus(inward.over(12 * pieces * pieces)))
	}
	p.line(controls[degree])
}

// bend returns the second derivative that three control points give a curve.
func bend(controls []Point, degree int) Point {
	first := controls[1].minus(controls[0])
	second := controls[2].minus(controls[1])
	return Point{}.toward(second.minus(first), float64(degree*(degree-1)))
}

// reduce is one step of de Casteljau's construction. It leaves the last point unused.
func reduce(hull []Point, t float64) {
	for i, next := range hull[1:] {
		hull[i] = hull[i].toward(next, t)
	}
}

// admits reports whether the path can take more points. A NaN is not within the bounds either.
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
		step := controls[i].minus(controls[i-1])
		if step == (Point{}) {
			continue
		}
		if leaving == (Point{}) {
			leaving = step
		}
		arriving = step
	}
	if leaving == (Point{}) {
		return false
	}
	switch {
	case p.opening == (Point{}):
		p.opening = leaving
		p.run++
	case turns(p.heading, leaving, gentleTurn):
		p.run++
	}
	p.heading = arriving
	return true
}

func (p *Path) line(to Point) {
	p.spans = appendSpan(p.spans, snap(p.pen), snap(to), 1, p.run)
	p.pen = to
}

// close ends the contour. If it has no corner at its start, its last run and its first are one.
func (p *Path) close() {
	p.CurveTo(p.start)
	contour := p.spans[p.firstSpan:]
	if len(contour) > 0 && !turns(p.heading, p.opening, gentleTurn) {
		for i := len(contour) - 1; i > 0 && contour[i].run == p.run; i-- {
			contour[i].run = contour[0].run
		}
	}
	p.firstSpan = len(p.spans)
}

// Bounds returns the texels that the field needs: the outline, and half of the
// distance range around it. It is empty for an empty path.
func (p *Path) Bounds(distanceRange float64) (image.Rectangle, error) {
	p.close()
	if p.err != nil || len(p.spans) == 0 {
		return image.Rectangle{}, p.err
	}
	low, high := p.spans[0].top, p.spans[0].top
	for _, s := range p.spans {
		low = node{x: min(low.x, s.left()), y: min(low.y, s.top.y)}
		high = node{x: max(high.x, s.right()), y: max(high.y, s.bottom.y)}
	}
	margin := int32(math.Ceil(distanceRange * (grid / 2)))
	floor := func(steps int32) int { return int(steps >> gridBits) }
	ceil := func(steps int32) int { return floor(steps + grid - 1) }
	return image.Rect(floor(low.x-margin), floor(low.y-margin), ceil(high.x+margin), ceil(high.y+margin)), nil
}

// MeanStroke estimates the width of the path's strokes in texels, as twice its area over the length of its outline.
// It is 0 for an empty path.
func (p *Path) MeanStroke() float64 {
	p.close()
	var twiceArea, perimeter float64
	for _, s := range p.spans {
		top, bottom := s.top.point(), s.bottom.point()
		twiceArea += float64(float64(s.winding) * top.cross(bottom))
		perimeter += bottom.minus(top).length()
	}
	if perimeter == 0 {
		return 0
	}
	return math.Abs(twiceArea) / perimeter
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
	f.writeTo(atlas, at, distanceRange)
	return nil
}

func (f *field) writeTo(atlas *image.NRGBA, at image.Point, distanceRange float64) {
	for y := range f.height {
		row := atlas.Pix[atlas.PixOffset(at.X, at.Y+y):]
		for x, t := range f.texels[y*f.width:][:f.width] {
			for channel, distance := range t {
				row[4*x+channel] = uint8(float64(distance*(255/distanceRange)) + 128)
			}
			row[4*x+3] = 255
		}
	}
}
