package motion

import (
	"math"
	"slices"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
)

// A Curve is the keys of one channel, in the engine's form. Its lists may share the file's memory, so a step replaces
// those that it changes.
type Curve struct {
	Interpolation model.Interpolation `json:"interpolation"`
	// Times strictly increase, and there is at least one.
	Times  []float32 `json:"input"`
	Values []float32 `json:"output"`
	// Size is the numbers in one value.
	Size int `json:"-"`
}

// The three vectors of a cubic key.
const (
	inTangent = iota
	keyValue
	outTangent
	vectorsPerCubicKey
)

// KeepComponents leaves only some of the numbers of each value.
func (c *Curve) KeepComponents(kept []int) {
	values := make([]float32, 0, len(c.Values)/c.Size*len(kept))
	for value := range slices.Chunk(c.Values, c.Size) {
		for _, component := range kept {
			values = append(values, value[component])
		}
	}
	c.Values = values
	c.Size = len(kept)
}

// NormalizeRotations gives each quaternion length 1. The tangents of a spline have any length.
func (c *Curve) NormalizeRotations() {
	c.Values = slices.Clone(c.Values)
	for i := range len(c.Values) / 4 {
		if c.Interpolation != model.Cubic || i%vectorsPerCubicKey == keyValue {
			geometry.NormalizeRotation(c.Values[4*i:][:4])
		}
	}
}

const (
	// splineTolerance is how far a resampled curve may stray, as a share of how far it moves between two keys.
	splineTolerance = 1e-3
	// maxSplineSteps is the most that two keys are divided into.
	maxSplineSteps = 64
)

// A cubic is a polynomial over 0 to 1, with its constant term first.
type cubic [4]float64

func (k cubic) at(s float64) float64 {
	return k[0] + float64(s*(k[1]+float64(s*(k[2]+float64(s*k[3])))))
}

// hermite returns the polynomial of one component, from one key of a spline to the next.
func (c *Curve) hermite(first, second key, component int) cubic {
	span := float64(second.time - first.time)
	from := float64(first.numbers[keyValue*c.Size+component])
	to := float64(second.numbers[keyValue*c.Size+component])
	leave := float64(span * float64(first.numbers[outTangent*c.Size+component]))
	arrive := float64(span * float64(second.numbers[inTangent*c.Size+component]))
	return cubic{
		from,
		leave,
		float64(3*(to-from)) - leave - leave - arrive,
		(from - to) + (from - to) + leave + arrive,
	}
}

// stepsFor returns how many straight pieces follow a segment within the tolerance.
func stepsFor(components []cubic) int {
	var bend, extent float64
	for _, k := range components {
		bend = max(bend, math.Abs(k[2]), math.Abs(k[2]+float64(3*k[3])))
		extent = max(extent, math.Abs(k[1]), math.Abs(k[1]+k[2]+k[3]), math.Abs(k[3]))
	}
	if extent == 0 {
		return 1
	}
	// A chord of length h strays by at most bend·h²/4.
	steps := math.Ceil(math.Sqrt(bend / (4 * splineTolerance * extent)))
	return int(min(max(steps, 1), maxSplineSteps))
}

// Resampled turns a cubic spline into straight pieces, with as many between two keys as it bends there.
func (c *Curve) Resampled() Curve {
	result := Curve{Interpolation: model.Straight, Size: c.Size}
	components := make([]cubic, c.Size)
	last := len(c.Times) - 1
	for i := range last {
		for component := range components {
			components[component] = c.hermite(c.key(i), c.key(i+1), component)
		}
		start, end := c.Times[i], c.Times[i+1]
		steps := stepsFor(components)
		for step := range steps {
			s := float64(step) / float64(steps)
			time := start + float32(s*float64(end-start))
			// Between close keys, float32 may have no time for a step.
			if step > 0 && (time <= result.Times[len(result.Times)-1] || time >= end) {
				continue
			}
			result.Times = append(result.Times, time)
			for _, component := range components {
				result.Values = append(result.Values, float32(component.at(s)))
			}
		}
	}
	result.Times = append(result.Times, c.Times[last])
	result.Values = append(result.Values, c.valueOf(c.key(last))...)
	return result
}
