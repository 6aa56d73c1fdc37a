package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/packcook/packcook/internal/sys/bulk"
	"github.com/packcook/packcook/internal/sys/stamp"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// MaxFileBytes is the size past which an input is refused unread.
const MaxFileBytes = 4 << 30

// A Project is a Tree on disk, with the roots that hold its declarations.
type Project struct {
	*Tree
	disk  *disk
	roots []root
}

type root struct {
	path   string
	folder bool
}

type disk struct {
	given, real string   // the project's absolute name, and that with links followed
	areas       []string // real names
	index       *Index
	opened      time.Time
	observer    func(name string)
}

// Open returns the project in dir. Roots and the folders of aliases are
// absolute or relative to dir. The error is a *pack.Diagnostic.
func Open(dir string, roots []string, aliases map[string]string, index *Index) (*Project, error) {
	given, err := filepath.Abs(dir)
	d := &disk{given: given, index: index, opened: time.Now()}
	if err == nil {
		d.real, err = filepath.EvalSymlinks(given)
	}
	if err != nil {
		return nil, pack.Fault(pack.CodeRootMissing, "the project "+dir, "a folder", cause(err), "correct --project")
	}
	d.areas = []string{d.real}
	tree := &Tree{files: d, areas: []string{"."}, aliases: map[string]string{}, missingHint: restoreHint}
	allow := func(folder string) {
		tree.areas = append(tree.areas, folder)
		d.areas = append(d.areas, Real(d.name(folder)))
	}
	project := &Project{Tree: tree, disk: d}
	tree.shaderFiles = func() []string {
		paths, _ := project.Find(pack.Studio, isShader) // the scan for declarations reports any fault
		paths = append(paths, slices.DeleteFunc(project.FileRoots(), func(name string) bool { return !isShader(name) })...)
		slices.Sort(paths)
		return slices.Compact(paths)
	}
	for _, name := range roots {
		at := d.pathOf(name)
		info, err := os.Stat(d.name(at))
		if err != nil {
			return nil, pack.Fault(pack.CodeRootMissing, "the root "+name, "a folder or a file", cause(err),
				"create it, or correct the roots; they are relative to the project")
		}
		project.roots = append(project.roots, root{at, info.IsDir()})
		if !info.IsDir() {
			d.areas = append(d.areas, Real(d.name(at)))
			at = path.Dir(at)
		}
		allow(at)
	}
	for alias, folder := range aliases {
		tree.aliases[alias] = d.pathOf(folder)
		allow(tree.aliases[alias])
	}
	return project, nil
}

// Real follows the symbolic links in an absolute name as far as it exists.
func Real(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	if parent := filepath.Dir(name); parent != name {
		return filepath.Join(Real(parent), filepath.Base(name))
	}
	return name
}

func inside(folder, name string) (relative string, ok bool) {
	relative, err := filepath.Rel(folder, name)
	return filepath.ToSlash(relative), err == nil && within(".", filepath.ToSlash(relative))
}

// name returns the operating system's name for a path.
func (d *disk) name(path string) string { return filepath.Join(d.real, path) }

// Observe has the project tell a watcher the name of each file, present or not, before it depends on it. Calls may be concurrent.
func (p *Project) Observe(observer func(name string)) { p.disk.observer = observer }

func (d *disk) observe(path string) {
	if d.observer != nil {
		d.observer(d.name(path))
	}
}

func (d *disk) pathOf(name string) string {
	if relative, ok := d.relative(name); ok {
		return relative
	}
	return path.Clean(strings.ReplaceAll(name, `\`, "/"))
}

func (d *disk) relative(name string) (string, bool) {
	if !filepath.IsAbs(name) {
		return "", false
	}
	if relative, ok := inside(d.given, name); ok {
		return relative, true
	}
	relative, err := filepath.Rel(d.real, filepath.Join(Real(filepath.Dir(name)), filepath.Base(name)))
	return filepath.ToSlash(relative), err == nil
}

func (d *disk) confined(path string) bool {
	target := Real(d.name(path))
	return slices.ContainsFunc(d.areas, func(area string) bool {
		_, ok := inside(area, target)
		return ok
	})
}

func (d *disk) parent(folder string) (string, bool) {
	return path.Join(folder, ".."), filepath.Dir(d.name(folder)) != d.name(folder)
}

func (d *disk) packageAt(folder string) (string, bool) {
	d.observe(path.Join(folder, "package.json"))
	if _, err := stamp.Of(filepath.Join(d.name(folder), "package.json")); err != nil {
		return "", false
	}
	relative, err := filepath.Rel(d.real, Real(d.name(folder)))
	return filepath.ToSlash(relative), err == nil
}

func (d *disk) list(folder string) ([]entry, error) {
	found, err := os.ReadDir(d.name(folder))
	if errors.Is(err, syscall.ENOTDIR) {
		err = fs.ErrNotExist
	}
	entries := make([]entry, len(found))
	for i, e := range found {
		entries[i] = entry{e.Name(), e.Type()}
	}
	return entries, err
}

func (d *disk) fresh(folder string) bool {
	info, err := os.Stat(d.name(folder))
	return err == nil && info.IsDir() && !info.ModTime().Before(d.opened)
}

func (d *disk) known(path string) (pack.Digest, bool) {
	d.observe(path)
	return d.index.lookup(path, d.name(path))
}

func (d *disk) load(path string) (File, error) {
	d.observe(path)
	data, before, err := readStamped(d.name(path))
	if err != nil {
		return File{}, err
	}
	file, err := NewFile(path, data)
	if err == nil {
		d.index.record(path, before, file.Digest)
		file.Fresh = !time.Unix(0, before.Changed).Before(d.opened) || before == stamp.Stamp{}
	}
	return file, err
}

var errTooLarge = errors.New("past the limit")

// TooLarge is the error for a file that is refused unread.
func TooLarge(size, limit int64) error {
	return fmt.Errorf("%d bytes, %w of %d MiB", size, errTooLarge, limit>>20)
}

// readStamped reads a regular file, with a stamp that any later edit changes, or the zero stamp.
func readStamped(name string) ([]byte, stamp.Stamp, error) {
	file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a named pipe must not block
	if err != nil {
		return nil, stamp.Stamp{}, err
	}
	defer file.Close()
	before, err := stamp.OfFile(file)
	if err != nil {
		return nil, before, err
	}
	if before.Size > jsondoc.MaxBytes && isDeclaration(name) {
		return nil, before, TooLarge(before.Size, jsondoc.MaxBytes)
	} else if before.Size > MaxFileBytes {
		return nil, before, TooLarge(before.Size, MaxFileBytes)
	}
	data := bulk.Bytes(int(before.Size))
	if !before.Settle() {
		before = stamp.Stamp{}
	}
	_, err = io.ReadFull(file, data)
	return data, before, err
}
