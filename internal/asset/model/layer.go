package model

import "slices"

// A LayerKind is a way of reflecting or passing light besides the metallic-roughness one, by the engine's name for it.
type LayerKind string

// The kinds of layer.
const (
	Clearcoat           LayerKind = "clearcoat"
	Anisotropy          LayerKind = "anisotropy"
	Sheen               LayerKind = "sheen"
	Iridescence         LayerKind = "iridescence"
	DiffuseTransmission LayerKind = "diffuseTransmission"
	// Transmission includes the volume behind the surface.
	Transmission LayerKind = "transmission"
	// SpecularMaps are the textures that multiply a material's Specular and SpecularColor.
	SpecularMaps LayerKind = "specular"
)

// A Layer is a part of a material that the engine draws only with shaders that are compiled for that material.
type Layer struct {
	Kind LayerKind
	// Factors are those that were given, by the engine's names for them. Each is one number, or a linear colour.
	Factors map[string][]float32
	// Textures are in slots from TransmissionMap on.
	Textures []Texture
}

// HasLayer reports whether the material has a layer of a kind.
func (m *Material) HasLayer(kind LayerKind) bool {
	return slices.ContainsFunc(m.Layers, func(layer Layer) bool { return layer.Kind == kind })
}
