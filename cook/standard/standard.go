// Package standard is the registry of built-in producers, and of a project's plugins.
package standard

import (
	"cmp"
	"context"
	"path/filepath"
	"time"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/js"
	"github.com/packcook/packcook/internal/producer/audio"
	"github.com/packcook/packcook/internal/producer/font"
	"github.com/packcook/packcook/internal/producer/gltf"
	"github.com/packcook/packcook/internal/producer/ies"
	"github.com/packcook/packcook/internal/producer/image"
	"github.com/packcook/packcook/internal/producer/jsonpack"
	"github.com/packcook/packcook/internal/producer/plugin"
	"github.com/packcook/packcook/internal/producer/script"
)

// Producers returns the built-in producers, with scripts in the embedded executor.
func Producers() []producer.Producer { return builtIn(script.New(script.Options{})) }

func builtIn(scripts *script.Producer) []producer.Producer {
	return []producer.Producer{
		jsonpack.Producer{},
		scripts,
		image.Producer{},
		audio.Producer{},
		gltf.Producer{},
		font.Producer{},
		ies.Producer{},
	}
}

// Options choose what runs JavaScript, and the plugins. The zero Options give Producers.
type Options struct {
	// UseNode runs scripts under Node in place of the embedded executor.
	UseNode bool
	// Node is the program, if it is not the one on the PATH.
	Node string
	// ScriptTimeout bounds one script, or one request to a plugin.
	ScriptTimeout time.Duration
	ScriptMemory  int64
	// Plugins are files, relative to the project. Their importers replace built-in ones of the same name.
	Plugins []string

	// Host, if set, adapts plugins to a driver that has no project on disk.
	Host *PluginHost
	// Inline, if set, is a program that has importers and cookers of its own. They replace any others of the same name.
	Inline *js.Host
}

// A PluginHost lets a driver lay a project out only when a plugin has to run, and remember what plugins offer.
type PluginHost struct {
	Prepare  func() error
	Describe func(name string, ask func() (plugin.Description, error)) (plugin.Description, error)
}

// A Registry is producers and cookers that may hold processes.
type Registry struct {
	Producers []producer.Producer
	Cookers   []producer.Cooker
	scripts   *script.Producer
	plugins   []*plugin.Plugin
}

// Open returns the registry of the project in dir. It starts each plugin, to ask what it offers.
func Open(ctx context.Context, dir string, options Options) (*Registry, error) {
	timeout, host := cmp.Or(options.ScriptTimeout, script.DefaultTimeout), cmp.Or(options.Host, new(PluginHost))
	scripts := script.New(script.Options{UseNode: options.UseNode, Node: options.Node, Timeout: timeout, Memory: options.ScriptMemory})
	registry := &Registry{Producers: builtIn(scripts), scripts: scripts}
	dir, err := filepath.Abs(dir)
	running := plugin.Options{Dir: dir, Node: options.Node, Timeout: timeout, Prepare: host.Prepare}
	for _, name := range options.Plugins {
		registry.plugins = append(registry.plugins, plugin.New(name, running))
	}
	if options.Inline != nil {
		registry.plugins = append(registry.plugins, plugin.Hosted(options.Inline, running))
	}
	for i := 0; i < len(registry.plugins) && err == nil; i++ {
		p := registry.plugins[i]
		ask := func() (plugin.Description, error) { return p.Describe(ctx) }
		var description plugin.Description
		if host.Describe != nil {
			description, err = host.Describe(options.Plugins[i], ask)
		} else {
			description, err = ask()
		}
		importers, cookers := p.Producers(description)
		registry.Producers, registry.Cookers = append(registry.Producers, importers...), append(registry.Cookers, cookers...)
	}
	if err != nil {
		registry.Close()
		return nil, err
	}
	return registry, nil
}

// Close ends the processes.
func (r *Registry) Close() {
	r.scripts.Close()
	for _, p := range r.plugins {
		p.Close()
	}
}

// Code returns the files that the plugins' processes may hold in memory. After one changes, open the registry again.
func (r *Registry) Code() (files []string) {
	for _, p := range r.plugins {
		files = append(files, p.Code()...)
	}
	return files
}
