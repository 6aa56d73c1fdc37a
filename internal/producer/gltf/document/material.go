package document

import (
	"cmp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/packcook/packcook/internal/asset/model"
)

// The material extensions that are read.
const (
	Unlit              = "KHR_materials_unlit"
	EmissiveStrength   = "KHR_materials_emissive_strength"
	IOR                = "KHR_materials_ior"
	Specular           = "KHR_materials_specular"
	SpecularGlossiness = "KHR_materials_pbrSpecularGlossiness"
)

// A Material is a metallic-roughness material and its layers.
type Material struct {
	Name string
	PBR  *struct {
		BaseColorFactor                            []float32
		MetallicFactor, RoughnessFactor            *float32
		BaseColorTexture, MetallicRoughnessTexture *TextureUse
	} `json:"pbrMetallicRoughness"`
	NormalTexture, OcclusionTexture, EmissiveTexture *TextureUse
	EmissiveFactor                                   []float32
	AlphaMode                                        string
	AlphaCutoff                                      *float32
	DoubleSided                                      bool
	Extensions                                       map[string]Layer
}

// A Layer has the fields of all the material extensions that are read.
type Layer struct {
	EmissiveStrength, IOR, GlossinessFactor   *float32
	SpecularFactor                            Factor
	SpecularColorFactor, DiffuseFactor        []float32
	DiffuseTexture, SpecularGlossinessTexture *TextureUse
	Physical
}

// A Factor is one number in KHR_materials_specular, and a colour in the specular-glossiness model.
type Factor []float32

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (f *Factor) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '0' {
		return json.UnmarshalDecode(decoder, (*[]float32)(f))
	}
	*f = make(Factor, 1)
	return json.UnmarshalDecode(decoder, &(*f)[0])
}

// A TextureUse binds a texture to a material.
type TextureUse struct {
	Index           *Int
	TexCoord        *Int
	Scale, Strength *float32
	Extensions      struct {
		Transform *struct {
			Offset, Scale []float32
			Rotation      *float32
			TexCoord      *Int
		} `json:"KHR_texture_transform"`
	}
}

// Set returns the set of texture coordinates, which a transform may override, or nil for the first.
func (use *TextureUse) Set() *Int {
	if transform := use.Extensions.Transform; transform != nil && transform.TexCoord != nil {
		return transform.TexCoord
	}
	return use.TexCoord
}

// A Texture pairs an image with a sampler. An extension may offer the image in another format.
type Texture struct {
	Source, Sampler *Int
	Extensions      map[string]struct{ Source *Int }
}

// Image returns the image to use, or nil if there is none in a known format.
func (t *Texture) Image() *Int {
	if webp := t.Extensions["EXT_texture_webp"].Source; webp != nil {
		return webp
	}
	// A plain image has lost nothing yet, and can be compressed as the settings ask.
	return cmp.Or(t.Source, t.Extensions["KHR_texture_basisu"].Source)
}

// An Image is a file, a data URI or a buffer view.
type Image struct {
	Name, URI  string
	BufferView *Int
}

// A Sampler has OpenGL's constants.
type Sampler struct {
	Name                               string
	MagFilter, MinFilter, WrapS, WrapT Int
}

// A Slot is a texture with the purpose for which a material uses it.
type Slot struct {
	Slot model.Slot
	Use  *TextureUse
}

// Has reports whether the material has an extension.
func (m *Material) Has(extension string) bool {
	_, has := m.Extensions[extension]
	return has
}

// dropPoorFallback forgets the metallic-roughness fallback of a specular-glossiness material, unless that has the
// material's colour and the file does not require the extension. Many exporters write an empty one.
func (m *Material) dropPoorFallback(required bool) {
	if m.PBR == nil || !m.Has(SpecularGlossiness) {
		return
	}
	layer := m.Extensions[SpecularGlossiness]
	hasColor := m.PBR.BaseColorTexture != nil || m.PBR.BaseColorFactor != nil && layer.DiffuseTexture == nil
	if required || !hasColor {
		m.PBR = nil
	}
}

// Glossy reports whether the old specular-glossiness model is all that the material has.
func (m *Material) Glossy() bool { return m.PBR == nil && m.Has(SpecularGlossiness) }

// BaseColor returns the colour factor, or nil for white.
func (m *Material) BaseColor() []float32 {
	if m.PBR != nil {
		return m.PBR.BaseColorFactor
	}
	return m.Extensions[SpecularGlossiness].DiffuseFactor
}

// Slots returns the textures that are drawn, in order. An unlit material has only its base colour.
func (m *Material) Slots() []Slot {
	var slots []Slot
	add := func(slot model.Slot, use *TextureUse) {
		if use != nil && (slot == model.BaseColor || !m.Has(Unlit)) {
			slots = append(slots, Slot{Slot: slot, Use: use})
		}
	}
	if m.PBR != nil {
		add(model.BaseColor, m.PBR.BaseColorTexture)
		add(model.MetallicRoughness, m.PBR.MetallicRoughnessTexture)
	} else {
		add(model.BaseColor, m.Extensions[SpecularGlossiness].DiffuseTexture)
	}
	add(model.Normal, m.NormalTexture)
	add(model.Occlusion, m.OcclusionTexture)
	add(model.Emissive, m.EmissiveTexture)
	return slots
}
