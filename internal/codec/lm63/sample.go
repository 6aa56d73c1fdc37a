package lm63

import (
	"encoding/binary"
	"math"
	"slices"
)

// A symmetry says how the measured horizontal angles stand for the whole circle.
type symmetry int

const (
	unknown symmetry = iota
	axial
	quadrants
	mirroredAt0
	mirroredAt90
	asymmetric
)

func (d *Distribution) symmetry() symmetry {
	switch first, last := d.horizontal[0], d.horizontal[len(d.horizontal)-1]; {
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

// A blend is a place between two measured angles.
type blend struct {
	before, after int
	share         float64
}

func (b blend) of(before, after float64) float64 { return before + float64((after-before)*b.share) }

// locate finds an angle that is within the measured ones.
func locate(angles []float64, angle float64) blend {
	after, exact := slices.BinarySearch(angles, angle)
	if exact {
		return blend{after, after, 0}
	}
	return blend{after - 1, after, (angle - angles[after-1]) / (angles[after] - angles[after-1])}
}

func (d *Distribution) locateHorizontal(angle float64) blend {
	last := len(d.horizontal) - 1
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
		if end := d.horizontal[last]; angle > end { // many files stop one step short of 360
			return blend{last, 0, (angle - end) / (360 - end)}
		}
	}
	return locate(d.horizontal, angle)
}

// Table returns rows of little-endian binary16 intensities, with a peak of 1.
// The rows run from straight down to straight up, and the columns once around,
// from 0 to just short of 360°. Directions that were not measured are dark.
// The error, an *Error, is for a table that would be all dark.
func (d *Distribution) Table(columns, rows int) ([]byte, error) {
	values, count := make([]float64, columns*rows), len(d.vertical)
	for x := range columns {
		around := d.locateHorizontal(float64(360*x) / float64(columns))
		before, after := d.candela[around.before*count:], d.candela[around.after*count:]
		for y := range rows {
			if angle := float64(180*y) / float64(rows-1); d.vertical[0] <= angle && angle <= d.vertical[count-1] {
				up := locate(d.vertical, angle)
				values[y*columns+x] = up.of(around.of(before[up.before], after[up.before]), around.of(before[up.after], after[up.after]))
			}
		}
	}
	peak := slices.Max(values)
	if peak == 0 {
		return nil, &Error{0, "light in some direction", "only candela values of 0", "export the file again"}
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
	return uint16((exponent-leastExponent)<<significandBits + int(math.Round(math.Ldexp(value, significandBits-exponent))))
}
