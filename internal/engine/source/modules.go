package source

import (
	"io/fs"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/packcook/packcook/pack"
)

type moduleQuery struct{ folder, name string }

// Module returns the folder of the npm package that code in a folder would import. It is found as Node finds it, with
// symbolic links followed. An npm package counts as inside the project wherever it lies.
func (t *Tree) Module(folder, name string) (string, bool) {
	found, err := t.modules.get(moduleQuery{folder: folder, name: name}, func() (string, error) {
		return t.findModule(path.Clean(folder), name)
	})
	return found, err == nil
}

func (t *Tree) findModule(folder, name string) (string, error) {
	for more := fs.ValidPath(name); more; folder, more = t.files.parent(folder) {
		if path.Base(folder) == "node_modules" {
			continue
		}
		if found, ok := t.files.packageAt(path.Join(folder, "node_modules", name)); ok {
			return found, nil
		}
	}
	return "", fs.ErrNotExist
}

// Installed is Load for a file of an npm package. Many scripts share those, so each is read once.
func (t *Tree) Installed(path string) (File, error) {
	return t.installed.get(path, func() (File, error) { return t.dependency(path) })
}

// dependency takes "name/" to stand only for whether something has that name, and "folder/*" for the names in a folder.
func (t *Tree) dependency(path string) (File, error) {
	if folder, ok := strings.CutSuffix(path, "/*"); ok {
		t.files.observe(path)
		return t.names(folder)
	}
	if name, ok := strings.CutSuffix(path, "/"); ok {
		t.files.observe(name)
		return t.presence(name)
	}
	return t.Load(path)
}

func (t *Tree) names(folder string) (File, error) {
	listing, err := t.list(folder)
	var names []byte
	for _, e := range listing.entries {
		names = append(append(names, e.name...), '/')
	}
	file := File{Fresh: t.files.fresh(folder)}
	if err == nil {
		file.Digest = pack.DigestOf(names)
	}
	return file, err
}

func (t *Tree) presence(name string) (file File, err error) {
	if name != "." {
		_, err = t.find(path.Dir(name), norm.NFC.String(path.Base(name)))
		file.Fresh = t.files.fresh(path.Dir(name))
	}
	if err == nil {
		file.Digest = pack.DigestOf(nil)
	}
	return file, err
}
