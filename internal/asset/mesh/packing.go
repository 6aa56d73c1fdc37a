package mesh

import "github.com/packcook/packcook/internal/asset/meshbin"

// A Packing is a form of vertices that only later loaders of the current target read. A script that makes its mesh so
// has such a loader. The zero Packing is the form that all read.
type Packing struct {
	// Frames stand for the normals and the tangents, unless they are nil.
	Frames []uint32
	// Weights is meshbin.ByteWeights, meshbin.ShortWeights or 0.
	Weights meshbin.Mask
	// Streams asks for the attributes in separate blocks, which only a rigid mesh can have.
	Streams bool
}

// Pack changes the form of a mesh that was lowered from one primitive of Fixed vertices.
func (m *Lowered) Pack(packing Packing) {
	if packing.Frames != nil {
		m.mask = m.mask&^meshbin.Directions | meshbin.Frame
		m.parts[0].Frames = packing.Frames
	}
	m.mask |= packing.Weights
	m.version = m.mask.LeastVersion()
	if packing.Streams && m.mask.CanStream() {
		m.version = meshbin.StreamsVersion
	}
}

// HasMorphData reports whether the binary holds its morph targets outside its JSON.
func (m *Lowered) HasMorphData() bool { return m.version >= meshbin.MorphDataVersion }

// SetMorphs gives the morph targets to a binary that HasMorphData, and returns the morphTargetMasks of its JSON.
func (m *Lowered) SetMorphs(targets []meshbin.Morph) (masks []uint8) {
	m.morphData, masks = meshbin.JoinMorphs(targets)
	return masks
}
