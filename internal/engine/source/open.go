package source

import (
	"os"

	sysdisk "github.com/packcook/packcook/internal/sys/disk"
	"github.com/packcook/packcook/internal/sys/stamp"
)

// An openFile is a regular file with the stamp that it had before any of it was read.
type openFile struct {
	*os.File
	stamp stamp.Stamp
	// trusted says that any later edit must change the stamp.
	trusted bool
}

// openSettled never waits with the file open. A stamp has to settle just after a save, which is when an editor is
// likeliest to replace the file once more, and on Windows a handle could make that fail.
func openSettled(name string) (openFile, error) {
	first, err := openStamped(name)
	if err != nil {
		return openFile{}, err
	}
	if !first.stamp.IsSettling() {
		first.trusted = first.stamp.Settle()
		return first, nil
	}
	_ = first.Close() // Nothing was written.
	settled := first.stamp.Settle()
	second, err := openStamped(name)
	second.trusted = settled && second.stamp == first.stamp
	return second, err
}

func openStamped(name string) (openFile, error) {
	file, err := sysdisk.OpenToRead(name)
	if err != nil {
		return openFile{}, err
	}
	found, err := stamp.OfFile(file)
	if err != nil {
		_ = file.Close() // Nothing was written.
		return openFile{}, err
	}
	return openFile{File: file, stamp: found}, nil
}
