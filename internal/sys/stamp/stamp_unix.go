//go:build unix

package stamp

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// Of stamps the regular file at path, following symbolic links.
func Of(path string) (Stamp, error) {
	var status unix.Stat_t
	err := unix.Stat(path, &status)
	return fromStatus(path, &status, err)
}

// Glance is Of for a caller that looks at a file again and again. The two differ only on Windows.
func Glance(path string) (Stamp, error) { return Of(path) }

// OfFile stamps an open regular file.
func OfFile(file *os.File) (Stamp, error) {
	var status unix.Stat_t
	err := unix.Fstat(int(file.Fd()), &status)
	return fromStatus(file.Name(), &status, err)
}

func fromStatus(path string, status *unix.Stat_t, err error) (Stamp, error) {
	if err == nil && status.Mode&unix.S_IFMT != unix.S_IFREG {
		err = ErrNotRegular
	}
	if err != nil {
		return Stamp{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	return Stamp{Size: status.Size, Modified: status.Mtim.Nano(), Changed: status.Ctim.Nano(), Inode: status.Ino}, nil
}
