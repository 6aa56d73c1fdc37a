package disk

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// OpenShared opens a file or a folder for some rights of access, and leaves every right to other programs.
func OpenShared(name string, access uint32) (*os.File, error) {
	const everything = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	const foldersToo = windows.FILE_FLAG_BACKUP_SEMANTICS
	wide, err := windows.UTF16PtrFromString(name)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	handle, err := windows.CreateFile(wide, access, everything, nil, windows.OPEN_EXISTING, foldersToo, 0)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return os.NewFile(uintptr(handle), name), nil
}

func openToRead(name string) (file *os.File, err error) {
	err = whenFree(func() error {
		file, err = OpenShared(name, windows.GENERIC_READ)
		return asInUse(err, "open", name)
	})
	return file, err
}

func readFile(name string) ([]byte, error) {
	file, err := openToRead(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var content bytes.Buffer
	_, err = content.ReadFrom(file)
	return content.Bytes(), err
}

func openFile(name string, flags int) (file *os.File, err error) {
	err = whenFree(func() error {
		file, err = os.OpenFile(name, flags, 0o666)
		return asInUse(err, "open", name)
	})
	return file, err
}

func rename(name, to string) error {
	return whenFree(func() error {
		err := os.Rename(name, to)
		// Windows says no more than this of a target that is open.
		if !errors.Is(err, windows.ERROR_ACCESS_DENIED) || !isWritable(to) {
			return asInUse(err, "rename", name)
		}
		if renameOverReaders(name, to) == nil {
			return nil
		}
		return &fs.PathError{Op: "replace", Path: to, Err: ErrInUse}
	})
}

// isWritable reports whether a file is there and may be written, or would be if no other program had it open.
func isWritable(name string) bool {
	file, err := OpenShared(name, windows.GENERIC_WRITE)
	if err != nil {
		return errors.Is(err, windows.ERROR_SHARING_VIOLATION)
	}
	defer file.Close()
	info, err := file.Stat()
	return err == nil && !info.IsDir()
}

// renameOverReaders replaces a file whose readers allow that, as Node, nginx and packcook do. On NTFS a Root renames
// as Unix does, and os.Rename does not.
func renameOverReaders(name, to string) error {
	folder := filepath.Dir(to)
	if filepath.Dir(name) != folder {
		return errors.ErrUnsupported
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	return root.Rename(filepath.Base(name), filepath.Base(to))
}

func remove(name string) error { return asInUse(os.Remove(name), "remove", name) }

// removeIn lets the root check the name, but does not use Root.Remove, which needs a call that Wine lacks.
func removeIn(root *os.Root, name string) error {
	if _, err := root.Lstat(name); err != nil {
		return err
	}
	return remove(filepath.Join(root.Name(), name))
}

// asInUse turns a sharing violation into ErrInUse, and leaves any other error as it is.
func asInUse(err error, op, name string) error {
	if errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
		return &fs.PathError{Op: op, Path: name, Err: ErrInUse}
	}
	return err
}
