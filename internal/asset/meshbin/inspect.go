package meshbin

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Counts are the sizes that a mesh's JSON must agree with.
type Counts struct {
	Vertices, Indices, LargestIndex int
}

// A File is a mesh binary in its parts, which may share its memory. Its vertices are interleaved in every version.
type File struct {
	Counts
	Mask                                       Mask
	VertexBytes, MorphBytes, IndexBytes, Facts []byte
}

// Version returns a mesh binary's version, or 0 if it is too short to have one.
func Version(data []byte) int {
	if len(data) < 4 {
		return 0
	}
	return int(binary.LittleEndian.Uint32(data))
}

// Inspect checks the binary part of a mesh of any version. An error names what was found, as a noun phrase.
func Inspect(data []byte) (File, error) {
	s, err := readHeader(data)
	if err != nil {
		return File{}, err
	}
	switch {
	case s.indexCount > 0 && s.indexWidth != 2 && s.indexWidth != 4:
		return File{}, fmt.Errorf("an index width of %d", s.indexWidth)
	case s.vertexBytes%s.mask.Stride() != 0:
		return File{}, errors.New("vertex data that is no multiple of the stride")
	case s.end() > len(data):
		return File{}, errors.New("a file shorter than its header says")
	}
	file := File{
		Mask:        s.mask,
		VertexBytes: data[s.headerBytes:][:s.vertexBytes],
		MorphBytes:  data[s.headerBytes+s.vertexBytes : s.indicesAt()],
		IndexBytes:  data[s.indicesAt():s.factsAt()],
		Facts:       data[s.factsAt():s.end()],
	}
	if s.version == StreamsVersion {
		file.VertexBytes = FromStreams(file.VertexBytes, s.mask)
	}
	if !finite(file.VertexBytes, s.mask) {
		return File{}, errors.New("a vertex that is infinite or not a number")
	}
	file.Counts = Counts{
		Vertices:     s.vertexCount(),
		Indices:      s.indexCount,
		LargestIndex: largestIndex(file.IndexBytes, s.indexWidth),
	}
	return file, nil
}

func readHeader(data []byte) (sections, error) {
	version := Version(data)
	switch version {
	case StudioVersion:
		var header headerV2
		if _, err := binary.Decode(data, binary.LittleEndian, &header); err == nil {
			return header.sections()
		}
	case CurrentVersion, MorphDataVersion, FrameVersion, StreamsVersion, SmallWeightVersion:
		var header headerV4
		if _, err := binary.Decode(data, binary.LittleEndian, &header); err == nil {
			return header.sections(len(data))
		}
	}
	return sections{}, fmt.Errorf("%d bytes of version %d, not a header of version 2 or 4 to 8", len(data), version)
}

func (h *headerV2) sections() (sections, error) {
	if h.UVSets < 1 || h.UVSets > MaxUVSets {
		return sections{}, fmt.Errorf("%d UV sets", h.UVSets)
	}
	// Only the stride tells whether there is a skin.
	stride := 4 * int(h.FloatsPerVertex)
	mask := Base | ExtraUVs(int(h.UVSets)-1)
	if mask.Stride() != stride {
		mask |= Skin
	}
	if mask.Stride() != stride {
		return sections{}, fmt.Errorf("%d floats in a vertex with %d UV sets", h.FloatsPerVertex, h.UVSets)
	}
	return sections{
		mask:        mask,
		headerBytes: headerV2Bytes,
		vertexBytes: 4 * int(h.VertexFloats),
		indexCount:  int(h.IndexCount),
		indexWidth:  int(h.IndexWidth),
		factBytes:   int(h.FactBytes),
	}, nil
}

func (h *headerV4) sections(fileBytes int) (sections, error) {
	s := sections{
		version:     int(h.Version),
		mask:        h.Mask,
		headerBytes: headerV4Bytes,
		vertexBytes: int(h.VertexBytes),
		morphBytes:  int(h.MorphBytes),
		indexCount:  int(h.IndexCount),
		indexWidth:  int(h.IndexWidth),
		factBytes:   int(h.FactBytes),
	}
	stride := int(h.Stride)
	verticesAgree := s.vertexBytes == int(h.VertexCount)*stride
	indicesAgree := int(h.IndexBytes) == s.indexCount*s.indexWidth && (s.indexCount > 0 || s.indexWidth == 0)
	switch {
	case h.LayoutVersion != layoutVersion || stride == 0 || stride != s.mask.Stride():
		return s, errors.New("a vertex layout that does not match its stride")
	case !s.mask.suits(s.version) || s.version == StreamsVersion && s.morphBytes > 0:
		return s, fmt.Errorf("a vertex layout that version %d cannot have", s.version)
	case string(bytes.TrimRight(h.LayoutDigest[:], "\x00")) != s.mask.digest(s.version):
		return s, errors.New("a wrong layout digest")
	case !verticesAgree || !indicesAgree:
		return s, errors.New("byte counts that do not match the element counts")
	case fileBytes != s.end():
		return s, errors.New("a file whose length differs from what its header says")
	}
	return s, nil
}

// finite reports whether all the floats of the vertices are. Their other fields may have any bits.
func finite(vertices []byte, mask Mask) bool {
	const exponent = 0x7f800000
	stride := mask.Stride()
	var isFloat []bool
	for _, attribute := range mask.All() {
		isFloat = append(isFloat, slices.Repeat([]bool{strings.HasPrefix(attribute.Format, "float")}, attribute.Bytes/4)...)
	}
	for i := 0; i+4 <= len(vertices); i += 4 {
		if binary.LittleEndian.Uint32(vertices[i:])&exponent == exponent && isFloat[i%stride/4] {
			return false
		}
	}
	return true
}

func largestIndex(indices []byte, width int) int {
	var largest uint32
	switch width {
	case 2:
		for ; len(indices) >= 2; indices = indices[2:] {
			largest = max(largest, uint32(binary.LittleEndian.Uint16(indices)))
		}
	case 4:
		for ; len(indices) >= 4; indices = indices[4:] {
			largest = max(largest, binary.LittleEndian.Uint32(indices))
		}
	}
	return int(largest)
}
