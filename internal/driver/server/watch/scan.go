package watch

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/internal/sys/stamp"
)

// Scan takes a snapshot, and returns the files that differ from the last one.
// unsure says that others may differ too, as on a file system with a coarse clock.
func (w *Watcher) Scan() (changed []string, unsure bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	unsure = w.unsure
	return w.scan(), unsure
}

func (w *Watcher) scan() (changed []string) {
	start := time.Now()
	files := w.list()
	found := make([]stamp.Stamp, len(files))
	_ = parallel.Do(context.Background(), runtime.GOMAXPROCS(0), len(files), func(i int) { // The context never ends.
		found[i] = stampOf(files[i])
	})
	w.unsure = slices.ContainsFunc(found, stamp.Stamp.Ambiguous)
	stamps := make(map[string]stamp.Stamp, len(files))
	for i, name := range files {
		stamps[name] = found[i]
		if found[i] != w.stamps[name] {
			changed = append(changed, name)
		}
	}
	// A file that is no longer listed may only have been pruned, so it is looked at once more.
	for name, before := range w.stamps {
		if _, listed := stamps[name]; !listed && before != (stamp.Stamp{}) && before != stampOf(name) {
			changed = append(changed, name)
		}
	}
	w.stamps = stamps
	w.probe = max(shortestProbe, min(10*time.Since(start), longestProbe))
	slices.Sort(changed)
	return slices.Compact(changed)
}

// list returns the files to take stamps of, and has the system report on exactly their folders.
func (w *Watcher) list() []string {
	k := walk{Watcher: w, files: make([]string, 0, len(w.stamps)), folders: map[string]bool{}}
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
	for folder := range w.watched {
		if !k.folders[folder] {
			_ = w.native.Remove(folder) // It may be gone.
			delete(w.watched, folder)
		}
	}
	return k.files
}

// A walk gathers the files and the folders of one scan.
type walk struct {
	*Watcher
	files   []string
	folders map[string]bool
}

func (k *walk) addFile(name string) {
	k.watch(filepath.Dir(name))
	k.files = append(k.files, name)
}

func (k *walk) addFolder(name string) {
	k.watch(name)                  // This comes first, so that a new file is either listed or reported.
	entries, _ := os.ReadDir(name) // The pass reports a folder that cannot be read.
	for _, entry := range entries {
		inner := name + string(filepath.Separator) + entry.Name()
		switch {
		case entry.IsDir() && !k.skips(inner):
			k.addFolder(inner)
		case !entry.IsDir() && !isScratch(entry.Name()):
			k.files = append(k.files, inner)
		}
	}
}

// watch asks for the events of a folder, or of the nearest one above it that exists.
func (k *walk) watch(folder string) {
	if k.folders[folder] || k.native == nil {
		return
	}
	k.folders[folder] = true
	info, err := os.Stat(folder)
	if err != nil {
		k.watch(filepath.Dir(folder))
		return
	}
	before := k.watched[folder]
	if before == nil || !os.SameFile(before, info) || before.ModTime() != info.ModTime() {
		_ = k.native.Add(folder) // If the system refuses, the probe remains.
		k.watched[folder] = info
	}
}

// isScratch reports whether a file is an editor's or the system's own.
func isScratch(name string) bool {
	isMacOS := name == ".DS_Store" || strings.HasPrefix(name, "._")
	isEmacs := strings.HasPrefix(name, ".#") || name[0] == '#' && strings.HasSuffix(name, "#")
	isVim := name[0] == '.' && strings.HasPrefix(filepath.Ext(name), ".sw")
	return isMacOS || isEmacs || isVim || strings.HasSuffix(name, "~")
}
