package lower

import (
	"context"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/mesh"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/pack"
)

// A shading is a material as one shader draws it.
type shading struct {
	*model.Material
	skinned bool
	// unlit differs from the material's own where the target has no such shader.
	unlit bool
}

// shadingOf takes the index of a material, of the default material, or of a static twin.
func (l *lowering) shadingOf(index int) shading {
	original := l.originalOf(index)
	s := shading{skinned: index == original && l.onSkinned[original]}
	if original == l.defaultMaterial() {
		s.Material = new(model.DefaultMaterial())
	} else {
		s.Material = new(mesh.FitCoordinates(l.materials[original]).Material)
	}
	// studio-0.3 skins only lit materials.
	s.unlit = s.Unlit && (!s.skinned || !l.studio)
	return s
}

// isPlain reports whether the passes of the engine's standard material would do.
func (s shading) isPlain() bool {
	return !s.skinned && !s.unlit && !s.DoubleSided && s.Alpha == model.Opaque && len(s.Layers) == 0
}

func (t *task) material(ctx context.Context, o object) error {
	s := t.shadingOf(o.index)
	if t.studio && s.skinned {
		t.warnOfStudioSkinning(s)
	}
	values := t.factors(s)
	for i := range s.Textures {
		t.bindTexture(values, s, &s.Textures[i])
	}
	payload := record{"values": values, "colorSpace": "linear", "passes": t.passes(s)}
	if t.hasCooker {
		payload["parameters"] = s.parameters()
		s.addLayers(payload, values)
	}
	// In current a child has its parent's passes, so a material that needs its own stays a root.
	if parent := t.settings.parent; parent != (pack.GUID{}) && (t.studio || s.isPlain()) {
		if !t.studio {
			payload = record{"values": values}
		}
		payload["parent"] = parent
		t.addRef(parent)
	}
	t.asset.Name = s.Name
	if err := t.setPayload(s.Object, payload); err != nil {
		return err
	}
	return t.finishMaterial(ctx, t.entries[o])
}

// warnOfStudioSkinning names what the one skinning shader of studio-0.3 does not draw.
func (t *task) warnOfStudioSkinning(s shading) {
	lacks := func(feature string) {
		t.log.Drop(s.Label(), "a material that studio-0.3 can draw on a skinned mesh",
			feature+", which studio-0.3 lacks on a skinned mesh")
	}
	if s.Unlit {
		lacks("unlit shading")
	}
	if s.Alpha == model.Mask {
		lacks("an alpha cut-off")
	}
	if model.Or(s.Emission, [3]float32{}) != [3]float32{} {
		lacks("emission")
	}
	if s.Texture(model.Occlusion) != nil {
		lacks("an occlusion map")
	}
}

// factors returns the values that are not textures.
func (t *task) factors(s shading) record {
	values := record{"baseColor": s.Color}
	if s.Alpha == model.Mask {
		values["alphaCutoff"] = s.Cutoff
	}
	if s.unlit {
		return values
	}
	values["metallic"] = s.Metallic
	values["roughness"] = s.Roughness
	if s.Emission != nil {
		values["emissive"] = s.Emission
		values["emissiveIntensity"] = s.EmissionStrength
	}
	if t.studio {
		if s.IOR != nil || s.Specular != nil || s.SpecularColor != nil {
			t.log.Drop(s.Label(), "no index of refraction and no specular factors",
				"an index of refraction or specular factors, which studio-0.3 lacks, so they are left out")
		}
		return values
	}
	setOptional(values, "ior", s.IOR)
	setOptional(values, "specular", s.Specular)
	setOptional(values, "specularColor", s.SpecularColor)
	return values
}

func setOptional[T any](fields record, name string, value *T) {
	if value != nil {
		fields[name] = value
	}
}

// bindTexture adds one texture to a material's values.
func (t *task) bindTexture(values record, s shading, texture *model.Texture) {
	binding := record{"texture": t.addRef(t.entries[t.textureFor(s.Material, texture)].GUID)}
	if texture.Sampler != model.None {
		binding["sampler"] = t.addRef(t.entries[object{kind: kind.Sampler, index: texture.Sampler}].GUID)
	}
	if texture.Set != nil || texture.Transform != nil {
		binding["coordinates"] = coordinates(texture)
	}
	values[texture.Slot.String()] = binding

	// The targets keep a map's strength in different places.
	switch {
	case texture.Slot == model.Occlusion:
		setOptional(binding, "occlusionStrength", texture.Strength)
		values["occlusionStrength"] = 1
		if t.studio {
			setOptional(values, "occlusionStrength", texture.Strength)
		}
	case texture.Slot == model.ClearcoatNormalMap:
		setOptional(values, "clearcoatNormalScale", texture.Strength)
	case texture.Slot == model.Normal && t.studio:
		setOptional(binding, "normalScale", texture.Strength)
	case texture.Slot == model.Normal && texture.Strength != nil:
		values["normalScale"] = [2]float32{*texture.Strength, *texture.Strength}
	}
}

// uvTransform is the engine's form of a model.UVTransform.
type uvTransform struct {
	Offset   *[2]float32 `json:"offset,omitzero"`
	Scale    *[2]float32 `json:"scale,omitzero"`
	Rotation *float32    `json:"rotation,omitzero"`
}

func coordinates(texture *model.Texture) record {
	fields := record{}
	setOptional(fields, "set", texture.Set)
	given := texture.Transform
	if given == nil {
		return fields
	}
	transform := uvTransform{Offset: given.Offset, Scale: given.Scale}
	if given.Rotation != nil {
		// The shaders of both targets turn +U towards +V, which is the other way.
		transform.Rotation = new(0 - *given.Rotation)
	}
	fields["transform"] = transform
	return fields
}
