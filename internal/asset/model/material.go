package model

import "github.com/packcook/packcook/internal/codec/geometry"

// An AlphaMode says what the alpha of a material's base colour means.
type AlphaMode int

// The alpha modes.
const (
	Opaque AlphaMode = iota // alpha means nothing
	Mask                    // the surface ends where alpha is below the cut-off
	Blend                   // alpha is coverage
)

// A Slot is a purpose for which a material samples an image.
type Slot int

// The slots, in the engine's order.
const (
	BaseColor Slot = iota
	// MetallicRoughness has the roughness in green and the metalness in blue.
	MetallicRoughness
	Normal
	Occlusion
	Emissive

	// The slots from here on belong to layers. Their channels are those that glTF's extensions give them.
	TransmissionMap
	ThicknessMap
	ClearcoatMap
	ClearcoatRoughnessMap
	ClearcoatNormalMap
	AnisotropyMap
	SheenColorMap
	SheenRoughnessMap
	IridescenceMap
	IridescenceThicknessMap
	SpecularMap
	SpecularColorMap
	DiffuseTransmissionMap
	DiffuseTransmissionColorMap

	slotCount
)

// IsColor reports whether the slot holds sRGB colour rather than data.
func (s Slot) IsColor() bool {
	switch s {
	case BaseColor, Emissive, SheenColorMap, SpecularColorMap, DiffuseTransmissionColorMap:
		return true
	}
	return false
}

// IsNormal reports whether the slot holds a normal map.
func (s Slot) IsNormal() bool { return s == Normal || s == ClearcoatNormalMap }

// String returns the engine's name for the slot.
func (s Slot) String() string {
	return [slotCount]string{
		"baseColorTexture", "metallicRoughnessTexture", "normalTexture", "occlusionTexture", "emissiveTexture",
		"transmissionTexture", "thicknessTexture", "clearcoatTexture", "clearcoatRoughnessTexture", "clearcoatNormalTexture",
		"anisotropyTexture", "sheenColorTexture", "sheenRoughnessTexture", "iridescenceTexture",
		"iridescenceThicknessTexture", "specularTexture", "specularColorTexture", "diffuseTransmissionTexture",
		"diffuseTransmissionColorTexture",
	}[s]
}

// A Material is a metallic-roughness material. A factor that is nil was not given, and has no effect.
type Material struct {
	Object
	Color               [4]float32
	Metallic, Roughness float32
	Emission            *[3]float32
	EmissionStrength    float32
	IOR                 *float32
	Specular            *float32
	SpecularColor       *[3]float32

	// Textures has at most one for each slot, in the order of the slots. An unlit material has only its base colour.
	Textures []Texture

	// Glossy replaces Metallic and Roughness, unless it is nil. Color and its texture are then the diffuse colour.
	Glossy *Glossy
	// Layers has at most one of each kind. An unlit material has none.
	Layers []Layer
	// Grays are maps that belong in the channels of Textures. A Glossy material has none.
	Grays Grays

	Alpha       AlphaMode
	Cutoff      float32
	DoubleSided bool
	Unlit       bool
}

// Glossy is the part of a specular-glossiness material that a metallic-roughness one lacks.
type Glossy struct {
	Specular   [3]float32
	Glossiness float32
	// Texture multiplies both, with the specular colour in sRGB and the glossiness in alpha. It may be nil.
	Texture *Texture
}

// DefaultMaterial returns the material of a primitive that names none.
func DefaultMaterial() Material {
	return Material{Color: [4]float32{1, 1, 1, 1}, Metallic: 1, Roughness: 1, EmissionStrength: 1, Cutoff: 0.5}
}

// Texture returns the one in a slot, or nil.
func (m *Material) Texture(slot Slot) *Texture {
	for i := range m.Textures {
		if m.Textures[i].Slot == slot {
			return &m.Textures[i]
		}
	}
	return nil
}

// A Texture is one material's use of an image.
type Texture struct {
	Slot           Slot
	Image, Sampler int
	// Set is the set of texture coordinates, or nil for the first.
	Set       *int
	Transform *UVTransform
	// Strength scales a normal map or an occlusion map. It is nil for 1.
	Strength *float32
}

// UVSet returns the set of coordinates that the texture samples.
func (t *Texture) UVSet() int { return Or(t.Set, 0) }

// A UVTransform scales texture coordinates, turns them, and then moves them. A part that is nil changes nothing.
type UVTransform struct {
	Scale *[2]float32
	// Rotation turns +U towards −V, which is counter-clockwise in an image.
	Rotation *float32
	Offset   *[2]float32
}

// Apply returns transformed copies of a flat list of coordinates. A nil transform returns the list itself.
func (t *UVTransform) Apply(uvs []float32) []float32 {
	if t == nil || uvs == nil {
		return uvs
	}
	scale := Or(t.Scale, [2]float32{1, 1})
	offset := Or(t.Offset, [2]float32{})
	sin, cos := geometry.SinCos(float64(Or(t.Rotation, 0)))
	transformed := make([]float32, len(uvs))
	for i := 0; i < len(uvs); i += 2 {
		u := float64(float64(uvs[i]) * float64(scale[0]))
		v := float64(float64(uvs[i+1]) * float64(scale[1]))
		transformed[i] = float32(float64(u*cos) + float64(v*sin) + float64(offset[0]))
		transformed[i+1] = float32(float64(v*cos) - float64(u*sin) + float64(offset[1]))
	}
	return transformed
}

// An Image is a PNG, JPEG or WebP file.
type Image struct {
	Object
	// File is the one that holds the image, relative to the sidecar, or "" if the model itself does.
	File string
	// Alternative marks an image that is only another image in a format that is not read. It gets no asset.
	Alternative bool
	Load        func() ([]byte, error)
}

// A Filter is how a sampler picks between neighbouring texels or mip levels.
type Filter int

// The filters.
const (
	Unspecified Filter = iota
	Nearest
	Linear
	// BaseLevel is the mip filter that uses no mips.
	BaseLevel
)

// A Wrap is what a sampler does outside the image.
type Wrap int

// The ways to wrap.
const (
	Repeat Wrap = iota
	Clamp
	Mirror
)

// A Sampler says how an image is filtered and repeated.
type Sampler struct {
	Object
	Magnify, Minify, Mips Filter
	WrapU, WrapV          Wrap
}
