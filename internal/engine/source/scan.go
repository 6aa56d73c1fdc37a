package source

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/sys/paths"
	"github.com/packcook/packcook/pack"
)

// Skipped reports whether the scan leaves out a folder that is not itself a root.
// rules/private/layout.bzl has the same list.
func Skipped(name string, target pack.Target) bool {
	switch name {
	case "node_modules", ".git", "dist", "coverage":
		return true
	case ".forgeax", ".forgeax-harness", ".forgeax-asset-cache", "forgeax-engine-assets":
		return true
	}
	return name == "__tests__" && target == pack.Current
}

// IsShadow reports whether a name is that of a macOS shadow file or an Emacs lock, which ends as the real file does.
func IsShadow(name string) bool {
	return strings.HasPrefix(name, "._") || strings.HasPrefix(name, ".#")
}

func isDeclaration(name string) bool { return pack.SuffixOf(name) != "" }

// Scan returns the sorted paths of the declarations under the roots.
// A root that is a source file stands for its sidecar.
func (p *Project) Scan(target pack.Target) ([]string, pack.Diagnostics) {
	paths, diagnostics := p.withoutIgnored(p.Find(target, isDeclaration))
	for _, root := range p.FileRoots() {
		if isDeclaration(root) {
			paths = append(paths, root)
			continue
		}
		sidecar := root + pack.SuffixSidecar
		p.disk.observe(sidecar)
		if _, err := os.Stat(p.Name(sidecar)); err == nil {
			paths = append(paths, sidecar)
		}
	}
	sortAsComposed(paths)
	return slices.Compact(paths), diagnostics
}

// sortAsComposed gives paths the order that they would have in NFC, so that the index is the same however a disk
// stores their accents.
func sortAsComposed(paths []string) {
	slices.Sort(paths)
	isDecomposed := func(at string) bool { return !norm.NFC.IsNormalString(at) }
	if slices.ContainsFunc(paths, isDecomposed) {
		slices.SortStableFunc(paths, func(a, b string) int {
			return strings.Compare(norm.NFC.String(a), norm.NFC.String(b))
		})
	}
}

// Find returns the paths of the files with a wanted name under the roots that are folders.
func (p *Project) Find(target pack.Target, wanted func(name string) bool) ([]string, pack.Diagnostics) {
	s := scan{project: p, target: target}
	s.wanted = func(name string) bool { return wanted(name) && !IsShadow(name) }
	for _, root := range p.roots {
		if root.isFolder {
			s.visitFolder(root.path)
		}
	}
	return s.paths, s.diagnostics
}

// A scan is one walk of a project's roots, with what it has found so far.
type scan struct {
	project *Project
	target  pack.Target
	wanted  func(name string) bool

	paths       []string
	diagnostics pack.Diagnostics
}

func (s *scan) visitFolder(folder string) {
	listing, err := s.project.list(folder)
	// A folder that was deleted since its parent was listed is no fault: no watcher would tell that it had passed.
	if errors.Is(err, fs.ErrNotExist) && !s.project.isRoot(folder) {
		return
	}
	if err != nil {
		const hint = "correct its permissions, or move it out of the roots"
		fault := pack.Fault(diag.ScanFailed, "the folder", "a readable folder", cause(err), hint)
		s.report(folder, fault.Saying("cannot read the folder: %s", cause(err)))
		return
	}
	namesByFolded := map[string]string{}
	for _, e := range listing.entries {
		switch {
		case e.mode.IsDir() && !Skipped(e.name, s.target):
			s.visitFolder(path.Join(folder, e.name))
		case e.mode&fs.ModeSymlink != 0 && !Skipped(e.name, s.target):
			s.visitLink(path.Join(folder, e.name))
		case e.mode.IsRegular() && s.wanted(e.name):
			at := path.Join(folder, e.name)
			folded := fold(e.name)
			if twin, taken := namesByFolded[folded]; taken {
				s.report(at, twins(e.name, twin))
			}
			namesByFolded[folded] = e.name
			s.paths = append(s.paths, at)
		}
	}
}

// visitLink warns of a symbolic link that may hide declarations. The engine's own scan follows none either.
func (s *scan) visitLink(at string) {
	if s.project.isRoot(at) {
		return
	}
	info, err := os.Stat(s.project.Name(at))
	leadsToFolder := err == nil && info.IsDir()
	if leadsToFolder || s.wanted(path.Base(at)) {
		const hint = "add it to the roots to cook what it leads to"
		fault := pack.Fault(diag.SymlinkIgnored, "not scanned", "a file or a folder", "a symbolic link", hint)
		s.report(at, fault.Saying("this is a symbolic link, so it is not scanned").AsWarning())
	}
}

func (s *scan) report(at string, d *pack.Diagnostic) {
	s.diagnostics = append(s.diagnostics, d.At(at, pack.Position{}))
}

// Overlaps returns a root that lies inside the folder with this absolute name, or whose scan would enter it.
func (p *Project) Overlaps(name string, target pack.Target) (string, bool) {
	name = paths.Real(name)
	isSkipped := func(folder string) bool { return Skipped(folder, target) }
	for _, root := range p.roots {
		rootName := paths.Real(p.Name(root.path))
		if _, ok := inside(name, rootName); ok {
			return root.path, true
		}
		below, ok := inside(rootName, name)
		if ok && !slices.ContainsFunc(strings.Split(below, "/"), isSkipped) {
			return root.path, true
		}
	}
	return "", false
}
