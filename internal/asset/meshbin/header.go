package meshbin

// headerV2 starts a file of version 2.
type headerV2 struct {
	Version, UVSets               uint32
	FloatsPerVertex, VertexFloats uint32
	IndexCount, IndexWidth        uint32
	FactBytes                     uint32
}

// headerV4 starts a file of version 4 or later.
type headerV4 struct {
	Version, LayoutVersion             uint32
	Mask                               Mask
	Stride, VertexCount, VertexBytes   uint32
	IndexCount, IndexWidth, IndexBytes uint32
	FactBytes, MorphBytes, _           uint32
	// LayoutDigest is text, padded with zeros.
	LayoutDigest [32]byte
}

// The sizes of the two headers.
const (
	headerV2Bytes = 28
	headerV4Bytes = 80
)

// layoutVersion is the only one that the loaders know.
const layoutVersion = 1

// sections are the sizes of the parts of a file, in their order.
type sections struct {
	version                int
	mask                   Mask
	headerBytes            int
	vertexBytes            int
	morphBytes             int
	indexCount, indexWidth int
	factBytes              int
}

func (s sections) vertexCount() int { return s.vertexBytes / s.mask.Stride() }
func (s sections) indicesAt() int   { return s.headerBytes + s.vertexBytes + s.morphBytes }
func (s sections) factsAt() int     { return s.indicesAt() + s.indexCount*s.indexWidth }
func (s sections) end() int         { return s.factsAt() + s.factBytes }

func (s sections) headerV2() *headerV2 {
	return &headerV2{
		Version:         StudioVersion,
		UVSets:          uint32(s.mask.uvSets()),
		FloatsPerVertex: uint32(s.mask.Stride() / 4),
		VertexFloats:    uint32(s.vertexBytes / 4),
		IndexCount:      uint32(s.indexCount),
		IndexWidth:      uint32(s.indexWidth),
		FactBytes:       uint32(s.factBytes),
	}
}

func (s sections) headerV4() *headerV4 {
	header := &headerV4{
		Version:       uint32(s.version),
		LayoutVersion: layoutVersion,
		Mask:          s.mask,
		Stride:        uint32(s.mask.Stride()),
		VertexCount:   uint32(s.vertexCount()),
		VertexBytes:   uint32(s.vertexBytes),
		IndexCount:    uint32(s.indexCount),
		IndexWidth:    uint32(s.indexWidth),
		IndexBytes:    uint32(s.indexCount * s.indexWidth),
		FactBytes:     uint32(s.factBytes),
		MorphBytes:    uint32(s.morphBytes),
	}
	copy(header.LayoutDigest[:], s.mask.digest(s.version))
	return header
}
