package model

// A Mesh is primitives that are drawn together.
type Mesh struct {
	Object
	Primitives []Primitive
	// Weights are those of the morph targets at rest. Any that are missing are 0.
	Weights []float32
	// Levels are drawn in its place when it is small on the screen, from the most detailed to the least.
	Levels []Level
}

// A Level is a level of detail.
type Level struct {
	Mesh int
	// Coverage is the share of the screen below which the level is drawn. A mesh's levels all have 0, for the engine's
	// choice, or else coverages that fall from below 1.
	Coverage float64
}

// MorphCount returns how many morph targets the mesh has.
func (m *Mesh) MorphCount() int {
	count := 0
	for i := range m.Primitives {
		count = max(count, m.Primitives[i].MorphCount)
	}
	return count
}

// Drawn returns the primitives that have something to draw.
func (m *Mesh) Drawn() []*Primitive {
	drawn := make([]*Primitive, 0, len(m.Primitives))
	for i := range m.Primitives {
		if m.Primitives[i].CornerCount > 0 {
			drawn = append(drawn, &m.Primitives[i])
		}
	}
	return drawn
}

// A Topology is what a primitive lists. Its value is the number of corners of one element.
type Topology int

// The topologies. A reader turns loops, strips, fans and polygons into these.
const (
	Points Topology = iota + 1
	Lines
	Triangles
)

// A Primitive is geometry of one topology and one material.
type Primitive struct {
	// Label is how a diagnostic names the primitive.
	Label    string
	Topology Topology
	Material int

	// VertexCount and CornerCount are about what Load will give. CornerCount is 0 if there is nothing to draw, and
	// Load must then not be called.
	VertexCount, CornerCount int
	AttributeCount           int
	MorphCount               int
	Indexed                  bool
	Colored                  bool
	Skinned                  bool

	// Load reads the geometry, and reports its harmless faults to the log.
	Load func(want Selection, log *Log) (*Geometry, error)
}

// A Selection names the parts of a geometry that are worth reading, besides positions, normals and tangents.
type Selection struct {
	// UVSets are the numbers of the sets of texture coordinates, in the order wanted.
	UVSets []int
	Colors bool
	Skin   bool
	// Morphs are the numbers of the morph targets, in the order wanted.
	Morphs []int
}

// A Geometry is vertices, as one flat list for each attribute. A list that is nil is absent.
type Geometry struct {
	Count int
	// Positions and Normals have three numbers for each vertex.
	Positions, Normals []float32
	// Tangents have four numbers, of which the last is the handedness.
	Tangents []float32
	// UVs are the sets of texture coordinates. They follow the Selection.
	UVs [][]float32
	// Colors are linear RGBA.
	Colors []float32

	// Joints and Weights have the same number of influences for every vertex: four, or a multiple of four. A joint is
	// a position in the Joints of a Skin. It need not be in range, and the weights need not sum to 1.
	Joints  []uint16
	Weights []float32

	// Morphs follow the Selection.
	Morphs []Morph

	// Indices list whole elements, and are below Count. They are nil if the vertices are drawn in order.
	Indices []uint32

	// Fixed says that the author laid the vertices out for the engine, as a script does, and may refer to them by
	// their numbers elsewhere. They then keep their numbers and their set of attributes.
	Fixed bool
}

// UV returns a set of texture coordinates, or nil.
func (g *Geometry) UV(set int) []float32 {
	if set >= len(g.UVs) {
		return nil
	}
	return g.UVs[set]
}

// A Morph is how a morph target moves the vertices at full weight. Each list has three numbers a vertex, or is nil.
type Morph struct {
	Positions, Normals, Tangents []float32
}
