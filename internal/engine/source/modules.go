package source

import (
	"io/fs"
	"path"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/packcook/packcook/pack"
)

// Module returns the folder of the npm package that code in a folder would
// import, found as Node finds it and with symbolic links followed. Packages
// count as inside the project wherever they lie.
func (t *Tree) Module(folder, name string) (string, bool) {
	type query struct{ folder, name string }
	found, _ := memo(&t.modules, query{folder, name}, func() (string, error) {
		if !fs.ValidPath(name) {
			return "", nil
		}
		for at, more := path.Clean(folder), true; more; at, more = t.files.parent(at) {
			if candidate := path.Join(at, "node_modules", name); path.Base(at) != "node_modules" {
				if resolved, ok := t.files.packageAt(candidate); ok {
					return resolved, nil
				}
			}
		}
		return "", nil
	})
	return found, found != ""
}

// Installed is Load for a file of an npm package or a plugin. Many cooks share those, so each is read once.
// "name/" stands only for whether something has that name, and "folder/*" for the names in a folder.
func (t *Tree) Installed(path string) (File, error) {
	return memo(&t.installed, path, func() (File, error) {
		if folder, ok := strings.CutSuffix(path, "/*"); ok {
			t.files.observe(path)
			return t.names(folder)
		} else if name, ok := strings.CutSuffix(path, "/"); ok {
			t.files.observe(name)
			return t.presence(name)
		}
		return t.Load(path)
	})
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

// memo computes the value for a key once, however many goroutines ask.
func memo[T any](values *sync.Map, key any, compute func() (T, error)) (T, error) {
	get, ok := values.Load(key)
	if !ok {
		get, _ = values.LoadOrStore(key, sync.OnceValues(compute))
	}
	return get.(func() (T, error))()
}
