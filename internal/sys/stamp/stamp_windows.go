package stamp

import (
	"errors"
	"io/fs"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/packcook/packcook/internal/sys/disk"
)

// Of stamps the regular file at path, following symbolic links.
func Of(path string) (Stamp, error) {
	// With no right to read, this needs nobody's leave, wakes no virus scanner and fetches nothing from a cloud.
	file, err := disk.OpenShared(path, windows.FILE_READ_ATTRIBUTES)
	if err != nil {
		return Stamp{}, err
	}
	defer file.Close()
	return OfFile(file)
}

// basicInfo is FILE_BASIC_INFO, the only source of the change time.
type basicInfo struct {
	created, accessed, modified, changed windows.Filetime
	_                                    uint64
}

// OfFile stamps an open regular file.
func OfFile(file *os.File) (Stamp, error) {
	handle := windows.Handle(file.Fd())
	var identity windows.ByHandleFileInformation
	var times basicInfo
	timesBuffer := (*byte)(unsafe.Pointer(&times))
	err := errors.Join(
		windows.GetFileInformationByHandle(handle, &identity),
		windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, timesBuffer, uint32(unsafe.Sizeof(times))),
	)
	if err == nil && identity.FileAttributes&windows.FILE_ATTRIBUTE_DIRECTORY != 0 {
		err = ErrNotRegular
	}
	if err != nil {
		return Stamp{}, &fs.PathError{Op: "stat", Path: file.Name(), Err: err}
	}
	size := int64(identity.FileSizeHigh)<<32 | int64(identity.FileSizeLow)
	inode := uint64(identity.FileIndexHigh)<<32 | uint64(identity.FileIndexLow)
	return fromTimes(size, times.modified, times.changed, inode), nil
}

func fromTimes(size int64, modified, changed windows.Filetime, inode uint64) Stamp {
	if changed == (windows.Filetime{}) {
		changed = modified // This is what other systems say of a disk that keeps no change time.
	}
	return Stamp{Size: size, Modified: modified.Nanoseconds(), Changed: changed.Nanoseconds(), Inode: inode}
}
