package meshbin

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/packcook/packcook/internal/sys/bulk"
)

// MaxBytes is the most that the header's 32-bit counts can describe.
const MaxBytes = math.MaxUint32

// A Part is a run of vertices, with indices that count from its own first.
type Part struct {
	Count int
	// Floats holds each attribute as a flat list, by its position in Attributes.
	// One that the part lacks is written as zeros, or as white for the colour.
	Floats  [len(Attributes)][]float32
	Joints  []uint16
	Indices []uint32
}

// The positions in Attributes.
const (
	PositionAt = 0
	NormalAt   = 1
	TangentAt  = 3
	WeightsAt  = 5
	ColorAt    = 13
)

// MaxUVSets is how many sets of texture coordinates a vertex holds.
const MaxUVSets = 8

// UVAt returns the position in Attributes of a set of texture coordinates.
func UVAt(set int) int {
	if set == 0 {
		return 2
	}
	return 5 + set
}

// Write returns a mesh binary of version 2 or 4. facts is its JSON.
func Write(version int, mask Mask, parts []Part, facts []byte) []byte {
	vertices, indices, width, stride := 0, 0, 0, mask.Stride()
	for i := range parts {
		vertices, indices = vertices+parts[i].Count, indices+len(parts[i].Indices)
	}
	if indices > 0 && vertices > math.MaxUint16 {
		width = 4
	} else if indices > 0 {
		width = 2
	}
	header, digest, trailer := []int{4, 1, int(mask), stride, vertices, vertices * stride, indices, width, indices * width, len(facts), 0, 0}, mask.digest(), 0
	start := headerV4
	if version == 2 {
		uvSets := 1 + bits.OnesCount32(uint32(mask&ExtraUVs(MaxUVSets-1)))
		header, digest, start = []int{2, uvSets, stride / 4, vertices * stride / 4, indices, width, len(facts)}, "", headerV2
		trailer = vertices * (mask & Skin).Stride()
	}
	indicesAt := start + vertices*stride
	data := bulk.Bytes(indicesAt + indices*width + len(facts) + trailer)
	for i, value := range header {
		binary.LittleEndian.PutUint32(data[4*i:], uint32(value))
	}
	copy(data[4*len(header):], digest)
	first, rest := 0, data[indicesAt:]
	for i := range parts {
		parts[i].interleave(data[start+first*stride:], mask)
		rest = putIndices(rest, parts[i].Indices, uint32(first), width)
		first += parts[i].Count
	}
	if rest = rest[copy(rest, facts):]; trailer > 0 { // version 2 repeats the joints, then the weights
		joints, weights := rest, rest[8*vertices:]
		for vertex := range vertices {
			skin := data[start+vertex*stride+mask.Offset(Skin):]
			copy(joints[8*vertex:], skin[:8])
			copy(weights[16*vertex:], skin[8:24])
		}
	}
	return data
}

// interleave fills a run of vertices at a time, so that it stays in the processor's cache while each attribute goes in.
func (p *Part) interleave(data []byte, mask Mask) {
	const run = 512
	stride := mask.Stride()
	for first := 0; first < p.Count; first += run {
		count, block := min(run, p.Count-first), data[first*stride:]
		for bit, attribute := range Attributes {
			if mask>>bit&1 == 0 {
				continue
			}
			switch size := attribute.Bytes / 4; {
			case p.Floats[bit] != nil:
				putFloats(block, p.Floats[bit][first*size:][:count*size], size, stride)
			case 1<<bit == SkinIndex && p.Joints != nil:
				for i, joint := range p.Joints[4*first:][:4*count] {
					binary.LittleEndian.PutUint16(block[i/4*stride+i%4*2:], joint)
				}
			case 1<<bit == Color:
				for vertex := range count {
					putFloats(block[vertex*stride:], []float32{1, 1, 1, 1}, size, stride)
				}
			}
			block = block[attribute.Bytes:]
		}
	}
}

func putFloats(data []byte, values []float32, size, stride int) {
	for component := range size {
		for i, at := component, 4*component; i < len(values); i, at = i+size, at+stride {
			binary.LittleEndian.PutUint32(data[at:at+4], math.Float32bits(values[i]))
		}
	}
}

func putIndices(data []byte, indices []uint32, first uint32, width int) []byte {
	if width == 2 {
		for i, index := range indices {
			binary.LittleEndian.PutUint16(data[2*i:], uint16(first+index))
		}
	} else {
		for i, index := range indices {
			binary.LittleEndian.PutUint32(data[4*i:4*i+4], first+index)
		}
	}
	return data[width*len(indices):]
}
