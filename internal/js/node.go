package js

import (
	"cmp"
	"fmt"
	"os/exec"

	"github.com/packcook/packcook/internal/sys/stamp"
)

// FindNode returns the Node at a path, or for "" the one on the PATH, and a text that tells its builds apart on any machine.
func FindNode(name string) (path, identity string, err error) {
	if path, err = exec.LookPath(cmp.Or(name, "node")); err != nil {
		return "", "", fmt.Errorf("no Node.js: %w", err)
	}
	file, err := stamp.Of(path)
	return path, fmt.Sprint("node ", file.Size), err
}
