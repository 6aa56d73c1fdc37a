package mesh

import (
	"slices"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
)

// addNormals gives flat normals to triangles that have none, and to their morph targets. Points and lines face up.
func (p *primitive) addNormals() {
	if p.Normals != nil {
		return
	}
	if p.topology != model.Triangles {
		p.Normals = slices.Repeat([]float32{0, 1, 0}, p.Count)
		return
	}
	// Faces that share a plane at rest may not once they move, so each gets vertices of its own.
	if len(p.Morphs) > 0 && p.Indices != nil {
		p.renumber(nil, p.Indices)
	}
	normals := geometry.FlatNormals(p.Positions, p.corners())
	if p.Indices != nil {
		indices, vertexOf, cornerOf := geometry.Split(p.Indices, p.Count, normals)
		if len(vertexOf) > p.Count {
			p.renumber(indices, vertexOf)
		}
		normals = geometry.Gather(normals, 1, cornerOf)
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
