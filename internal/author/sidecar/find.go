package sidecar

import (
	"maps"
	"os"
	"path"
	"slices"

	"github.com/packcook/packcook/internal/engine/art"
	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// scan lists the art and the sidecars that were asked for, and reads every sidecar that may have to do with them.
func (r *run) scan() {
	found, diagnostics := r.project.Find(r.Project.Target, func(name string) bool {
		return pack.SuffixOf(name) != "" || r.importers.IsArt(name)
	})
	r.report(diagnostics...)
	for _, name := range found {
		if isSidecar(name) || r.importers.IsArt(name) { // a Pack or a script only shows that its folder is not empty
			r.wanted[name] = true
		}
	}
	for _, name := range r.project.FileRoots() {
		r.wanted[name] = true
	}
	for _, folder := range r.project.FolderRoots() {
		if !slices.ContainsFunc(found, func(name string) bool { return source.Within(folder, name) }) {
			r.report(art.EmptyRoot(folder, "art or declaration"))
		}
	}
	for _, name := range r.nearbySidecars() {
		r.sidecarAt[fold(name)] = name
		f, faults := read(r.project, name)
		if f != nil {
			f.noted = r.history.noted[noteName(f.subAssets)]
			r.files = append(r.files, f)
			continue
		}
		if r.wanted[name] || r.wanted[stemOf(name)] {
			r.report(faults.In(name)...)
		}
	}
}

// nearbySidecars lists those that may describe a wanted source under another name, have lost it, or share GUIDs with
// its sidecar: the ones in its folder, and the ones under the project's own roots.
func (r *run) nearbySidecars() (sidecars []string) {
	folders := map[string]bool{}
	for name := range r.wanted {
		folders[path.Dir(name)] = true
	}
	for folder := range folders {
		entries, _ := os.ReadDir(r.project.Name(folder)) // the scan has reported a folder that cannot be read
		for _, entry := range entries {
			if !entry.IsDir() && isSidecar(entry.Name()) && !source.IsShadow(entry.Name()) {
				sidecars = append(sidecars, path.Join(folder, entry.Name()))
			}
		}
	}
	// The roots may be missing, since import also works outside any project.
	if whole, err := source.Open(r.Project.Project, r.Project.Roots, nil, new(source.Index)); err == nil {
		found, _ := whole.Find(r.Project.Target, isSidecar)
		sidecars = append(sidecars, found...)
		r.project.SeekAlsoIn(whole)
	}
	slices.Sort(sidecars)
	return slices.Compact(sidecars)
}

// isWanted reports whether a sidecar, or its source, was asked for.
func (r *run) isWanted(f *file) bool { return r.wanted[f.path] || r.wanted[f.source] }

// collect makes an item of each wanted source, with the sidecar that names it or with none.
// It returns the wanted files that have no sidecar and that no importer takes.
func (r *run) collect() (untaken []string) {
	described := map[string]bool{}
	for _, f := range r.files {
		if f.lost != nil {
			continue
		}
		described[f.source] = true
		if r.isWanted(f) {
			r.addDescribed(f)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.wanted)) {
		importer := r.importers.Of(name)
		switch {
		case described[name] || isSidecar(name):
		case importer != nil:
			r.items = append(r.items, &item{source: name, sidecar: name + pack.SuffixSidecar, importer: importer})
		case r.sidecarAt[fold(name+pack.SuffixSidecar)] == "":
			untaken = append(untaken, name)
		}
	}
	return untaken
}

// addDescribed leaves the sidecar of a plugin's importer alone, unless it is a copy and so needs new GUIDs.
func (r *run) addDescribed(f *file) {
	importer := r.importers.Named(f.importer)
	doubt := r.copies.doubts[f]
	switch {
	case doubt != nil:
		r.report(doubt)
	case importer != nil || r.copies.of[f] != nil:
		it := &item{source: f.source, sidecar: f.path, existing: f, importer: importer, copied: r.copies.of[f]}
		r.items = append(r.items, it)
	}
}

func (r *run) isNamed(name string) bool { return slices.Contains(r.project.FileRoots(), name) }

// leaveOutParts drops the new sources that are part of another, unless the user named them. An image that a model
// refers to ships inside that model, so a sidecar of its own would ship it twice. It returns the paths of all parts.
func (r *run) leaveOutParts() (isPart map[string]bool) {
	isPart = map[string]bool{}
	for _, it := range r.items {
		for _, name := range it.parts {
			isPart[name] = true
		}
	}
	r.items = slices.DeleteFunc(r.items, func(it *item) bool {
		return it.existing == nil && isPart[it.source] && !r.isNamed(it.source)
	})
	return isPart
}

// reportUntaken names each file that no importer takes. That is an error if the user named the file itself.
// One that lies beside an export of its name is probably the working file of that export, so it is only mentioned.
func (r *run) reportUntaken(untaken []string, isPart map[string]bool) {
	exported := map[string]bool{}
	for name := range r.wanted {
		if r.importers.Of(name) != nil {
			exported[fold(art.Stem(name))] = true
		}
	}
	for _, name := range untaken {
		fault := r.importers.Refuse(name)
		switch {
		case r.isNamed(name):
		case isPart[name]:
			continue
		case exported[fold(art.Stem(name))]:
			fault.Code = diag.ArtUnsupported
			fault.Severity = pack.Info
			fault.Message += "; the file of the same name beside it is used"
		default:
			fault.Code = diag.ArtUnsupported
			fault.Severity = pack.Warning
		}
		r.report(fault)
	}
}
