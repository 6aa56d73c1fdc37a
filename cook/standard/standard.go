// Package standard is the list of packcook's built-in producers.
//
// Producers is all that most hosts need. Open also starts a project's plugins, and chooses what runs its scripts.
// To add an importer to packcook, add it to builtIn: every driver and every command takes its producers from there.
package standard

import (
	"cmp"
	"context"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/producer/audio"
	"github.com/packcook/packcook/internal/producer/fbx"
	"github.com/packcook/packcook/internal/producer/font"
	"github.com/packcook/packcook/internal/producer/gltf"
	"github.com/packcook/packcook/internal/producer/ies"
	"github.com/packcook/packcook/internal/producer/image"
	"github.com/packcook/packcook/internal/producer/jsonpack"
	"github.com/packcook/packcook/internal/producer/obj"
	"github.com/packcook/packcook/internal/producer/plugin"
	"github.com/packcook/packcook/internal/producer/script"
	"github.com/packcook/packcook/internal/producer/stl"
	"github.com/packcook/packcook/internal/producer/ui"
	"github.com/packcook/packcook/internal/producer/video"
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
		fbx.Producer{},
		obj.Producer{},
		stl.Producer{},
		font.Producer{},
		ies.Producer{},
		ui.Producer{},
		video.Producer{},
	}
}

// Options choose what runs JavaScript, and name the plugins. With the zero Options, Open gives what Producers gives.
type Options = config.Runtime

// A Registry is the built-in producers together with those of a project's plugins.
// It holds processes, so Close it after the last build.
type Registry struct {
	Producers []producer.Producer
	Cookers   []producer.Cooker

	scripts *script.Producer
	plugins *plugin.Set
}

// Open returns the registry of the project in dir. It starts each plugin, to ask what it offers.
func Open(ctx context.Context, dir string, options Options) (*Registry, error) {
	timeout := cmp.Or(options.ScriptTimeout, script.DefaultTimeout)
	plugins := plugin.NewSet(options.Plugins, plugin.Options{Dir: dir, Node: options.Node, Timeout: timeout})
	importers, cookers, err := plugins.Start(ctx)
	if err != nil {
		plugins.Close()
		return nil, err
	}
	scripts := script.New(script.Options{
		UseNode: options.UseNode,
		Node:    options.Node,
		Timeout: timeout,
		Memory:  options.ScriptMemory,
	})
	return &Registry{
		Producers: append(builtIn(scripts), importers...),
		Cookers:   cookers,
		scripts:   scripts,
		plugins:   plugins,
	}, nil
}

// Close ends the registry's processes.
func (r *Registry) Close() {
	r.scripts.Close()
	r.plugins.Close()
}
