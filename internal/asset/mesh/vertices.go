package mesh

import (
	"slices"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
)

// corners returns the vertex of each corner, in drawing order.
func (p *primitive) corners() []uint32 {
	if p.Indices == nil {
		return geometry.Sequence(p.Count)
	}
	return p.Indices
}

// renumber gives the primitive new indices, and new vertices that are copies of the old ones in vertexOf.
// Every step that splits, joins or reorders vertices ends here, so that no attribute is left behind.
func (p *primitive) renumber(indices, vertexOf []uint32) {
	renumbered := &model.Geometry{
		Count:     len(vertexOf),
		Indices:   indices,
		Positions: geometry.Gather(p.Positions, 3, vertexOf),
		Normals:   geometry.Gather(p.Normals, 3, vertexOf),
		Tangents:  geometry.Gather(p.Tangents, 4, vertexOf),
		Colors:    geometry.Gather(p.Colors, 4, vertexOf),
		Joints:    geometry.Gather(p.Joints, maxInfluences, vertexOf),
		Weights:   geometry.Gather(p.Weights, maxInfluences, vertexOf),
	}
	for _, set := range p.UVs {
		renumbered.UVs = append(renumbered.UVs, geometry.Gather(set, 2, vertexOf))
	}
	for _, morph := range p.Morphs {
		renumbered.Morphs = append(renumbered.Morphs, model.Morph{
			Positions: geometry.Gather(morph.Positions, 3, vertexOf),
			Normals:   geometry.Gather(morph.Normals, 3, vertexOf),
			Tangents:  geometry.Gather(morph.Tangents, 3, vertexOf),
		})
	}
	p.Geometry = renumbered
}

// dropUnusedVertices removes those that no index names. The loaders refuse them at the end of a mesh.
func (p *primitive) dropUnusedVertices() {
	if p.Indices == nil {
		return
	}
	if indices, vertexOf := geometry.Compact(p.Indices, p.Count); vertexOf != nil {
		p.renumber(indices, vertexOf)
	}
}

// completeFixed does for Fixed vertices what can be done without renumbering them. Attributes that are missing get
// the engine's own defaults.
func (p *primitive) completeFixed() {
	if len(p.Indices) > 0 {
		p.Count = int(slices.Max(p.Indices)) + 1
	}
	if p.Normals == nil {
		p.Normals = slices.Repeat([]float32{0, 1, 0}, p.Count)
	}
	if p.Tangents == nil {
		p.Tangents = slices.Repeat([]float32{1, 0, 0, 1}, p.Count)
	}
}
