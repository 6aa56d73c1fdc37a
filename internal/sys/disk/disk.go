// Package disk makes every change that the caches, the output and the commands make to files.
//
// Its functions do what those of package os do, but each change first passes one hook. So a test can fail, or lose,
// each change in turn, and prove that no crash or full disk leaves a wrong state. Reads pass no hook.
//
// On Windows, a file that one program has open is closed to the others. So reads leave all rights to other programs,
// and a step that meets an open file waits a little for it, and then fails with ErrInUse.
package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"runtime"
	"sync/atomic"
)

// An Op is a change that is about to be made.
type Op struct {
	// Kind is "open", "write", "truncate", "sync", "rename", "remove" or "mkdir".
	Kind string
	Name string
	// To is the new name in a rename.
	To string
	// File and Data are those of a write.
	File *os.File
	Data []byte
}

var interceptor atomic.Pointer[func(Op) error]

// Intercept is for tests. Until stop, before sees every Op of the process, and may prevent it with an error.
func Intercept(before func(Op) error) (stop func()) {
	interceptor.Store(&before)
	return func() { interceptor.Store(nil) }
}

func do(op Op, change func() error) error {
	if before := interceptor.Load(); before != nil {
		if err := (*before)(op); err != nil {
			return &fs.PathError{Op: op.Kind, Path: op.Name, Err: err}
		}
	}
	return change()
}

// A File is open for writing.
type File struct{ OS *os.File }

// Open opens a file for writing, and creates it if need be. flags are further ones of os.OpenFile.
func Open(name string, flags int) (file File, err error) {
	err = do(Op{Kind: "open", Name: name}, func() error {
		file.OS, err = openFile(name, os.O_WRONLY|os.O_CREATE|flags)
		return err
	})
	return file, err
}

func (f File) Write(data []byte) (n int, err error) {
	err = do(Op{Kind: "write", Name: f.OS.Name(), File: f.OS, Data: data}, func() error {
		n, err = f.OS.Write(data)
		return err
	})
	return n, err
}

// Close closes the file.
func (f File) Close() error { return f.OS.Close() }

// WriteFrom makes data all that a file has from an offset on.
func WriteFrom(name string, offset int64, data []byte) error {
	file, err := Open(name, 0)
	if err != nil {
		return err
	}
	err = file.cutAt(offset)
	if err == nil {
		_, err = file.Write(data)
	}
	return errors.Join(err, file.Close())
}

// cutAt makes an offset both the end of the file and the place of the next write.
func (f File) cutAt(offset int64) error {
	size, err := f.OS.Seek(0, io.SeekEnd)
	if err != nil || size == offset {
		return err
	}
	err = do(Op{Kind: "truncate", Name: f.OS.Name()}, func() error { return f.OS.Truncate(offset) })
	if err != nil {
		return err
	}
	_, err = f.OS.Seek(offset, io.SeekStart)
	return err
}

// Replace gives a file new content in one step, by way of a temporary name. With durable, a loss of power leaves the
// old or the new content, never a part.
func Replace(name, temporary string, data []byte, durable bool) error {
	return replace(name, temporary, func() error {
		if err := WriteFrom(temporary, 0, data); err != nil || !durable {
			return err
		}
		return Sync(temporary)
	})
}

// replace renames a temporary file, which write makes, over another. After a failure it leaves no temporary file.
func replace(name, temporary string, write func() error) error {
	err := write()
	if err == nil {
		err = Rename(temporary, name)
	}
	if err != nil {
		_ = Remove(temporary)
	}
	return err
}

// Sync makes the content of files, and the names in folders, outlast a loss of power.
func Sync(names ...string) error {
	for _, name := range names {
		if err := do(Op{Kind: "sync", Name: name}, func() error { return syncOne(name) }); err != nil {
			return err
		}
	}
	return nil
}

func syncOne(name string) error {
	flags := os.O_RDONLY
	// Windows syncs only files, and only those that are open for writing.
	if runtime.GOOS == "windows" {
		if info, err := os.Stat(name); err != nil || info.IsDir() {
			return err
		}
		flags = os.O_RDWR
	}
	file, err := openFile(name, flags)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// Rename is os.Rename.
func Rename(name, to string) error {
	return do(Op{Kind: "rename", Name: name, To: to}, func() error { return rename(name, to) })
}

// Remove is os.Remove. It does not wait for a file that is in use, so it suits garbage that a later run can delete.
func Remove(name string) error {
	return do(Op{Kind: "remove", Name: name}, func() error { return remove(name) })
}

// Vacate is Remove for a name that must be free afterwards. It waits for a file that is in use, and one that is absent
// is no error.
func Vacate(name string) error {
	err := whenFree(func() error { return Remove(name) })
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// RemoveIn is Remove for a name that must not lead out of a root.
func RemoveIn(root *os.Root, name string) error {
	return do(Op{Kind: "remove", Name: root.Name() + "/" + name}, func() error { return removeIn(root, name) })
}

// Mkdir is os.Mkdir.
func Mkdir(name string) error {
	return do(Op{Kind: "mkdir", Name: name}, func() error { return os.Mkdir(name, 0o777) })
}

// MkdirAll is os.MkdirAll.
func MkdirAll(name string) error {
	return do(Op{Kind: "mkdir", Name: name}, func() error { return os.MkdirAll(name, 0o777) })
}
