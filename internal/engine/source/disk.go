package source

import (
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/packcook/packcook/internal/codec/lm63"
	"github.com/packcook/packcook/internal/sys/bulk"
	sysdisk "github.com/packcook/packcook/internal/sys/disk"
	"github.com/packcook/packcook/internal/sys/paths"
	"github.com/packcook/packcook/internal/sys/probe"
	"github.com/packcook/packcook/internal/sys/stamp"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// MaxFileBytes is the size past which an input is refused unread.
const MaxFileBytes = 4 << 30

// A disk is the storage of a Project. The interface describes its methods.
type disk struct {
	// given is the project's absolute name, and real is that name with its symbolic links followed.
	given, real string
	// areas are the real names of the folders that a link may lead into.
	areas     []string
	index     *Index
	opened    time.Time
	observers []func(name string)
}

// inside returns an absolute name relative to a folder, and whether it is that folder or lies under it.
func inside(folder, name string) (string, bool) {
	relative := paths.Rel(folder, name)
	return relative, within(".", relative)
}

// name returns the operating system's name for a path.
func (d *disk) name(path string) string { return paths.Join(d.real, path) }

// pathOf returns the path of something that a setting names, absolutely or from the project.
func (d *disk) pathOf(name string) string {
	given, ok := d.relative(name)
	if !ok {
		given = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	}
	if stored := sysdisk.AsStored(d.name(given)); stored != d.name(given) {
		given, _ = inside(d.real, stored)
	}
	return given
}

func (d *disk) observe(path string) {
	if len(d.observers) > 0 {
		d.observeName(d.name(path))
	}
}

func (d *disk) observeName(name string) {
	for _, observer := range d.observers {
		observer(name)
	}
}

func (d *disk) relative(name string) (string, bool) {
	if !filepath.IsAbs(name) {
		return "", false
	}
	if relative, ok := inside(d.given, name); ok {
		return relative, true
	}
	// The name may reach the project through other links than the given name does.
	resolved := filepath.Join(paths.Real(filepath.Dir(name)), filepath.Base(name))
	return paths.Rel(d.real, resolved), true
}

func (d *disk) confined(path string) bool {
	target := paths.Real(d.name(path))
	return slices.ContainsFunc(d.areas, func(area string) bool {
		_, ok := inside(area, target)
		return ok
	})
}

func (d *disk) parent(folder string) (string, bool) {
	name := d.name(folder)
	return path.Join(folder, ".."), filepath.Dir(name) != name
}

func (d *disk) packageAt(folder string) (string, bool) {
	manifest := path.Join(folder, "package.json")
	d.observe(manifest)
	if _, err := stamp.Of(d.name(manifest)); err != nil {
		return "", false
	}
	return paths.Rel(d.real, paths.Real(d.name(folder))), true
}

func (d *disk) list(folder string) ([]entry, error) {
	name := d.name(folder)
	found, err := os.ReadDir(name)
	if isAbsence(err) {
		err = fs.ErrNotExist
	}
	entries := make([]entry, len(found))
	for i, e := range found {
		entries[i] = entry{name: e.Name(), mode: paths.TypeOf(name, e)}
	}
	return entries, err
}

func (d *disk) known(path string) (pack.Digest, bool) {
	d.observe(path)
	return d.index.lookup(path, d.name(path))
}

// sizeLimit returns the size past which a file of some name is refused unread.
func sizeLimit(name string) int64 {
	switch {
	case isDeclaration(name):
		return jsondoc.MaxBytes
	case strings.EqualFold(path.Ext(name), ".ies"):
		return lm63.MaxBytes
	}
	return MaxFileBytes
}

func (d *disk) load(path string) (File, error) {
	return d.read(path, sizeLimit(path), func(content *io.SectionReader) (File, error) {
		data := bulk.Bytes(int(content.Size()))
		if _, err := io.ReadFull(content, data); err != nil {
			return File{}, err
		}
		return NewFile(path, data)
	})
}

// digest is load for a caller that needs no data.
func (d *disk) digest(path string) (probe.Digest, error) {
	if digest, ok := d.known(path); ok {
		return digest, nil
	}
	const noLimit = math.MaxInt64 // Nothing of the file is held.
	file, err := d.read(path, noLimit, func(content *io.SectionReader) (File, error) {
		digest, err := streamDigest(path, content)
		return File{Digest: digest}, err
	})
	return file.Digest, err
}

// view returns what answers a plugin's questions about this disk.
func (d *disk) view() *probe.View {
	project := probe.Project{Dir: d.real, Opened: d.opened, Content: d.digest, IsText: isText, Observe: d.observeName}
	return probe.NewView(project)
}

// read hands the content of a regular file to consume, and files the digest that it finds in the stat index.
// The stamp is taken first, so that an edit during the read leaves an entry that no longer matches.
func (d *disk) read(path string, limit int64, consume func(*io.SectionReader) (File, error)) (File, error) {
	d.observe(path)
	opened, err := openSettled(d.name(path))
	if err != nil {
		return File{}, err
	}
	defer opened.Close()
	before := opened.stamp
	if before.Size > limit {
		return File{}, TooLarge(before.Size, limit)
	}
	file, err := consume(io.NewSectionReader(opened, 0, before.Size))
	if err != nil {
		return File{}, err
	}
	d.index.record(indexed{path: path, stamp: before, digest: file.Digest}, opened.trusted)
	file.Fresh = before.ChangedSince(d.opened)
	return file, nil
}
