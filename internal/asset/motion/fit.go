package motion

import (
	"math"
	"slices"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
)

// These are how many grids are tried for a key before it is left as it is, in text and in binary.
const (
	mostDecimals = 5
	mostQuarters = 8
)

// unitSlack is how far the squared length of a rounded rotation may be from 1. The engine normalises the result, but it
// blends clips before that.
const unitSlack = 0.002

// A fit is one channel on its way to having fewer and shorter keys.
//
// Each step keeps a change only if the judge accepts the curve at every sample that the change affects. So the curve is
// acceptable at all times, or else still exact there.
type fit struct {
	*Channel
	// times are those of the samples, and exact has the true value at each.
	times, exact []float32
	// slack is the most that any number may ever be off. It holds where the judge sees nothing, such as under a scale of
	// 0, and so also when the game blends the clip with others.
	slack float64
	// grids are those that keys are rounded to, from the coarsest. binary says that the keys ship as float32, not as text.
	grids  []geometry.Grid
	binary bool
	// judge reports whether a value will do at a sample.
	judge func(sample int, value []float32) bool

	// keys are those that are kept so far, and value is scratch space.
	keys  []sampledKey
	value []float32
}

type sampledKey struct {
	key
	sample int
}

// run replaces the channel's curve. The channel itself always stays, with one key if it is constant: a clip needs it to
// undo what another clip did, and to count in a blend.
func (f *fit) run() {
	f.value = make([]float32, f.Size)
	f.grids = f.chooseGrids()
	if f.hold() {
		return
	}
	f.thin()
	f.round()
	curve := Curve{Interpolation: f.Interpolation, Size: f.Size}
	for _, kept := range f.keys {
		curve.Times = append(curve.Times, kept.time)
		curve.Values = append(curve.Values, kept.numbers...)
	}
	f.Curve = curve
}

// hold makes the curve one key, if one value will do throughout.
func (f *fit) hold() bool {
	holds := func(value []float32) bool {
		for sample := range f.times {
			if !f.accepts(sample, value) {
				return false
			}
		}
		return true
	}
	first := f.valueOf(f.key(0))
	if !f.isConstant() && !holds(first) {
		return false
	}
	f.Curve = constantCurve(f.shortest(first, holds))
	return true
}

// thin keeps the first and the last key, and from each kept key goes to the furthest that a single span can reach.
func (f *fit) thin() {
	all := make([]sampledKey, len(f.Times))
	for i, time := range f.Times {
		sample, _ := slices.BinarySearch(f.times, time)
		all[i] = sampledKey{key: f.key(i), sample: sample}
	}
	f.keys = []sampledKey{all[0]}
	for rest := all; len(rest) > 1; {
		rest = rest[f.furthest(rest):]
		f.keys = append(f.keys, rest[0])
	}
}

// furthest returns the position of a late key that one span reaches from the first. Its steps grow and then shrink, so
// that a long straight curve does not take quadratic time.
func (f *fit) furthest(keys []sampledKey) int {
	reaches := func(i int) bool { return i < len(keys) && f.spans(keys[0], keys[i]) }
	reached := 1
	step := 1
	for reaches(reached + step) {
		reached += step
		step *= 2
	}
	for step /= 2; step > 0; step /= 2 {
		if reaches(reached + step) {
			reached += step
		}
	}
	return reached
}

// round shortens the numbers of each key in turn.
func (f *fit) round() {
	for i := range f.keys {
		f.keys[i].numbers = f.shortest(f.keys[i].numbers, func(numbers []float32) bool {
			changed := f.keys[i]
			changed.numbers = numbers
			// The first and the last value hold to the ends of the clip.
			before := sampledKey{key: changed.key, sample: -1}
			after := sampledKey{key: changed.key, sample: len(f.times)}
			if i > 0 {
				before = f.keys[i-1]
			}
			if i+1 < len(f.keys) {
				after = f.keys[i+1]
			}
			return f.accepts(changed.sample, f.valueOf(changed.key)) && f.spans(before, changed) && f.spans(changed, after)
		})
	}
}

// chooseGrids returns grids whose numbers compress well in the form that they ship in.
func (f *fit) chooseGrids() []geometry.Grid {
	if f.binary {
		grids := make([]geometry.Grid, mostQuarters)
		for i := range grids {
			grids[i] = geometry.BinaryGrid(math.Ldexp(f.slack, 2-2*i))
		}
		return grids
	}
	grids := []geometry.Grid{geometry.DecimalGrid(10 * f.slack)}
	for len(grids) < mostDecimals {
		grids = append(grids, grids[len(grids)-1].Tenth())
	}
	return grids
}

// shortest returns the numbers of a key with the fewest digits that will do.
func (f *fit) shortest(numbers []float32, willDo func([]float32) bool) []float32 {
	rounded := make([]float32, len(numbers))
	for _, grid := range f.grids {
		for i, number := range numbers {
			rounded[i] = grid.Round(number)
		}
		if slices.Equal(rounded, numbers) || f.isWhole(rounded) && willDo(rounded) {
			return rounded
		}
	}
	return numbers
}

// isWhole is false of a rotation that rounding has made too long or too short.
func (f *fit) isWhole(numbers []float32) bool {
	if f.Property != model.Rotation {
		return true
	}
	// The value is in the middle, with or without tangents.
	value := numbers[(len(numbers)-f.Size)/2:][:f.Size]
	return math.Abs(dot(value, value)-1) <= unitSlack
}

// spans reports whether the samples between two keys are acceptable with no other key.
func (f *fit) spans(from, to sampledKey) bool {
	for sample := from.sample + 1; sample < to.sample; sample++ {
		f.between(from.key, to.key, f.times[sample], f.value)
		if !f.accepts(sample, f.value) {
			return false
		}
	}
	return true
}

func (f *fit) accepts(sample int, value []float32) bool {
	exact := f.exact[sample*f.Size:][:f.Size]
	// A rotation and its negative are the same.
	isNegated := f.Property == model.Rotation && dot(exact, value) < 0
	for i, number := range value {
		if isNegated {
			number = -number
		}
		if math.Abs(float64(number)-float64(exact[i])) > f.slack {
			return false
		}
	}
	return f.judge(sample, value)
}

// isConstant reports whether the curve has one value at all times.
func (c *Curve) isConstant() bool {
	size := c.keySize()
	isFlat := c.Interpolation != model.Cubic || largest(c.Values[:c.Size])+largest(c.Values[outTangent*c.Size:size]) == 0
	return isFlat && slices.Equal(c.Values[size:], c.Values[:len(c.Values)-size])
}

func constantCurve(value []float32) Curve {
	return Curve{Times: []float32{0}, Values: value, Interpolation: model.Straight, Size: len(value)}
}
