package fbx

// This file shapes a curve between two cubic keys. A file stores the slopes that an animator has set by hand, and
// leaves the others to be worked out from the neighbouring keys.

import "math"

// plainWeight is the share of a segment that a tangent reaches over, unless it is weighted.
const plainWeight = 1.0 / 3

// cubic returns the value at a share of the time from a key to the next.
func (c *curve) cubic(key int, share float64) float64 {
	span := c.times[key+1] - c.times[key]
	leaving, arriving := c.styles[key].weights()
	if leaving != plainWeight || arriving != plainWeight {
		share = solveBezier(leaving, 1-arriving, share)
	}
	start, end := c.value(key), c.value(key+1)
	second := start + times(c.slope(key, key), times(span, leaving))
	third := end - times(c.slope(key+1, key), times(span, arriving))
	return bezier(start, second, third, end, share)
}

func bezier(a, b, c, d, t float64) float64 {
	a, b, c = mix(a, b, t), mix(b, c, t), mix(c, d, t)
	return mix(mix(a, b, t), mix(b, c, t), t)
}

// solveBezier returns where a rising curve from 0 to 1, with the given inner points, has a value.
func solveBezier(second, third, value float64) float64 {
	const halvings = 30
	low, high := 0.0, 1.0
	for range halvings {
		if middle := mix(low, high, 0.5); bezier(0, second, third, 1, middle) < value {
			low = middle
		} else {
			high = middle
		}
	}
	return high
}

// weights returns those of the tangents at the two ends of the key's segment.
func (s *style) weights() (leaving, arriving float64) {
	const full = 9999
	packed := math.Float32bits(s.data[2])
	leaving, arriving = plainWeight, plainWeight
	if s.has(flagWeighted) {
		leaving = float64(packed&0xffff) / full
	}
	if s.has(flagNextWeighted) {
		arriving = float64(packed>>16) / full
	}
	return leaving, arriving
}

// chord returns the slope of the straight line between two keys.
func (c *curve) chord(from, to int) float64 {
	if c.times[from] == c.times[to] {
		return 0
	}
	return (c.value(to) - c.value(from)) / (c.times[to] - c.times[from])
}

// slope returns that of a key, on the side of the segment that starts at another key, or at the same.
func (c *curve) slope(key, segment int) float64 {
	switch how := c.styles[key]; {
	case how.has(flagCubic) && how.has(flagTCB):
		return c.tcbSlope(key, key == segment)
	case how.has(flagCubic) && how.has(flagAuto) && !how.has(flagUser):
		return c.autoSlope(key)
	}
	if stored := float64(c.styles[segment].data[key-segment]); isFinite(stored) {
		return stored
	}
	return 0
}

// endSlope returns the slope at the first or the last key of a curve with several.
func (c *curve) endSlope(key int) float64 {
	segment := max(key-1, 0)
	switch how := c.styles[segment]; {
	case how.has(flagConstant):
		return 0
	case how.has(flagCubic):
		return c.slope(key, segment)
	}
	return c.chord(segment, segment+1)
}

func (c *curve) neighbours(key int) (previous, next int) {
	return max(key-1, 0), min(key+1, len(c.times)-1)
}

func (c *curve) autoSlope(key int) float64 {
	how := c.styles[key]
	previous, next := c.neighbours(key)
	before, after := c.chord(previous, key), c.chord(key, next)
	isBesideEqual := previous != key && before == 0 || next != key && after == 0
	if how.has(flagClamp) && isBesideEqual {
		return 0
	}
	slope := c.chord(previous, next)
	if !how.has(flagTimeIndependent) && previous != key && next != key {
		share := (c.times[key] - c.times[previous]) / (c.times[next] - c.times[previous])
		slope = mix(slope, mix(before, after, share), 0.5)
	}
	if !how.has(flagNoOvershoot) {
		return slope
	}
	if times(before, after) <= 0 {
		return 0
	}
	steepest := min(math.Abs(before), math.Abs(after)) / plainWeight
	return math.Copysign(min(math.Abs(slope), steepest), slope)
}

// tcbSlope is that of Kochanek and Bartels.
func (c *curve) tcbSlope(key int, leaving bool) float64 {
	data := c.styles[key].data
	tension, continuity, bias := float64(data[0]), float64(data[1]), float64(data[2])
	if !leaving {
		continuity = -continuity
	}
	previous, next := c.neighbours(key)
	before := times(c.value(key)-c.value(previous), times(1+continuity, 1+bias))
	after := times(c.value(next)-c.value(key), times(1-continuity, 1-bias))
	return times(1-tension, before+after) / (c.times[next] - c.times[previous])
}
