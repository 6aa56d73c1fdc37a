package build

import (
	"context"
	"io"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/driver/outdir"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/engine/pass"
	"github.com/packcook/packcook/pack"
)

// publish makes a generation live. The files of its cooks are in place, so what remains is to add the builtin meshes,
// to replace the index, and only then to delete the files of earlier generations.
func (b *build) publish(ctx context.Context, dir *outdir.Dir, generation link.Generation) (indexRecord, error) {
	builtins := make([]pack.FileInfo, len(generation.Builtins))
	for i, file := range generation.Builtins {
		builtins[i] = file.FileInfo
	}
	if _, err := dir.Place(link.BuiltinsFolder, builtins, nil, pass.WriterOf(generation.Builtins)); err != nil {
		return indexRecord{}, err
	}
	if err := context.Cause(ctx); err != nil {
		return indexRecord{}, err
	}
	index := indexRecord{key: b.indexKey(), stamp: b.earlier.index.stamp}
	unchanged := index.key != ddc.Key{} && index.key == b.earlier.index.key && dir.IndexIntact(index.stamp)
	if !unchanged {
		var err error
		index.stamp, err = dir.ReplaceIndex(func(w io.Writer) error { return catalog.WriteIndex(w, generation.Entries) })
		if err != nil {
			return indexRecord{}, err
		}
	}
	return index, dir.Prune(filesOf(generation))
}

// indexKey identifies the content of the index without writing it. It is zero if some cook has no key.
func (b *build) indexKey() ddc.Key {
	steps := b.pass.Steps
	ingredients := append(make([]string, 0, 1+3*len(steps)), b.options.Base)
	for _, s := range steps {
		if s.Record.Manifest == nil && len(s.Assets) > 0 {
			return ddc.Key{}
		}
		ingredients = append(ingredients, s.Subject.Stored, s.SourcePath, string(s.Record.Key[:]))
	}
	return ddc.NewKey(ingredients...)
}

// filesOf names every file of a generation, as "folder/file".
func filesOf(generation link.Generation) []string {
	names := make([]string, 0, len(generation.Declarations))
	for _, declaration := range generation.Declarations {
		for _, file := range declaration.Files {
			names = append(names, declaration.Folder+"/"+file.Name)
		}
	}
	return names
}
