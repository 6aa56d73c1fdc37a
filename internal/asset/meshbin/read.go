package meshbin

import (
	"encoding/binary"
	"math"
	"slices"
)

// Split takes interleaved vertices apart.
func Split(vertices []byte, mask Mask) Part {
	stride := mask.Stride()
	part := Part{Count: len(vertices) / stride}
	for bit, attribute := range Attributes {
		if mask>>bit&1 == 0 {
			continue
		}
		for at := mask.Offset(1 << bit); at < part.Count*stride; at += stride {
			for field := vertices[at : at+attribute.Bytes]; len(field) > 0; field = field[4:] {
				if 1<<bit == SkinIndex {
					part.Joints = append(part.Joints, binary.LittleEndian.Uint16(field), binary.LittleEndian.Uint16(field[2:]))
				} else {
					part.Floats[bit] = append(part.Floats[bit], math.Float32frombits(binary.LittleEndian.Uint32(field)))
				}
			}
		}
	}
	return part
}

// Bounds returns the least x, y and z of the parts' positions, then the greatest. The first part needs a vertex.
func Bounds(parts ...Part) []float32 {
	first := parts[0].Floats[PositionAt][:3]
	box := slices.Concat(first, first)
	for i := range parts {
		for rest := parts[i].Floats[PositionAt][:3*parts[i].Count]; len(rest) >= 3; rest = rest[3:] {
			for axis, value := range rest[:3] {
				if value < box[axis] {
					box[axis] = value
				} else if value > box[3+axis] {
					box[3+axis] = value
				}
			}
		}
	}
	return box
}
