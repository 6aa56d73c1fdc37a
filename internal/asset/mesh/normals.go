package mesh

import (
	"slices"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
)

// completeNormals leaves every vertex with a normal that has a direction.
func (p *primitive) completeNormals() {
	switch {
	case p.Normals != nil:
		p.repairNormals()
	case p.topology == model.Triangles && !p.Fixed:
		p.addFlatNormals()
	default:
		p.Normals = slices.Repeat(defaultNormal, p.Count)
	}
}

// triangles returns the corners of the primitive's triangles, of which points and lines have none.
func (p *primitive) triangles() []uint32 {
	if p.topology != model.Triangles {
		return nil
	}
	return p.corners()
}

// repairNormals replaces those of length 0, which a shader would turn into NaN, with that of the surface around them.
func (p *primitive) repairNormals() {
	var smooth []geometry.Vector
	for vertex := range uint32(p.Count) {
		if geometry.At(p.Normals, vertex).HasDirection() {
			continue
		}
		if smooth == nil {
			smooth = geometry.SmoothNormals(p.Positions, p.triangles())
			p.Normals = slices.Clone(p.Normals)
		}
		copy(p.Normals[3*int(vertex):], smooth[vertex].Slice())
	}
}

// addFlatNormals gives each corner the normal of its triangle, at rest and in each morph target.
func (p *primitive) addFlatNormals() {
	// Faces that share a plane at rest may not once they move, so each gets vertices of its own.
	if len(p.Morphs) > 0 && p.Indices != nil {
		p.renumber(nil, p.Indices)
	}
	normals := geometry.FlatNormals(p.Positions, p.corners())
	if p.Indices != nil {
		normals = geometry.Gather(normals, 1, splitBy(p, normals))
	}
	p.Normals = geometry.Flatten(normals)
	for i, morph := range p.Morphs {
		p.Morphs[i] = model.Morph{Positions: morph.Positions, Normals: p.flatNormalChanges(morph.Positions, normals)}
	}
}

// flatNormalChanges returns how the flat normals of unindexed triangles differ once the vertices have moved.
func (p *primitive) flatNormalChanges(moves []float32, atRest []geometry.Vector) []float32 {
	if moves == nil {
		return nil
	}
	moved := slices.Clone(p.Positions)
	for i := range moved {
		moved[i] += moves[i]
	}
	changes := geometry.FlatNormals(moved, p.corners())
	for i := range changes {
		changes[i] = changes[i].Sub(atRest[i])
	}
	return geometry.Flatten(changes)
}
