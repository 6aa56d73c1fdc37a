package mesh

import (
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
)

// optimize joins the vertices that are equal, and orders triangles and vertices for the GPU. The picture is the same.
func (p *primitive) optimize() {
	p.clearIdleJoints()
	indices := geometry.Gather(geometry.FirstEqual(p.Count, p.attributes()...), 1, p.corners())
	if p.mayReorder() {
		ordered := geometry.OrderForCache(indices, p.Count)
		if geometry.CacheMisses(ordered, p.Count) < geometry.CacheMisses(indices, p.Count) {
			indices = ordered
		}
	}
	indices, vertexOf := geometry.OrderForFetch(indices, p.Count)
	if p.Indices == nil && len(vertexOf) == len(indices) {
		indices = nil
	}
	p.renumber(indices, vertexOf)
}

// mayReorder is false where the order shows: blended triangles cover each other in the order of their drawing.
func (p *primitive) mayReorder() bool {
	isBlended := p.material != nil && p.material.Alpha == model.Blend
	return p.topology == model.Triangles && !isBlended
}

// clearIdleJoints gives one number to all the influences that have no weight, so that they tell no vertices apart.
// The list is the one that limitInfluences made.
func (p *primitive) clearIdleJoints() {
	for i, weight := range p.Weights {
		if weight == 0 {
			p.Joints[i] = 0
		}
	}
}

// attributes returns the memory of all the lists that have an element for each vertex.
func (p *primitive) attributes() [][]byte {
	floats := append([][]float32{p.Positions, p.Normals, p.Tangents, p.Colors, p.Weights}, p.UVs...)
	for _, morph := range p.Morphs {
		floats = append(floats, morph.Positions, morph.Normals, morph.Tangents)
	}
	lists := [][]byte{geometry.AsBytes(p.Joints)}
	for _, list := range floats {
		if list != nil {
			lists = append(lists, geometry.AsBytes(list))
		}
	}
	return lists
}
