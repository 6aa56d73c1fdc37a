package art

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/packcook/packcook/internal/engine/source"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// maxMentions bounds the files that one build names.
const maxMentions = 20

// An Audit finds what one build leaves out: the art that has no sidecar and that nothing reads, and the roots that
// add nothing. A file counts as read if a result depends on it, which is so for a cached result too.
type Audit struct {
	project   *source.Project
	importers Importers
	// files are the art that seems to have no sidecar. byName has them by the operating system's names.
	files  []*suspect
	byName map[string]*suspect
	// roots are those that hold no declaration. The cooks of other roots may still read what is in them.
	roots []*suspect

	declarations []string
}

// A suspect is a file or a root that is left out, unless something turns out to read it.
type suspect struct {
	path string
	name string
	read atomic.Bool
}

// NewAudit starts to follow the reads of a project. Call it after the scan that found the declarations, and before
// any is read. A project whose art all has sidecars pays for no more than a look at the names that the scan listed.
func NewAudit(project *source.Project, target pack.Target, importers Importers, declarations []string) *Audit {
	a := &Audit{project: project, importers: importers, byName: map[string]*suspect{}, declarations: declarations}
	for _, at := range project.Undescribed(target, importers.IsArt) {
		if file := a.suspect(at); a.byName[file.name] == nil { // roots may overlap
			a.files = append(a.files, file)
			a.byName[file.name] = file
		}
	}
	for _, root := range slices.Concat(project.FolderRoots(), project.FileRoots()) {
		isOfRoot := func(at string) bool { return source.Within(root, at) || at == root+pack.SuffixSidecar }
		if !slices.ContainsFunc(declarations, isOfRoot) {
			a.roots = append(a.roots, a.suspect(root))
		}
	}
	if len(a.files) > 0 || len(a.roots) > 0 {
		project.Observe(a.observe)
	}
	return a
}

func (a *Audit) suspect(at string) *suspect { return &suspect{path: at, name: a.project.Name(at)} }

// NoteRead tells of a path that a cook has read through another view of the project.
func (a *Audit) NoteRead(path string) { a.observe(a.project.Name(path)) }

func (a *Audit) observe(name string) {
	if file := a.byName[name]; file != nil {
		file.read.Store(true)
	}
	for _, root := range a.roots {
		if rest, ok := strings.CutPrefix(name, root.name); ok && (rest == "" || rest[0] == filepath.Separator) {
			root.read.Store(true)
		}
	}
}

// Diagnostics returns what was left out. Call it only if every declaration has cooked, since a cook that failed may
// not have come to its reads.
func (a *Audit) Diagnostics() (diagnostics pack.Diagnostics) {
	for _, root := range a.roots {
		if !root.read.Load() {
			diagnostics = append(diagnostics, EmptyRoot(root.path, "Pack, script or sidecar"))
		}
	}
	described := sync.OnceValue(a.describedWorks)
	unused := slices.DeleteFunc(slices.Clone(a.files), func(file *suspect) bool {
		work, rank, _ := WorkOf(file.path)
		return file.read.Load() || a.isWorkingFile(file.path) || rank > 0 && described()[work]
	})
	for _, file := range unused[:min(len(unused), maxMentions)] {
		diagnostics = append(diagnostics, a.mention(file.path))
	}
	if more := len(unused) - maxMentions; more > 0 {
		diagnostics[len(diagnostics)-1].Message += fmt.Sprintf("; the same goes for %d more", more)
	}
	return diagnostics
}

// describedWorks returns those that have a sidecar in some format. Import passes over their lesser twins.
func (a *Audit) describedWorks() map[Work]bool {
	described := map[Work]bool{}
	for _, declaration := range a.declarations {
		if work, _, ok := WorkOf(strings.TrimSuffix(declaration, pack.SuffixSidecar)); ok {
			described[work] = true
		}
	}
	return described
}

// isWorkingFile reports whether a file that no importer takes lies beside its export, as hero.blend does by hero.glb.
func (a *Audit) isWorkingFile(file string) bool {
	if a.importers.Of(file) != nil {
		return false
	}
	for extension := range a.importers.byExtension {
		if a.project.Has(Stem(file) + extension) {
			return true
		}
	}
	return false
}

func (a *Audit) mention(file string) *pack.Diagnostic {
	hint := "run packcook import on it, or move it out of the roots"
	if a.importers.Of(file) == nil {
		hint = conversionOf(path.Base(file)) + "; then run packcook import"
	}
	fault := pack.Fault(diag.ArtUnused, "the file", "a sidecar, or a declaration that reads it", "neither", hint)
	fault.Severity = pack.Info
	return fault.Saying("this file does not ship: it has no sidecar, and nothing reads it").At(file, pack.Position{})
}

// EmptyRoot warns of a root, or a folder to import, that has none of what was sought in it.
func EmptyRoot(root, sought string) *pack.Diagnostic {
	hint := "correct the path, or put art there and run packcook import"
	return pack.Fault(diag.RootEmpty, root, "some "+sought, "none", hint).
		Saying("there is no %s in %s", sought, root).AsWarning()
}
