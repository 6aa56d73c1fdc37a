package source

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/packcook/packcook/pack"
)

// Declared returns a Tree of exactly the given files, by path. Each function returns its file's content.
// missingHint, which may be nil, says how to declare one more.
func Declared(
	files map[string]func() ([]byte, error), aliases map[string]string, missingHint func(path string) string,
) *Tree {
	if missingHint == nil {
		missingHint = restoreHint
	}
	inputs := &declared{files: files, folders: map[string][]entry{}}
	tree := &Tree{files: inputs, aliases: aliases, areas: []string{"."}, missingHint: missingHint}
	var shaders []string
	for _, file := range slices.Sorted(maps.Keys(files)) {
		inputs.enter(file)
		if !within(".", file) {
			tree.areas = append(tree.areas, path.Dir(file)) // What is declared counts as inside the project.
		}
		if isShader(file) {
			shaders = append(shaders, file)
		}
	}
	tree.findShadersWith(func() []string { return shaders })
	tree.seekAmong(func() []string { return slices.Collect(maps.Keys(files)) })
	return tree
}

// declared is the storage of a Tree that has only the files that it was given. They never change.
// The interface describes its methods.
type declared struct {
	files map[string]func() ([]byte, error)
	// folders has the entries of each folder that the paths of the files imply.
	folders map[string][]entry
}

// enter lists a file in its folder, and each new folder in the one above it.
func (d *declared) enter(at string) {
	var mode fs.FileMode
	for at != "." && path.Base(at) != ".." {
		folder := path.Dir(at)
		siblings, listed := d.folders[folder]
		d.folders[folder] = append(siblings, entry{name: path.Base(at), mode: mode})
		if listed {
			return
		}
		at = folder
		mode = fs.ModeDir
	}
}

func (d *declared) list(folder string) ([]entry, error) { return d.folders[folder], nil }

func (*declared) observe(string)                   {}
func (*declared) known(string) (pack.Digest, bool) { return pack.Digest{}, false }
func (*declared) relative(string) (string, bool)   { return "", false }
func (*declared) confined(string) bool             { return true }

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

// parent has no top of a disk to stop at, so it stops where no repository is that deep.
func (*declared) parent(folder string) (string, bool) {
	const deepestProject = 16
	return path.Join(folder, ".."), strings.Count(folder, "../") < deepestProject
}

func (d *declared) packageAt(folder string) (string, bool) {
	return folder, d.files[path.Join(folder, "package.json")] != nil
}
