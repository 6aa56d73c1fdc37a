package worker

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/packcook/packcook/internal/driver/registry"
	"github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/producer/plugin"
)

// openProducers returns the settings of the task's pipeline. Call closeProducers after its last cook.
//
// A plugin reads files for itself, so it runs in a temporary folder that has a copy of these files and nothing else.
// The copy is made only if a plugin has to start.
func (t *task) openProducers(
	ctx context.Context, files sources,
) (settings action.Settings, closeProducers func(), err error) {
	runtime := t.config.Runtime
	runtime.UseNode = t.args.js == "node"
	runtime.Plugins = t.args.plugins
	runtime.Node, err = filepath.Abs(t.disk.locate(t.args.node))
	if err != nil {
		return settings, nil, err
	}

	var temporary, project string
	var hooks plugin.Hooks
	if len(runtime.Plugins) > 0 {
		temporary, err = os.MkdirTemp("", "packcook-plugin")
		if err != nil {
			return settings, nil, err
		}
		project = filepath.Join(temporary, "repository", t.args.project)
		hooks.Prepare = sync.OnceValue(func() error { return layOut(project, files) })
		hooks.Describe = t.describePlugin
	}
	producers := registry.New(project, runtime, hooks)
	closeProducers = func() {
		producers.Close()
		_ = os.RemoveAll(temporary) // It holds only copies.
	}
	if err := producers.Start(ctx); err != nil {
		closeProducers()
		return settings, nil, err
	}
	settings = action.Settings{
		Loader:    cooked.NewLoader(t.config.Target, t.config.LoaderFeatures),
		Producers: producers.Producers,
		Cookers:   producers.Cookers,
		Memory:    t.worker.memory,
		Memo:      t.worker.memo,
	}
	return settings, closeProducers, nil
}

// layOut copies files into a project's folder. Any of them may be a plugin's program, so all are executable.
func layOut(project string, files sources) error {
	for name, read := range files {
		data, err := read()
		if err != nil {
			return err
		}
		file := filepath.Join(project, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(file, data, 0o777); err != nil {
			return err
		}
	}
	return nil
}

// describePlugin returns what a plugin offers. It calls ask only if the worker has not met this code and Node before.
func (t *task) describePlugin(name string, ask func() (plugin.Description, error)) (plugin.Description, error) {
	parts := []string{name, t.disk.digest(t.args.node)}
	for _, file := range t.args.pluginFiles {
		parts = append(parts, file, t.disk.digest(file))
	}
	key := strings.Join(parts, "\n")
	if known, ok := t.worker.descriptions.Load(key); ok {
		return known.(plugin.Description), nil
	}
	description, err := ask()
	if err == nil {
		t.worker.descriptions.Store(key, description)
	}
	return description, err
}
