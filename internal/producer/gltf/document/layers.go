package document

import (
	"slices"

	"github.com/packcook/packcook/internal/asset/model"
)

// The extensions that add a layer to a material.
const (
	clearcoat           = "KHR_materials_clearcoat"
	anisotropy          = "KHR_materials_anisotropy"
	sheen               = "KHR_materials_sheen"
	iridescence         = "KHR_materials_iridescence"
	diffuseTransmission = "KHR_materials_diffuse_transmission"
	transmission        = "KHR_materials_transmission"
	volume              = "KHR_materials_volume"
)

// AddsLayer reports whether an extension is one that Layers reads.
func AddsLayer(extension string) bool {
	layered := []string{clearcoat, anisotropy, sheen, iridescence, diffuseTransmission, transmission, volume}
	return slices.Contains(layered, extension)
}

// Physical has the fields of the extensions that add a layer.
type Physical struct {
	ClearcoatFactor, ClearcoatRoughnessFactor                           *float32
	ClearcoatTexture, ClearcoatRoughnessTexture, ClearcoatNormalTexture *TextureUse

	AnisotropyStrength, AnisotropyRotation *float32
	AnisotropyTexture                      *TextureUse

	SheenColorFactor                         []float32
	SheenRoughnessFactor                     *float32
	SheenColorTexture, SheenRoughnessTexture *TextureUse

	IridescenceFactor, IridescenceIOR                        *float32
	IridescenceThicknessMinimum, IridescenceThicknessMaximum *float32
	IridescenceTexture, IridescenceThicknessTexture          *TextureUse

	DiffuseTransmissionFactor                                   *float32
	DiffuseTransmissionColorFactor                              []float32
	DiffuseTransmissionTexture, DiffuseTransmissionColorTexture *TextureUse

	TransmissionFactor, ThicknessFactor, AttenuationDistance *float32
	AttenuationColor                                         []float32
	TransmissionTexture, ThicknessTexture                    *TextureUse

	SpecularTexture, SpecularColorTexture *TextureUse
}

// A PhysicalLayer is one layer of a material, with its factors under the model's names. One that is absent is nil.
type PhysicalLayer struct {
	Kind    model.LayerKind
	Numbers map[string]*float32
	Colors  map[string][]float32
	Slots   []Slot
}

// Layers returns those of the material. An unlit material has none.
func (m *Material) Layers() []PhysicalLayer {
	if m.Has(Unlit) || len(m.Extensions) == 0 {
		return nil
	}
	var layers []PhysicalLayer
	add := func(present bool, layer PhysicalLayer) {
		layer.Slots = slices.DeleteFunc(layer.Slots, func(slot Slot) bool { return slot.Use == nil })
		if present || len(layer.Slots) > 0 {
			layers = append(layers, layer)
		}
	}
	add(m.Has(transmission) || m.Has(volume), transmissionLayer(m.Extensions[transmission], m.Extensions[volume]))
	add(m.Has(clearcoat), clearcoatLayer(m.Extensions[clearcoat]))
	add(m.Has(anisotropy), anisotropyLayer(m.Extensions[anisotropy]))
	add(m.Has(sheen), sheenLayer(m.Extensions[sheen]))
	add(m.Has(iridescence), iridescenceLayer(m.Extensions[iridescence]))
	add(m.Has(diffuseTransmission), diffuseTransmissionLayer(m.Extensions[diffuseTransmission]))
	// The specular factors alone need no layer.
	add(false, specularLayer(m.Extensions[Specular]))
	return layers
}

func transmissionLayer(surface, inside Layer) PhysicalLayer {
	return PhysicalLayer{
		Kind: model.Transmission,
		Numbers: map[string]*float32{
			"transmission":        surface.TransmissionFactor,
			"thickness":           inside.ThicknessFactor,
			"attenuationDistance": inside.AttenuationDistance,
		},
		Colors: map[string][]float32{"attenuationColor": inside.AttenuationColor},
		Slots: []Slot{
			{Slot: model.TransmissionMap, Use: surface.TransmissionTexture},
			{Slot: model.ThicknessMap, Use: inside.ThicknessTexture},
		},
	}
}

func clearcoatLayer(l Layer) PhysicalLayer {
	return PhysicalLayer{
		Kind:    model.Clearcoat,
		Numbers: map[string]*float32{"clearcoat": l.ClearcoatFactor, "clearcoatRoughness": l.ClearcoatRoughnessFactor},
		Slots: []Slot{
			{Slot: model.ClearcoatMap, Use: l.ClearcoatTexture},
			{Slot: model.ClearcoatRoughnessMap, Use: l.ClearcoatRoughnessTexture},
			{Slot: model.ClearcoatNormalMap, Use: l.ClearcoatNormalTexture},
		},
	}
}

func anisotropyLayer(l Layer) PhysicalLayer {
	return PhysicalLayer{
		Kind:    model.Anisotropy,
		Numbers: map[string]*float32{"anisotropyStrength": l.AnisotropyStrength, "anisotropyRotation": l.AnisotropyRotation},
		Slots:   []Slot{{Slot: model.AnisotropyMap, Use: l.AnisotropyTexture}},
	}
}

func sheenLayer(l Layer) PhysicalLayer {
	return PhysicalLayer{
		Kind:    model.Sheen,
		Numbers: map[string]*float32{"sheenRoughness": l.SheenRoughnessFactor},
		Colors:  map[string][]float32{"sheenColor": l.SheenColorFactor},
		Slots: []Slot{
			{Slot: model.SheenColorMap, Use: l.SheenColorTexture},
			{Slot: model.SheenRoughnessMap, Use: l.SheenRoughnessTexture},
		},
	}
}

func iridescenceLayer(l Layer) PhysicalLayer {
	return PhysicalLayer{
		Kind: model.Iridescence,
		Numbers: map[string]*float32{
			"iridescence":                 l.IridescenceFactor,
			"iridescenceIor":              l.IridescenceIOR,
			"iridescenceThicknessMinimum": l.IridescenceThicknessMinimum,
			"iridescenceThicknessMaximum": l.IridescenceThicknessMaximum,
		},
		Slots: []Slot{
			{Slot: model.IridescenceMap, Use: l.IridescenceTexture},
			{Slot: model.IridescenceThicknessMap, Use: l.IridescenceThicknessTexture},
		},
	}
}

func diffuseTransmissionLayer(l Layer) PhysicalLayer {
	return PhysicalLayer{
		Kind:    model.DiffuseTransmission,
		Numbers: map[string]*float32{"diffuseTransmission": l.DiffuseTransmissionFactor},
		Colors:  map[string][]float32{"diffuseTransmissionColor": l.DiffuseTransmissionColorFactor},
		Slots: []Slot{
			{Slot: model.DiffuseTransmissionMap, Use: l.DiffuseTransmissionTexture},
			{Slot: model.DiffuseTransmissionColorMap, Use: l.DiffuseTransmissionColorTexture},
		},
	}
}

func specularLayer(l Layer) PhysicalLayer {
	return PhysicalLayer{
		Kind: model.SpecularMaps,
		Slots: []Slot{
			{Slot: model.SpecularMap, Use: l.SpecularTexture},
			{Slot: model.SpecularColorMap, Use: l.SpecularColorTexture},
		},
	}
}
