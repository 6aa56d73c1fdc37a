package source

import (
	"io/fs"
	"path"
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
	return t.installed.get(path, func() (File, error) { return t.Load(path) })
}
