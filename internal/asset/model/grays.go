package model

import "image"

// Grays are a material's maps of one number each, where the engine wants those as channels of other textures. Each may
// be nil, and its Slot means nothing. The material's factors multiply them.
type Grays struct {
	// Opacity replaces the alpha of the base colour's texture. OpacityChannel says where it is.
	Opacity *Texture
	// These replace the texture in the slot MetallicRoughness, and are read from the same channels as that would be.
	Roughness, Metalness *Texture
	// IsGloss says that Roughness is white where the surface is smooth.
	IsGloss bool
}

// Textures returns those that the material has.
func (g *Grays) Textures() []Texture {
	var textures []Texture
	for _, texture := range []*Texture{g.Opacity, g.Roughness, g.Metalness} {
		if texture != nil {
			textures = append(textures, *texture)
		}
	}
	return textures
}

// OpacityChannel returns the channel that a map of opacity has it in: alpha if the map uses that, and otherwise green.
func OpacityChannel(picture *image.NRGBA) int {
	const green, alpha = 1, 3
	if picture.Opaque() {
		return green
	}
	return alpha
}
