//go:build unix

package paths

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// irregular is what Go says on Windows of a reparse point that is no symbolic link.
type irregular struct {
	fs.FileInfo
	mode fs.FileMode
}

func (i irregular) Mode() fs.FileMode { return i.mode | fs.ModeIrregular }

// A pretence is a disk as Windows would show it. Its junctions are not on the real disk at all, so only the code under
// test can follow them. A name that starts with "cloud" is OneDrive's, and "mounted" is a volume.
type pretence struct {
	top       string
	junctions map[string]string
}

func (p pretence) onDisk(name string) string {
	for range mostLinks {
		for link, target := range p.junctions {
			if rest, ok := strings.CutPrefix(name+"/", filepath.Join(p.top, link)+"/"); ok {
				name = filepath.Join(p.top, target, rest)
			}
		}
	}
	return name
}

func (p pretence) readlink(name string) (string, error) {
	if filepath.Base(name) == "mounted" {
		return `\\?\Volume{0190abcd-0000-7000-8000-000000000001}\`, nil
	}
	if target, ok := p.junctions[Rel(p.top, name)]; ok {
		return filepath.Join(p.top, target), nil
	}
	return "", fs.ErrNotExist
}

func (p pretence) stat(name string) (fs.FileInfo, error) {
	info, err := os.Stat(p.onDisk(name))
	if err == nil && strings.HasPrefix(info.Name(), "cloud") {
		return irregular{FileInfo: info, mode: info.Mode()}, nil
	}
	return info, err
}

func (p pretence) lstat(name string) (fs.FileInfo, error) {
	if _, err := p.readlink(name); err == nil {
		return irregular{}, nil
	}
	return p.stat(name)
}

func pretend(t *testing.T) (s system, top string) {
	p := pretence{top: Real(t.TempDir()), junctions: map[string]string{
		"work":                     "disk",
		"disk/game/node_modules/x": "work/game/node_modules/.pnpm/x@1/node_modules/x",
		"disk/game/gone":           "nowhere",
	}}
	for _, file := range []string{"node_modules/.pnpm/x@1/node_modules/x/package.json", "cloud/cloud.png", "mounted/a"} {
		name := filepath.Join(p.top, "disk/game", file)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, nil, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return system{lstat: p.lstat, stat: p.stat, readlink: p.readlink}, p.top
}

func TestJunctionsAreFollowed(t *testing.T) {
	s, top := pretend(t)
	for name, want := range map[string]string{
		"work":                                  "disk",
		"work/game":                             "disk/game",
		"work/game/node_modules/x/package.json": "disk/game/node_modules/.pnpm/x@1/node_modules/x/package.json",
		"work/game/cloud/cloud.png":             "disk/game/cloud/cloud.png",
		"work/game/mounted/a":                   "disk/game/mounted/a",
	} {
		got, err := s.resolve(filepath.Join(top, name))
		if err != nil || Rel(top, got) != want {
			t.Errorf("%s leads to %s (%v), want %s", name, got, err, want)
		}
	}
	if _, err := s.resolve(filepath.Join(top, "work/game/gone")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a junction to nothing gives %v", err)
	}
}

func TestAJunctionIsALinkAndWhatOneDriveKeepsIsNot(t *testing.T) {
	s, top := pretend(t)
	for name, want := range map[string]fs.FileMode{
		"node_modules/x":  fs.ModeSymlink,
		"gone":            fs.ModeSymlink,
		"cloud":           fs.ModeDir,
		"cloud/cloud.png": 0,
		"mounted":         fs.ModeDir,
	} {
		if got := s.typeOf(filepath.Join(top, "disk/game", name), fs.ModeIrregular); got != want {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
}
