package gltf

import (
	"maps"
	"slices"
	"strconv"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/meshbin"
	"github.com/packcook/packcook/internal/producer/gltf/model"
	"github.com/packcook/packcook/pack"
)

func (t *task) material(index int) error {
	own := index % len(t.onSkinned)
	skinned, source := index == own && t.onSkinned[own], new(model.Material)
	if own != t.defaultMaterial() {
		source = &t.Materials[own]
	}
	where := label("materials", own, source.Name)
	unlit := source.Has(model.Unlit) && (!skinned || !t.studio)
	if source.Has(model.Unlit) && !unlit {
		t.drop(where, "a lit material on a skinned mesh, since studio-0.3 skins no other", model.Unlit+", so it is lit")
	}
	values := t.factors(source, where, unlit)
	t.textures(source, where, values)
	t.asset.Name = source.Name

	payload := record{"values": values, "colorSpace": "linear", "passes": t.passes(source, skinned, unlit)}
	// In current a child has its parent's passes, so a material that needs its own stays a root.
	plain := !skinned && !unlit && !source.DoubleSided && source.AlphaMode != "MASK" && source.AlphaMode != "BLEND"
	if t.parent != (pack.GUID{}) && (t.studio || plain) {
		t.ref(t.parent)
		if !t.studio {
			payload = record{"values": values}
		}
		payload["parent"] = t.parent
	}
	return t.payload(payload)
}

func (t *task) factors(source *model.Material, where string, unlit bool) record {
	values := record{"baseColor": []float32{1, 1, 1, 1}}
	if color := source.BaseColor(); color != nil {
		values["baseColor"] = color
	}
	if source.AlphaMode == "MASK" {
		values["alphaCutoff"] = model.Or(source.AlphaCutoff, 0.5)
	}
	if unlit {
		return values
	}
	values["metallic"], values["roughness"] = 1, 1
	if pbr := source.PBR; pbr != nil {
		values["metallic"], values["roughness"] = model.Or(pbr.MetallicFactor, 1), model.Or(pbr.RoughnessFactor, 1)
	}
	if source.EmissiveFactor != nil {
		values["emissive"], values["emissiveIntensity"] = source.EmissiveFactor, model.Or(source.Extensions[model.EmissiveStrength].EmissiveStrength, 1)
	}
	for _, extension := range slices.Sorted(maps.Keys(source.Extensions)) {
		switch layer := source.Extensions[extension]; {
		case extension == model.EmissiveStrength || extension == model.Unlit:
		case extension == model.SpecularGlossiness && source.Glossy():
			values["metallic"], values["roughness"] = 0, 1-model.Or(layer.GlossinessFactor, 1)
			t.drop(where, "a metallic-roughness material", extension+", of which the diffuse colour and the glossiness factor are kept")
		case extension == model.SpecularGlossiness: // the file has its own fallback
		case extension == model.IOR && !t.studio:
			values["ior"] = model.Or(layer.IOR, 1.5)
		case extension == model.Specular && !t.studio:
			if factor, err := strconv.ParseFloat(string(layer.SpecularFactor), 32); err == nil {
				values["specular"] = float32(factor)
			}
			if layer.SpecularColorFactor != nil {
				values["specularColor"] = layer.SpecularColorFactor
			}
			if layer.SpecularTexture != nil || layer.SpecularColorTexture != nil {
				t.drop(where, "no layer that needs a material cooker", "the textures of "+extension+", which are left out")
			}
		default:
			t.drop(where, "no layer that needs a material cooker", extension+", which is left out")
		}
	}
	return values
}

func (t *task) textures(source *model.Material, where string, values record) {
	for _, slot := range source.Slots() {
		texture := &t.Textures[*slot.Index]
		if texture.Image() == nil || model.Or(slot.Set(), 0) >= meshbin.MaxUVSets {
			t.drop(where, "a "+slot.Name+" with a readable image, on one of the first 8 UV sets", "another, which is left out")
			continue
		}
		value := record{"texture": t.ref(t.guid(kind.Texture, int(*texture.Image())))}
		if sampler := t.guid(kind.Sampler, int(model.Or(texture.Sampler, -1))); sampler != (pack.GUID{}) {
			value["sampler"] = t.ref(sampler)
		}
		if coordinates := coordinates(slot.TextureUse); len(coordinates) > 0 {
			value["coordinates"] = coordinates
		}
		switch {
		case slot.Name == "occlusionTexture":
			if values["occlusionStrength"] = 1; slot.Strength != nil {
				value["occlusionStrength"] = *slot.Strength
			}
			if t.studio { // its renderer reads only this one
				values["occlusionStrength"] = model.Or(slot.Strength, 1)
			}
		case slot.Name != "normalTexture" || slot.Scale == nil:
		case t.studio:
			value["normalScale"] = *slot.Scale
		default:
			values["normalScale"] = []float32{*slot.Scale, *slot.Scale}
		}
		values[slot.Name] = value
	}
}

func coordinates(use *model.TextureUse) record {
	coordinates := record{}
	if set := use.Set(); set != nil {
		coordinates["set"] = *set
	}
	if source := use.Extensions.Transform; source != nil {
		coordinates["transform"] = struct {
			Offset   []float32 `json:"offset,omitzero"`
			Scale    []float32 `json:"scale,omitzero"`
			Rotation *float32  `json:"rotation,omitzero"`
		}{source.Offset, source.Scale, source.Rotation}
	}
	return coordinates
}
