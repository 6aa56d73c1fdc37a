package lower

import (
	"cmp"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/asset/texture"
)

// A role is what all the materials that put a picture to one use ask of it.
type role struct {
	// covers says that some material blends by its alpha.
	covers bool
	// cutoff is the lowest alpha at which some material cuts it out.
	cutoff float64
	// mips and repeats say that some sampler needs those.
	mips, repeats bool
}

// usesInOrder decides which is a picture's main use.
var usesInOrder = []texture.Use{texture.Color, texture.CutOut, texture.Normal, texture.Data}

// cutsOut reports whether a texture's alpha decides where a material's surface ends.
func cutsOut(material *model.Material, bound *model.Texture) bool {
	return bound.Slot == model.BaseColor && material.Alpha == model.Mask && material.Cutoff > 0 && material.Color[3] > 0
}

// useOf returns what a material's shader takes a texture's texels for.
func (l *lowering) useOf(material *model.Material, bound *model.Texture) texture.Use {
	switch {
	case bound.Slot.IsNormal():
		return texture.Normal
	case !bound.Slot.IsColor():
		return texture.Data
	case cutsOut(material, bound):
		return texture.CutOut
	case bound.Slot == model.BaseColor && material.Alpha == model.Blend:
		return texture.Color
	case l.pictures[bound.Image].roles[texture.CutOut] != nil:
		// Colour whose alpha means nothing can share the cut-out's texture, so an atlas is in memory once.
		return texture.CutOut
	}
	return texture.Color
}

// planRoles gives each picture its roles, and derives a texture for each but the main one.
func (l *lowering) planRoles() {
	// Cut-outs go first, because useOf looks for them.
	for _, cutOuts := range []bool{true, false} {
		for i := range l.materials {
			material := &l.materials[i]
			for j := range material.Textures {
				bound := &material.Textures[j]
				if cutOuts == cutsOut(material, bound) {
					l.addRole(material, bound)
				}
			}
		}
	}
	for index := range l.pictures {
		p := &l.pictures[index]
		for _, use := range usesInOrder {
			if p.roles[use] == nil {
				continue
			}
			if p.main == "" {
				p.main = use
				continue
			}
			own := object{kind: kind.Texture, index: index}
			l.derive(object{kind: kind.Texture, index: index, use: use}, own, string(use))
		}
	}
}

func (l *lowering) addRole(material *model.Material, bound *model.Texture) {
	p := &l.pictures[bound.Image]
	use := l.useOf(material, bound)
	if p.roles == nil {
		p.roles = map[texture.Use]*role{}
	}
	if p.roles[use] == nil {
		p.roles[use] = &role{cutoff: 1}
	}
	r := p.roles[use]

	var sampler model.Sampler
	if bound.Sampler != model.None {
		sampler = l.Samplers[bound.Sampler]
	}
	r.mips = r.mips || sampler.Mips != model.BaseLevel
	r.repeats = r.repeats || sampler.WrapU != model.Clamp || sampler.WrapV != model.Clamp
	r.covers = r.covers || bound.Slot == model.BaseColor && material.Alpha == model.Blend
	if cutsOut(material, bound) {
		// The shader tests the texel's alpha times the material's own.
		r.cutoff = min(r.cutoff, float64(material.Cutoff)/float64(material.Color[3]))
	}
}

// textureFor returns the texture that a material samples.
func (l *lowering) textureFor(material *model.Material, bound *model.Texture) object {
	o := object{kind: kind.Texture, index: bound.Image}
	if use := l.useOf(material, bound); use != l.pictures[bound.Image].main {
		o.use = use
	}
	return o
}

func (l *lowering) textureSettings(o object) texture.Settings {
	p := &l.pictures[o.index]
	use := cmp.Or(o.use, p.main)
	switch {
	case use == "" && p.needed:
		// It is the diffuse or the specular colour of a converted material.
		return l.settings.images.For(texture.Color)
	case use == "":
		return l.settings.images.For(texture.Data)
	}
	r := p.roles[use]
	settings := l.settings.images.For(use)
	settings.Opaque = use == texture.Color && !r.covers
	settings.Clamped = !r.repeats
	settings.Mipmap = settings.Mipmap && r.mips
	if use == texture.CutOut {
		settings.Cutoff = r.cutoff
	}
	return settings
}
