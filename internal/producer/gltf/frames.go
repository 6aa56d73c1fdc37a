package gltf

import (
	"slices"

	"github.com/packcook/packcook/internal/asset/meshbin"
	"github.com/packcook/packcook/internal/codec/geometry"
	"github.com/packcook/packcook/internal/producer/gltf/model"
)

// exactTangentTriangles is the size up to which a primitive gets MikkTSpace
// tangents even with no normal map. They only have to be exact to match one, and
// on a larger primitive they would take most of the cook.
const exactTangentTriangles = 1 << 16

// order returns the vertex of each corner.
func (p *primitive) order() []uint32 {
	if p.Indices == nil {
		return geometry.Sequence(p.Count)
	}
	return p.Indices
}

// perVertex splits the vertices whose corners differ, and returns one value for each vertex.
func perVertex[T comparable](p *primitive, corners []T) []T {
	if p.Indices == nil {
		return corners
	}
	indices, vertexOf, cornerOf := geometry.Split(p.Indices, p.Count, corners)
	if len(vertexOf) > p.Count {
		p.renumber(indices, vertexOf)
	}
	return geometry.Gather(corners, 1, cornerOf)
}

func flatten(vectors []geometry.Vector) []float32 {
	flat := make([]float32, 0, 3*len(vectors))
	for _, v := range vectors {
		flat = append(flat, v.X, v.Y, v.Z)
	}
	return flat
}

// addNormals gives flat normals to triangles that have none, and to their morph targets.
func (t *task) addNormals(p *primitive) {
	switch {
	case p.Floats[meshbin.NormalAt] != nil:
	case p.corners < 3:
		p.Floats[meshbin.NormalAt] = slices.Repeat([]float32{0, 1, 0}, p.Count)
	default:
		if len(p.morphs) > 0 && p.Indices != nil { // faces that share a plane now may not once they move
			p.renumber(nil, p.Indices)
		}
		normals := perVertex(p, geometry.FlatNormals(p.Floats[meshbin.PositionAt], p.order()))
		p.Floats[meshbin.NormalAt] = flatten(normals)
		for i, m := range p.morphs {
			p.morphs[i] = morph{m[0], p.flatNormalChanges(m[0], normals)}
		}
	}
}

func (p *primitive) flatNormalChanges(moves []float32, normals []geometry.Vector) []float32 {
	if moves == nil {
		return nil
	}
	moved := slices.Clone(p.Floats[meshbin.PositionAt])
	for i := range moved {
		moved[i] += moves[i]
	}
	changes := geometry.FlatNormals(moved, p.order())
	for i := range changes {
		changes[i] = changes[i].Sub(normals[i])
	}
	return flatten(changes)
}

// addTangents works them out from the texture coordinates of the normal map, or else from the first set.
func (t *task) addTangents(p *primitive) {
	if p.Floats[meshbin.TangentAt] != nil {
		return
	}
	for i := range p.morphs {
		p.morphs[i][2] = nil
	}
	set, normalMapped := 0, false
	if p.source.Material != nil {
		if use := t.Materials[*p.source.Material].NormalTexture; use != nil {
			set, normalMapped = min(int(model.Or(use.Set(), 0)), meshbin.MaxUVSets-1), true
		}
	}
	surface := geometry.Surface{Positions: p.Floats[meshbin.PositionAt], Normals: p.Floats[meshbin.NormalAt], UVs: p.Floats[meshbin.UVAt(set)]}
	if p.corners == 3 && surface.UVs != nil {
		surface.Indices = p.order()
	}
	// With no triangles to go by, the average is some direction along the surface.
	if surface.Indices == nil || !normalMapped && len(surface.Indices) > 3*exactTangentTriangles {
		p.Floats[meshbin.TangentAt] = surface.AverageTangents()
		return
	}
	tangents := perVertex(p, surface.MikkTSpace())
	flat := make([]float32, 0, 4*len(tangents))
	for _, tangent := range tangents {
		flat = append(flat, tangent[:]...)
	}
	p.Floats[meshbin.TangentAt] = flat
}
