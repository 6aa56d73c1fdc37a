package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/internal/codec/wire"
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
	producers, end, err := a.openProducers(ctx, files)
	if err != nil {
		return err
	}
	defer end()
	pipeline := cook.NewPipeline(source.Declared(files, aliases, a.undeclaredHint), target, producers)
	pipeline.Base = cmp.Or(a.base, a.settings.Base)
	if err := a.fill(ctx, &pipeline.Library, copied); err != nil {
		return err
	}
	product, err := pipeline.Cook(ctx, pipeline.Declare(a.declarations[0], nil))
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
	manifest := manifestFile{Declaration: product.Package, rule: a.rule, label: a.label, base: pipeline.Base}
	if manifest.encoded, err = product.AppendBinary(nil); err != nil {
		return err
	}
	return a.write(a.manifest, wire.Append(nil, &manifest, describeManifestFile))
}

// fill gives a library the other declarations that the cook may read.
func (a *action) fill(ctx context.Context, library *cook.Library, copied closure) error {
	for _, parent := range copied.parents {
		library.AddPackage(parent.name, string(parent.data))
	}
	others, err := a.readManifests(ctx, a.otherManifests)
	if err != nil {
		return err
	}
	for i, other := range others {
		library.AddAssets(other.Manifest, func(name string) ([]byte, error) { return a.read(path.Join(a.otherTrees[i], name)) })
	}
	return nil
}
