package mesh

import (
	"context"
	"slices"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/codec/geometry"
)

// completeTangents leaves every vertex with a tangent that crosses its normal. The engine's shaders need that even
// with no normal map, and draw black without it.
//
// Only a normal map shows which tangent it is, and MikkTSpace would take most of a cook. So the material decides which
// method a primitive gets, and never its size.
func (l *lowering) completeTangents(ctx context.Context, p *primitive) error {
	if l.hasCheapTangents(p) {
		p.addCheapTangents()
		return nil
	}
	if p.Tangents == nil {
		for i := range p.Morphs {
			p.Morphs[i].Tangents = nil
		}
	}
	switch {
	case p.Tangents != nil:
	case p.Fixed:
		p.Tangents = slices.Repeat(defaultTangent, p.Count)
	case !l.mayHaveNormalMap(p) || p.topology != model.Triangles || p.UV(p.normalMap().UVSet()) == nil:
		p.addAverageTangents()
		return nil
	default:
		split, err := l.exactTangents(ctx, p.surface())
		if err != nil {
			return err
		}
		if len(split.vertexOf) > p.Count {
			p.renumber(split.indices, split.vertexOf)
		}
		p.Tangents = split.tangents
	}
	p.repairTangents()
	return nil
}

// mayHaveNormalMap is also true of a primitive with no material, since the game is then likely to give it one.
func (l *lowering) mayHaveNormalMap(p *primitive) bool {
	return p.material == nil || l.InheritsMaps || ShowsTangents(p.material)
}

// tangentSlots are those whose texels are directions along the tangents. A mesh has tangents for only one of them.
var tangentSlots = []model.Slot{model.Normal, model.ClearcoatNormalMap, model.AnisotropyMap}

// ShowsTangents reports whether a material looks different under other tangents.
func ShowsTangents(material *model.Material) bool {
	isBound := func(slot model.Slot) bool { return material.Texture(slot) != nil }
	return material.HasLayer(model.Anisotropy) || slices.ContainsFunc(tangentSlots, isBound)
}

// normalMap returns the primitive's own, or else one that samples the first set of coordinates as they are.
func (p *primitive) normalMap() *model.Texture {
	for _, slot := range tangentSlots {
		if p.material != nil && p.material.Texture(slot) != nil {
			return p.material.Texture(slot)
		}
	}
	return &model.Texture{Slot: model.Normal}
}

// surface returns the primitive as its normal map lies on it. Without coordinates it has no triangles to go by, and
// its tangents are then some direction across the normal.
func (p *primitive) surface() *geometry.Surface {
	normalMap := p.normalMap()
	surface := &geometry.Surface{
		Positions: p.Positions,
		Normals:   p.Normals,
		UVs:       normalMap.Transform.Apply(p.UV(normalMap.UVSet())),
	}
	if surface.UVs != nil {
		surface.Indices = p.triangles()
	}
	return surface
}

// addAverageTangents splits the vertices along the seams of a mirrored texture, as MikkTSpace does.
func (p *primitive) addAverageTangents() {
	surface := p.surface()
	tangents, mixed := surface.AverageTangents()
	if mixed && len(splitBy(p, surface.MirroredCorners())) > len(tangents)/4 {
		tangents, _ = p.surface().AverageTangents()
	}
	p.Tangents = tangents
}

// repairTangents replaces those that are zero, lie along their normals or have no handedness.
func (p *primitive) repairTangents() {
	var averages []float32
	for vertex := range p.Count {
		tangent := p.Tangents[4*vertex:][:4]
		crosses := geometry.At(tangent, 0).Crosses(geometry.At(p.Normals, uint32(vertex)))
		if crosses && tangent[3] != 0 {
			continue
		}
		if averages == nil {
			averages, _ = p.surface().AverageTangents()
			p.Tangents = slices.Clone(p.Tangents)
		}
		if crosses {
			p.Tangents[4*vertex+3] = averages[4*vertex+3]
		} else {
			copy(p.Tangents[4*vertex:], averages[4*vertex:][:4])
		}
	}
}
