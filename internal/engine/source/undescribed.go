package source

import (
	"path"
	"strings"

	"github.com/packcook/packcook/pack"
)

// FolderRoots returns the paths of the roots that are folders.
func (p *Project) FolderRoots() (paths []string) {
	for _, root := range p.roots {
		if root.isFolder {
			paths = append(paths, root.path)
		}
	}
	return paths
}

// Within reports whether a path is a folder, or lies under it.
func Within(folder, at string) bool { return within(folder, at) }

// Undescribed returns the files with a wanted name under the roots that are folders, less those whose sidecar is
// the next name in their folder, as nearly every sidecar is. After a Scan it asks nothing of the disk, and it
// allocates nothing for a file that it leaves out.
func (p *Project) Undescribed(target pack.Target, wanted func(name string) bool) (paths []string) {
	var visit func(folder string)
	visit = func(folder string) {
		listing, _ := p.list(folder) // the scan reports a folder that cannot be read
		for i, e := range listing.entries {
			switch {
			case e.mode.IsDir() && !Skipped(e.name, target):
				visit(path.Join(folder, e.name))
			case i+1 < len(listing.entries) && isSidecarOf(listing.entries[i+1].name, e.name):
			case e.mode.IsRegular() && wanted(e.name) && !IsShadow(e.name):
				paths = append(paths, path.Join(folder, e.name))
			}
		}
	}
	for _, folder := range p.FolderRoots() {
		visit(folder)
	}
	paths, _ = p.withoutIgnored(paths, nil) // The scan reports a filter that fails.
	return paths
}

func isSidecarOf(name, source string) bool {
	suffix, ok := strings.CutPrefix(name, source)
	return ok && strings.EqualFold(suffix, pack.SuffixSidecar)
}

// Has reports whether a folder that the scan has listed holds a name, in any letter case.
func (p *Project) Has(at string) bool {
	listing, _ := p.list(path.Dir(at))
	return len(listing.folded()[fold(path.Base(at))]) > 0
}
