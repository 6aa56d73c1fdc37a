package lower

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"slices"

	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// This file has what a material of the current target needs from outside its model: its parent, and the cooker.

// An ancestor is the material that standardMaterialGuid names, or one above it. Its source is as a script writes it.
type ancestor struct {
	guid   pack.GUID
	source *authored.Object
}

// planAncestors finds the material cooker, and reads the parent of the model's materials and all above that.
func (l *lowering) planAncestors(context.Context) error {
	if l.studio || !slices.ContainsFunc(l.wanted, func(o object) bool { return o.kind == kind.Material }) {
		return nil
	}
	l.hasCooker = extended.Of(l.job).Cooker(kind.Material) != nil
	var chain []ancestor
	for guid := l.settings.parent; guid != (pack.GUID{}); {
		source, err := l.job.ReadAsset(guid)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		isRepeat := slices.ContainsFunc(chain, func(a ancestor) bool { return a.guid == guid })
		// The link step reports a parent that is missing, is no material or is in a cycle, unless the game supplies it.
		if source.Text("kind") != kind.Material || isRepeat {
			return nil
		}
		chain = append(chain, ancestor{guid: guid, source: withTextGUIDs(source)})
		guid, _ = authored.GUID(source.Get("parent"))
	}
	l.ancestors = chain
	return nil
}

// withTextGUIDs returns a copy of a material that names its textures as the cooker expects.
func withTextGUIDs(material *authored.Object) *authored.Object {
	material = authored.Clone(material)
	for _, value := range material.Object("values").All() {
		binding := authored.As[*authored.Object](value)
		for _, field := range []string{"texture", "sampler"} {
			if guid, ok := authored.GUID(binding.Get(field)); ok {
				binding.Set(field, guid.String())
			}
		}
	}
	return material
}

// finishMaterial completes the task's asset, if it has a parent that could be read or is to be compiled.
func (t *task) finishMaterial(ctx context.Context, entry pack.Declared) error {
	isChild := t.asset.Payload.Get("parent").Exists()
	if isChild && t.ancestors == nil || !isChild && !t.hasCooker {
		return nil
	}
	source := withTextGUIDs(kind.Raise(kind.Material, &t.asset))
	source.Set("kind", kind.Material)
	table := authored.NewObject()
	if isChild {
		source = t.inherit(source, table)
	}
	table.Set(entry.GUID.String(), source)

	// Tasks run at once, so each has a job whose findings are its own.
	job := *t.job
	job.Checker = &pack.Checker{}
	t.asset.Refs = nil
	produce := kind.Context{Target: job.Target, Report: func(d *pack.Diagnostic) { job.Checker.Add(d, entry.At) }}
	kind.Produce(produce, kind.Material, source, &t.asset)
	if t.hasCooker {
		input := authored.NewObject("source", source, "table", table)
		draft, err := extended.Of(&job).CookRow(ctx, &entry, input, t.asset.Refs)
		if err != nil {
			return err
		}
		if draft != nil {
			t.asset.Artifacts = draft.Artifacts
			for _, ref := range extended.RefsOf(draft) {
				t.asset.AddRef(ref)
			}
			kind.Produce(produce, kind.Material, draft.Payload, &t.asset)
		}
	}
	t.log.Warnings = append(t.log.Warnings, job.Checker.Diagnostics...)
	return nil
}

// inherit returns a child in the form that ships, and adds to the table the ancestors that it still names.
//
// The earlier loaders hold a child to be ready only if its root has been compiled. Under any other root it becomes a
// root itself, with all that it would have inherited.
func (l *lowering) inherit(child, table *authored.Object) *authored.Object {
	root := l.ancestors[len(l.ancestors)-1].source
	encodeColors(child.Object("values"), root)
	if kind.IsCompiledMaterial(root) {
		for _, above := range l.ancestors {
			source := authored.Clone(above.source)
			source.Take("cooked")
			source.Take("template")
			table.Set(above.guid.String(), source)
		}
		return child
	}
	values := authored.NewObject()
	for _, above := range slices.Backward(l.ancestors) {
		for name, value := range above.source.Object("values").All() {
			values.Set(name, value)
		}
	}
	for name, value := range child.Object("values").All() {
		values.Set(name, value)
	}
	merged := authored.Clone(root)
	merged.Set("values", values)
	return merged
}

// encodeColors turns a child's linear colours into sRGB, where its root takes them for that.
func encodeColors(values, root *authored.Object) {
	for _, name := range []string{"baseColor", "emissive", "specularColor"} {
		space := root.Text("colorSpace")
		for _, declared := range root.Objects("parameters") {
			if space == "" && declared.Text("name") == name {
				space = declared.Text("colorSpace")
				if space == "" && declared.Text("type") != "color" {
					space = "linear"
				}
			}
		}
		if color := values.List(name); color != nil && space != "linear" {
			for channel, linear := range color[:3] {
				color[channel] = toSRGB(authored.As[float64](linear))
			}
		}
	}
}

// toSRGB keeps six decimals, which is more than a screen shows and hides the last bits of math.Pow.
func toSRGB(linear float64) float64 {
	encoded := float64(12.92 * linear)
	if linear > 0.0031308 {
		encoded = float64(1.055*math.Pow(linear, 1/2.4)) - 0.055
	}
	return math.Round(encoded*1e6) / 1e6
}
