package meshbin

import (
	"encoding/binary"
	"math"
	"slices"
)

// A Part is a run of vertices, with indices that count from its own first. Its lists may be longer than Count needs.
type Part struct {
	Count int
	// Floats holds each attribute as a flat list, by its position in Attributes.
	// One that the part lacks is written as zeros, or as white for the colour.
	Floats  [len(Attributes)][]float32
	Joints  []uint16
	Frames  []uint32
	Indices []uint32
}

// Mask returns the attributes that the part has.
func (p *Part) Mask() Mask {
	var mask Mask
	for at, list := range p.Floats {
		if list != nil {
			mask |= 1 << at
		}
	}
	if p.Joints != nil {
		mask |= SkinIndex
	}
	return mask
}

// Split takes interleaved vertices apart. Weights of any format become floats.
func Split(vertices []byte, mask Mask) Part {
	stride := mask.Stride()
	part := Part{Count: len(vertices) / stride}
	for at, attribute := range mask.All() {
		offset := mask.offset(at)
		for vertex := range part.Count {
			part.appendField(at, vertices[vertex*stride+offset:][:attribute.Bytes])
		}
	}
	return part
}

// appendField decodes one attribute of one vertex.
func (p *Part) appendField(at int, field []byte) {
	switch {
	case at == JointsAt:
		for ; len(field) > 0; field = field[2:] {
			p.Joints = append(p.Joints, binary.LittleEndian.Uint16(field))
		}
	case at == FrameAt:
		p.Frames = append(p.Frames, binary.LittleEndian.Uint32(field))
	case len(field) < Attributes[at].Bytes:
		p.Floats[at] = AppendSmallWeights(p.Floats[at], field, len(field)/4)
	default:
		for ; len(field) > 0; field = field[4:] {
			p.Floats[at] = append(p.Floats[at], math.Float32frombits(binary.LittleEndian.Uint32(field)))
		}
	}
}

// Bounds returns the least x, y and z of the parts' positions, then the greatest. The first part needs a vertex.
func Bounds(parts ...Part) []float32 {
	first := parts[0].Floats[PositionAt][:3]
	box := slices.Concat(first, first)
	for i := range parts {
		positions := parts[i].Floats[PositionAt][:3*parts[i].Count]
		for ; len(positions) >= 3; positions = positions[3:] {
			for axis, value := range positions[:3] {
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
