package build

import (
	"context"
	"slices"
	"strconv"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/driver/outdir"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/engine/pass"
	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/internal/sys/stamp"
	"github.com/packcook/packcook/pack"
)

// publish makes a generation live. The files of its cooks are in place, so what remains is to add those of the link
// step and any compressed copies, to replace the index, and only then to delete the files of earlier generations.
func (b *build) publish(ctx context.Context, dir *outdir.Dir, generation link.Generation, next *nextState) error {
	var err error
	if next.linked, err = b.placeLinked(ctx, dir, generation.Files); err != nil {
		return err
	}
	next.copied = nil
	if b.options.Precompress {
		if next.copied, err = b.precompress(ctx, dir, generation); err != nil {
			return err
		}
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	live := filesOf(generation, next.copied)
	if next.index, err = b.placeIndex(ctx, dir, generation, live); err != nil {
		return err
	}
	return dir.Prune(live, outdir.Retention{For: b.options.Keep, Now: b.now(), Copies: b.options.Precompress})
}

// placeIndex replaces the index, unless the output has this very one.
func (b *build) placeIndex(
	ctx context.Context, dir *outdir.Dir, generation link.Generation, live []string,
) (indexRecord, error) {
	key := b.indexKey()
	earlier := b.earlier.index
	if key != (ddc.Key{}) && key == earlier.key && dir.IndexIntact(earlier.stamps) {
		return earlier, nil
	}
	written, err := dir.ReplaceIndex(ctx, outdir.Index{
		Write:       generation.WriteIndex,
		Files:       live,
		Precompress: b.options.Precompress,
	})
	return indexRecord{key: key, stamps: written}, err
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

// indexKey identifies the content of the index without writing it, and whether it has copies.
// It is zero if some cook has no key.
func (b *build) indexKey() ddc.Key {
	steps := b.pass.Steps
	ingredients := make([]string, 0, 4+3*len(steps))
	ingredients = append(ingredients, b.options.Base, b.options.Profile, strconv.FormatBool(b.options.Precompress))
	ingredients = append(ingredients, b.options.LoaderFeatures.String(), b.options.Host.Scope)
	for _, s := range steps {
		if s.Record.Manifest == nil && len(s.Assets) > 0 {
			return ddc.Key{}
		}
		ingredients = append(ingredients, s.Subject.Stored, s.ToLink().SourcePath, string(s.Record.Key[:]))
	}
	return ddc.NewKey(ingredients...)
}

// filesOf names every file of a generation, and their copies. One that several declarations ship is named for each.
func filesOf(generation link.Generation, copied []copiedFile) []string {
	names := make([]string, 0, len(generation.Declarations))
	for _, declaration := range generation.Declarations {
		for _, file := range declaration.Files {
			names = append(names, file.Name)
		}
	}
	for _, file := range copied {
		names = append(names, file.copies.Names(file.name)...)
	}
	return names
}
