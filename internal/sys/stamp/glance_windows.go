package stamp

import (
	"io/fs"
	"path/filepath"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

var queryAttributes = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtQueryFullAttributesFile")

// openInfo is FILE_NETWORK_OPEN_INFORMATION, which Windows gives for a name with no handle.
type openInfo struct {
	created, accessed, modified, changed windows.Filetime
	allocated, size                      int64
	attributes                           uint32
}

// Glance is Of for a caller that looks at a file again and again. It does not open the file, since any handle makes a
// rename over that file fail. Its stamps compare only with each other: the time of creation stands for the inode.
func Glance(path string) (Stamp, error) {
	native, isPlain := nativeName(path)
	if !isPlain {
		return Of(path)
	}
	info, err := query(native)
	switch {
	case err != nil:
		return Stamp{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	case info.attributes&windows.FILE_ATTRIBUTE_REPARSE_POINT != 0:
		return Of(path) // Only a handle follows a link.
	case info.attributes&windows.FILE_ATTRIBUTE_DIRECTORY != 0:
		return Stamp{}, &fs.PathError{Op: "stat", Path: path, Err: ErrNotRegular}
	}
	return fromTimes(info.size, info.modified, info.changed, uint64(info.created.Nanoseconds())), nil
}

// nativeName returns the kernel's name for a file on a drive or a share. It reports false for any other sort of name.
func nativeName(path string) (string, bool) {
	path = filepath.Clean(path)
	if !filepath.IsAbs(path) || strings.Contains(path, `?`) || strings.HasPrefix(path, `\\.\`) {
		return "", false
	}
	if onShare, ok := strings.CutPrefix(path, `\\`); ok {
		return `\??\UNC\` + onShare, true
	}
	return `\??\` + path, true
}

func query(native string) (info openInfo, err error) {
	name, err := windows.NewNTUnicodeString(native)
	if err != nil {
		return info, err
	}
	object := windows.OBJECT_ATTRIBUTES{ObjectName: name, Attributes: windows.OBJ_CASE_INSENSITIVE}
	object.Length = uint32(unsafe.Sizeof(object))
	result, _, _ := queryAttributes.Call(uintptr(unsafe.Pointer(&object)), uintptr(unsafe.Pointer(&info)))
	if status := windows.NTStatus(result); status != windows.STATUS_SUCCESS {
		return info, status.Errno()
	}
	return info, nil
}
