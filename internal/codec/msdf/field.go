package msdf

import (
	"image"
	"math"
)

// A texel holds a distance for each channel, positive inside.
type texel [3]float64

// lesser and greater stand in for the builtin min and max, which are slower since they mind NaN and the sign of zero.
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

// A field is the distances of one outline, at the centre of each texel, row by row.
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
	// squared is the square of the true distance.
	squared float64
	// offset is the signed distance to the edge's line. Past a corner it is less than
	// the true distance, and that is what keeps the corner from being rounded.
	offset float64
}

func (e *edge) approach(p Point) approach {
	// A point that is all but level with an end is measured to it, so that rounding cannot decide a tie.
	const nearEnd = 1e-4
	relative := p.minus(e.from)
	along := e.direction.dot(relative)
	offset := e.direction.cross(relative)
	switch {
	case along >= e.length-nearEnd:
		relative = p.minus(e.to)
	case along > nearEnd:
		return approach{squared: float64(offset * offset), offset: offset}
	}
	return approach{squared: relative.dot(relative), offset: offset}
}

// beats settles a tie at a shared end for the edge that faces the point more squarely: its sign is the right one.
func (a approach) beats(b approach) bool {
	return a.squared < b.squared || a.squared == b.squared && math.Abs(a.offset) > math.Abs(b.offset)
}

// or returns the nearer of two approaches.
func (a approach) or(b approach) approach {
	if b.beats(a) {
		return b
	}
	return a
}

// newField measures the texels of bounds. It moves the edges into its own coordinates.
func newField(bounds image.Rectangle, edges []edge, distanceRange float64) *field {
	limit := float64(distanceRange / 2)
	f := &field{
		width:  bounds.Dx(),
		height: bounds.Dy(),
		texels: make([]texel, bounds.Dx()*bounds.Dy()),
		limit:  limit,
		reach:  max(limit, 1) + 1,
		edges:  edges,
	}
	origin := Point{X: float64(bounds.Min.X) + 0.5, Y: float64(bounds.Min.Y) + 0.5}
	for i := range edges {
		edges[i].from = edges[i].from.minus(origin)
		edges[i].to = edges[i].to.minus(origin)
	}
	f.rows = byRow(len(edges), func(i int) (int, int) { return f.reached(edges[i].from.Y, edges[i].to.Y, f.height) })
	f.rows = append(f.rows, make([][]int32, f.height-len(f.rows))...)

	nearest := make([][3]approach, f.width)
	crossings := make([]int, f.width+1)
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

// xAt returns where an edge that is not level reaches a height, or else its nearer end.
func (e *edge) xAt(y float64) float64 {
	share := (y - e.from.Y) / (e.to.Y - e.from.Y)
	return lerp(e.from.X, e.to.X, greater(0, lesser(1, share)))
}

// measureRow finds each texel's nearest edge of each colour, and how the winding changes just before the texel.
func (f *field) measureRow(row int, nearest [][3]approach, crossings []int) {
	far := approach{squared: float64(f.reach * f.reach)}
	for x := range nearest {
		nearest[x] = [3]approach{far, far, far}
	}
	clear(crossings)

	y := float64(row)
	for _, i := range f.rows[row] {
		e := &f.edges[i]
		switch {
		case e.from.Y <= y && y < e.to.Y:
			crossings[int(e.xAt(y)+1)]++
		case e.to.Y <= y && y < e.from.Y:
			crossings[int(e.xAt(y)+1)]--
		}
		first, last := f.reached(e.from.X, e.to.X, f.width)
		// Only a part of a tall edge is near this row.
		if math.Abs(e.to.Y-e.from.Y) > f.reach {
			first, last = f.reached(e.xAt(y-f.reach), e.xAt(y+f.reach), f.width)
		}
		for x := first; x <= last; x++ {
			best := &nearest[x][e.colour]
			if a := e.approach(Point{X: float64(x), Y: y}); a.beats(*best) {
				*best = a
			}
		}
	}
}

// fillRow turns what measureRow found into texels. A channel that no edge reaches is as far as can be on its side.
func (f *field) fillRow(row int, nearest [][3]approach, crossings []int) {
	far := float64(f.reach * f.reach)
	winding := 0
	for x, byColour := range nearest {
		winding += crossings[x]
		saturated := -f.limit
		if winding != 0 {
			saturated = f.limit
		}
		// An edge counts for the two channels that are not its colour.
		byChannel := [...]approach{
			byColour[1].or(byColour[2]),
			byColour[0].or(byColour[2]),
			byColour[0].or(byColour[1]),
		}
		t := &f.texels[row*f.width+x]
		for channel, a := range byChannel {
			t[channel] = saturated
			if a.squared < far {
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
