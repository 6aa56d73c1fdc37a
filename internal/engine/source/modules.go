package source

import (
	"io/fs"
	"path"
	"strings"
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

// SDKPackage returns the name and the folder of the npm package that the SDK's tooling takes a specifier for.
// "@forgeax/engine/x" stands for "@forgeax/engine-x", which is installed with or inside "@forgeax/engine".
func (t *Tree) SDKPackage(specifier string) (name, folder string, found bool) {
	const engine = "@forgeax/engine"
	name, from := specifier, "."
	if part, isPart := strings.CutPrefix(specifier, engine+"/"); isPart {
		name = engine + "-" + part
		if engineFolder, installed := t.Module(from, engine); installed {
			from = engineFolder
		}
	}
	folder, found = t.Module(from, name)
	return name, folder, found
}

// packageAround returns the folder of the installed npm package that a path lies in, if it lies in one.
func packageAround(at string) (folder string, installed bool) {
	const modules = "node_modules/"
	start := strings.LastIndex(at, modules)
	if start < 0 {
		return "", false
	}
	start += len(modules)
	names := strings.Split(at[start:], "/")
	count := 1
	if strings.HasPrefix(names[0], "@") {
		count = min(2, len(names))
	}
	return at[:start] + strings.Join(names[:count], "/"), true
}
