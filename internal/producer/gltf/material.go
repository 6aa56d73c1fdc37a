package gltf

import (
	"maps"
	"slices"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/producer/gltf/document"
)

var alphaModes = map[string]model.AlphaMode{"MASK": model.Mask, "BLEND": model.Blend}

func (p *parser) material(index int, source *document.Material) model.Material {
	material := model.DefaultMaterial()
	material.Object = model.Object{Name: source.Name, List: "materials", Index: index}
	material.Alpha = alphaModes[source.AlphaMode]
	material.Cutoff = model.Or(source.AlphaCutoff, material.Cutoff)
	material.DoubleSided = source.DoubleSided
	material.Unlit = source.Has(document.Unlit)
	if color := source.BaseColor(); color != nil {
		material.Color = [4]float32(color)
	}
	for _, slot := range source.Slots() {
		if texture := p.texture(&material, slot); texture != nil {
			material.Textures = append(material.Textures, *texture)
		}
	}
	if material.Unlit {
		return material
	}
	if pbr := source.PBR; pbr != nil {
		material.Metallic = model.Or(pbr.MetallicFactor, 1)
		material.Roughness = model.Or(pbr.RoughnessFactor, 1)
	}
	material.Emission = fixed[[3]float32](source.EmissiveFactor)
	for _, extension := range slices.Sorted(maps.Keys(source.Extensions)) {
		p.addExtension(&material, source, extension)
	}
	for _, layer := range source.Layers() {
		material.Layers = append(material.Layers, p.layer(&material, &layer))
	}
	return material
}

func (p *parser) layer(material *model.Material, source *document.PhysicalLayer) model.Layer {
	layer := model.Layer{Kind: source.Kind, Factors: map[string][]float32{}}
	maps.Copy(layer.Factors, source.Colors)
	for name, number := range source.Numbers {
		if number != nil {
			layer.Factors[name] = []float32{*number}
		}
	}
	for _, slot := range source.Slots {
		if texture := p.texture(material, slot); texture != nil {
			layer.Textures = append(layer.Textures, *texture)
		}
	}
	return layer
}

// addExtension applies one material extension, apart from the layer that it may add.
func (p *parser) addExtension(material *model.Material, source *document.Material, extension string) {
	layer := source.Extensions[extension]
	switch extension {
	case document.EmissiveStrength:
		material.EmissionStrength = model.Or(layer.EmissiveStrength, 1)
	case document.IOR:
		material.IOR = new(model.Or(layer.IOR, 1.5))
	case document.Specular:
		if len(layer.SpecularFactor) == 1 {
			material.Specular = &layer.SpecularFactor[0]
		}
		material.SpecularColor = fixed[[3]float32](layer.SpecularColorFactor)
	case document.SpecularGlossiness:
		if source.Glossy() {
			material.Glossy = p.glossy(material, &layer)
		}
	default:
		if !document.AddsLayer(extension) {
			p.log.Drop(material.Label(), "extensions that the engine draws",
				extension+", which the engine lacks, so it is left out")
		}
	}
}

func (p *parser) glossy(material *model.Material, layer *document.Layer) *model.Glossy {
	glossy := &model.Glossy{
		Specular:   model.Or(fixed[[3]float32](layer.SpecularFactor), [3]float32{1, 1, 1}),
		Glossiness: model.Or(layer.GlossinessFactor, 1),
	}
	if use := layer.SpecularGlossinessTexture; use != nil {
		glossy.Texture = p.texture(material, document.Slot{Slot: model.MetallicRoughness, Use: use})
	}
	return glossy
}

// texture returns nil for one with no image that can be read.
func (p *parser) texture(material *model.Material, slot document.Slot) *model.Texture {
	source := &p.Textures[*slot.Use.Index]
	if source.Image() == nil {
		p.log.Drop(material.Label(), "a texture with a readable image",
			"a "+slot.Slot.String()+" with no readable image, which is left out")
		return nil
	}
	texture := &model.Texture{Slot: slot.Slot, Image: indexOf(source.Image()), Sampler: indexOf(source.Sampler)}
	if set := slot.Use.Set(); set != nil {
		texture.Set = new(int(*set))
	}
	if given := slot.Use.Extensions.Transform; given != nil {
		texture.Transform = &model.UVTransform{
			Scale:    fixed[[2]float32](given.Scale),
			Rotation: given.Rotation,
			Offset:   fixed[[2]float32](given.Offset),
		}
	}
	switch slot.Slot {
	case model.Normal, model.ClearcoatNormalMap:
		texture.Strength = slot.Use.Scale
	case model.Occlusion:
		texture.Strength = slot.Use.Strength
	}
	return texture
}
