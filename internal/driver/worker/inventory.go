package worker

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/internal/codec/wire"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/sys/parallel"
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
	producers, end, err := a.openProducers(ctx, inputs)
	if err != nil {
		return err
	}
	defer end()
	pipeline := cook.NewPipeline(source.Declared(inputs, aliases, nil), target, producers)

	// Scripts go first, since an instance finds its parent by an id that only running it tells.
	ids := make([]string, len(a.declarations))
	for _, scripts := range []bool{true, false} {
		err := parallel.Each(ctx, producers.Jobs, len(ids), func(i int) error {
			declaration := pipeline.Declare(a.declarations[i], nil)
			if ids[i] = declaration.Facts.PackageID; (pack.SuffixOf(a.declarations[i]) == pack.SuffixScript) != scripts {
				return nil
			}
			found, err := pipeline.Closure(ctx, declaration)
			if err != nil {
				return inFile(declaration.Path, err)
			}
			ids[i] = found.PackageID
			if declaration.Scripted() {
				found.Files = append(found.Files, a.shaders...)
			}
			copied := closure{aliases: sortedPairs(aliases), parents: sortedPairs(found.Parents)}
			for _, name := range found.Files {
				if read, ok := inputs[name]; ok && name != namesake(a.declarations[i]) { // the cook has that one anyway, which spares copying a large model
					data, err := read()
					if err != nil {
						return err
					}
					copied.files = append(copied.files, namedBytes{name, data})
				}
			}
			return a.write(a.closures[i], wire.Append(nil, &copied, describeClosure))
		})
		if err != nil {
			return err
		}
		for i, id := range ids {
			pipeline.Library.AddPackage(id, a.declarations[i])
		}
	}
	return a.writeUnused()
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
