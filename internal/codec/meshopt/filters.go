package meshopt

import (
	"encoding/binary"
	"fmt"
	"math"
)

func unfilter(data []byte, stride int, filter string) error {
	switch {
	case filter == "" || filter == "NONE":
	case filter == "OCTAHEDRAL" && (stride == 4 || stride == 8):
		eachVector(data, stride, octahedral)
	case filter == "QUATERNION" && stride == 8:
		eachVector(data, stride, quaternion)
	case filter == "EXPONENTIAL":
		for ; len(data) >= 4; data = data[4:] {
			packed := int32(binary.LittleEndian.Uint32(data))
			binary.LittleEndian.PutUint32(data, math.Float32bits(float32(math.Ldexp(float64(packed<<8>>8), int(packed>>24)))))
		}
	default:
		return fmt.Errorf("the filter %q on elements of %d bytes", filter, stride)
	}
	return nil
}

// eachVector rewrites elements of four signed integers. one is the integer that stands for 1.
func eachVector(data []byte, stride int, convert func(v [4]float64, one float64) [4]float64) {
	for ; len(data) >= stride; data = data[stride:] {
		var v [4]float64
		for i := range v {
			if v[i] = float64(int8(data[i])); stride == 8 {
				v[i] = float64(int16(binary.LittleEndian.Uint16(data[2*i:])))
			}
		}
		for i, value := range convert(v, float64(int(1)<<(2*stride-1)-1)) {
			if rounded := int16(math.Round(value)); stride == 8 {
				binary.LittleEndian.PutUint16(data[2*i:], uint16(rounded))
			} else {
				data[i] = byte(rounded)
			}
		}
	}
}

// octahedral unfolds a unit vector from two coordinates and their scale. The
// values are small integers, so the products are exact on any processor.
func octahedral(v [4]float64, one float64) [4]float64 {
	x, y, z := v[0], v[1], v[2]-math.Abs(v[0])-math.Abs(v[1])
	if z < 0 {
		x, y = x-math.Copysign(z, x), y-math.Copysign(z, y)
	}
	scale := one / max(math.Sqrt(x*x+y*y+z*z), 1)
	return [4]float64{x * scale, y * scale, z * scale, v[3]}
}

// quaternion restores the largest component, whose place is in the low bits of the scale.
func quaternion(v [4]float64, one float64) (q [4]float64) {
	largest, scale := int(v[3])&3, float64(int(v[3])|3)
	unit := one / (scale * math.Sqrt2)
	q[largest] = math.Sqrt(max(0, 2*scale*scale-v[0]*v[0]-v[1]*v[1]-v[2]*v[2])) * math.Abs(unit)
	for i := range 3 {
		q[(largest+1+i)&3] = min(max(v[i]*unit, -one), one)
	}
	return q
}
