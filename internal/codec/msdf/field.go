package msdf

import (
	"image"
	"math"
)

// A texel holds a distance for each channel, positive inside.
type texel [3]float64

// The builtin min and max are slower, since they mind NaN and the sign of zero.
func lesser(a, b float64) float64 {
	if a < b {
		return a
	}
	return b
}

func greater(a, b float64) float64 {
	if a > b {
		return a
	}
	return b
}

func median(a, b, c float64) float64 { return greater(lesser(a, b), lesser(greater(a, b), c)) }

func (t texel) median() float64 { return median(t[0], t[1], t[2]) }

type field struct {
	width, height int
	texels        []texel
	// limit is the largest distance that a texel can hold.
	limit float64
	// reach is how far an edge counts. Looking no farther makes the work follow the outline's length.
	reach float64
	edges []edge    // placed so that texel centres have whole coordinates
	rows  [][]int32 // the edges that reach each row
}

// An approach is how near a point is to an edge.
type approach struct {
	squared float64
	// offset is the signed distance to the edge's line. Past a corner it is less than
	// the true distance, and that is what keeps the corner from being rounded.
	offset float64
}

func (e *edge) approach(p Point) approach {
	// A point that is all but level with an end is measured to it, so that rounding cannot decide a tie.
	const nearEnd = 1e-4
	relative := p.minus(e.from)
	along, offset := e.direction.dot(relative), e.direction.cross(relative)
	if along >= e.length-nearEnd {
		relative = p.minus(e.to)
	} else if along > nearEnd {
		return approach{float64(offset * offset), offset}
	}
	return approach{relative.dot(relative), offset}
}

// beats settles a tie at a shared end for the edge that faces the point more squarely: its sign is the right one.
func (a approach) beats(b approach) bool {
	return a.squared < b.squared || a.squared == b.squared && math.Abs(a.offset) > math.Abs(b.offset)
}

func (a approach) or(b approach) approach {
	if b.beats(a) {
		return b
	}
	return a
}

func newField(bounds image.Rectangle, edges []edge, distanceRange float64) *field {
	f := &field{width: bounds.Dx(), height: bounds.Dy(), limit: float64(distanceRange / 2), edges: edges}
	f.texels, f.reach = make([]texel, f.width*f.height), max(f.limit, 1)+1
	origin := Point{float64(bounds.Min.X) + 0.5, float64(bounds.Min.Y) + 0.5}
	for i := range edges {
		edges[i].from, edges[i].to = edges[i].from.minus(origin), edges[i].to.minus(origin)
	}
	f.rows = byRow(len(edges), func(i int) (int, int) { return f.reached(edges[i].from.Y, edges[i].to.Y, f.height) })
	f.rows = append(f.rows, make([][]int32, f.height-len(f.rows))...)
	nearest, crossings := make([][3]approach, f.width), make([]int, f.width+1)
	for y := range f.height {
		f.measureRow(y, nearest, crossings)
		f.fillRow(y, nearest, crossings)
	}
	return f
}

// reached returns the first and last of count texels that are within reach of the interval between a and b.
func (f *field) reached(a, b float64, count int) (first, last int) {
	return max(int(lesser(a, b)-f.reach+1), 0), min(int(greater(a, b)+f.reach), count-1)
}

// measureRow finds each texel's nearest edge of each colour, and how the winding changes before it.
func (f *field) measureRow(row int, nearest [][3]approach, crossings []int) {
	y, far := float64(row), approach{squared: float64(f.reach * f.reach)}
	for x := range nearest {
		nearest[x] = [3]approach{far, far, far}
	}
	clear(crossings)
	for _, i := range f.rows[row] {
		e := &f.edges[i]
		xAt := func(y float64) float64 {
			return lerp(e.from.X, e.to.X, greater(0, lesser(1, (y-e.from.Y)/(e.to.Y-e.from.Y))))
		}
		if e.from.Y <= y && y < e.to.Y {
			crossings[int(xAt(y)+1)]++
		} else if e.to.Y <= y && y < e.from.Y {
			crossings[int(xAt(y)+1)]--
		}
		first, last := f.reached(e.from.X, e.to.X, f.width)
		if math.Abs(e.to.Y-e.from.Y) > f.reach { // only a part of it is near this row
			first, last = f.reached(xAt(y-f.reach), xAt(y+f.reach), f.width)
		}
		for x := first; x <= last; x++ {
			if a, best := e.approach(Point{float64(x), y}), &nearest[x][e.colour]; a.beats(*best) {
				*best = a
			}
		}
	}
}

func (f *field) fillRow(row int, nearest [][3]approach, crossings []int) {
	winding, far := 0, float64(f.reach*f.reach)
	for x, colours := range nearest {
		t, saturated := &f.texels[row*f.width+x], -f.limit
		if winding += crossings[x]; winding != 0 {
			saturated = f.limit
		}
		for channel, a := range [...]approach{colours[1].or(colours[2]), colours[0].or(colours[2]), colours[0].or(colours[1])} {
			if t[channel] = saturated; a.squared < far {
				t[channel] = f.clamp(a.offset)
			}
		}
		// The winding is surer of the side than an edge at the tip of a hairline is.
		if median := t.median(); float64(median*saturated) < -flatness {
			*t = texel{-median, -median, -median}
		}
	}
}

func (f *field) clamp(distance float64) float64 { return greater(-f.limit, lesser(f.limit, distance)) }
