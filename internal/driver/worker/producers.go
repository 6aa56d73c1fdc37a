package worker

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/packcook/packcook/internal/driver/registry"
	engine "github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/internal/producer/plugin"
)

// memoBytes bounds the results of sub-actions that a worker keeps. Bazel caches only whole cooks, so this is all that
// lets many models share the work on one texture.
const memoBytes = 256 << 20

// shared is what the actions of one worker have in common.
type shared struct {
	memory *engine.Budget
	memo   *engine.Memo
	// descriptions remembers what each version of a plugin offers, so that only the cooks which need one start it.
	descriptions sync.Map
}

// openProducers returns the action's producers. A plugin reads files for itself,
// so it runs in a folder with a copy of the action's files and nothing else.
func (a *action) openProducers(ctx context.Context, files map[string]func() ([]byte, error)) (settings engine.Settings, end func(), err error) {
	options := a.settings.Runtime
	options.UseNode, options.Plugins = a.js == "node", a.plugins
	if options.Node, err = filepath.Abs(filepath.Join(a.sandbox, a.node)); err != nil {
		return settings, nil, err
	}
	var temporary, project string
	var hooks plugin.Hooks
	if len(a.plugins) > 0 {
		if temporary, err = os.MkdirTemp("", "packcook-plugin"); err != nil {
			return settings, nil, err
		}
		project = filepath.Join(temporary, "repository", a.project)
		hooks = plugin.Hooks{Prepare: sync.OnceValue(func() error { return layOut(project, files) }), Describe: a.describe}
	}
	opened := registry.New(project, options, hooks)
	if err := opened.Start(ctx); err != nil {
		opened.Close()
		return settings, nil, errors.Join(err, os.RemoveAll(temporary))
	}
	settings = engine.Settings{Producers: opened.Producers, Cookers: opened.Cookers, Memory: a.memory, Memo: a.memo}
	return settings, func() {
		opened.Close()
		_ = os.RemoveAll(temporary) // it holds only copies
	}, nil
}

func layOut(project string, files map[string]func() ([]byte, error)) error {
	for name, read := range files {
		data, err := read()
		file := filepath.Join(project, name)
		if err := errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, data, 0o777)); err != nil {
			return err
		}
	}
	return nil
}

func (a *action) describe(name string, ask func() (plugin.Description, error)) (plugin.Description, error) {
	key := []string{name, a.declared[unconfigured(a.node)]}
	for _, file := range a.pluginFiles {
		key = append(key, file, a.declared[unconfigured(file)])
	}
	if known, ok := a.descriptions.Load(strings.Join(key, "\n")); ok {
		return known.(plugin.Description), nil
	}
	description, err := ask()
	if err == nil {
		a.descriptions.Store(strings.Join(key, "\n"), description)
	}
	return description, err
}
