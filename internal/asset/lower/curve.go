package lower

import (
	"math"
	"slices"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
)

// A curve is the keys of one channel, in the engine's form. Its lists may share the file's memory, so a step replaces
// those that it changes.
type curve struct {
	Times         []float32           `json:"input"`
	Values        []float32           `json:"output"`
	Interpolation model.Interpolation `json:"interpolation"`
	// size is the numbers in one value.
	size int
}

// The three vectors of a cubic key.
const (
	inTangent = iota
	keyValue
	outTangent
	vectorsPerCubicKey
)

// keepComponents leaves only some of the numbers of each value.
func (c *curve) keepComponents(kept []int) {
	values := make([]float32, 0, len(c.Values)/c.size*len(kept))
	for value := range slices.Chunk(c.Values, c.size) {
		for _, component := range kept {
			values = append(values, value[component])
		}
	}
	c.Values = values
	c.size = len(kept)
}

// normalizeRotations gives each quaternion length 1. The tangents of a spline have any length.
func (c *curve) normalizeRotations() {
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

// cubicVector returns one of the three vectors of a spline's key.
func (c *curve) cubicVector(key, which int) []float32 {
	return c.Values[(vectorsPerCubicKey*key+which)*c.size:][:c.size]
}

// segment fills in the polynomial of each component, from one key of a spline to the next.
func (c *curve) segment(key int, components []cubic) {
	span := float64(c.Times[key+1] - c.Times[key])
	for i := range components {
		from := float64(c.cubicVector(key, keyValue)[i])
		to := float64(c.cubicVector(key+1, keyValue)[i])
		leave := float64(span * float64(c.cubicVector(key, outTangent)[i]))
		arrive := float64(span * float64(c.cubicVector(key+1, inTangent)[i]))
		components[i] = cubic{
			from,
			leave,
			float64(3*(to-from)) - leave - leave - arrive,
			(from - to) + (from - to) + leave + arrive,
		}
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

// resampled turns a cubic spline into straight pieces, with as many between two keys as it bends there.
func (c *curve) resampled() *curve {
	result := &curve{Interpolation: model.Straight, size: c.size}
	components := make([]cubic, c.size)
	last := len(c.Times) - 1
	for key := range last {
		c.segment(key, components)
		start, end := c.Times[key], c.Times[key+1]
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
	result.Values = append(result.Values, c.cubicVector(last, keyValue)...)
	return result
}
