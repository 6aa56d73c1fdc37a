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

type repairer struct {
	*field
	wanted map[int]*samples // by cell
	near   []*edge
}

func (f *field) repair() {
	r := &repairer{field: f, wanted: map[int]*samples{}}
	for y := range f.height - 1 {
		for cell := y * f.width; cell < (y+1)*f.width-1; cell++ {
			for f.suspect(cell) && r.errorOf(cell) > harmlessError {
				if !r.flattenBest(cell) {
					break
				}
			}
		}
	}
}

func (f *field) corners(cell int) [4]int {
	return [...]int{cell, cell + 1, cell + f.width, cell + f.width + 1}
}

// suspect reports whether a cell's median could differ visibly from the mix of its corners' medians.
func (f *field) suspect(cell int) bool {
	a, b, c, d := &f.texels[cell], &f.texels[cell+1], &f.texels[cell+f.width], &f.texels[cell+f.width+1]
	alike := func(i, j int) bool { return a[i] == a[j] && b[i] == b[j] && c[i] == c[j] && d[i] == d[j] }
	if alike(0, 1) || alike(1, 2) || alike(0, 2) {
		return false
	}
	low, high, lowMedian, highMedian := *a, *a, a.median(), a.median()
	for _, t := range [...]*texel{b, c, d} {
		for channel, distance := range t {
			low[channel], high[channel] = lesser(low[channel], distance), greater(high[channel], distance)
		}
		lowMedian, highMedian = lesser(lowMedian, t.median()), greater(highMedian, t.median())
	}
	staysOutside := high.median() < lesser(0, highMedian+harmlessDrift)
	staysInside := low.median() > greater(0, lowMedian-harmlessDrift)
	return !staysOutside && !staysInside
}

// flattenBest flattens the corner of a cell that helps most, and reports whether any helps.
func (r *repairer) flattenBest(cell int) bool {
	best, bestGain := -1, 0.0
	var bestTexel texel
	for _, at := range r.corners(cell) {
		original, median := r.texels[at], r.texels[at].median()
		flat := texel{median, median, median}
		if flat == original {
			continue
		}
		before := r.errorAround(at)
		r.texels[at] = flat
		if gain := before - r.errorAround(at); gain > bestGain {
			best, bestGain, bestTexel = at, gain, flat
		}
		r.texels[at] = original
	}
	if best >= 0 {
		r.texels[best] = bestTexel
	}
	return best >= 0
}

// errorAround adds up the cells that have a texel as a corner.
func (r *repairer) errorAround(at int) (sum float64) {
	column, row := at%r.width, at/r.width
	for y := max(row-1, 0); y <= min(row, r.height-2); y++ {
		for x := max(column-1, 0); x <= min(column, r.width-2); x++ {
			sum += r.errorOf(y*r.width + x)
		}
	}
	return sum
}

func mix(a, b *texel, t float64) texel {
	return texel{lerp(a[0], b[0], t), lerp(a[1], b[1], t), lerp(a[2], b[2], t)}
}

// errorOf compares the filtered cell with the outline.
func (r *repairer) errorOf(cell int) (sum float64) {
	wanted, corners := r.wantedIn(cell), r.corners(cell)
	for y := range samplesPerSide {
		left := mix(&r.texels[corners[0]], &r.texels[corners[2]], sampleOffset(y))
		right := mix(&r.texels[corners[1]], &r.texels[corners[3]], sampleOffset(y))
		for x := range samplesPerSide {
			difference := ink(mix(&left, &right, sampleOffset(x)).median()) - wanted[y*samplesPerSide+x]
			sum += float64(difference * difference)
		}
	}
	return sum
}

func (r *repairer) wantedIn(cell int) *samples {
	if known := r.wanted[cell]; known != nil {
		return known
	}
	corner := Point{float64(cell % r.width), float64(cell / r.width)}
	near, wanted := r.edgesNear(corner), new(samples)
	for i := range wanted {
		p := Point{corner.X + sampleOffset(i%samplesPerSide), corner.Y + sampleOffset(i/samplesPerSide)}
		nearest := approach{math.Inf(1), r.texels[cell].median()}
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
	centre, least := Point{corner.X + 0.5, corner.Y + 0.5}, math.Inf(1)
	r.near = r.near[:0]
	for _, i := range r.rows[int(corner.Y)] {
		if e := &r.edges[i]; lesser(e.from.X, e.to.X) < centre.X+r.reach && greater(e.from.X, e.to.X) > centre.X-r.reach {
			r.near, least = append(r.near, e), lesser(least, e.approach(centre).squared)
		}
	}
	radius, kept := math.Sqrt(least)+sampleSpread, r.near[:0]
	for _, e := range r.near {
		if e.approach(centre).squared <= float64(radius*radius) {
			kept = append(kept, e)
		}
	}
	return kept
}
