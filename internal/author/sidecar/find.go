package sidecar

import (
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/pack"
)

// A finder pairs the sources and the sidecars that were asked for.
type finder struct {
	// project has the paths that were asked for as its roots.
	project   *source.Project
	settings  config.Options
	importers importers
	// wanted holds each source and sidecar that was named, or that lies in a folder that was.
	wanted map[string]bool
	// described holds the sources that must get no new sidecar, because they have one or because its name is taken.
	described map[string]bool

	items       []*item
	diagnostics pack.Diagnostics
}

// find returns an item for each source that was asked for, in the order of their sidecars' paths.
func find(project *source.Project, settings config.Options) ([]*item, pack.Diagnostics) {
	f := &finder{
		project:   project,
		settings:  settings,
		importers: importersAmong(settings.Producers),
		wanted:    map[string]bool{},
		described: map[string]bool{},
	}
	var found []string
	found, f.diagnostics = project.Find(settings.Target, func(name string) bool {
		return isSidecar(name) || f.importers.of(name) != nil
	})
	for _, name := range slices.Concat(found, project.FileRoots()) {
		f.wanted[name] = true
	}
	for _, name := range f.nearbySidecars() {
		f.addSidecar(name)
	}
	for _, name := range slices.Sorted(maps.Keys(f.wanted)) {
		if !f.described[name] && !isSidecar(name) {
			f.addNewSource(name)
		}
	}
	slices.SortFunc(f.items, func(a, b *item) int { return strings.Compare(a.sidecar, b.sidecar) })
	return f.items, f.diagnostics
}

func (f *finder) addSidecar(name string) {
	stem := stemOf(name)
	existing, faults := read(f.project, name)
	if existing != nil && (f.wanted[name] || f.wanted[existing.source]) {
		f.described[existing.source] = true
		f.described[stem] = true
		if importer := f.importers.byName[existing.importer]; importer != nil {
			f.items = append(f.items, &item{source: existing.source, sidecar: name, existing: existing, importer: importer})
		}
		return
	}
	if !f.wanted[name] && !f.wanted[stem] {
		return
	}
	if existing != nil {
		hint := "rename this sidecar after its own source"
		faults = append(faults, pack.Fault(pack.CodeSidecarOutdated, "source", path.Base(stem), existing.source, hint).
			Saying("this sidecar is named after %s, but describes %s", path.Base(stem), existing.source))
	}
	f.described[stem] = true
	f.diagnostics = append(f.diagnostics, faults.In(name)...)
}

func (f *finder) addNewSource(name string) {
	importer := f.importers.of(name)
	if importer == nil {
		f.diagnostics = append(f.diagnostics, f.importers.refuse(name))
		return
	}
	named := slices.Contains(f.project.FileRoots(), name)
	f.items = append(f.items, &item{source: name, sidecar: name + pack.SuffixSidecar, importer: importer, named: named})
}

// nearbySidecars lists those that may describe a wanted source under another name: the ones in its folder, and the
// ones under the project's own roots.
func (f *finder) nearbySidecars() (sidecars []string) {
	folders := map[string]bool{}
	for name := range f.wanted {
		folders[path.Dir(name)] = true
	}
	for folder := range folders {
		entries, _ := os.ReadDir(f.project.Name(folder)) // the scan has reported a folder that cannot be read
		for _, entry := range entries {
			if !entry.IsDir() && isSidecar(entry.Name()) && !source.IsShadow(entry.Name()) {
				sidecars = append(sidecars, path.Join(folder, entry.Name()))
			}
		}
	}
	roots := f.settings.Roots
	if len(roots) == 0 {
		roots = []string{config.DefaultRoot}
	}
	// The roots may be missing, since import also works outside any project.
	if whole, err := source.Open(f.settings.Project, roots, nil, new(source.Index)); err == nil {
		found, _ := whole.Find(f.settings.Target, isSidecar)
		sidecars = append(sidecars, found...)
	}
	slices.Sort(sidecars)
	return slices.Compact(sidecars)
}
