package source

import (
	"errors"
	"io/fs"
	"path"
)

// Nearest returns the path of the first file with a name in a folder or above it.
// The search ends at the project's own folder, or where it would leave a root that lies outside the project.
func (t *Tree) Nearest(folder, name string) (string, bool) {
	for {
		found, err := t.Resolve(path.Join(folder, name), name)
		if !errors.Is(err, fs.ErrNotExist) || folder == "." {
			return found, err == nil
		}
		folder = path.Join(folder, "..")
	}
}
