package build

import (
	"context"
	"io"
	"slices"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/driver/outdir"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/engine/pass"
	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/internal/sys/stamp"
	"github.com/packcook/packcook/pack"
)

// publish makes a generation live. The files of its cooks are in place, so what remains is to add those of the link
// step, to replace the index, and only then to delete the files of earlier generations.
func (b *build) publish(ctx context.Context, dir *outdir.Dir, generation link.Generation, next *nextState) error {
	var err error
	if next.linked, err = b.placeLinked(ctx, dir, generation.Files); err != nil {
		return err
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	index := indexRecord{key: b.indexKey(), stamp: b.earlier.index.stamp}
	unchanged := index.key != ddc.Key{} && index.key == b.earlier.index.key && dir.IndexIntact(index.stamp)
	if !unchanged {
		index.stamp, err = dir.ReplaceIndex(func(w io.Writer) error { return catalog.WriteIndex(w, generation.Entries) })
		if err != nil {
			return err
		}
	}
	next.index = index
	return dir.Prune(filesOf(generation))
}

// placeLinked puts the files of the link step into the output.
func (b *build) placeLinked(ctx context.Context, dir *outdir.Dir, files []pack.File) ([]linkedFile, error) {
	const batchFiles = 64
	known := make(map[string]stamp.Stamp, len(b.earlier.linked))
	for _, file := range b.earlier.linked {
		known[file.name] = file.stamp
	}
	placed := make([]linkedFile, len(files))
	batches := slices.Collect(slices.Chunk(files, batchFiles))
	err := parallel.Each(ctx, b.options.Jobs, len(batches), func(i int) error {
		infos := make([]pack.FileInfo, len(batches[i]))
		for j, file := range batches[i] {
			infos[j] = file.FileInfo
		}
		stamps, err := dir.Place(infos, known, pass.WriterOf(batches[i]))
		for j := range stamps {
			placed[i*batchFiles+j] = linkedFile{name: infos[j].Name, stamp: stamps[j]}
		}
		return err
	})
	return placed, err
}

// indexKey identifies the content of the index without writing it. It is zero if some cook has no key.
func (b *build) indexKey() ddc.Key {
	steps := b.pass.Steps
	ingredients := append(make([]string, 0, 2+3*len(steps)), b.options.Base, b.options.Profile)
	for _, s := range steps {
		if s.Record.Manifest == nil && len(s.Assets) > 0 {
			return ddc.Key{}
		}
		ingredients = append(ingredients, s.Subject.Stored, s.SourcePath, string(s.Record.Key[:]))
	}
	return ddc.NewKey(ingredients...)
}

// filesOf names every file of a generation. One that several declarations ship is named for each.
func filesOf(generation link.Generation) []string {
	names := make([]string, 0, len(generation.Declarations))
	for _, declaration := range generation.Declarations {
		for _, file := range declaration.Files {
			names = append(names, file.Name)
		}
	}
	return names
}
