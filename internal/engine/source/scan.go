package source

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/packcook/packcook/pack"
)

// Skipped reports whether the scan leaves out a folder that is not itself a
// root. rules/private/layout.bzl has the same list.
func Skipped(name string, target pack.Target) bool {
	switch name {
	case "node_modules", ".git", "dist", "coverage", ".forgeax", ".forgeax-harness", ".forgeax-asset-cache", "forgeax-engine-assets":
		return true
	}
	return name == "__tests__" && target == pack.Current
}

// IsShadow reports whether a name is of a macOS shadow file or an Emacs lock, which end as the real file does.
func IsShadow(name string) bool {
	return strings.HasPrefix(name, "._") || strings.HasPrefix(name, ".#")
}

func isDeclaration(name string) bool { return pack.SuffixOf(name) != "" }

// Scan returns the sorted paths of the declarations under the roots. A root
// that is a source file stands for its sidecar.
func (p *Project) Scan(target pack.Target) ([]string, pack.Diagnostics) {
	paths, diagnostics := p.Find(target, isDeclaration)
	for _, root := range p.FileRoots() {
		if isDeclaration(root) {
			paths = append(paths, root)
			continue
		}
		p.disk.observe(root + pack.SuffixSidecar)
		if _, err := os.Stat(p.Name(root + pack.SuffixSidecar)); err == nil {
			paths = append(paths, root+pack.SuffixSidecar)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), diagnostics
}

// Find returns the paths of the files with a wanted name under the roots that are folders.
func (p *Project) Find(target pack.Target, wanted func(name string) bool) ([]string, pack.Diagnostics) {
	s := scan{Project: p, target: target, wanted: func(name string) bool { return wanted(name) && !IsShadow(name) }}
	for _, root := range p.roots {
		if root.folder {
			s.folder(root.path)
		}
	}
	return s.paths, s.diagnostics
}

// FileRoots returns the paths of the roots that are files.
func (p *Project) FileRoots() (paths []string) {
	for _, root := range p.roots {
		if !root.folder {
			paths = append(paths, root.path)
		}
	}
	return paths
}

// Name returns the operating system's name for a path.
func (p *Project) Name(path string) string { return p.disk.name(path) }

type scan struct {
	wanted func(name string) bool
	*Project
	target      pack.Target
	paths       []string
	diagnostics pack.Diagnostics
}

func (s *scan) folder(folder string) {
	listing, err := s.list(folder)
	if errors.Is(err, fs.ErrNotExist) && !s.isRoot(folder) {
		return // deleted since its parent was listed; no watcher would tell that this fault had passed
	} else if err != nil {
		s.report(folder, pack.Fault(pack.CodeScanFailed, "the folder", "a readable folder", cause(err), "correct its permissions, or move it out of the roots"))
		return
	}
	seen := map[string]string{}
	for _, e := range listing.entries {
		switch {
		case e.mode.IsDir() && !Skipped(e.name, s.target):
			s.folder(path.Join(folder, e.name))
		case e.mode&fs.ModeSymlink != 0 && !Skipped(e.name, s.target):
			s.link(path.Join(folder, e.name))
		case e.mode.IsRegular() && s.wanted(e.name):
			at, folded := path.Join(folder, e.name), fold(e.name)
			if twin, taken := seen[folded]; taken {
				s.report(at, twins(e.name, twin))
			}
			seen[folded], s.paths = e.name, append(s.paths, at)
		}
	}
}

// link warns of a symbolic link that hides declarations. The engine's own scan follows none either.
func (s *scan) link(at string) {
	if s.isRoot(at) {
		return
	}
	if info, err := os.Stat(s.disk.name(at)); s.wanted(path.Base(at)) || err == nil && info.IsDir() {
		s.report(at, pack.Fault(pack.CodeSymlinkIgnored, "not scanned", "a file or a folder", "a symbolic link", "add it to the roots to cook what it leads to").AsWarning())
	}
}

func (s *scan) isRoot(at string) bool {
	return slices.ContainsFunc(s.roots, func(r root) bool { return r.path == at })
}

func (s *scan) report(at string, d *pack.Diagnostic) {
	s.diagnostics = append(s.diagnostics, d.At(at, pack.Position{}))
}

// Overlaps returns a root that lies inside the folder with this absolute name,
// or whose scan would enter it.
func (p *Project) Overlaps(name string, target pack.Target) (string, bool) {
	name = Real(name)
	for _, root := range p.roots {
		rootName := Real(p.disk.name(root.path))
		if _, ok := inside(name, rootName); ok {
			return root.path, true
		}
		below, ok := inside(rootName, name)
		if ok && !slices.ContainsFunc(strings.Split(below, "/"), func(folder string) bool { return Skipped(folder, target) }) {
			return root.path, true
		}
	}
	return "", false
}
