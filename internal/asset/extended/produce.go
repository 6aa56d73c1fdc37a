package extended

import (
	"context"
	"strings"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/format/packfile"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// Produce turns an asset as a script or a 3.0.0 Pack gives it into one that ships, through the cooker of its kind if
// it needs one. base, which may be nil, has the refs and artifacts that were declared with it.
// Faults go to the Checker, and make ok false.
func (j Job) Produce(
	ctx context.Context, c kind.Context, declared *pack.Declared, source *authored.Object, base *pack.Asset,
) (asset pack.Asset, ok bool, err error) {
	if base != nil {
		asset = *base
	}
	asset.GUID = declared.GUID
	c.Features = j.LoaderFeatures
	c.Report = func(d *pack.Diagnostic) {
		d.Message = declared.SourceKey + ": " + d.Message
		j.Checker.Add(d, declared.At)
	}
	input := j.cookerInput(c, declared, source, len(asset.Artifacts) > 0)
	if input == nil {
		return asset, j.Exploring || kind.Produce(c, declared.Kind, source, &asset), nil
	}
	draft, err := j.CookRow(ctx, declared, input, asset.Refs)
	if draft == nil {
		return asset, false, err
	}
	// Positions in a draft count in its own refs, so those come first.
	declaredRefs := asset.Refs
	asset.Refs = RefsOf(draft)
	for _, ref := range declaredRefs {
		asset.AddRef(ref)
	}
	asset.Artifacts = append(draft.Artifacts, asset.Artifacts...)
	// A script may ask a cooker of the game's for one of the engine's kinds, such as a mesh.
	made := draft.Payload.Text("kind")
	if j.Document.Scripted() && !kind.Known(j.Target, declared.Kind) && kind.Known(j.Target, made) {
		declared.Kind = strings.Clone(made)
		return j.Produce(ctx, c, declared, draft.Payload, &asset) // That kind may have a cooker too.
	}
	return asset, kind.Produce(c, declared.Kind, draft.Payload, &asset), nil
}

// cookerInput returns the start of a cooker's input, or nil for an asset that needs no cooker.
func (j Job) cookerInput(
	c kind.Context, declared *pack.Declared, source *authored.Object, hasArtifacts bool,
) *authored.Object {
	isEffect := declared.Kind == kind.ParticleEffect
	isRawMaterial := declared.Kind == kind.Material && !kind.IsCompiledMaterial(source)
	switch {
	case source.Has("source") && (source.Text("execution") == "cooked" || isEffect):
		return authored.NewObject("source", source.Get("source"))
	case isEffect && !source.Has("program") && !hasArtifacts:
		return authored.NewObject("source", source)
	case kind.IsRawGenerator(j.Target, declared.Kind, source) && !hasArtifacts:
		return authored.NewObject("source", source)
	case kind.IsRawWater(j.Target, declared.Kind, source) && j.Cooker(declared.Kind) != nil:
		return authored.NewObject("source", source)
	case isRawMaterial && (j.Exploring || j.Cooker(declared.Kind) != nil):
		return materialInput(c, declared.GUID, source)
	default:
		return nil
	}
}

// materialInput returns the material cooker's input, whose table has the material and its ancestors.
// It is nil unless the material needs shaders of its own, or an ancestor that is declared with it does.
func materialInput(c kind.Context, guid pack.GUID, source *authored.Object) *authored.Object {
	table := authored.NewObject()
	isCustom := false
	for material := source; material != nil && !table.Has(guid.String()); {
		table.Set(guid.String(), uncompiled(material))
		isCustom = isCustom || kind.IsCustomMaterial(material)
		parent, isChild := authored.GUID(material.Get("parent"))
		if !isChild || c.Target == pack.Studio {
			break
		}
		guid, material = parent, c.Sibling(parent)
		if material == nil && isCustom {
			material = c.Read(parent)
		}
	}
	if !isCustom {
		return nil
	}
	return authored.NewObject("source", source, "table", table, "cookGeneration", packfile.Generation)
}

// uncompiled returns a copy of a material without what a cooker has added to it.
func uncompiled(material *authored.Object) *authored.Object {
	plain := authored.NewObject("kind", kind.Material)
	for name, value := range material.All() {
		if name != "cooked" && name != "template" {
			plain.Set(name, value)
		}
	}
	return plain
}
