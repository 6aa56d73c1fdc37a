package meshbin

import (
	"encoding/binary"
	"math"

	"github.com/packcook/packcook/internal/codec/geometry"
)

// This file has the forms of vertices that versions 6 to 8 add.

// suits reports whether a version of the current target can have the mask.
func (m Mask) suits(version int) bool {
	format := m & (ByteWeights | ShortWeights)
	switch {
	case m >= 2*ShortWeights, m&Frame != 0 && m&Directions != 0:
		return false
	case format == ByteWeights|ShortWeights, format != 0 && m&(1<<WeightsAt) == 0:
		return false
	case version == StreamsVersion && !m.CanStream():
		return false
	}
	return version >= m.LeastVersion()
}

// streams are the blocks of StreamsVersion, in order. Each interleaves its own attributes of every vertex.
var streams = [...]Mask{Position, Directions | Frame, 1<<firstUVAt | ExtraUVs(MaxUVSets-1), Color}

// CanStream reports whether vertices can lie in streams: they are rigid, and have more than a position.
func (m Mask) CanStream() bool { return m&Position != 0 && m != Position && m&Skin == 0 }

// FromStreams interleaves vertices that lie in streams.
func FromStreams(data []byte, mask Mask) []byte {
	vertices := make([]byte, len(data))
	pairFields(vertices, data, mask, func(interleaved, streamed []byte) { copy(interleaved, streamed) })
	return vertices
}

func toStreams(vertices []byte, mask Mask) []byte {
	data := make([]byte, len(vertices))
	pairFields(vertices, data, mask, func(interleaved, streamed []byte) { copy(streamed, interleaved) })
	return data
}

// pairFields visits each field of each vertex, where it lies in both arrangements.
func pairFields(vertices, data []byte, mask Mask, visit func(interleaved, streamed []byte)) {
	stride := mask.Stride()
	count := len(vertices) / stride
	for _, stream := range streams {
		stream &= mask
		step := stream.Stride()
		for at, attribute := range stream.All() {
			inVertex, inStream := mask.offset(at), stream.offset(at)
			for i := range count {
				visit(vertices[i*stride+inVertex:][:attribute.Bytes], data[i*step+inStream:][:attribute.Bytes])
			}
		}
		data = data[count*step:]
	}
}

// Unpacked returns the file's vertices in the form of CurrentVersion, both taken apart and interleaved.
func (f *File) Unpacked() (part Part, vertices []byte) {
	part = Split(f.VertexBytes, f.Mask)
	if f.Mask.LeastVersion() == CurrentVersion {
		return part, f.VertexBytes
	}
	if part.Frames != nil {
		part.Floats[NormalAt], part.Floats[TangentAt] = UnpackFrames(part.Frames)
		part.Frames = nil
	}
	mask := part.Mask()
	vertices = make([]byte, part.Count*mask.Stride())
	part.interleave(vertices, mask)
	return part, vertices
}

// AppendSmallWeights decodes weights of one or two bytes each.
func AppendSmallWeights(weights []float32, data []byte, width int) []float32 {
	for ; len(data) >= width; data = data[width:] {
		if width == 1 {
			weights = append(weights, float32(data[0])/math.MaxUint8)
		} else {
			weights = append(weights, float32(binary.LittleEndian.Uint16(data))/math.MaxUint16)
		}
	}
	return weights
}

// putSmallWeights writes groups of four weights of one or two bytes each, stride bytes apart.
func putSmallWeights(data []byte, weights []float32, width, stride int) {
	for i, weight := range weights {
		field := data[i/4*stride+i%4*width:]
		if width == 1 {
			field[0] = uint8(math.Round(float64(weight) * math.MaxUint8))
		} else {
			binary.LittleEndian.PutUint16(field, uint16(math.Round(float64(weight)*math.MaxUint16)))
		}
	}
}

// UnpackFrames returns the normals and the tangents that some frames stand for.
//
// A frame has a normal in its lowest 22 bits, as a point of an unfolded octahedron. The next 9 bits say how far round
// the normal the tangent lies, and the last is its handedness.
func UnpackFrames(frames []uint32) (normals, tangents []float32) {
	for _, frame := range frames {
		normal := fromOctahedron(frame&2047, frame>>11&2047)
		tangent := aroundNormal(normal, frame>>22&511)
		handedness := 1 - 2*int(frame>>31)
		normals = append(normals, normal.X, normal.Y, normal.Z)
		tangents = append(tangents, tangent.X, tangent.Y, tangent.Z, float32(handedness))
	}
	return normals, tangents
}

func fromOctahedron(u, v uint32) geometry.Vector {
	const whole = 2047
	x := float64(2*int(u) - whole)
	y := float64(2*int(v) - whole)
	z := whole - math.Abs(x) - math.Abs(y)
	if z < 0 {
		x, y = math.Copysign(whole-math.Abs(y), x), math.Copysign(whole-math.Abs(x), y)
	}
	return geometry.Vector{X: float32(x), Y: float32(y), Z: float32(z)}.Unit()
}

// aroundNormal returns the direction that lies some 512ths of the way round a diamond across the normal.
func aroundNormal(normal geometry.Vector, steps uint32) geometry.Vector {
	const side = 128
	along := math.Abs(float64(int(steps)-2*side)) - side
	across := side - math.Abs(along)
	if steps > 2*side {
		across = -across
	}
	sign := float32(1)
	if normal.Z < 0 {
		sign = -1
	}
	// The axes of the diamond are where X and Y go when the nearer pole is turned onto the normal.
	halfway := normal.Add(geometry.Vector{Z: sign}).Scale(1 / (sign + normal.Z))
	first := geometry.Vector{X: 1}.Sub(halfway.Scale(float32(sign * normal.X)))
	second := geometry.Vector{Y: sign}.Sub(halfway.Scale(normal.Y))
	return first.Scale(float32(along)).Add(second.Scale(float32(across))).Unit()
}
