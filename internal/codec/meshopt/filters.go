package meshopt

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"slices"
)

// unfilter undoes a filter in place.
func unfilter(data []byte, stride int, filter string) error {
	switch {
	case filter == "" || filter == "NONE":
	case filter == "OCTAHEDRAL" && stride == 4:
		rewriteBytes(data, octahedral)
	case filter == "OCTAHEDRAL" && stride == 8:
		rewriteShorts(data, octahedral)
	case filter == "QUATERNION" && stride == 8:
		rewriteShorts(data, quaternion)
	case filter == "COLOR" && (stride == 4 || stride == 8):
		colors(data, stride/4)
	case filter == "EXPONENTIAL":
		exponential(data)
	default:
		return fmt.Errorf("the filter %q on elements of %d bytes", filter, stride)
	}
	return nil
}

// exponential makes floats of words that hold a signed exponent of 8 bits above a signed mantissa of 24.
func exponential(data []byte) {
	for word := range slices.Chunk(data, 4) {
		packed := int32(binary.LittleEndian.Uint32(word))
		mantissa := packed << 8 >> 8
		value := math.Ldexp(float64(mantissa), int(packed>>24))
		binary.LittleEndian.PutUint32(word, math.Float32bits(float32(value)))
	}
}

// colors makes RGBA of YCoCg and alpha, which have width bytes each. The top set bit of alpha gives their scale.
func colors(data []byte, width int) {
	for element := range slices.Chunk(data, 4*width) {
		unsigned := func(i int) int { return int(wordOf(element[i*width:][:width])) }
		signed := func(i int) int { return unsigned(i) - unsigned(i)>>(8*width-1)<<(8*width) }
		luma, orange, green, alpha := unsigned(0), signed(1), signed(2), unsigned(3)
		one := 1<<bits.Len(uint(alpha|1)) - 1
		alpha = (alpha<<1 | alpha&1) & one
		for i, value := range [4]int{luma + orange - green, luma + green, luma - orange - green, alpha} {
			scaled := (min(max(value, 0), one)*(1<<(8*width)-1) + one/2) / one
			putWord(element[i*width:][:width], uint32(scaled))
		}
	}
}

// A vectorFilter converts an element of four signed integers. one is the integer that stands for 1.
//
// The values are small integers, so their products are exact, and the same on any processor.
type vectorFilter func(v [4]float64, one float64) [4]float64

func rewriteBytes(data []byte, convert vectorFilter) {
	for element := range slices.Chunk(data, 4) {
		var v [4]float64
		for i := range v {
			v[i] = float64(int8(element[i]))
		}
		for i, value := range convert(v, math.MaxInt8) {
			element[i] = byte(int16(math.Round(value)))
		}
	}
}

func rewriteShorts(data []byte, convert vectorFilter) {
	for element := range slices.Chunk(data, 8) {
		var v [4]float64
		for i := range v {
			v[i] = float64(int16(binary.LittleEndian.Uint16(element[2*i:])))
		}
		for i, value := range convert(v, math.MaxInt16) {
			binary.LittleEndian.PutUint16(element[2*i:], uint16(int16(math.Round(value))))
		}
	}
}

// octahedral unfolds a unit vector from two coordinates and their scale. The fourth number passes through.
func octahedral(v [4]float64, one float64) [4]float64 {
	x, y := v[0], v[1]
	z := v[2] - math.Abs(x) - math.Abs(y)
	if z < 0 {
		x -= math.Copysign(z, x)
		y -= math.Copysign(z, y)
	}
	scale := one / max(math.Sqrt(x*x+y*y+z*z), 1)
	return [4]float64{x * scale, y * scale, z * scale, v[3]}
}

// quaternion restores the largest component. The fourth number is the scale, with that component's place in its two
// low bits.
func quaternion(v [4]float64, one float64) [4]float64 {
	largest := int(v[3]) & 3
	scale := float64(int(v[3]) | 3)
	unit := one / (scale * math.Sqrt2)
	var q [4]float64
	q[largest] = math.Sqrt(max(0, 2*scale*scale-v[0]*v[0]-v[1]*v[1]-v[2]*v[2])) * math.Abs(unit)
	for i := range 3 {
		q[(largest+1+i)%4] = min(max(v[i]*unit, -one), one)
	}
	return q
}
