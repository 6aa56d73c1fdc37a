package lower

import (
	"cmp"
	"image"
	"slices"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/asset/texture"
	"github.com/packcook/packcook/internal/codec/resample"
)

// packGrays moves a material's grey maps into the channels where the engine reads them.
func (l *lowering) packGrays(material *model.Material, index int) {
	grays := material.Grays
	material.Grays = model.Grays{}
	if grays.Opacity != nil {
		l.pack(material, index, packing{
			slot:  model.BaseColor,
			label: "color-of",
			base:  material.Texture(model.BaseColor),
			added: grays.Opacity,
			join:  joinOpacity,
		})
	}

	rough, metal := grays.Roughness, grays.Metalness
	switch {
	case rough == nil && metal == nil:
	case rough != nil && !grays.IsGloss && (material.Metallic == 0 || metal != nil && metal.Image == rough.Image):
		// The one image will do as it is.
		setTexture(material, model.MetallicRoughness, *rough)
	case rough != nil && grays.IsGloss:
		l.pack(material, index, packing{
			slot: model.MetallicRoughness, label: "gloss-of", base: rough, added: metal, join: joinGlossAndMetal,
		})
	default:
		l.pack(material, index, packing{
			slot: model.MetallicRoughness, label: "metal-of", base: rough, added: metal, join: joinMetal,
		})
	}
}

// A packing makes one texture from two, of which one may be nil.
type packing struct {
	slot        model.Slot
	label       string
	base, added *model.Texture
	// join changes a copy of the base. The pictures have one size, and a missing one is white.
	join func(base, added *image.NRGBA)
}

const red, green, blue, alpha = 0, 1, 2, 3

func joinOpacity(color, opacity *image.NRGBA) {
	channel := model.OpacityChannel(opacity)
	for i := 0; i < len(color.Pix); i += 4 {
		color.Pix[i+alpha] = opacity.Pix[i+channel]
	}
}

func joinMetal(rough, metal *image.NRGBA) {
	for i := 0; i < len(rough.Pix); i += 4 {
		rough.Pix[i+red] = 255
		rough.Pix[i+blue] = metal.Pix[i+blue]
		rough.Pix[i+alpha] = 255
	}
}

func joinGlossAndMetal(gloss, metal *image.NRGBA) {
	for i := green; i < len(gloss.Pix); i += 4 {
		gloss.Pix[i] = 255 - gloss.Pix[i]
	}
	joinMetal(gloss, metal)
}

func (l *lowering) pack(material *model.Material, index int, p packing) {
	if p.base != nil && p.added != nil && !sameCoordinates(p.base, p.added) {
		log := l.NewLog()
		log.Repair(material.Label(), "maps that lie alike on the mesh",
			"two maps that lie differently on the mesh and must share a texture, so both lie as the first does")
		l.report(log.Warnings...)
	}
	// The list of pictures grows, so the later work keeps only their sources.
	var sources [2]*texture.Source
	var size image.Point
	inputs := [][]byte{[]byte("packed/1/" + p.label)}
	for i, bound := range []*model.Texture{p.base, p.added} {
		var data []byte
		if bound != nil {
			sources[i] = l.pictures[bound.Image].source
			size = image.Pt(max(size.X, sources[i].Width), max(size.Y, sources[i].Height))
			data = l.pictures[bound.Image].data
		}
		inputs = append(inputs, data)
	}
	packed := texture.Computed(l.File+": "+material.Label(), size, inputs, func() (*image.NRGBA, error) {
		content := resample.Numbers
		if p.slot.IsColor() {
			content = resample.Color
		}
		base, err := texelsAt(sources[0], size, content)
		if err != nil {
			return nil, err
		}
		added, err := texelsAt(sources[1], size, resample.Numbers)
		if err != nil {
			return nil, err
		}
		p.join(base, added)
		return base, nil
	})
	bound := *cmp.Or(p.base, p.added)
	bound.Image = len(l.pictures)
	l.pictures = append(l.pictures, picture{name: material.Name, source: packed, needed: true})
	l.derive(object{kind: kind.Texture, index: bound.Image}, object{kind: kind.Material, index: index}, p.label)
	setTexture(material, p.slot, bound)
}

// texelsAt returns a picture of its caller's own, which is white if the source is nil.
func texelsAt(source *texture.Source, size image.Point, content resample.Content) (*image.NRGBA, error) {
	if source == nil {
		white := slices.Repeat([]byte{255}, 4*size.X*size.Y)
		return &image.NRGBA{Pix: white, Stride: 4 * size.X, Rect: image.Rectangle{Max: size}}, nil
	}
	decoded, err := source.Decode()
	if err != nil {
		return nil, err
	}
	return resample.Resize(decoded, size, content), nil
}

// setTexture gives the material a new list, since the old one is the model's.
func setTexture(material *model.Material, slot model.Slot, bound model.Texture) {
	bound.Slot = slot
	isReplaced := func(other model.Texture) bool { return other.Slot == slot }
	material.Textures = append(slices.DeleteFunc(slices.Clone(material.Textures), isReplaced), bound)
	slices.SortFunc(material.Textures, func(a, b model.Texture) int { return int(a.Slot - b.Slot) })
}
