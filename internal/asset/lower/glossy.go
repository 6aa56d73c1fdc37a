package lower

import (
	"encoding/json"
	"image"
	"reflect"
	"slices"
	"sync"

	"github.com/packcook/packcook/internal/asset/glossy"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/asset/texture"
)

// metallicRoughness returns one of the model's materials in the only form that the engine draws. A specular-glossiness
// material is converted: by its factors where that is enough, and otherwise texel by texel, into new pictures.
func (l *lowering) metallicRoughness(index int) model.Material {
	material := l.materials[index]
	given := material.Glossy
	if given == nil {
		return material
	}
	material.Glossy = nil
	factors := glossy.Surface{
		Diffuse:    [3]float32(material.Color[:]),
		Specular:   given.Specular,
		Glossiness: given.Glossiness,
	}
	diffuse := material.Texture(model.BaseColor)
	switch {
	case given.Texture == nil && factors.IsDielectric():
		// The diffuse colour is the base colour already, whatever its texture holds.
		material.Metallic = 0
		material.Roughness = 1 - given.Glossiness
	case given.Texture == nil && diffuse == nil:
		converted := factors.Convert()
		copy(material.Color[:], converted.Color[:])
		material.Metallic = converted.Metallic
		material.Roughness = converted.Roughness
	default:
		l.bakeGlossy(&material, &baking{material: index, factors: factors, diffuse: diffuse, specular: given.Texture})
	}
	return material
}

// A baking is the inputs of a conversion of textures. Either texture may be nil, but not both.
type baking struct {
	material          int
	factors           glossy.Surface
	diffuse, specular *model.Texture
}

// bakeGlossy replaces a material's diffuse and specular textures with computed ones, which hold its factors too.
func (l *lowering) bakeGlossy(material *model.Material, b *baking) {
	// Two textures that lie differently on the mesh have no texels in common. The diffuse one then stays as it is, and
	// the metalness is judged by the diffuse factor.
	keepsDiffuse := b.diffuse != nil && b.specular != nil && !sameCoordinates(b.diffuse, b.specular)
	if keepsDiffuse {
		b.diffuse = nil
	}
	template := b.diffuse
	if template == nil {
		template = b.specular
	}
	// The model keeps its own list, into which the baking points.
	material.Textures = slices.Clone(material.Textures)
	size, inputs := l.bakingInputs(b)
	bake := sync.OnceValues(func() (glossy.Maps, error) { return l.bake(b, size) })
	bind := func(slot model.Slot, label string, pick func(glossy.Maps) *image.NRGBA) {
		source := texture.Computed(l.File+": "+material.Label(), size, append(slices.Clip(inputs), []byte(label)),
			func() (*image.NRGBA, error) {
				maps, err := bake()
				return pick(maps), err
			})
		bound := *template
		bound.Slot = slot
		bound.Image = len(l.pictures)
		l.pictures = append(l.pictures, picture{name: material.Name, source: source, needed: true})
		l.derive(object{kind: kind.Texture, index: bound.Image}, object{kind: kind.Material, index: b.material}, label)
		material.Textures = slices.DeleteFunc(material.Textures, func(t model.Texture) bool { return t.Slot == slot })
		material.Textures = append(material.Textures, bound)
	}
	if !keepsDiffuse {
		copy(material.Color[:], []float32{1, 1, 1})
		bind(model.BaseColor, "color-of", func(maps glossy.Maps) *image.NRGBA { return maps.Color })
	}
	material.Metallic = 1
	material.Roughness = 1
	bind(model.MetallicRoughness, "metal-of", func(maps glossy.Maps) *image.NRGBA { return maps.MetallicRoughness })
	slices.SortFunc(material.Textures, func(a, b model.Texture) int { return int(a.Slot - b.Slot) })
}

func sameCoordinates(a, b *model.Texture) bool {
	return a.UVSet() == b.UVSet() && reflect.DeepEqual(a.Transform, b.Transform)
}

// bakingInputs returns the size of the computed pictures, and the bytes that decide their content.
func (l *lowering) bakingInputs(b *baking) (size image.Point, inputs [][]byte) {
	// The factors are finite numbers, so they always have a text.
	factors, _ := json.Marshal(b.factors)
	inputs = [][]byte{[]byte(glossy.Version), factors}
	for _, bound := range []*model.Texture{b.diffuse, b.specular} {
		var data []byte
		if bound != nil {
			source := l.pictures[bound.Image].source
			size = image.Pt(max(size.X, source.Width), max(size.Y, source.Height))
			data = l.pictures[bound.Image].data
		}
		inputs = append(inputs, data)
	}
	return size, inputs
}

func (l *lowering) bake(b *baking, size image.Point) (glossy.Maps, error) {
	var decoded [2]*image.NRGBA
	for i, bound := range []*model.Texture{b.diffuse, b.specular} {
		if bound == nil {
			continue
		}
		pixels, err := l.pictures[bound.Image].source.Decode()
		if err != nil {
			return glossy.Maps{}, err
		}
		decoded[i] = pixels
	}
	return b.factors.Bake(decoded[0], decoded[1], size), nil
}
