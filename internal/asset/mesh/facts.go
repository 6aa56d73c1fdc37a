package mesh

import (
	"github.com/packcook/packcook/internal/asset/meshbin"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
)

// This file describes a Lowered mesh, for the JSON that ends its binary. The caller writes that JSON, because it
// alone knows the mesh's materials, and a script adds fields of its own.

// A Submesh is a range of the indices, in the engine's form.
type Submesh struct {
	IndexCount  int `json:"indexCount"`
	IndexOffset int `json:"indexOffset"`
	// MaterialSlot is left to the caller.
	MaterialSlot *int   `json:"materialSlot,omitzero"`
	Topology     string `json:"topology"`
	VertexCount  int    `json:"vertexCount"`
}

// A MorphTarget is in the engine's form, where a tangent has four numbers.
type MorphTarget struct {
	Normal   []float32 `json:"normal,omitzero"`
	Position []float32 `json:"position"`
	Tangent  []float32 `json:"tangent,omitzero"`
}

var topologyNames = [...]string{model.Points: "point-list", model.Lines: "line-list", model.Triangles: "triangle-list"}

// TopologyName returns the engine's name for a topology.
func TopologyName(topology model.Topology) string { return topologyNames[topology] }

// VertexCount returns that of all the submeshes.
func (m *Lowered) VertexCount() int {
	count := 0
	for _, p := range m.primitives {
		count += p.Count
	}
	return count
}

// IndexCount returns that of all the submeshes.
func (m *Lowered) IndexCount() int {
	count := 0
	for _, p := range m.primitives {
		count += len(p.Indices)
	}
	return count
}

// Bounds returns the least x, y and z of the positions, then the greatest.
func (m *Lowered) Bounds() []float32 { return meshbin.Bounds(m.parts...) }

// RepeatedSkinLength returns how many joints, and as many weights, the binary repeats after its JSON.
func (m *Lowered) RepeatedSkinLength() int {
	if m.version != meshbin.StudioVersion || m.mask&meshbin.Skin == 0 {
		return 0
	}
	return maxInfluences * m.VertexCount()
}

// Submeshes returns one for each primitive that draws something, or a single empty one if none does.
func (m *Lowered) Submeshes() []Submesh {
	submeshes := make([]Submesh, len(m.primitives))
	offset := 0
	for i, p := range m.primitives {
		submeshes[i] = Submesh{
			IndexOffset: offset,
			IndexCount:  len(p.Indices),
			VertexCount: p.Count,
			Topology:    topologyNames[p.topology],
		}
		offset += len(p.Indices)
	}
	return submeshes
}

// MorphTarget joins the primitives' parts of the ith kept target.
func (m *Lowered) MorphTarget(i int) MorphTarget {
	target := MorphTarget{
		Position: m.joinMorphs(i, func(morph model.Morph) []float32 { return morph.Positions }),
		Normal:   m.joinMorphs(i, func(morph model.Morph) []float32 { return morph.Normals }),
		Tangent:  geometry.Widen(m.joinMorphs(i, func(morph model.Morph) []float32 { return morph.Tangents }), 0),
	}
	if target.Position == nil {
		// The engine refuses a target with no lists.
		target.Position = make([]float32, 3*m.VertexCount())
	}
	return target
}

// joinMorphs joins one list of a target, with zeros for the primitives that lack it. It returns nil if all do.
func (m *Lowered) joinMorphs(target int, pick func(model.Morph) []float32) []float32 {
	var joined []float32
	first := 0
	for _, p := range m.primitives {
		if target < len(p.Morphs) && pick(p.Morphs[target]) != nil {
			if joined == nil {
				joined = make([]float32, 3*m.VertexCount())
			}
			copy(joined[3*first:], pick(p.Morphs[target]))
		}
		first += p.Count
	}
	return joined
}
