package lm63

import (
	"encoding/binary"
	"math"
	"slices"
)

// A symmetry says how the measured horizontal angles stand for the whole circle.
type symmetry int

const (
	unknown      symmetry = iota
	axial                 // The light is the same all around.
	quadrants             // One quarter is mirrored into the other three.
	mirroredAt0           // One half is mirrored in the plane through 0° and 180°.
	mirroredAt90          // One half is mirrored in the plane through 90° and 270°.
	asymmetric            // The whole circle was measured.
)

func (d *Distribution) symmetry() symmetry {
	first, last := d.horizontal[0], d.horizontal[len(d.horizontal)-1]
	switch {
	case first == last:
		return axial
	case first == 0 && last == 90:
		return quadrants
	case first == 0 && last == 180:
		return mirroredAt0
	case first == 90 && last == 270:
		return mirroredAt90
	case first == 0 && last > 180:
		return asymmetric
	}
	return unknown
}

// A blend is a place between two measured angles, which it names by their positions.
type blend struct {
	before, after int
	share         float64 // the weight of after, from 0 to 1
}

// of interpolates the values at the two angles. The conversion keeps a processor from fusing product and sum.
func (b blend) of(before, after float64) float64 {
	return before + float64((after-before)*b.share)
}

// locate finds an angle that is within the measured ones.
func locate(angles []float64, angle float64) blend {
	after, exact := slices.BinarySearch(angles, angle)
	if exact {
		return blend{before: after, after: after}
	}
	before := after - 1
	share := (angle - angles[before]) / (angles[after] - angles[before])
	return blend{before: before, after: after, share: share}
}

// locateHorizontal finds any angle of the circle, by folding it into the part that was measured.
func (d *Distribution) locateHorizontal(angle float64) blend {
	switch d.symmetry() {
	case axial:
		return blend{}
	case quadrants:
		angle = 90 - math.Abs(90-math.Abs(180-angle))
	case mirroredAt0:
		angle = 180 - math.Abs(180-angle)
	case mirroredAt90:
		if angle < 90 {
			angle = 180 - angle
		} else if angle > 270 {
			angle = 540 - angle
		}
	default:
		// Many files stop one step short of 360°, so the gap blends back into the first angle.
		last := len(d.horizontal) - 1
		if end := d.horizontal[last]; angle > end {
			return blend{before: last, after: 0, share: (angle - end) / (360 - end)}
		}
	}
	return locate(d.horizontal, angle)
}

// intensity returns the candela at a vertical angle of one horizontal place. It is 0 where nothing was measured.
func (d *Distribution) intensity(around blend, verticalAngle float64) float64 {
	count := len(d.vertical)
	if verticalAngle < d.vertical[0] || verticalAngle > d.vertical[count-1] {
		return 0
	}
	planeBefore := d.candela[around.before*count:]
	planeAfter := d.candela[around.after*count:]
	up := locate(d.vertical, verticalAngle)
	lower := around.of(planeBefore[up.before], planeAfter[up.before])
	upper := around.of(planeBefore[up.after], planeAfter[up.after])
	return up.of(lower, upper)
}

// Table returns rows of little-endian binary16 intensities, with a peak of 1. The rows run from straight down to
// straight up, and the columns once around, from 0 to just short of 360°. Directions that were not measured are
// dark, and a table that would be all dark is an error.
func (d *Distribution) Table(columns, rows int) ([]byte, error) {
	values := make([]float64, columns*rows)
	for x := range columns {
		around := d.locateHorizontal(float64(360*x) / float64(columns))
		for y := range rows {
			values[y*columns+x] = d.intensity(around, float64(180*y)/float64(rows-1))
		}
	}
	peak := slices.Max(values)
	if peak == 0 {
		return nil, &Error{
			Expected: "light in some direction",
			Actual:   "only candela values of 0",
			Hint:     "export the file again",
		}
	}
	table := make([]byte, 0, 2*len(values))
	for _, value := range values {
		table = binary.LittleEndian.AppendUint16(table, binary16(value/peak))
	}
	return table, nil
}

// binary16 rounds a number from 0 to 1. A significand that rounds up carries into the exponent, as it should.
func binary16(value float64) uint16 {
	const significandBits, leastExponent = 10, -14
	exponent := max(math.Ilogb(value), leastExponent)
	significand := int(math.Round(math.Ldexp(value, significandBits-exponent)))
	return uint16((exponent-leastExponent)<<significandBits + significand)
}
