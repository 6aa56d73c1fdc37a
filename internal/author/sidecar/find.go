package sidecar

import (
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/pack"
)

func isSidecar(name string) bool { return pack.SuffixOf(name) == pack.SuffixSidecar }

// find pairs the sources and sidecars that were asked for, which are the project's roots here.
func find(project *source.Project, settings cook.Options) (items []*item, diagnostics pack.Diagnostics) {
	byExtension, byName := map[string]producer.Importer{}, map[string]producer.Importer{}
	for _, candidate := range settings.Producers {
		if importer, ok := candidate.(producer.Importer); ok {
			byName[importer.Name()] = importer
			for _, extension := range importer.Extensions() {
				byExtension[extension] = importer
			}
		}
	}
	importerOf := func(name string) producer.Importer { return byExtension[strings.ToLower(path.Ext(name))] }
	found, diagnostics := project.Find(settings.Target, func(name string) bool { return isSidecar(name) || importerOf(name) != nil })
	wanted, named := map[string]bool{}, project.FileRoots()
	for _, name := range slices.Concat(found, named) {
		wanted[name] = true
	}

	described := map[string]bool{}
	for _, name := range nearbySidecars(project, settings, wanted) {
		stem := name[:len(name)-len(pack.SuffixSidecar)]
		existing, faults := read(project, name)
		if existing == nil || !wanted[name] && !wanted[existing.source] {
			if wanted[name] || wanted[stem] {
				if existing != nil {
					faults = append(faults, pack.Fault(pack.CodeSidecarOutdated, "source", path.Base(stem), existing.source, "rename this sidecar after its own source"))
				}
				diagnostics, described[stem] = append(diagnostics, faults.In(name)...), true
			}
			continue
		}
		described[existing.source], described[stem] = true, true
		if importer := byName[existing.importer]; importer != nil {
			items = append(items, &item{source: existing.source, sidecar: name, existing: existing, importer: importer})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		switch importer := importerOf(name); {
		case described[name] || isSidecar(name):
		case importer != nil:
			items = append(items, &item{source: name, sidecar: name + pack.SuffixSidecar, importer: importer, named: slices.Contains(named, name)})
		default:
			diagnostics = append(diagnostics, pack.Fault(pack.CodeImporterMissing, "the file", "one that ends in "+pack.Alternatives(slices.Sorted(maps.Keys(byExtension))),
				path.Base(name), "convert it to one of these formats").At(name, pack.Position{}))
		}
	}
	slices.SortFunc(items, func(a, b *item) int { return strings.Compare(a.sidecar, b.sidecar) })
	return items, diagnostics
}

// nearbySidecars lists those that may describe a wanted source under another name: in its folder, and under the project's own roots.
func nearbySidecars(project *source.Project, settings cook.Options, wanted map[string]bool) (sidecars []string) {
	folders := map[string]bool{}
	for name := range wanted {
		folders[path.Dir(name)] = true
	}
	for folder := range folders {
		entries, _ := os.ReadDir(project.Name(folder)) // the scan has reported a folder that cannot be read
		for _, entry := range entries {
			if !entry.IsDir() && isSidecar(entry.Name()) && !source.IsShadow(entry.Name()) {
				sidecars = append(sidecars, path.Join(folder, entry.Name()))
			}
		}
	}
	roots := settings.Roots
	if len(roots) == 0 {
		roots = []string{config.DefaultRoot}
	}
	if whole, err := source.Open(settings.Project, roots, nil, new(source.Index)); err == nil { // import also works outside any project
		found, _ := whole.Find(settings.Target, isSidecar)
		sidecars = append(sidecars, found...)
	}
	slices.Sort(sidecars)
	return slices.Compact(sidecars)
}
