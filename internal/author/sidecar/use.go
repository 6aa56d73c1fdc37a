package sidecar

import (
	"context"
	"maps"
	"os"
	"path"
	"runtime"
	"slices"
	"sync"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/texture"
	"github.com/packcook/packcook/internal/author/usage"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/pack"
)

// decideUses finds what each loose image among the inspected items is for.
func decideUses(ctx context.Context, project *source.Project, items []*item, options Options) error {
	images := slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return !it.isLooseTexture() })
	// Finding the materials runs the project's scripts, so it waits until a sidecar needs them.
	bindings := sync.OnceValue(func() map[pack.GUID][]usage.Binding {
		found, _ := options.FindBindings(ctx) // A build reports whatever keeps the materials from cooking.
		return found
	})
	siblings := map[string]texture.Siblings{}
	for _, it := range images {
		folder := path.Dir(it.source)
		if _, isListed := siblings[folder]; !isListed && it.existing == nil {
			siblings[folder] = texture.NewSiblings(namesIn(project.Name(folder)))
		}
	}
	return parallel.Do(ctx, runtime.GOMAXPROCS(0), len(images), func(i int) {
		it := images[i]
		switch {
		case it.existing == nil && !options.Check:
			it.guessUse(project, siblings[path.Dir(it.source)])
		case it.existing != nil && it.copied == nil && options.FindBindings != nil: // no material binds a copy yet
			it.reviseUse(project, bindings())
		}
	})
}

func (it *item) isLooseTexture() bool {
	isTexture := len(it.outline.SubAssets) == 1 && it.outline.SubAssets[0].Kind == kind.Texture
	return isTexture && it.importer.Name() == "image" && !it.diagnostics.Blocked()
}

// namesIn returns nothing for a folder that cannot be listed, since the names are only hints.
func namesIn(folder string) (names []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// image returns nil if the source has become unreadable since it was inspected.
func (it *item) image(project *source.Project) *texture.Source {
	content, err := project.Load(it.source)
	if err != nil {
		return nil
	}
	image, _ := texture.Open(it.source, content.Data)
	return image
}

func (it *item) guessUse(project *source.Project, siblings texture.Siblings) {
	if image := it.image(project); image != nil {
		it.use = usage.Guess(image, path.Base(it.source), siblings)
	}
	if it.use != nil {
		maps.Copy(it.outline.Settings, it.use.Settings)
	}
}

func (it *item) reviseUse(project *source.Project, all map[pack.GUID][]usage.Binding) {
	var bindings []usage.Binding
	for _, declared := range it.existing.subAssets {
		guid, _ := pack.ParseGUID(declared.GUID)
		bindings = append(bindings, all[guid]...)
	}
	if len(bindings) == 0 {
		return
	}
	image := it.image(project)
	if image == nil {
		return
	}
	var warning *pack.Diagnostic
	it.use, warning = usage.Revise(image, path.Base(it.source), it.existing.root.Get("importSettings"), bindings)
	if warning != nil {
		it.report(it.sidecar, warning)
	}
}

// writeUse writes a revised use into the existing sidecar.
func (it *item) writeUse(draft *document) {
	if it.use == nil {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(it.use.Settings)) {
		draft.set(name, it.use.Settings[name])
	}
}
