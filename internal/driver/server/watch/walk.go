package watch

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/sys/paths"
)

// list returns the files to take stamps of, and the folders in which a change of them would show.
func (w *Watcher) list() (files []string, folders []folder) {
	k := walk{
		Watcher:    w,
		files:      make([]string, 0, len(w.stamps)),
		folders:    map[string]folder{},
		considered: map[string]bool{},
	}
	for _, root := range w.roots {
		if info, err := os.Stat(root); err == nil && info.IsDir() {
			k.addFolder(root)
		} else {
			k.addFile(root)
		}
	}
	for name := range w.others {
		k.addFile(name)
	}
	return k.files, slices.Collect(maps.Values(k.folders))
}

// A walk gathers the files and the folders of one scan.
type walk struct {
	*Watcher
	files   []string
	folders map[string]folder
	// considered has the folders that addHolder has seen.
	considered map[string]bool
}

func (k *walk) addFile(name string) {
	k.addHolder(filepath.Dir(name))
	k.files = append(k.files, name)
}

func (k *walk) addFolder(name string) {
	entries, _ := os.ReadDir(name) // The pass reports a folder that cannot be read.
	k.folders[name] = folder{name: name, isRoot: slices.Contains(k.roots, name), entries: len(entries)}
	for _, entry := range entries {
		inner := name + string(filepath.Separator) + entry.Name()
		isFolder := paths.TypeOf(name, entry).IsDir()
		switch {
		case isFolder && !k.skips(inner):
			k.addFolder(inner)
		case !isFolder && !isScratch(entry.Name()):
			k.files = append(k.files, inner)
		}
	}
}

// addHolder adds the folder of a single file. In the project, the nearest one that exists stands for a missing one.
//
// The search for an npm package looks in every folder above the project. Those and the home folder are busy with other
// things, and each event would cost a scan, so what happens there is left to the probe.
func (k *walk) addHolder(name string) {
	if _, isAdded := k.folders[name]; isAdded || k.considered[name] {
		return
	}
	k.considered[name] = true
	if home, _ := os.UserHomeDir(); name != k.project && (name == home || liesUnder(name, k.project)) {
		return
	}
	if _, err := os.Stat(name); err == nil {
		k.folders[name] = folder{name: name, entries: -1}
	} else if liesUnder(k.project, name) {
		k.addHolder(filepath.Dir(name))
	}
}

// liesUnder reports whether a name is somewhere inside a folder. Both are clean.
func liesUnder(folder, name string) bool {
	const separator = string(filepath.Separator)
	return name != folder && strings.HasPrefix(name, strings.TrimSuffix(folder, separator)+separator)
}

// isScratch reports whether a file is an editor's or the system's own.
func isScratch(name string) bool {
	isMacOS := name == ".DS_Store" || strings.HasPrefix(name, "._")
	isEmacs := strings.HasPrefix(name, ".#") || name[0] == '#' && strings.HasSuffix(name, "#")
	isVim := name[0] == '.' && strings.HasPrefix(filepath.Ext(name), ".sw")
	return isMacOS || isEmacs || isVim || strings.HasSuffix(name, "~")
}
