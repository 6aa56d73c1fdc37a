package mesh

import (
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
)

// cheapDirections are the tangents that a vertex may get where no normal map shows them, by preference. They are at
// right angles, so any normal crosses two. None lies in a plane of the axes or of their diagonals, where the normals of
// boxes and cylinders gather, so the normal between two vertices does not sweep through one either.
var cheapDirections = [...]geometry.Vector{
	{X: 2.0 / 7, Y: 3.0 / 7, Z: 6.0 / 7},
	{X: 3.0 / 7, Y: -6.0 / 7, Z: 2.0 / 7},
	{X: 6.0 / 7, Y: 2.0 / 7, Z: -3.0 / 7},
}

// hasCheapTangents reports whether cheap tangents are asked for, and no normal map could show them.
func (l *lowering) hasCheapTangents(p *primitive) bool {
	if !l.CheapTangents {
		return false
	}
	hasCoordinates := p.UV(p.normalMap().UVSet()) != nil
	return !hasCoordinates || !l.mayHaveNormalMap(p) && !l.SpareNormalMap
}

// addCheapTangents gives nearly all the vertices one tangent, which compresses to nothing and splits no vertex.
func (p *primitive) addCheapTangents() {
	p.Tangents = make([]float32, 0, 4*p.Count)
	for vertex := range uint32(p.Count) {
		direction := cheapDirection(geometry.At(p.Normals, vertex), p.Morphs, vertex)
		p.Tangents = append(p.Tangents, direction.X, direction.Y, direction.Z, 1)
	}
	for i := range p.Morphs {
		p.Morphs[i].Tangents = nil
	}
}

// cheapDirection returns the first that crosses a vertex's normal at rest, and does so in the most morph targets.
func cheapDirection(normal geometry.Vector, morphs []model.Morph, vertex uint32) geometry.Vector {
	var best geometry.Vector
	fewestClashes := len(morphs) + 1
	for _, direction := range cheapDirections {
		if !direction.Crosses(normal) {
			continue
		}
		clashes := 0
		for _, morph := range morphs {
			if morph.Normals != nil && !direction.Crosses(normal.Add(geometry.At(morph.Normals, vertex))) {
				clashes++
			}
		}
		if clashes == 0 {
			return direction
		}
		if clashes < fewestClashes {
			best = direction
			fewestClashes = clashes
		}
	}
	return best
}
