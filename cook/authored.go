package cook

import (
	"cmp"
	"context"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
	"github.com/packcook/packcook/pack/kind"
)

// Produce turns an asset as a script or a 3.0.0 Pack gives it into one that
// ships, through the cooker of its kind if it needs one. base has any refs and
// artifacts that were declared with it. Faults go to the Checker, and make ok false.
func (j *Job) Produce(ctx context.Context, c kind.Context, declared *pack.Declared, source *authored.Object, base *pack.Asset) (asset pack.Asset, ok bool, err error) {
	asset = *cmp.Or(base, new(pack.Asset))
	asset.GUID = declared.GUID
	c.Report = func(d *pack.Diagnostic) {
		d.Message = declared.SourceKey + ": " + d.Message
		j.Checker.Add(d, declared.At)
	}
	input := authored.NewObject("source", source)
	switch name := declared.Kind; {
	case source.Has("source") && (source.Text("execution") == "cooked" || name == kind.ParticleEffect):
		input.Set("source", source.Get("source"))
	case name == kind.ParticleEffect && !source.Has("program") && len(asset.Artifacts) == 0:
	case name == kind.Material && kind.IsCustomMaterial(source) && !source.Has("cooked") && (j.Exploring || j.HasCooker(name)):
		input.Set("table", authored.NewObject(declared.GUID.String(), source))
		input.Set("cookGeneration", pack.Generation)
	default:
		return asset, j.Exploring || kind.Produce(c, name, source, &asset), nil
	}
	draft, err := j.CookRow(ctx, declared, input, asset.Refs)
	if draft == nil {
		return asset, false, err
	}
	// Positions in a draft count in its own refs, so those come first.
	declaredRefs := asset.Refs
	asset.Refs, asset.Artifacts = draft.PackRefs(), append(draft.Artifacts, asset.Artifacts...)
	for _, ref := range declaredRefs {
		asset.AddRef(ref)
	}
	return asset, kind.Produce(c, declared.Kind, draft.Payload, &asset), nil
}

// CookRow completes a cooker's input and runs it. A fault of the content goes to the Checker, and leaves no draft.
func (j *Job) CookRow(ctx context.Context, declared *pack.Declared, input *authored.Object, refs []pack.Ref) (*Draft, error) {
	guids := []any{}
	for _, ref := range refs {
		guids = append(guids, ref.GUID.String())
	}
	input.Set("guid", declared.GUID)
	if input.Set("refs", guids); declared.SourceKey != "" {
		input.Set("sourceKey", declared.SourceKey)
	}
	if source := input.Object("source"); declared.Kind == kind.Material && source != nil {
		source.Set("kind", kind.Material)
	}
	draft, err := j.cookDraft(ctx, declared.Kind, input)
	if err != nil && !Retryable(err) {
		j.Checker.Add(pack.Diagnose(err), declared.At)
		return nil, nil
	}
	return draft, err
}

// PackRefs returns the draft's refs as an asset has them.
func (d *Draft) PackRefs() (refs []pack.Ref) {
	for _, guid := range d.Refs {
		refs = append(refs, pack.Ref{GUID: guid})
	}
	return refs
}
