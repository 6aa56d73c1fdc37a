package pass

import (
	"context"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/internal/engine/cache"
	"github.com/packcook/packcook/internal/engine/cache/remote"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/engine/policy"
	"github.com/packcook/packcook/internal/engine/source"
)

// Resources are what outlasts a pass in a driver that makes many. Close the Cache after the last.
type Resources struct {
	Cache  *cache.Cache
	Memory *action.Budget
	Memo   *action.Memo
}

// OpenResources opens the caches that options name. The context bounds their transfers.
// needsKeys says that the driver uses cache keys even if there is no cache.
func OpenResources(ctx context.Context, options config.Options, needsKeys bool) (Resources, error) {
	caches, err := cache.Open(ctx, cache.Options{
		Root: options.BuildCacheRoot,
		Remote: remote.Options{
			URL:         options.RemoteCache,
			Access:      options.RemoteAccess,
			FromProject: options.RemoteFromProject,
			Project:     options.Project,
			Timeout:     options.RemoteTimeout,
		},
		Upload:    options.RemoteUpload,
		NeedsKeys: needsKeys,
	})
	if err != nil {
		return Resources{}, err
	}
	return Resources{Cache: caches, Memory: action.NewBudget(options.MemoryBudget), Memo: caches.NewMemo()}, nil
}

// New returns a pass over a project. The options must have their defaults.
// The error is a *pack.Diagnostic about their rules or their profile.
func New[P any](
	driver Driver[P], project *source.Project, options config.Options, resources Resources,
) (*Pass[P], error) {
	rules, err := policy.New(options)
	if err != nil {
		return nil, err
	}
	pipeline := action.NewPipeline(project.Tree, action.Settings{
		Loader:    cooked.NewLoader(options.Target, options.LoaderFeatures),
		Base:      options.Base,
		Producers: options.Producers,
		Cookers:   options.Cookers,
		Offer:     rules.Offer,
		Jobs:      options.Jobs,
		Memory:    resources.Memory,
		Memo:      resources.Memo,
	})
	return &Pass[P]{
		Unrecalled:  "no earlier build of it into this output is known",
		Resources:   resources,
		driver:      driver,
		pipeline:    pipeline,
		rules:       rules,
		progress:    options.Progress,
		scope:       scopeOf(options),
		sourcePaths: options.Host.SourcePaths,
	}, nil
}

// LinkOptions returns the options that the link step depends on.
func LinkOptions(options config.Options) link.Options {
	return link.Options{
		Target:         options.Target,
		LoaderFeatures: options.LoaderFeatures,
		Base:           options.Base,
		Scope:          scopeOf(options),
		Profile:        options.Profile,
		ExternalGUIDs:  options.ExternalGUIDs,
	}
}
