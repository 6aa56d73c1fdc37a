package server

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/driver/registry"
	"github.com/packcook/packcook/internal/driver/server/watch"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/producer/plugin"
	"github.com/packcook/packcook/pack"
)

// A project is the settings, plugins and watcher of one session, kept in step with the files.
type project struct {
	*session
	watcher  *watch.Watcher
	settings config.Config

	registry *registry.Registry // nil until the settings and the plugins have loaded
	live     *cook.Live
}

func (p *project) name(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Join(source.Real(filepath.Dir(path)), filepath.Base(path))
	}
	return filepath.Join(p.dir, path)
}

// configuration returns the files whose change means loading again.
func (p *project) configuration() (names []string) {
	paths := slices.Concat([]string{config.File, config.PackageFile}, p.settings.Runtime.Plugins)
	if p.registry != nil {
		paths = append(paths, p.registry.Code()...)
	}
	for _, path := range paths {
		names = append(names, p.name(path))
	}
	return names
}

func (p *project) observeConfiguration() {
	for _, name := range p.configuration() {
		p.watcher.Observe(name)
	}
}

func (p *project) unload() {
	if p.registry != nil {
		p.registry.Close()
	}
	p.registry = nil
}

// load takes the watcher's baseline before anything is read for a cook.
func (p *project) load(ctx context.Context) (diagnostics pack.Diagnostics, err error) {
	p.observeConfiguration()
	if p.settings, diagnostics = p.options.Settings(p.roots); diagnostics.Blocked() {
		return diagnostics, nil
	}
	p.observeConfiguration()
	p.watcher.Roots = nil
	if len(p.settings.Roots) == 0 {
		p.settings.Roots = []string{config.DefaultRoot}
	}
	for _, root := range p.settings.Roots {
		p.watcher.Roots = append(p.watcher.Roots, p.name(root))
	}
	ours := []string{source.Real(p.ddcRoot), source.Real(p.settings.BuildCacheRoot)}
	p.watcher.Skips = func(folder string) bool {
		return source.Skipped(filepath.Base(folder), p.settings.Target) || slices.Contains(ours, folder)
	}
	scanned := make(chan struct{})
	go func() {
		p.watcher.Scan()
		close(scanned)
	}()
	defer func() { <-scanned }()
	if p.live == nil {
		if p.live, err = cook.OpenLive(ctx, p.settings.Options, p.ddcRoot, p.binding.ScopeID); err != nil {
			return nil, err
		}
		p.live.OnDemand, p.live.Observe = p.options.OnDemand, p.watcher.Observe
	}
	opened := registry.New(p.dir, p.settings.Runtime, plugin.Hooks{Inline: p.options.Inline})
	if err := opened.Start(ctx); err != nil {
		opened.Close()
		return nil, err
	}
	p.registry = opened
	return nil, nil
}

// cook returns a candidate, or else why there is none.
func (p *project) cook(ctx context.Context, changed []string, wants cook.Demand) (candidate *cook.Candidate, diagnostics pack.Diagnostics) {
	configuration := p.configuration()
	if slices.ContainsFunc(changed, func(name string) bool { return slices.Contains(configuration, name) }) {
		p.unload()
	}
	var err error
	if p.registry == nil {
		diagnostics, err = p.load(ctx)
	}
	if p.registry != nil {
		options := p.settings.Options
		options.Base, options.Producers, options.Cookers = p.binding.assetBase(), p.registry.Producers, p.registry.Cookers
		candidate, err = p.live.Cook(ctx, options, wants)
		p.observeConfiguration()
	}
	if _, worded := errors.AsType[*pack.Diagnostic](err); worded {
		return nil, pack.Diagnostics{pack.Diagnose(err)}
	} else if err != nil {
		return nil, commitFailure(err)
	}
	return candidate, diagnostics
}

func commitFailure(err error) pack.Diagnostics {
	return pack.Diagnostics{pack.Fault(pack.CodeCommitFailed, "the project's DDC", "a writable folder with free space", err.Error(),
		"free some space or correct its permissions, and save any asset; packcook ddc status tells more")}
}

func (p *project) close() {
	if p.unload(); p.live != nil {
		_ = p.live.Close() // a lease that stays behind expires
	}
	p.watcher.Close()
}
