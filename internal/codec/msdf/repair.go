package msdf

import "math"

// A cell is the square between four texel centres, named by its top left texel.
// Filtering mixes each channel on its own there. Where neighbours get a channel
// from unrelated edges, the median of the mix can show an edge that is not in
// the outline. Giving such a texel its median in all channels ends that, but
// blunts any corner that it served, so each change is tried against the outline.

const (
	samplesPerSide = 4
	// softness is the distance, in texels, past which an error soon stops being visible.
	softness = 0.25
	// harmlessDrift is how much nearer to the outline than its corners a cell may seem, in texels.
	harmlessDrift = 0.05
	// harmlessError is the error of a cell that is left as it is.
	harmlessError = 0.02
)

// samples are the inks at evenly spread points of a cell, row by row.
type samples [samplesPerSide * samplesPerSide]float64

func sampleOffset(i int) float64 { return float64((float64(i) + 0.5) / samplesPerSide) }

// ink is a smooth stand-in for what a shader makes of a distance, at whatever magnification.
func ink(distance float64) float64 { return distance / (math.Abs(distance) + softness) }

// A patch is the texels of a cell: top left, top right, bottom left, bottom right.
type patch [4]texel

// plain reports whether two channels agree throughout, so that the median is theirs. Flattening keeps it so.
func (p *patch) plain() bool {
	alike := func(i, j int) bool {
		return p[0][i] == p[0][j] && p[1][i] == p[1][j] && p[2][i] == p[2][j] && p[3][i] == p[3][j]
	}
	return alike(0, 1) || alike(1, 2) || alike(0, 2)
}

// clear reports whether the median stays about as far to one side of the outline as it is at the corners.
func (p *patch) clear() bool {
	low, high := p[0], p[0]
	lowMedian, highMedian := p[0].median(), p[0].median()
	for _, t := range p[1:] {
		for channel, distance := range t {
			low[channel] = lesser(low[channel], distance)
			high[channel] = greater(high[channel], distance)
		}
		lowMedian = lesser(lowMedian, t.median())
		highMedian = greater(highMedian, t.median())
	}
	isOutside := high.median() < lesser(0, highMedian+harmlessDrift)
	return isOutside || low.median() > greater(0, lowMedian-harmlessDrift)
}

// flat returns the texel with its median in every channel.
func (t texel) flat() texel {
	median := t.median()
	return texel{median, median, median}
}

// filtered returns what a shader would see in the cell.
func (p *patch) filtered() (inks samples) {
	mix := func(a, b *texel, t float64) (float64, float64, float64) {
		return lerp(a[0], b[0], t), lerp(a[1], b[1], t), lerp(a[2], b[2], t)
	}
	var left, right texel
	for y := range samplesPerSide {
		left[0], left[1], left[2] = mix(&p[0], &p[2], sampleOffset(y))
		right[0], right[1], right[2] = mix(&p[1], &p[3], sampleOffset(y))
		for x := range samplesPerSide {
			inks[y*samplesPerSide+x] = ink(median(mix(&left, &right, sampleOffset(x))))
		}
	}
	return inks
}

// difference is the sum of the squared differences.
func (s *samples) difference(other samples) (sum float64) {
	for i := range s {
		sum += float64((s[i] - other[i]) * (s[i] - other[i]))
	}
	return sum
}

// A repairer compares the cells of a field with its outline.
type repairer struct {
	*field
	// wanted remembers the true inks of each cell that has been asked for.
	wanted map[int]*samples
	// near is the memory that edgesNear reuses.
	near []*edge
}

// repair flattens texels until no cell is faulty, or no flattening helps it.
func (f *field) repair() {
	r := &repairer{field: f, wanted: map[int]*samples{}}
	for y := range f.height - 1 {
		for cell := y * f.width; cell < (y+1)*f.width-1; cell++ {
			for r.faulty(cell) {
				if !r.flattenBest(cell) {
					break
				}
			}
		}
	}
}

func (f *field) patch(cell int) patch {
	return patch{f.texels[cell], f.texels[cell+1], f.texels[cell+f.width], f.texels[cell+f.width+1]}
}

// faulty reports whether flattening all of a cell would bring it visibly nearer to the outline.
// The cheap tests come first.
func (r *repairer) faulty(cell int) bool {
	p := r.patch(cell)
	if p.plain() || p.clear() {
		return false
	}
	flat := patch{p[0].flat(), p[1].flat(), p[2].flat(), p[3].flat()}
	present := p.filtered()
	flattened := flat.filtered()
	if present.difference(flattened) < harmlessError {
		return false
	}
	wanted := r.wantedIn(cell)
	return wanted.difference(present) > wanted.difference(flattened)+harmlessError
}

// flattenBest flattens the corner of a cell that helps most, and reports whether any helps.
func (r *repairer) flattenBest(cell int) bool {
	best, bestGain := 0, 0.0
	for _, at := range [...]int{cell, cell + 1, cell + r.width, cell + r.width + 1} {
		if gain := r.gain(at); gain > bestGain {
			best, bestGain = at, gain
		}
	}
	if bestGain > 0 {
		r.texels[best] = r.texels[best].flat()
	}
	return bestGain > 0
}

// gain is by how much flattening a texel would lower the error of the cells around it.
func (r *repairer) gain(at int) (sum float64) {
	flat := r.texels[at].flat()
	if flat == r.texels[at] {
		return 0
	}
	// The texel is each corner in turn of one of the four cells around it.
	for corner := range len(patch{}) {
		x, y := at%r.width-corner%2, at/r.width-corner/2
		if x < 0 || y < 0 || x == r.width-1 || y == r.height-1 {
			continue
		}
		if p := r.patch(y*r.width + x); !p.plain() {
			wanted := r.wantedIn(y*r.width + x)
			sum += wanted.difference(p.filtered())
			p[corner] = flat
			sum -= wanted.difference(p.filtered())
		}
	}
	return sum
}

// wantedIn returns the inks that the outline itself gives the samples of a cell.
func (r *repairer) wantedIn(cell int) *samples {
	if known := r.wanted[cell]; known != nil {
		return known
	}
	corner := Point{X: float64(cell % r.width), Y: float64(cell / r.width)}
	near := r.edgesNear(corner)
	wanted := new(samples)
	for i := range wanted {
		p := Point{X: corner.X + sampleOffset(i%samplesPerSide), Y: corner.Y + sampleOffset(i/samplesPerSide)}
		nearest := approach{squared: math.Inf(1), offset: r.texels[cell].median()}
		for _, e := range near {
			nearest = nearest.or(e.approach(p))
		}
		wanted[i] = ink(r.clamp(nearest.offset))
	}
	r.wanted[cell] = wanted
	return wanted
}

// edgesNear returns the edges that can be the nearest to a sample of the cell with a top left corner.
func (r *repairer) edgesNear(corner Point) []*edge {
	const sampleSpread = math.Sqrt2 * (samplesPerSide - 1) / samplesPerSide
	centre := Point{X: corner.X + 0.5, Y: corner.Y + 0.5}
	least := math.Inf(1)
	r.near = r.near[:0]
	for _, i := range r.rows[int(corner.Y)] {
		e := &r.edges[i]
		if lesser(e.from.X, e.to.X) < centre.X+r.reach && greater(e.from.X, e.to.X) > centre.X-r.reach {
			r.near = append(r.near, e)
			least = lesser(least, e.approach(centre).squared)
		}
	}
	radius := math.Sqrt(least) + sampleSpread
	kept := r.near[:0]
	for _, e := range r.near {
		if e.approach(centre).squared <= float64(radius*radius) {
			kept = append(kept, e)
		}
	}
	return kept
}
