// Package registry opens a project's producers for packcook's own drivers.
//
// It gives what standard.Open gives, and also what only a driver needs: importers and cookers that run inside the
// Vite plugin, plugins in a project that is not on disk yet, and the files that a dev server must watch for them.
package registry

import (
	"cmp"
	"context"
	"slices"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/producer/plugin"
	"github.com/packcook/packcook/internal/producer/script"
)

// A Registry is the built-in producers together with those of a project's plugins.
// It holds processes, so Close it after the last cook, and also if Start fails.
type Registry struct {
	// Producers and Cookers are set by Start.
	Producers []producer.Producer
	Cookers   []producer.Cooker

	dir     string
	runtime config.Runtime
	builtIn *standard.Registry
	plugins *plugin.Set
}

// New returns the registry of the project in dir. It starts nothing.
func New(dir string, runtime config.Runtime, hooks plugin.Hooks) *Registry {
	plugins := plugin.NewSet(runtime.Plugins, plugin.Options{
		Dir:     dir,
		Node:    runtime.Node,
		Timeout: cmp.Or(runtime.ScriptTimeout, script.DefaultTimeout),
		Hooks:   hooks,
	})
	runtime.Plugins = nil // They run here, with the hooks, so standard.Open must not run them too.
	return &Registry{dir: dir, runtime: runtime, plugins: plugins}
}

// Start asks each plugin what it offers.
func (r *Registry) Start(ctx context.Context) error {
	importers, cookers, err := r.plugins.Start(ctx)
	if err != nil {
		return err
	}
	r.builtIn, err = standard.Open(ctx, r.dir, r.runtime)
	if err != nil {
		return err
	}
	r.Producers = slices.Concat(r.builtIn.Producers, importers)
	r.Cookers = slices.Concat(r.builtIn.Cookers, cookers)
	return nil
}

// Code returns the paths in the project of the files that decide what the plugins offer, or why they failed to start.
// After one of them changes, make a new Registry.
func (r *Registry) Code() []string { return r.plugins.Code() }

// Close ends the registry's processes.
func (r *Registry) Close() {
	if r.builtIn != nil {
		r.builtIn.Close()
	}
	r.plugins.Close()
}
