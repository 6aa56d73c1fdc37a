package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"

	"github.com/packcook/packcook/internal/engine/action"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/graph"
	"github.com/packcook/packcook/internal/engine/source"
)

// cook is PackCook.
func (t *task) cook(ctx context.Context) error {
	if len(t.args.declarations) != 1 {
		return errors.New("a cook takes one --declaration")
	}
	declaration := t.args.declarations[0]
	if t.isSkipped(declaration) {
		return t.writeNothing()
	}
	closure, err := t.readClosure()
	if err != nil {
		return err
	}
	files := t.inputs()
	for _, file := range closure.files {
		files[file.name] = func() ([]byte, error) { return file.data, nil }
	}
	aliases := map[string]string{}
	for _, alias := range closure.aliases {
		aliases[alias.name] = string(alias.data)
	}

	settings, closeProducers, err := t.openProducers(ctx, files)
	if err != nil {
		return err
	}
	defer closeProducers()
	settings.Base = t.config.Base
	settings.Offer = closure.offer
	settings.ConfirmAbsent = t.confirmAbsent
	pipeline := action.NewPipeline(source.Declared(files, aliases, t.undeclaredHint), settings)

	others, err := t.readManifests(ctx, t.args.otherManifests)
	if err != nil {
		return err
	}
	product, err := cookAmong(ctx, t.finishedGraph(closure, others), pipeline, declaration)
	if err != nil {
		return inFile(declaration, err)
	}
	defer product.Release()
	return t.writeProduct(product, others)
}

// finishedGraph returns a graph of the other declarations that a cook may read. Other actions have cooked them.
func (t *task) finishedGraph(closure closureFile, others []manifestFile) *graph.Graph {
	nodes := graph.New(1)
	for _, parent := range closure.parents {
		manifest := new(cooked.Manifest)
		manifest.Facts.PackageID = parent.name
		nodes.AddFinished(string(parent.data), graph.Result{Manifest: manifest})
	}
	for _, other := range others {
		// Only the closure has a parent's text, so here the others offer their assets and not their packages.
		manifest := *other.Manifest
		manifest.Facts.PackageID = ""
		tree := t.args.otherTrees[other.position]
		open := func(name string) ([]byte, error) { return t.disk.read(path.Join(tree, name)) }
		nodes.AddFinished(other.Path, graph.Result{Manifest: &manifest, Open: open})
	}
	return nodes
}

// cookAmong adds a declaration to a graph of finished nodes, and cooks it.
func cookAmong(
	ctx context.Context, nodes *graph.Graph, pipeline *action.Pipeline, declaration string,
) (*action.Product, error) {
	subject := pipeline.Declare(declaration, nil)
	nodes.Add(0, subject.Stored, subject.Manifest)
	var product *action.Product
	var failure error
	err := nodes.Run(ctx, func(ctx context.Context, node *graph.Node) (graph.Result, error) {
		// A cook that reads its own output is evaluated twice, and the second finds the cycle.
		if product != nil {
			product.Release()
		}
		product, failure = pipeline.NewReader(subject, node).Cook(ctx)
		if failure != nil {
			return graph.Result{Manifest: subject.Manifest}, nil
		}
		return graph.Result{Manifest: product.Manifest}, nil
	})
	return product, cmp.Or(failure, err)
}

// writeNothing leaves the outputs of a declaration that is skipped. No later step sees an empty manifest file.
func (t *task) writeNothing() error {
	return errors.Join(t.disk.writeTree(t.args.out, nil), t.disk.write(t.args.manifest, nil))
}

func (t *task) writeProduct(product *action.Product, others []manifestFile) error {
	fmt.Fprint(t.log, product.Notices.In(product.Path).Text())
	if err := t.disk.readFailure(); err != nil {
		return err
	}
	if err := t.disk.writeTree(t.args.out, product.Files); err != nil {
		return err
	}
	manifest := &manifestFile{
		Declaration: product.Declaration,
		rule:        t.args.rule,
		label:       t.args.label,
		base:        t.config.Base,
	}
	for _, other := range others {
		if other.Diagnostics.Blocked() {
			manifest.failedReadable = append(manifest.failedReadable, other.label)
		}
	}
	return t.writeManifest(manifest)
}
