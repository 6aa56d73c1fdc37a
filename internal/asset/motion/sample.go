package motion

import (
	"math"
	"slices"

	"github.com/packcook/packcook/internal/asset/model"
)

// A key is one time of a curve, with its value. That of a spline lies between its two tangents.
type key struct {
	time    float32
	numbers []float32
}

func (c *Curve) keySize() int { return len(c.Values) / len(c.Times) }

func (c *Curve) key(i int) key {
	return key{time: c.Times[i], numbers: c.Values[i*c.keySize():][:c.keySize()]}
}

func (c *Curve) valueOf(k key) []float32 {
	if c.Interpolation == model.Cubic {
		return k.numbers[keyValue*c.Size:][:c.Size]
	}
	return k.numbers
}

// between writes the value that the engine plays at a time, if two keys are neighbours.
func (c *Channel) between(from, to key, time float32, value []float32) {
	along := (float64(time) - float64(from.time)) / (float64(to.time) - float64(from.time))
	switch {
	case time >= to.time:
		copy(value, c.valueOf(to))
	case time <= from.time || c.Interpolation == model.Step:
		copy(value, c.valueOf(from))
	case c.Interpolation == model.Cubic:
		for i := range value {
			value[i] = float32(c.hermite(from, to, i).at(along))
		}
	case c.Property == model.Rotation:
		slerp(from.numbers, to.numbers, along, value)
	default:
		mix(from.numbers, 1-along, to.numbers, along, value)
	}
}

func mix(a []float32, ofA float64, b []float32, ofB float64, value []float32) {
	for i := range value {
		value[i] = float32(float64(float64(a[i])*ofA) + float64(float64(b[i])*ofB))
	}
}

// slerp turns at a steady speed, the shorter way round.
func slerp(from, to []float32, along float64, value []float32) {
	cosine := dot(from, to)
	sign := math.Copysign(1, cosine)
	mix(from, sineRatio(1-along, sign*cosine), to, sign*sineRatio(along, sign*cosine), value)
}

// dot is exact in its products, so fusing changes nothing.
func dot(a, b []float32) float64 {
	var sum float64
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}

// sineRatio returns sin(tθ)/sin θ from its series in cos θ − 1, since Go's own functions differ between processors.
// Up to a right angle, each term is less than half of the last.
func sineRatio(t, cosine float64) float64 {
	sum := t
	term := t
	for i := 1.0; math.Abs(term) > 1e-8 && i < 32; i++ {
		term = float64(term*(float64(t*t)-float64(i*i))) * (cosine - 1) / (i * (i + i + 1))
		sum += term
	}
	return sum
}

// valuesAt returns the channel's value at each of some times, which ascend.
func (c *Channel) valuesAt(times []float32) []float32 {
	values := make([]float32, c.Size*len(times))
	next := 0
	for i, time := range times {
		for next < len(c.Times)-1 && c.Times[next] <= time {
			next++
		}
		c.between(c.key(max(next-1, 0)), c.key(next), time, values[i*c.Size:][:c.Size])
	}
	return values
}

// Errors are measured at samples. Between two of them an error runs nearly straight, and so stays nearly within those
// at the ends, if no node turns or grows by much.
const (
	// mostChange is the most radians that a node turns between samples, and the most share of its scale that it gains.
	mostChange = 0.25
	// splinePieces is the least number of pieces between two keys of a spline.
	splinePieces = 8
)

// sampleTimes returns the times at which to measure some channels, in order. Those of all their keys are among them.
func sampleTimes(channels []*Channel) []float32 {
	var times []float32
	for _, c := range channels {
		times = append(times, c.Times...)
		for i := 1; i < len(c.Times); i++ {
			from, to := c.key(i-1), c.key(i)
			if c.Interpolation == model.Step {
				// The old value lasts until just before the next key.
				times = append(times, math.Nextafter32(to.time, from.time))
			}
			pieces := c.piecesBetween(from, to)
			for piece := 1; piece < pieces; piece++ {
				times = append(times, from.time+float32((to.time-from.time)*(float32(piece)/float32(pieces))))
			}
		}
	}
	slices.Sort(times)
	return slices.Compact(times)
}

// piecesBetween returns a power of two, so that channels with the same keys share their samples.
func (c *Channel) piecesBetween(from, to key) int {
	if c.Interpolation == model.Step {
		return 1
	}
	pieces := 1
	if c.Interpolation == model.Cubic {
		pieces = splinePieces
	}
	change := c.change(c.valueOf(from), c.valueOf(to))
	for change > mostChange*float64(pieces) {
		pieces *= 2
	}
	return pieces
}

// change returns about the angle between two rotations, or the relative difference of two scales. It is at most 3.
func (c *Channel) change(from, to []float32) float64 {
	var change float64
	switch c.Property {
	case model.Rotation:
		change = math.Sqrt(8 * max(1-math.Abs(dot(from, to)), 0))
	case model.Scale:
		for i := range from {
			if from[i] != to[i] {
				change = max(change, math.Abs(float64(to[i])-float64(from[i]))/max(largest(from), largest(to)))
			}
		}
	}
	return change
}
