package worker

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/codec/wire"
	engine "github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/graph"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/pack"
)

// inventory is PackInventory. A fault of the content is left for the cook to find again.
func (a *action) inventory(ctx context.Context, target pack.Target) error {
	if len(a.declarations) != len(a.closures) {
		return errors.New("each --declaration needs a --closure")
	}
	aliases := map[string]string{}
	for alias, folder := range a.settings.Aliases {
		aliases[alias] = path.Clean(folder)
	}
	inputs := a.inputs()
	settings, end, err := a.openProducers(ctx, inputs)
	if err != nil {
		return err
	}
	defer end()
	settings.Target = target
	pipeline := engine.NewPipeline(source.Declared(inputs, aliases, nil), settings)
	subjects, err := pipeline.Inventory(ctx, a.declarations, func(int) *cooked.Manifest { return nil })
	if err != nil {
		return err
	}
	// An instance finds its parent by an id that only running the parent tells, so it waits for that in the graph.
	nodes := graph.New(pipeline.Jobs())
	for i, subject := range subjects {
		nodes.Add(i, subject.Stored, subject.Manifest)
	}
	failures := make([]error, len(subjects))
	err = nodes.Run(ctx, func(ctx context.Context, node *graph.Node) (graph.Result, error) {
		subject := subjects[node.Index]
		found, err := pipeline.NewReader(subject, packagesOnly{Library: node}).Closure(ctx)
		failures[node.Index] = nil
		if err != nil {
			// The graph may evaluate the node again, so this need not be its last word.
			failures[node.Index] = inFile(subject.Path, err)
			return graph.Result{Manifest: subject.Manifest}, nil
		}
		if subject.Scripted() {
			found.Files = append(found.Files, a.shaders...)
		}
		return graph.Result{Manifest: found.Manifest}, a.writeClosure(node.Index, found, inputs, aliases)
	})
	if err = cmp.Or(err, cmp.Or(failures...)); err != nil {
		return err
	}
	return a.writeUnused()
}

// packagesOnly is the library of an exploration, in which nothing is cooked and so no asset exists.
type packagesOnly struct{ engine.Library }

func (packagesOnly) Asset(context.Context, pack.GUID, engine.Purpose) (engine.Shelved, error) {
	return engine.Shelved{}, fs.ErrNotExist
}

// writeClosure copies out the files of the declaration at a position.
func (a *action) writeClosure(
	position int, found engine.Closure, inputs map[string]func() ([]byte, error), aliases map[string]string,
) error {
	copied := closure{aliases: sortedPairs(aliases), parents: sortedPairs(found.Parents)}
	for _, name := range found.Files {
		read, declared := inputs[name]
		// The cook has its namesake anyway, which spares copying a large model.
		if !declared || name == namesake(a.declarations[position]) {
			continue
		}
		data, err := read()
		if err != nil {
			return err
		}
		copied.files = append(copied.files, namedBytes{name: name, data: data})
	}
	return a.write(a.closures[position], wire.Append(nil, &copied, describeClosure))
}

// writeUnused lists the source files that were not read. A generated file's path has its configuration in it, which no output may.
func (a *action) writeUnused() error {
	if a.unused == "" {
		return nil
	}
	var list []byte
	for _, file := range a.files {
		if _, used := a.used.Load(file); !used && !strings.HasPrefix(file, outputFolder) {
			list = append(append(list, file...), '\n')
		}
	}
	return a.write(a.unused, list)
}

func sortedPairs(texts map[string]string) (pairs []namedBytes) {
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		pairs = append(pairs, namedBytes{name, []byte(texts[name])})
	}
	return pairs
}
