package mesh

import (
	"errors"
	"fmt"

	"github.com/packcook/packcook/internal/asset/meshbin"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
)

// maxCollisionElements is the most vertices, and the most triangles, that the engine collides with in one mesh.
const maxCollisionElements = 1 << 20

// CollisionMeshes says which meshes can have a Collision.
const CollisionMeshes = "rigid triangles, with no skin or morph targets"

// A Collision is the surface of a mesh with its seams closed, in the engine's form. The loader makes it again from the
// vertices and refuses any difference, so every step here is fixed.
type Collision struct {
	// Positions are float32 values. They need all the digits of a float64, because the loader compares them as such.
	Positions []float64 `json:"positions"`
	Indices   []uint32  `json:"indices"`
}

// Collision returns that of the mesh, which ships with these submeshes. An error names what the mesh has instead of
// CollisionMeshes, as a noun phrase.
func (m *Lowered) Collision(submeshes []Submesh, morphed bool) (*Collision, error) {
	switch {
	case m.mask&meshbin.Skin != 0:
		return nil, errors.New("a skin")
	case morphed:
		return nil, errors.New("morph targets")
	case m.VertexCount() > maxCollisionElements || m.IndexCount() > 3*maxCollisionElements:
		return nil, fmt.Errorf("more than %d vertices or triangles", maxCollisionElements)
	}
	corners := m.cornerPositions()
	welder := welder{numbers: map[geometry.Vector]uint32{}}
	end := 0
	for _, submesh := range submeshes {
		start, count := submesh.IndexOffset, submesh.IndexCount
		if m.IndexCount() == 0 {
			start, count = end, submesh.VertexCount
		}
		if submesh.Topology != topologyNames[model.Triangles] {
			return nil, errors.New("a submesh that is a " + submesh.Topology)
		}
		if start < end || count < 3 || count%3 != 0 || count > len(corners)-start {
			return nil, errors.New("submeshes that are empty, overlap or are out of order")
		}
		end = start + count
		for i := start; i < end; i += 3 {
			welder.add(corners[i], corners[i+1], corners[i+2])
		}
	}
	if len(welder.Indices) == 0 {
		return nil, errors.New("no triangle with an area")
	}
	return &welder.Collision, nil
}

// cornerPositions returns where each corner of the mesh lies, in drawing order.
func (m *Lowered) cornerPositions() []geometry.Vector {
	corners := make([]geometry.Vector, 0, m.IndexCount())
	for _, p := range m.primitives {
		for _, vertex := range p.corners() {
			corners = append(corners, geometry.At(p.Positions, vertex))
		}
	}
	return corners
}

// A welder numbers positions in the order of their first use. As keys of a map, 0 and −0 are one.
type welder struct {
	Collision
	numbers map[geometry.Vector]uint32
}

func (w *welder) add(a, b, c geometry.Vector) {
	if !hasArea(a, b, c) {
		return
	}
	for _, corner := range [...]geometry.Vector{a, b, c} {
		number, known := w.numbers[corner]
		if !known {
			number = uint32(len(w.numbers))
			w.numbers[corner] = number
			w.Positions = append(w.Positions, float64(corner.X), float64(corner.Y), float64(corner.Z))
		}
		w.Indices = append(w.Indices, number)
	}
}

// hasArea works in float64, as the loader does.
func hasArea(a, b, c geometry.Vector) bool {
	edge := func(to geometry.Vector) (x, y, z float64) {
		return float64(to.X) - float64(a.X), float64(to.Y) - float64(a.Y), float64(to.Z) - float64(a.Z)
	}
	ux, uy, uz := edge(b)
	vx, vy, vz := edge(c)
	return float64(uy*vz) != float64(uz*vy) || float64(uz*vx) != float64(ux*vz) || float64(ux*vy) != float64(uy*vx)
}
