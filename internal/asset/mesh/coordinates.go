package mesh

import (
	"slices"

	"github.com/packcook/packcook/internal/asset/meshbin"
	"github.com/packcook/packcook/internal/asset/model"
)

// Coordinates say how a material and the primitives that have it agree on texture coordinates. They follow from the
// material alone, so a mesh and its material can be lowered apart.
type Coordinates struct {
	// Material samples only as the engine's shaders can.
	Material model.Material
	// Sources has the set of the model that each set of a vertex is taken from.
	Sources []int
	// Baked is applied to the first set, unless it is nil.
	Baked *model.UVTransform
}

func firstUVSets() []int {
	sets := make([]int, meshbin.MaxUVSets)
	for set := range sets {
		sets[set] = set
	}
	return sets
}

// FitCoordinates moves into the vertices what a material's shader cannot do.
func FitCoordinates(material model.Material) Coordinates {
	material.Textures = slices.Clone(material.Textures)
	fitted := Coordinates{Material: material, Sources: firstUVSets()}
	for i := range material.Textures {
		texture := &material.Textures[i]
		switch {
		case material.Unlit && (texture.UVSet() != 0 || texture.Transform != nil):
			// The unlit shader of studio-0.3 reads the first set as it is. Baking suits later shaders just as well.
			fitted.Sources[0] = texture.UVSet()
			fitted.Baked = texture.Transform
			texture.Set = nil
			texture.Transform = nil
		case texture.UVSet() >= meshbin.MaxUVSets:
			set := fitted.placeFor(texture.UVSet())
			fitted.Sources[set] = texture.UVSet()
			texture.Set = &set
		}
	}
	return fitted
}

// placeFor returns the set of a vertex that is to hold one of the model's later sets. Only a material with
// layers can sample more sets than a vertex has, and its extra ones then share the second.
func (c *Coordinates) placeFor(source int) int {
	if set := slices.Index(c.Sources, source); set >= 0 {
		return set
	}
	set := meshbin.MaxUVSets - 1
	isSampled := func(texture model.Texture) bool { return texture.UVSet() == set }
	for set > 1 && slices.ContainsFunc(c.Material.Textures, isSampled) {
		set--
	}
	return set
}
