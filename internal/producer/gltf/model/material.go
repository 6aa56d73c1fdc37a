package model

// The material extensions that are read.
const (
	Unlit              = "KHR_materials_unlit"
	EmissiveStrength   = "KHR_materials_emissive_strength"
	IOR                = "KHR_materials_ior"
	Specular           = "KHR_materials_specular"
	SpecularGlossiness = "KHR_materials_pbrSpecularGlossiness"
)

// A Slot is a texture that a material uses, under the engine's name for that use.
type Slot struct {
	Name string
	*TextureUse
}

// Has reports whether the material has an extension.
func (m *Material) Has(extension string) bool {
	_, ok := m.Extensions[extension]
	return ok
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

// Slots returns the textures in the engine's order. An unlit material uses only the first.
func (m *Material) Slots() (slots []Slot) {
	all := []Slot{
		{"baseColorTexture", m.Extensions[SpecularGlossiness].DiffuseTexture}, {"metallicRoughnessTexture", nil},
		{"normalTexture", m.NormalTexture}, {"occlusionTexture", m.OcclusionTexture}, {"emissiveTexture", m.EmissiveTexture},
	}
	if m.PBR != nil {
		all[0].TextureUse, all[1].TextureUse = m.PBR.BaseColorTexture, m.PBR.MetallicRoughnessTexture
	}
	for i, slot := range all {
		if slot.TextureUse != nil && (i == 0 || !m.Has(Unlit)) {
			slots = append(slots, slot)
		}
	}
	return slots
}
