package worker

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/packcook/packcook/internal/codec/wire"
	"github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/graph"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/pack"
)

// inventory is PackInventory. It asks each declaration's producer which files it needs, so the rules need to know no
// importer, and it applies the rules of packcook.json. A fault of the content is left for the cook to find again.
func (t *task) inventory(ctx context.Context) error {
	if len(t.args.declarations) != len(t.args.closures) {
		return errors.New("an inventory takes a --closure for each --declaration")
	}
	declarations, closures, err := t.dropSkipped()
	if err != nil {
		return err
	}
	rules, err := t.policy()
	if err != nil {
		return err
	}
	aliases := map[string]string{}
	for alias, folder := range t.config.Aliases {
		aliases[alias] = path.Clean(folder)
	}
	inputs := t.inputs()
	settings, closeProducers, err := t.openProducers(ctx, inputs)
	if err != nil {
		return err
	}
	defer closeProducers()
	settings.Offer = rules.Offer
	pipeline := action.NewPipeline(source.Declared(inputs, aliases, nil), settings)

	err = explore(ctx, pipeline, declarations, func(position int, found action.Closure) error {
		closure := closureFile{
			aliases:  sortedByName(aliases),
			parents:  sortedByName(found.Parents),
			settings: listSettings(found.Manifest.Inputs.Settings),
		}
		if found.Manifest.Scripted() {
			found.Files = append(found.Files, t.args.shaders...)
		}
		var err error
		closure.files, err = copyFiles(inputs, found.Files, namesake(declarations[position]))
		if err != nil {
			return err
		}
		return t.disk.write(closures[position], wire.Append(nil, &closure, describeClosureFile))
	})
	if err = cmp.Or(err, t.disk.readFailure()); err != nil {
		return err
	}
	return t.writeUnused()
}

// dropSkipped returns the declarations that are to be cooked, with their closure files. The rest get empty ones.
func (t *task) dropSkipped() (declarations, closures []string, err error) {
	for i, declaration := range t.args.declarations {
		if t.isSkipped(declaration) {
			err = errors.Join(err, t.disk.write(t.args.closures[i], nil))
			continue
		}
		declarations = append(declarations, declaration)
		closures = append(closures, t.args.closures[i])
	}
	return declarations, closures, err
}

// explore finds the closure of each declaration, and hands it to use with the declaration's position. It may do so
// twice for one position, and then the later closure holds.
func explore(
	ctx context.Context, pipeline *action.Pipeline, declarations []string, use func(int, action.Closure) error,
) error {
	subjects, err := pipeline.Inventory(ctx, declarations, func(int) *cooked.Manifest { return nil })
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
		if err != nil {
			// The graph may evaluate the node again, so this need not be its last word.
			failures[node.Index] = inFile(subject.Path, err)
			return graph.Result{Manifest: subject.Manifest}, nil
		}
		failures[node.Index] = nil
		return graph.Result{Manifest: found.Manifest}, use(node.Index, found)
	})
	return cmp.Or(err, cmp.Or(failures...))
}

// packagesOnly is the library of an exploration, in which nothing is cooked and so no asset exists.
type packagesOnly struct{ action.Library }

func (packagesOnly) Asset(context.Context, pack.GUID, action.Purpose) (action.Shelved, error) {
	return action.Shelved{}, fs.ErrNotExist
}

// namesake returns the path that a sidecar is named after, or "" for any other declaration.
func namesake(declaration string) string {
	if pack.SuffixOf(declaration) != pack.SuffixSidecar {
		return ""
	}
	return declaration[:len(declaration)-len(pack.SuffixSidecar)]
}

// copyFiles reads those of some paths that are inputs, except for one that the cook has anyway.
func copyFiles(inputs sources, paths []string, except string) (files []namedBytes, err error) {
	for _, name := range paths {
		read, isInput := inputs[name]
		if !isInput || name == except {
			continue
		}
		data, err := read()
		if err != nil {
			return nil, err
		}
		files = append(files, namedBytes{name: name, data: data})
	}
	return files, nil
}

// writeUnused lists the inputs that were not read, so that Bazel does not run the action again when one is edited.
// It leaves generated files out, since their names hold the configuration, which no output may.
func (t *task) writeUnused() error {
	if t.args.unused == "" {
		return nil
	}
	var list []byte
	for _, file := range t.args.files {
		if !t.disk.wasRead(file) && !strings.HasPrefix(file, outputFolder) {
			list = append(list, file...)
			list = append(list, '\n')
		}
	}
	return t.disk.write(t.args.unused, list)
}
