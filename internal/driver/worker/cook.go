package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"

	"github.com/packcook/packcook/internal/codec/wire"
	engine "github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/graph"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/pack"
)

// cook is PackCook. A fault of the content travels in the manifest, so that one run reports them all.
func (a *action) cook(ctx context.Context, target pack.Target) error {
	if len(a.declarations) != 1 || len(a.otherManifests) != len(a.otherTrees) {
		return errors.New("a cook takes one --declaration, and a --read-tree for each --read-manifest")
	}
	copied, err := a.readClosure()
	if err != nil {
		return err
	}
	files, aliases := a.inputs(), map[string]string{}
	for _, file := range copied.files {
		files[file.name] = func() ([]byte, error) { return file.data, nil }
	}
	for _, alias := range copied.aliases {
		aliases[alias.name] = string(alias.data)
	}
	settings, end, err := a.openProducers(ctx, files)
	if err != nil {
		return err
	}
	defer end()
	settings.Target = target
	settings.Base = cmp.Or(a.base, a.settings.Base)
	pipeline := engine.NewPipeline(source.Declared(files, aliases, a.undeclaredHint), settings)
	nodes, err := a.graphOfOthers(ctx, copied)
	if err != nil {
		return err
	}
	subject := pipeline.Declare(a.declarations[0], nil)
	nodes.Add(0, subject.Stored, subject.Manifest)
	var product *engine.Product
	var failure error
	err = nodes.Run(ctx, func(ctx context.Context, node *graph.Node) (graph.Result, error) {
		// A cook that reads its own output is evaluated twice, and the second finds the cycle.
		if product != nil {
			product.Release()
		}
		if product, failure = pipeline.NewReader(subject, node).Cook(ctx); failure != nil {
			return graph.Result{Manifest: subject.Manifest}, nil
		}
		return graph.Result{Manifest: product.Manifest}, nil
	})
	err = cmp.Or(failure, err)
	if err != nil {
		return inFile(a.declarations[0], err)
	}
	fmt.Fprint(a.log, product.Notices.In(product.Path).Text())
	defer product.Release()
	if err := a.unread.Load(); err != nil {
		return *err
	}
	if err := a.writeTree(product.Files); err != nil {
		return err
	}
	manifest := manifestFile{Declaration: product.Declaration, rule: a.rule, label: a.label, base: settings.Base}
	if manifest.encoded, err = product.AppendBinary(nil); err != nil {
		return err
	}
	return a.write(a.manifest, wire.Append(nil, &manifest, describeManifestFile))
}

// graphOfOthers returns a graph of the other declarations that the cook may read. Other actions have cooked them.
func (a *action) graphOfOthers(ctx context.Context, copied closure) (*graph.Graph, error) {
	nodes := graph.New(1)
	for _, parent := range copied.parents {
		manifest := new(cooked.Manifest)
		manifest.Facts.PackageID = parent.name
		nodes.AddFinished(string(parent.data), graph.Result{Manifest: manifest})
	}
	others, err := a.readManifests(ctx, a.otherManifests)
	if err != nil {
		return nil, err
	}
	for i, other := range others {
		// Only the closure has a parent's text, so here the others offer their assets and not their packages.
		manifest := *other.Manifest
		manifest.Facts.PackageID = ""
		open := func(name string) ([]byte, error) { return a.read(path.Join(a.otherTrees[i], name)) }
		nodes.AddFinished(other.Path, graph.Result{Manifest: &manifest, Open: open})
	}
	return nodes, nil
}
