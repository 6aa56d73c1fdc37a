// Package runfiles finds the files that Bazel gives to a test, or to a program under `bazel run`.
//
// Bazel lays them out as a tree of links where it can. On Windows, and with --noenable_runfiles, it writes only a
// manifest that says where each of them is.
package runfiles

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A Finder returns the path of a file, given its name: that of its repository, a slash, and its path in there.
type Finder func(name string) (string, error)

// Open returns the Finder of a program, given as it was started. A test is told of its files by the environment, and
// any other program has their manifest beside it.
func Open(program string) (Finder, error) {
	if manifest := os.Getenv("RUNFILES_MANIFEST_FILE"); manifest != "" {
		return inManifest(manifest)
	}
	tree := os.Getenv("RUNFILES_DIR")
	if tree == "" {
		if find, err := inManifest(program + ".runfiles_manifest"); err == nil {
			return find, nil
		}
	}
	tree = cmp.Or(tree, "..") // `bazel run` starts a program in the main repository's folder of the tree.
	return func(name string) (string, error) { return filepath.Join(tree, name), nil }, nil
}

var unescape = strings.NewReplacer(`\s`, " ", `\n`, "\n", `\b`, `\`).Replace

// inManifest reads a file whose lines each have a name, a space and a path. One that starts with a space has escapes.
func inManifest(manifest string) (Finder, error) {
	text, err := os.ReadFile(manifest)
	if err != nil {
		return nil, err
	}
	paths := map[string]string{}
	for line := range strings.Lines(string(text)) {
		entry, hasEscapes := strings.CutPrefix(strings.TrimRight(line, "\r\n"), " ")
		name, path, _ := strings.Cut(entry, " ")
		if hasEscapes {
			name, path = unescape(name), unescape(path)
		}
		paths[name] = path
	}
	return func(name string) (string, error) {
		if paths[name] == "" {
			return "", fmt.Errorf("%s does not list %s", manifest, name)
		}
		return filepath.FromSlash(paths[name]), nil
	}, nil
}
