package extended

import (
	"context"
	"errors"
	"strconv"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/format/packfile"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// CookRow completes a cooker's input and runs it. A fault of the content goes to the Checker, and leaves no draft.
// A job that is exploring gets no draft either.
func (j Job) CookRow(
	ctx context.Context, declared *pack.Declared, input *authored.Object, refs []pack.Ref,
) (*producer.Draft, error) {
	guids := []any{}
	for _, ref := range refs {
		guids = append(guids, ref.GUID.String())
	}
	input.Set("guid", declared.GUID)
	input.Set("refs", guids)
	if declared.SourceKey != "" {
		input.Set("sourceKey", declared.SourceKey)
	}
	if source := input.Object("source"); declared.Kind == kind.Material && source != nil {
		source.Set("kind", kind.Material)
	}
	draft, err := j.cookDraft(ctx, declared.Kind, input)
	if err != nil && !producer.Retryable(err) {
		j.Checker.Add(pack.Diagnose(err), declared.At)
		return nil, nil
	}
	return draft, err
}

// cookDraft runs the cooker of a kind, and checks the form of its draft.
func (j Job) cookDraft(ctx context.Context, kindName string, input *authored.Object) (*producer.Draft, error) {
	if err := j.readShaders(shadersOf(input.Object("source"))); err != nil || j.Exploring {
		return nil, err
	}
	subject := "the " + kindName + " " + input.Text("guid")
	cooker := j.Cooker(kindName)
	if cooker == nil {
		return nil, pack.Fault(diag.NativeCook, subject, "a cooker for the kind "+strconv.Quote(kindName), "none",
			"name a module that exports one under plugins in packcook.json; "+
				"an authored payload never ships in place of a cooked one")
	}
	if cooker.Identity() == "" {
		j.DoNotCache("the cooker for " + kindName + " has no identity")
	}
	draft, err := cooker.Cook(ctx, j.Job, input)
	if _, worded := errors.AsType[*pack.Diagnostic](err); worded || producer.Retryable(err) {
		return nil, err
	}
	if err == nil {
		err = checkDraft(draft)
	}
	if err != nil {
		return nil, pack.Fault(diag.NativeCook, subject, "a valid draft from its cooker", err.Error(),
			"correct the asset or its shaders, or else the cooker")
	}
	return draft, nil
}

func checkDraft(draft *producer.Draft) error {
	if draft == nil || draft.Payload == nil {
		return errors.New("no payload")
	}
	return packfile.CheckArtifacts(draft.Artifacts)
}

// RefsOf returns a draft's refs as an asset has them.
func RefsOf(draft *producer.Draft) (refs []pack.Ref) {
	for _, guid := range draft.Refs {
		refs = append(refs, pack.Ref{GUID: guid})
	}
	return refs
}
