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
	return fromStatus(path, unix.Stat(path, &status), &status)
}

// OfFile stamps an open regular file.
func OfFile(file *os.File) (Stamp, error) {
	var status unix.Stat_t
	return fromStatus(file.Name(), unix.Fstat(int(file.Fd()), &status), &status)
}

func fromStatus(path string, err error, status *unix.Stat_t) (Stamp, error) {
	if err == nil && status.Mode&unix.S_IFMT != unix.S_IFREG {
		err = ErrNotRegular
	}
	if err != nil {
		return Stamp{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	return Stamp{status.Size, status.Mtim.Nano(), status.Ctim.Nano(), status.Ino}, nil
}
