// Package source is the only way in which a build reads a project. It finds declarations, resolves the names in them
// alike on every system, keeps reads inside the project, and gives each file's digest.
//
// Three words for names are kept apart here. A path is relative to the project, has slashes, and is spelled as the
// file is stored. A ref is what a declaration writes. A name, where it is absolute, is the operating system's.
package source

import (
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"syscall"

	"github.com/packcook/packcook/internal/format/diag"
	sysdisk "github.com/packcook/packcook/internal/sys/disk"
	"github.com/packcook/packcook/internal/sys/probe"
	"github.com/packcook/packcook/internal/sys/stamp"
	"github.com/packcook/packcook/pack"
)

// A Tree is one view of a project's files. It remembers what it finds in folders, so make a new one for each pass.
// It is safe for concurrent use.
type Tree struct {
	files   storage
	aliases map[string]string
	// areas are the paths of the folders that a ref may lead into.
	areas []string
	// missingHint says what to do about a file that is not there.
	missingHint func(path string) string

	listings  memo[string, *listing]
	modules   memo[moduleQuery, string]
	installed memo[string, File]
	view      *probe.View
	// shaders returns the paths of the WGSL files by id and by file name. It reads them on first use.
	shaders func() (map[string][]string, error)
	// namesakes returns the paths of the files that Seek may take, by their folded names. It lists them on first use.
	namesakes func() map[string][]string
}

// A storage is where a Tree's files are: on a disk, or among the inputs of a Bazel action.
type storage interface {
	list(folder string) ([]entry, error)
	load(path string) (File, error)
	// known returns a file's digest if that takes no reading.
	known(path string) (pack.Digest, bool)
	// observe notes that a result will depend on whether a file exists.
	observe(path string)
	// relative turns an absolute name into a path.
	relative(name string) (string, bool)
	// confined reports whether a path, with its symbolic links followed, is inside the project.
	confined(path string) bool
	// parent returns the folder above, and whether an npm package could be installed there.
	parent(folder string) (string, bool)
	// packageAt reports whether a folder has a package.json, and returns it with its symbolic links followed.
	packageAt(folder string) (string, bool)
}

// An entry is one name in a folder.
type entry struct {
	name string
	mode fs.FileMode
}

// Known returns a file's digest if the stat index vouches for it.
func (t *Tree) Known(path string) (pack.Digest, bool) { return t.files.known(path) }

// Load reads a file. The error is a MissingError or another *pack.Diagnostic.
func (t *Tree) Load(path string) (File, error) {
	file, err := t.files.load(path)
	return file, diagnose(path, err)
}

// View returns what answers the questions that a plugin has put for itself. It is nil unless the Tree is on a disk.
// It streams a file into its digest, unless the stat index vouches for that file.
func (t *Tree) View() *probe.View { return t.view }

// diagnose words the error, which may be nil, of reading a file.
func diagnose(path string, err error) error {
	switch {
	case err == nil:
		return nil
	case isAbsence(err) || errors.Is(err, stamp.ErrNotRegular):
		return MissingError{Diagnostic: unreadable(path, err)}
	default:
		return unreadable(path, err)
	}
}

// isAbsence reports whether an error says that nothing has a name, as when one of its folders is a file.
func isAbsence(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

var errTooLarge = errors.New("past the limit")

// TooLarge is the error for a file that is refused unread.
func TooLarge(size, limit int64) error {
	return fmt.Errorf("%d bytes, %w of %d MiB", size, errTooLarge, limit>>20)
}

func unreadable(path string, err error) *pack.Diagnostic {
	fault := func(hint string) *pack.Diagnostic {
		return pack.Fault(diag.SourceUnreadable, path, "a readable file", cause(err), hint)
	}
	switch {
	case errors.Is(err, errLFSPointer):
		return fault("run git lfs pull").Saying("%s holds %s", path, cause(err))
	case errors.Is(err, errTooLarge):
		return fault("split it, or export it smaller").Saying("%s has %s", path, cause(err))
	case errors.Is(err, sysdisk.ErrInUse):
		return fault("close the file in that program").Saying("cannot read %s: %s", path, cause(err))
	default:
		return fault("restore the file, and check that it can be read").Saying("cannot read %s: %s", path, cause(err))
	}
}

// cause words an error without the machine's own name for the file.
func cause(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return err.Error()
}

// A memo computes the value for each key once, however many goroutines ask. The zero memo is empty.
type memo[K comparable, V any] struct {
	getters sync.Map
}

func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	getter, ok := m.getters.Load(key)
	if !ok {
		getter, _ = m.getters.LoadOrStore(key, sync.OnceValues(compute))
	}
	return getter.(func() (V, error))()
}
