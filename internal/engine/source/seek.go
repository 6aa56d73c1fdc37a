package source

// This file finds a file whose path was written on another machine, as those in FBX and MTL files often are.

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/packcook/packcook/pack"
)

// Seek returns the path of the file that an author meant by a path, which they wrote in a file in the folder that
// `from` lies in. A relative path that leads to a file of the project holds. Otherwise only its file name counts, in
// any letter case, and the nearest file of that name under the roots is taken. The error is fs.ErrNotExist.
//
// Whichever file is taken would also be taken among fewer files, so a Bazel action that has only it agrees.
func (t *Tree) Seek(from, written string) (string, error) {
	written = strings.ReplaceAll(written, `\`, "/")
	folder := path.Dir(from)
	if isRelative(written) {
		if found, err := t.Resolve(from, "./"+written); err == nil {
			return found, nil
		}
	}
	name := path.Base(written)
	// The model's own folder need not be under a root.
	candidates := t.namesakes()[fold(name)]
	if found, err := t.Resolve(from, "./"+name); err == nil {
		candidates = append(slices.Clip(candidates), found)
	}
	if len(candidates) == 0 {
		return "", fs.ErrNotExist
	}
	return slices.MinFunc(candidates, func(a, b string) int {
		return cmp.Or(slices.Compare(remoteness(folder, written, a), remoteness(folder, written, b)), strings.Compare(a, b))
	}), nil
}

// isRelative reports whether a path with slashes starts from the file that holds it, on every system.
func isRelative(written string) bool {
	first, _, _ := strings.Cut(written, "/")
	return first != "" && first != "~" && !strings.Contains(first, ":")
}

// remoteness ranks a file as the meaning of a written path. Lower lists are better.
func remoteness(folder, written, candidate string) []int {
	if isRelative(written) && fold(path.Join(folder, written)) == fold(candidate) {
		return nil
	}
	start := partsOf(folder)
	end := partsOf(path.Dir(candidate))
	shared := commonStart(start, end)
	writtenFolders := partsOf(path.Dir(written))
	stepsUp, stepsDown := len(start)-shared, len(end)-shared
	slices.Reverse(end)
	slices.Reverse(writtenFolders)
	// Packs lie side by side and repeat each other's names, so staying inside one counts most.
	return []int{stepsUp, -commonStart(end, writtenFolders), stepsDown}
}

func partsOf(folder string) []string {
	if folder == "." {
		return nil
	}
	return strings.Split(fold(folder), "/")
}

func commonStart(a, b []string) (length int) {
	for length < len(a) && length < len(b) && a[length] == b[length] {
		length++
	}
	return length
}

// seekAmong gives the Tree a way to list the files that Seek may take, which it calls when a path first leads nowhere.
func (t *Tree) seekAmong(paths func() []string) {
	t.namesakes = sync.OnceValue(func() map[string][]string {
		byName := map[string][]string{}
		for _, at := range paths() {
			name := fold(path.Base(at))
			byName[name] = append(byName[name], at)
		}
		return byName
	})
}

// SeekAlsoIn lets Seek take the files under another project's roots. Call it before the first Seek.
func (p *Project) SeekAlsoIn(other *Project) {
	p.seekAmong(func() []string { return append(p.artPaths(), other.artPaths()...) })
}

// artPaths returns those of the files under the roots, less the declarations.
func (p *Project) artPaths() []string {
	isArt := func(name string) bool { return !isDeclaration(name) }
	paths, _ := p.Find(pack.Studio, isArt) // The scan for declarations reports any fault.
	return append(paths, p.FileRoots()...)
}
