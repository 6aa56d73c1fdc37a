package meshbin

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
)

const (
	headerV2 = 28
	headerV4 = 80
)

var errShort = errors.New("a file shorter than its header says")

// Counts are the sizes that a mesh's JSON must agree with.
type Counts struct {
	Vertices, Indices, LargestIndex int
}

// A File is a mesh binary in its parts, which share its memory.
type File struct {
	Counts
	Mask                           Mask
	VertexBytes, IndexBytes, Facts []byte
}

// Version returns a mesh binary's version, or 0 if it is too short to have one.
func Version(data []byte) int {
	if len(data) < 4 {
		return 0
	}
	return word(data, 0)
}

func word(data []byte, offset int) int { return int(binary.LittleEndian.Uint32(data[offset:])) }

// sections locates the parts of a mesh binary.
type sections struct {
	mask                          Mask
	start, vertexBytes, gap       int // gap is the morph data between vertices and indices
	indexCount, indexWidth, facts int
}

// Inspect checks the binary part of a mesh of version 2, 4 or 5.
func Inspect(data []byte) (file File, err error) {
	var s sections
	switch version := Version(data); {
	case version == 2 && len(data) >= headerV2:
		s, err = readV2(data)
	case (version == 4 || version == 5) && len(data) >= headerV4:
		s, err = readV4(data)
	default:
		err = fmt.Errorf("%d bytes of version %d, not a header of version 2, 4 or 5", len(data), version)
	}
	if err != nil {
		return file, err
	}
	if s.indexCount > 0 && s.indexWidth != 2 && s.indexWidth != 4 {
		return file, fmt.Errorf("an index width of %d", s.indexWidth)
	}
	if s.vertexBytes%s.mask.Stride() != 0 {
		return file, errors.New("vertex data that is no multiple of the stride")
	}
	indicesAt := s.start + s.vertexBytes + s.gap
	factsAt := indicesAt + s.indexCount*s.indexWidth
	if factsAt+s.facts > len(data) {
		return file, errShort
	}
	if !finite(data[s.start:s.start+s.vertexBytes], s.mask) {
		return file, errors.New("a vertex that is infinite or not a number")
	}
	counts := Counts{s.vertexBytes / s.mask.Stride(), s.indexCount, largestIndex(data[indicesAt:factsAt], s.indexWidth)}
	return File{counts, s.mask, data[s.start:][:s.vertexBytes], data[indicesAt:factsAt], data[factsAt:][:s.facts]}, nil
}

func readV2(data []byte) (sections, error) {
	uvSets, floats := word(data, 4), word(data, 8)
	if uvSets < 1 || uvSets > 8 {
		return sections{}, fmt.Errorf("%d UV sets", uvSets)
	}
	mask := Base | ExtraUVs(uvSets-1)
	if mask.Stride() != 4*floats {
		mask |= Skin
	}
	if mask.Stride() != 4*floats {
		return sections{}, fmt.Errorf("%d floats in a vertex with %d UV sets", floats, uvSets)
	}
	return sections{mask, headerV2, 4 * word(data, 12), 0, word(data, 16), word(data, 20), word(data, 24)}, nil
}

func readV4(data []byte) (sections, error) {
	s := sections{Mask(word(data, 8)), headerV4, word(data, 20), word(data, 40), word(data, 24), word(data, 28), word(data, 36)}
	switch stride, indexBytes := word(data, 12), word(data, 32); {
	case word(data, 4) != 1 || stride == 0 || stride != s.mask.Stride():
		return s, errors.New("a vertex layout that does not match its stride")
	case string(bytes.TrimRight(data[48:headerV4], "\x00")) != s.mask.digest():
		return s, errors.New("a wrong layout digest")
	case s.vertexBytes != word(data, 16)*stride || indexBytes != s.indexCount*s.indexWidth || s.indexCount == 0 && s.indexWidth != 0:
		return s, errors.New("byte counts that do not match the element counts")
	case len(data) != headerV4+s.vertexBytes+s.gap+indexBytes+s.facts:
		return s, errors.New("a file whose length differs from what its header says")
	}
	return s, nil
}

func finite(vertices []byte, mask Mask) bool {
	const exponent = 0x7f800000
	stride, joints := mask.Stride(), mask.Offset(SkinIndex)
	for i := 0; i+4 <= len(vertices); i += 4 {
		if binary.LittleEndian.Uint32(vertices[i:])&exponent != exponent {
			continue
		}
		if at := i % stride; mask&SkinIndex == 0 || at < joints || at >= joints+8 {
			return false
		}
	}
	return true
}

func largestIndex(indices []byte, width int) int {
	var largest uint32
	for ; width == 2 && len(indices) >= 2; indices = indices[2:] {
		largest = max(largest, uint32(binary.LittleEndian.Uint16(indices)))
	}
	for ; width == 4 && len(indices) >= 4; indices = indices[4:] {
		largest = max(largest, binary.LittleEndian.Uint32(indices))
	}
	return int(largest)
}
