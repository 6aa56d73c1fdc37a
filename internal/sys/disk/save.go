package disk

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/packcook/packcook/internal/sys/paths"
)

// Save writes a file that belongs to the user, such as a sidecar or an archive.
//
// A regular file is replaced in one step, once all of its new content is on the disk. It keeps its mode and any
// symbolic link that leads to it, and of two Saves to one name, one wins whole. A device, a pipe or an open descriptor
// such as /dev/stdout is appended to instead, because what it holds already is not ours to erase.
func Save(name string, write func(io.Writer) error) error {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if LeadsTo(name, stream) {
			return write(stream) // opening it again would give it a second offset, and writes would overlap
		}
	}
	target, replaceable := replaceableFile(name)
	if !replaceable {
		return appendTo(name, write)
	}
	folder := filepath.Dir(target)
	if err := MkdirAll(folder); err != nil {
		return err
	}
	temporary := filepath.Join(folder, ".packcook-"+rand.Text())
	return replace(target, temporary, func() error { return writeLike(target, temporary, write) })
}

// SaveBytes is Save for content that is in memory.
func SaveBytes(name string, data []byte) error {
	return Save(name, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// LeadsTo reports whether a name stands for a file that is open, as /dev/stdout does for os.Stdout.
func LeadsTo(name string, file *os.File) bool {
	named, err := os.Stat(name)
	if err != nil {
		return false
	}
	open, err := file.Stat()
	return err == nil && os.SameFile(named, open)
}

// replaceableFile follows the links of a name to a regular file, or to the place for a new one.
func replaceableFile(name string) (target string, ok bool) {
	if strings.HasPrefix(name, "/dev/fd/") || strings.HasPrefix(name, "/proc/") {
		return "", false
	}
	if _, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) {
		return name, true
	}
	if info, err := os.Stat(name); err != nil || !paths.IsFile(info) {
		return "", false
	}
	target, err := paths.Resolve(name)
	return target, err == nil
}

func appendTo(name string, write func(io.Writer) error) error {
	file, err := Open(name, os.O_APPEND)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

// writeLike writes a new file that is to take the place of another. If that one exists, the new file gets its mode,
// and is synced, so that a loss of power cannot leave neither.
func writeLike(other, name string, write func(io.Writer) error) error {
	file, err := Open(name, os.O_EXCL)
	if err != nil {
		return err
	}
	if err := errors.Join(write(file), file.Close()); err != nil {
		return err
	}
	info, err := os.Stat(other)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return errors.Join(Sync(name), os.Chmod(name, info.Mode()))
}
