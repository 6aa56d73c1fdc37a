package usage

import (
	"context"
	"io/fs"
	"slices"
	"strings"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/pass"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/pack"
)

// A Starter starts a project's plugins, and returns options that have their producers and cookers.
type Starter func(context.Context) (started config.Options, stop func(), err error)

// FindBindings returns how the materials of a project's Packs and scripts bind each texture, in the order of their
// paths.
//
// Only running a script tells what it binds, so this cooks them, into the build cache but into no output. So it costs
// little after a build, and spares the next one that work. A sidecar is cooked only if a script reads it. What does not
// cook is left out, since a build reports it.
func FindBindings(ctx context.Context, options config.Options, start Starter) (map[pack.GUID][]Binding, error) {
	options.RemoteCache = ""
	options.Progress = nil
	options, err := options.WithDefaults()
	if err != nil {
		return nil, err
	}
	project, err := source.Open(options.Project, options.Roots, options.Aliases, new(source.Index))
	if err != nil {
		return nil, err
	}
	paths, _ := project.Scan(options.Target)
	isPackOrScript := func(path string) bool { return !strings.HasSuffix(path, pack.SuffixSidecar) }
	if !slices.ContainsFunc(paths, isPackOrScript) {
		return nil, nil
	}
	started, stop, err := start(ctx)
	if err != nil {
		return nil, err
	}
	defer stop()
	options.Producers = started.Producers
	options.Cookers = started.Cookers
	return cookMaterials(ctx, project, options, paths)
}

func cookMaterials(ctx context.Context, project *source.Project, options config.Options, paths []string) (
	map[pack.GUID][]Binding, error,
) {
	resources, err := pass.OpenResources(ctx, options, false)
	if err != nil {
		return nil, err
	}
	defer resources.Cache.Close()

	materials, err := pass.New(dryRun{}, project, options, resources)
	if err != nil {
		return nil, err
	}
	if err := materials.Declare(ctx, paths); err != nil {
		return nil, err
	}
	for _, step := range materials.Steps {
		step.Deferred = !mayHoldMaterials(step.Subject)
	}
	if err := materials.Evaluate(ctx); err != nil {
		return nil, err
	}
	bindings := map[pack.GUID][]Binding{}
	for _, step := range materials.Steps {
		for _, output := range step.Outputs {
			for _, binding := range output.Sampling.Bindings {
				bindings[binding.Texture] = append(bindings[binding.Texture], Binding{Binding: binding, Path: step.Path})
			}
		}
	}
	return bindings, nil
}

// mayHoldMaterials leaves out sidecars, whose materials bind only the textures of their own source.
func mayHoldMaterials(subject *action.Subject) bool {
	isMaterial := func(asset pack.Declared) bool { return asset.Kind == kind.Material }
	return subject.Scripted() || subject.Source == "" && slices.ContainsFunc(subject.Assets, isMaterial)
}

// nowhere is the placement of files that are not written.
type nowhere struct{}

// A dryRun drives a pass that has no output.
type dryRun struct{}

func (dryRun) Recall(string) pass.Record[nowhere]                       { return pass.Record[nowhere]{} }
func (dryRun) Discover(*cooked.Inputs) pass.Record[nowhere]             { return pass.Record[nowhere]{} }
func (dryRun) Holds(*pass.Step[nowhere], *pass.Record[nowhere]) bool    { return false }
func (dryRun) Place(*pass.Step[nowhere], pass.Placing) (nowhere, error) { return nowhere{}, nil }
func (dryRun) Settled(*pass.Step[nowhere])                              {}

// Open fails, so the pass cooks again whatever a script reads.
func (dryRun) Open(nowhere, string) ([]byte, error) { return nil, fs.ErrNotExist }

func (dryRun) Cook(ctx context.Context, attempt pass.Attempt) (*action.Product, error) {
	return attempt.Reader.Cook(ctx)
}
