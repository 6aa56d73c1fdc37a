package source

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/packcook/packcook/pack"
)

// Declared returns a Tree of exactly the given files, by path. Each function
// returns its file's content. missingHint, if set, says how to declare one more.
func Declared(files map[string]func() ([]byte, error), aliases map[string]string, missingHint func(path string) string) *Tree {
	if missingHint == nil {
		missingHint = restoreHint
	}
	d := &declared{files: files, folders: map[string][]entry{}}
	tree := &Tree{files: d, aliases: aliases, areas: []string{"."}, missingHint: missingHint}
	names := slices.Sorted(maps.Keys(files))
	tree.shaderFiles = func() []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !isShader(name) })
	}
	for _, name := range names {
		if !within(".", name) {
			tree.areas = append(tree.areas, path.Dir(name))
		}
		for mode := fs.FileMode(0); name != "." && path.Base(name) != ".."; name, mode = path.Dir(name), fs.ModeDir {
			siblings, listed := d.folders[path.Dir(name)]
			d.folders[path.Dir(name)] = append(siblings, entry{path.Base(name), mode})
			if listed {
				break
			}
		}
	}
	return tree
}

type declared struct {
	files   map[string]func() ([]byte, error)
	folders map[string][]entry
}

func (*declared) observe(string) {}

func (d *declared) list(folder string) ([]entry, error) { return d.folders[folder], nil }
func (d *declared) known(string) (pack.Digest, bool)    { return pack.Digest{}, false }
func (d *declared) relative(string) (string, bool)      { return "", false }
func (d *declared) fresh(string) bool                   { return false }
func (d *declared) confined(string) bool                { return true }

func (d *declared) load(path string) (File, error) {
	read, ok := d.files[path]
	if !ok {
		return File{}, fs.ErrNotExist
	}
	data, err := read()
	if err != nil {
		return File{}, err
	}
	return NewFile(path, data)
}

func (d *declared) parent(folder string) (string, bool) {
	const deepestProject = 16
	return path.Join(folder, ".."), strings.Count(folder, "../") < deepestProject
}

func (d *declared) packageAt(folder string) (string, bool) {
	return folder, d.files[path.Join(folder, "package.json")] != nil
}
