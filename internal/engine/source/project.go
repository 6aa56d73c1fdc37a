package source

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/sys/paths"
	"github.com/packcook/packcook/pack"
)

// A Project is a Tree on a disk, with the roots that hold its declarations.
type Project struct {
	*Tree
	disk  *disk
	roots []root
	// filter is the one that Ignore was given.
	filter func(paths []string) ([]bool, error)
}

// A root is a folder to scan, or a single file.
type root struct {
	path     string
	isFolder bool
}

// Open returns the project in dir. Roots and the folders of aliases are absolute or relative to dir.
// The error is a *pack.Diagnostic.
func Open(dir string, roots []string, aliases map[string]string, index *Index) (*Project, error) {
	files, err := openDisk(dir, index)
	if err != nil {
		fault := pack.Fault(diag.RootMissing, "the project "+dir, "a folder", cause(err), "correct --project")
		return nil, fault.Saying("cannot open the project %s: %s", dir, cause(err))
	}
	tree := &Tree{files: files, areas: []string{"."}, aliases: map[string]string{}, missingHint: restoreHint}
	tree.view = files.view()
	project := &Project{Tree: tree, disk: files}
	tree.findShadersWith(project.shaderPaths)
	tree.seekAmong(project.artPaths)
	for _, name := range roots {
		if err := project.addRoot(name); err != nil {
			return nil, err
		}
	}
	for alias, folder := range aliases {
		tree.aliases[alias] = files.pathOf(folder)
		project.allow(tree.aliases[alias])
	}
	return project, nil
}

func openDisk(dir string, index *Index) (*disk, error) {
	opened := time.Now()
	given, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	resolved, err := paths.Resolve(given)
	if err != nil {
		return nil, err
	}
	return &disk{given: given, real: resolved, areas: []string{resolved}, index: index, opened: opened}, nil
}

func (p *Project) addRoot(name string) error {
	at := p.disk.pathOf(name)
	info, err := os.Stat(p.Name(at))
	installedPackage, isInstalled := packageAround(at)
	if err != nil {
		hint := "create it, or correct the roots; they are relative to the project"
		if isInstalled {
			hint = "install the project's npm packages, or remove this one from the roots or from assetLibraries"
		}
		fault := pack.Fault(diag.RootMissing, "the root "+name, "a folder or a file", cause(err), hint)
		return fault.Saying("cannot open the root %s: %s", name, cause(err))
	}
	p.roots = append(p.roots, root{path: at, isFolder: info.IsDir()})
	if isInstalled {
		p.allow(installedPackage) // The scripts of a library import its other files.
	}
	if info.IsDir() {
		p.allow(at)
		return nil
	}
	// A file that is a root may be a link to anywhere, and its sidecar lies beside it.
	p.disk.areas = append(p.disk.areas, paths.Real(p.Name(at)))
	p.allow(path.Dir(at))
	return nil
}

// allow lets refs lead into a folder, which may lie outside the project.
func (p *Project) allow(folder string) {
	p.areas = append(p.areas, folder)
	p.disk.areas = append(p.disk.areas, paths.Real(p.Name(folder)))
}

// Observe has the project tell a watcher the absolute name of each file, present or not, before it depends on that
// file. The observer may be nil. It is called from many goroutines at once, after any earlier one.
func (p *Project) Observe(observer func(name string)) {
	if observer != nil {
		p.disk.observers = append(p.disk.observers, observer)
	}
}

// Name returns the operating system's name for a path.
func (p *Project) Name(path string) string { return p.disk.name(path) }

// FileRoots returns the paths of the roots that are files.
func (p *Project) FileRoots() []string {
	var paths []string
	for _, root := range p.roots {
		if !root.isFolder {
			paths = append(paths, root.path)
		}
	}
	return paths
}

func (p *Project) isRoot(at string) bool {
	return slices.ContainsFunc(p.roots, func(r root) bool { return r.path == at })
}

// shaderPaths returns the sorted paths of the WGSL files that are roots or lie under one.
func (p *Project) shaderPaths() []string {
	paths, _ := p.Find(pack.Studio, isShader) // The scan for declarations reports any fault.
	for _, root := range p.FileRoots() {
		if isShader(root) {
			paths = append(paths, root)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
