// Package paths does what path/filepath does for a project's names, in the cases where that falls short on Windows.
//
// A junction is a link to a folder, and pnpm installs with them. Go calls one irregular, as it does a file that
// OneDrive keeps, and follows neither. Here a junction is a symbolic link, and the others are files and folders.
//
// No relative path leads from one drive to another. Here the drives and shares lie side by side in a folder above
// their tops, so from C:\work\game the folder D:\art is ../../../D:/art.
//
// On other systems, each function is the one of path/filepath or of io/fs.
package paths

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const onWindows = runtime.GOOS == "windows"

// A system is what following a link asks of the machine. Tests put in one that has junctions.
type system struct {
	lstat    func(name string) (fs.FileInfo, error)
	stat     func(name string) (fs.FileInfo, error)
	readlink func(name string) (string, error)
}

var machine = system{lstat: os.Lstat, stat: os.Stat, readlink: os.Readlink}

// Resolve returns a name with its links followed. The file must exist.
func Resolve(name string) (string, error) {
	if !onWindows {
		return filepath.EvalSymlinks(name)
	}
	absolute, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return machine.resolve(absolute)
}

// Real follows the links in an absolute name as far as it exists.
func Real(name string) string {
	if resolved, err := Resolve(name); err == nil {
		return resolved
	}
	if parent := filepath.Dir(name); parent != name {
		return filepath.Join(Real(parent), filepath.Base(name))
	}
	return name
}

// IsFile is IsRegular for what os.Stat returns.
func IsFile(info fs.FileInfo) bool {
	return info.Mode().IsRegular() || onWindows && info.Mode().Type() == fs.ModeIrregular
}

// TypeOf is the Type of an entry in a folder.
func TypeOf(folder string, entry fs.DirEntry) fs.FileMode {
	if !onWindows {
		return entry.Type()
	}
	return machine.typeOf(filepath.Join(folder, entry.Name()), entry.Type())
}

func (s system) typeOf(name string, listed fs.FileMode) fs.FileMode {
	if listed&fs.ModeIrregular == 0 {
		return listed
	}
	if _, isLink := s.target(name); isLink {
		return fs.ModeSymlink
	}
	info, err := s.stat(name)
	if err != nil {
		return fs.ModeSymlink // It is a link of a sort that Windows itself cannot follow, such as one of WSL.
	}
	return info.Mode().Type() &^ fs.ModeIrregular
}

// target returns the absolute name that a link holds. A folder on which a volume is mounted is no link, since that
// volume may have no other name that people or programs would know.
func (s system) target(name string) (string, bool) {
	target, err := s.readlink(name)
	switch {
	case err != nil || strings.HasPrefix(target, `\\?\Volume{`):
		return "", false
	case filepath.IsAbs(target):
		return filepath.Clean(target), true
	case strings.HasPrefix(target, `\`):
		return filepath.Join(filepath.VolumeName(name), target), true
	}
	return filepath.Join(filepath.Dir(name), target), true
}

func (s system) resolve(name string) (string, error) {
	if _, err := s.stat(name); err != nil {
		return "", err
	}
	resolved, err := s.follow(filepath.Clean(name), 0)
	if err != nil {
		return "", err
	}
	// No link is left, so this only spells the names as they are stored. It fails below a mounted volume.
	if spelled, err := filepath.EvalSymlinks(resolved); err == nil {
		return spelled, nil
	}
	return resolved, nil
}

// mostLinks is how many links Windows follows for one name.
const mostLinks = 63

var errLinkRing = errors.New("too many links")

func (s system) follow(name string, followed int) (string, error) {
	if filepath.Dir(name) == name {
		return name, nil
	}
	if followed > mostLinks {
		return "", errLinkRing
	}
	folder, err := s.follow(filepath.Dir(name), followed)
	if err != nil {
		return "", err
	}
	name = filepath.Join(folder, filepath.Base(name))
	info, err := s.lstat(name)
	if err != nil || info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) == 0 {
		return name, err
	}
	if target, isLink := s.target(name); isLink {
		return s.follow(target, followed+1)
	}
	return name, nil
}
