// Package source is the only way in which a build reads a project. It finds
// declarations, resolves the names in them alike on every system, keeps reads
// inside the project, and gives each file's digest.
//
// A path here is relative to the project, with slashes, and spelled as stored.
// A ref is a name as a declaration writes it.
package source

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/packcook/packcook/internal/sys/stamp"
	"github.com/packcook/packcook/pack"
)

// A Tree is one view of a project's files. It remembers folder listings, so
// make a new one for each build. It is safe for concurrent use.
type Tree struct {
	files       storage
	aliases     map[string]string
	areas       []string // the folders that reads may reach
	missingHint func(path string) string
	shaderFiles func() []string

	listings, modules, installed sync.Map // for memo
}

// storage is where a Tree's files are: on disk, or among an action's inputs.
type storage interface {
	list(folder string) ([]entry, error)
	// observe notes that a result will depend on whether a file exists.
	observe(path string)
	// known returns a file's digest if that takes no reading.
	known(path string) (pack.Digest, bool)
	load(path string) (File, error)
	// fresh reports whether a name has come to a folder, or left it, since the Tree was opened.
	fresh(folder string) bool
	// relative turns an absolute name into a path.
	relative(name string) (string, bool)
	// confined reports whether a path, with its symbolic links followed, is inside the project.
	confined(path string) bool
	// parent returns the folder above, if a package could be there.
	parent(folder string) (string, bool)
	// packageAt returns a folder that has a package.json, with its symbolic links followed.
	packageAt(folder string) (string, bool)
}

type entry struct {
	name string
	mode fs.FileMode
}

// A File is an input as it counts: text is UTF-8, with no byte order mark and LF line ends.
type File struct {
	Data   []byte
	Digest pack.Digest
	// Fresh marks a file that changed after the Tree was opened.
	Fresh bool
}

// Known returns a file's digest if the stat index vouches for it.
func (t *Tree) Known(path string) (pack.Digest, bool) { return t.files.known(path) }

// Load reads a file. The error is a MissingError or another *pack.Diagnostic.
func (t *Tree) Load(path string) (File, error) {
	file, err := t.files.load(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, stamp.ErrNotRegular) {
		return File{}, MissingError{unreadable(path, err)}
	} else if err != nil {
		return File{}, unreadable(path, err)
	}
	return file, nil
}

var errLFSPointer = errors.New("a Git LFS pointer in place of the content")

func unreadable(path string, err error) *pack.Diagnostic {
	hint := "restore the file, and check that it can be read"
	if errors.Is(err, errLFSPointer) {
		hint = "run git lfs pull"
	} else if errors.Is(err, errTooLarge) {
		hint = "split it, or export it smaller"
	}
	return pack.Fault(pack.CodeSourceUnreadable, path, "a readable file", cause(err), hint)
}

// cause words an error without the machine's own path.
func cause(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return err.Error()
}

// NewFile returns the content of a file with this name as it counts.
func NewFile(name string, data []byte) (File, error) {
	if bytes.HasPrefix(data, []byte("version https://git-lfs.github.com/spec/")) {
		return File{}, errLFSPointer
	}
	if isText(name) {
		decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
		if err != nil {
			return File{}, err
		}
		if bytes.IndexByte(decoded, 0) < 0 { // a GLB called .gltf, or a video called .ts, stays as it is
			data = bytes.ReplaceAll(decoded, []byte("\r\n"), []byte("\n"))
		}
	}
	return File{Data: data, Digest: pack.DigestOf(data)}, nil
}

// isText has the same list as internal/js/src/plugin/text.ts.
func isText(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".json", ".gltf", ".wgsl", ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".ies", ".txt":
		return true
	}
	return false
}
