package meshbin

import (
	"encoding/binary"
	"math"

	"github.com/packcook/packcook/internal/sys/bulk"
)

// MaxBytes is the most that the header's 32-bit counts can describe.
const MaxBytes = math.MaxUint32

// Write returns a mesh binary. facts is its JSON, and morphs is nil before MorphDataVersion.
// For StudioVersion, the mask must have no gaps, no colour and only floats besides the joints.
func Write(version int, mask Mask, parts []Part, morphs, facts []byte) []byte {
	s := measure(mask, parts, facts)
	s.version = version
	s.morphBytes = len(morphs)
	var header any
	repeatedSkinBytes := 0
	if version == StudioVersion {
		s.headerBytes = headerV2Bytes
		header = s.headerV2()
		repeatedSkinBytes = s.vertexCount() * (mask & Skin).Stride()
	} else {
		s.headerBytes = headerV4Bytes
		header = s.headerV4()
	}
	data := bulk.Bytes(s.end() + repeatedSkinBytes)
	_, _ = binary.Encode(data, binary.LittleEndian, header) // A header has a fixed size, and data has room for it.

	vertices := data[s.headerBytes:][:s.vertexBytes]
	indices := data[s.indicesAt():]
	firstVertex := 0
	for i := range parts {
		part := &parts[i]
		part.interleave(vertices[firstVertex*mask.Stride():], mask)
		putIndices(indices, part.Indices, uint32(firstVertex), s.indexWidth)
		indices = indices[len(part.Indices)*s.indexWidth:]
		firstVertex += part.Count
	}
	if version == StreamsVersion {
		copy(vertices, toStreams(vertices, mask))
	}
	copy(data[s.headerBytes+s.vertexBytes:], morphs)
	copy(data[s.factsAt():], facts)
	if repeatedSkinBytes > 0 {
		repeatSkin(data[s.end():], vertices, mask)
	}
	return data
}

// measure returns the sizes of all but the header.
func measure(mask Mask, parts []Part, facts []byte) sections {
	s := sections{mask: mask, factBytes: len(facts)}
	for i := range parts {
		s.vertexBytes += parts[i].Count * mask.Stride()
		s.indexCount += len(parts[i].Indices)
	}
	switch {
	case s.indexCount == 0:
	case s.vertexCount() > math.MaxUint16:
		s.indexWidth = 4
	default:
		s.indexWidth = 2
	}
	return s
}

// repeatSkin copies the joints of all the vertices, and then their weights.
func repeatSkin(data, vertices []byte, mask Mask) {
	stride := mask.Stride()
	for at, attribute := range Skin.All() {
		for offset := mask.offset(at); offset < len(vertices); offset += stride {
			copied := copy(data, vertices[offset:][:attribute.Bytes])
			data = data[copied:]
		}
	}
}

// interleave fills a run of vertices at a time, so that the run stays in the processor's cache while each attribute
// goes in. data starts as zeros.
func (p *Part) interleave(data []byte, mask Mask) {
	const run = 512
	stride := mask.Stride()
	for first := 0; first < p.Count; first += run {
		count := min(run, p.Count-first)
		fields := data[first*stride:]
		for at, attribute := range mask.All() {
			size := attribute.Bytes / 4
			switch {
			case at == WeightsAt && attribute != Attributes[at]:
				putSmallWeights(fields, p.Floats[at][4*first:][:4*count], attribute.Bytes/4, stride)
			case at == FrameAt:
				for vertex, frame := range p.Frames[first:][:count] {
					binary.LittleEndian.PutUint32(fields[vertex*stride:], frame)
				}
			case p.Floats[at] != nil:
				putFloats(fields, p.Floats[at][first*size:][:count*size], size, stride)
			case at == JointsAt && p.Joints != nil:
				putJoints(fields, p.Joints[4*first:][:4*count], stride)
			case at == ColorAt:
				for vertex := range count {
					putFloats(fields[vertex*stride:], []float32{1, 1, 1, 1}, size, stride)
				}
			}
			fields = fields[attribute.Bytes:]
		}
	}
}

// putFloats writes groups of size values, stride bytes apart.
func putFloats(data []byte, values []float32, size, stride int) {
	for component := range size {
		offset := 4 * component
		for i := component; i < len(values); i += size {
			binary.LittleEndian.PutUint32(data[offset:offset+4], math.Float32bits(values[i]))
			offset += stride
		}
	}
}

// putJoints writes groups of four joints, stride bytes apart.
func putJoints(data []byte, joints []uint16, stride int) {
	for i, joint := range joints {
		binary.LittleEndian.PutUint16(data[i/4*stride+i%4*2:], joint)
	}
}

func putIndices(data []byte, indices []uint32, firstVertex uint32, width int) {
	if width == 2 {
		for i, index := range indices {
			binary.LittleEndian.PutUint16(data[2*i:], uint16(firstVertex+index))
		}
		return
	}
	for i, index := range indices {
		binary.LittleEndian.PutUint32(data[4*i:4*i+4], firstVertex+index)
	}
}
