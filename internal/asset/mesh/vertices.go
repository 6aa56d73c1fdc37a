package mesh

import (
	"slices"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
)

// corners returns the vertex of each corner, in drawing order.
func (p *primitive) corners() []uint32 {
	if len(p.Indices) == 0 {
		return geometry.Sequence(p.Count)
	}
	return p.Indices
}

// renumber gives the primitive new indices, and new vertices that are copies of the old ones in vertexOf.
// Every step that splits, joins or reorders vertices ends here, so that no attribute is left behind.
func (p *primitive) renumber(indices, vertexOf []uint32) {
	influences := len(p.Joints) / p.Count
	renumbered := &model.Geometry{
		Fixed:     p.Fixed,
		Count:     len(vertexOf),
		Indices:   indices,
		Positions: geometry.Gather(p.Positions, 3, vertexOf),
		Normals:   geometry.Gather(p.Normals, 3, vertexOf),
		Tangents:  geometry.Gather(p.Tangents, 4, vertexOf),
		Colors:    geometry.Gather(p.Colors, 4, vertexOf),
		Joints:    geometry.Gather(p.Joints, influences, vertexOf),
		Weights:   geometry.Gather(p.Weights, influences, vertexOf),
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

// splitBy copies the vertices whose corners differ, and returns a corner of each vertex that there then is.
func splitBy[T comparable](p *primitive, ofCorners []T) (cornerOf []uint32) {
	indices, vertexOf, cornerOf := geometry.Split(p.corners(), p.Count, ofCorners)
	if len(vertexOf) > p.Count {
		p.renumber(indices, vertexOf)
	}
	return cornerOf
}

// dropUnusedVertices removes those that no index names. The loaders refuse them at the end of a mesh, and only there
// can Fixed ones go.
func (p *primitive) dropUnusedVertices() {
	if len(p.Indices) == 0 {
		return
	}
	if p.Fixed {
		if count := int(slices.Max(p.Indices)) + 1; count < p.Count {
			p.renumber(p.Indices, geometry.Sequence(count))
		}
		return
	}
	if indices, vertexOf := geometry.Compact(p.Indices, p.Count); vertexOf != nil {
		p.renumber(indices, vertexOf)
	}
}

// mirror reflects the primitive in X. A reflection reverses both the winding and the handedness, so those are reversed
// again.
func (p *primitive) mirror() {
	const x, w = 0, 3
	p.Positions = geometry.Negated(p.Positions, 3, x)
	p.Normals = geometry.Negated(p.Normals, 3, x)
	p.Tangents = geometry.Negated(p.Tangents, 4, x, w)
	for i, morph := range p.Morphs {
		p.Morphs[i] = model.Morph{
			Positions: geometry.Negated(morph.Positions, 3, x),
			Normals:   geometry.Negated(morph.Normals, 3, x),
			Tangents:  geometry.Negated(morph.Tangents, 3, x),
		}
	}
	if p.topology != model.Triangles {
		return
	}
	p.Indices = slices.Clone(p.corners())
	for triangle := range slices.Chunk(p.Indices, 3) {
		triangle[1], triangle[2] = triangle[2], triangle[1]
	}
}
