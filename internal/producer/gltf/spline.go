package gltf

import "math"

const (
	// splineTolerance is how far a resampled curve may stray, as a share of how far it moves between two keys.
	splineTolerance = 1e-3
	maxSplineSteps  = 64 // between two keys
)

// linear resamples a cubic spline, with as many steps between each two keys as it bends.
func (c curve) linear() curve {
	part := func(key, which, i int) float64 { return float64(c.Output[(3*key+which)*c.size+i]) }
	// coefficients gives a segment's polynomial in s from 0 to 1, constant term first.
	coefficients := func(key, i int) [4]float64 {
		span := float64(c.Input[key+1] - c.Input[key])
		from, to, leave, arrive := part(key, 1, i), part(key+1, 1, i), float64(span*part(key, 2, i)), float64(span*part(key+1, 0, i))
		return [4]float64{from, leave, float64(3*(to-from)) - leave - leave - arrive, (from - to) + (from - to) + leave + arrive}
	}
	result := curve{Interpolation: "LINEAR", size: c.size}
	last := len(c.Input) - 1
	for key := range last {
		bend, extent := 0.0, 0.0
		for i := range c.size {
			k := coefficients(key, i)
			bend = max(bend, math.Abs(k[2]), math.Abs(k[2]+float64(3*k[3])))
			extent = max(extent, math.Abs(k[1]), math.Abs(k[1]+k[2]+k[3]), math.Abs(k[3]))
		}
		steps := 1
		if extent > 0 { // a chord of length h strays by at most bend·h²/4
			steps = int(min(max(math.Ceil(math.Sqrt(bend/(4*splineTolerance*extent))), 1), maxSplineSteps))
		}
		for step := range steps {
			s := float64(step) / float64(steps)
			time := c.Input[key] + float32(s*float64(c.Input[key+1]-c.Input[key]))
			if step > 0 && (time <= result.Input[len(result.Input)-1] || time >= c.Input[key+1]) {
				continue
			}
			result.Input = append(result.Input, time)
			for i := range c.size {
				k := coefficients(key, i)
				result.Output = append(result.Output, float32(k[0]+float64(s*(k[1]+float64(s*(k[2]+float64(s*k[3])))))))
			}
		}
	}
	result.Input = append(result.Input, c.Input[last])
	result.Output = append(result.Output, c.Output[(3*last+1)*c.size:][:c.size]...)
	return result
}
