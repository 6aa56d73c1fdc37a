// Package watch tells which files of a project have changed. The truth is a
// snapshot of their stamps; the system's events only say when to take one.
package watch

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/internal/sys/stamp"
)

// The bounds of the wait before a probe for missed events.
const shortestProbe, longestProbe = 100 * time.Millisecond, time.Minute

// A Watcher covers some roots, and any other files that it is told of. Only Observe is safe for concurrent use.
type Watcher struct {
	// Roots are the absolute names of folders or files. One that is missing is empty.
	Roots []string
	// Skips reports whether a folder under a root is left out.
	Skips func(folder string) bool
	// Hints has a value whenever the system has reported something since it was last read.
	Hints chan struct{}
	// Probe is how long to wait for a hint before scanning anyway. A slow scan makes it longer.
	Probe time.Duration

	native  *fsnotify.Watcher // nil if the system has none to spare
	watched map[string]os.FileInfo

	mu     sync.RWMutex
	stamps map[string]stamp.Stamp // the zero Stamp for what is absent
	others map[string]bool        // files that no walk finds, and whether each was observed since the last Prune
	unsure bool
}

// New returns a watcher of nothing yet. Close it after use.
func New() *Watcher {
	w := &Watcher{Hints: make(chan struct{}, 1), Probe: shortestProbe, stamps: map[string]stamp.Stamp{}, others: map[string]bool{}, watched: map[string]os.FileInfo{}}
	if w.native, _ = fsnotify.NewWatcher(); w.native != nil {
		go w.relay()
	}
	return w
}

// Close ends the system's reports.
func (w *Watcher) Close() {
	if w.native != nil {
		_ = w.native.Close() // nothing was written
	}
}

func (w *Watcher) relay() {
	for open := true; open; w.hint() {
		select {
		case _, open = <-w.native.Events:
		case _, open = <-w.native.Errors: // events were lost
		}
	}
}

func (w *Watcher) hint() {
	select {
	case w.Hints <- struct{}{}:
	default:
	}
}

// Observe adds a file, present or not, or with "folder/*" the names in a folder. Call it before reading the file, so that any later edit shows.
func (w *Watcher) Observe(name string) {
	w.mu.RLock()
	_, known := w.stamps[name]
	observed, other := w.others[name]
	if w.mu.RUnlock(); known && (!other || observed) {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, known := w.stamps[name]; !known {
		w.stamps[name] = stampOf(name)
		w.hint() // so that a scan starts to watch its folder
	}
	w.others[name] = true
}

func stampOf(name string) stamp.Stamp {
	found, err := stamp.Of(name)
	if errors.Is(err, stamp.ErrNotRegular) {
		found.Size = -1 // only its presence counts
	} else if folder, listed := strings.CutSuffix(name, "*"); listed && err != nil {
		if info, err := os.Stat(folder); err == nil {
			found.Changed = info.ModTime().UnixNano()
		}
	}
	return found
}

// Doubt makes the next Scan unsure.
func (w *Watcher) Doubt() { w.unsure = true }

// Prune forgets the other files that were not observed since it was last called.
func (w *Watcher) Prune() {
	for name, observed := range w.others {
		if w.others[name] = false; !observed {
			delete(w.others, name)
		}
	}
}

// isScratch reports whether a file is an editor's or the system's own.
func isScratch(name string) bool {
	return name == ".DS_Store" || strings.HasPrefix(name, ".#") || strings.HasPrefix(name, "._") || strings.HasSuffix(name, "~") ||
		name[0] == '#' && strings.HasSuffix(name, "#") || name[0] == '.' && strings.HasPrefix(filepath.Ext(name), ".sw")
}

type walk struct {
	*Watcher
	files   []string
	folders map[string]bool
}

func (k *walk) folder(name string) {
	k.watch(name) // first, so that a file is either listed or reported
	entries, _ := os.ReadDir(name)
	for _, entry := range entries {
		if inner := name + string(filepath.Separator) + entry.Name(); entry.IsDir() && !k.Skips(inner) {
			k.folder(inner)
		} else if !entry.IsDir() && !isScratch(entry.Name()) {
			k.files = append(k.files, inner)
		}
	}
}

// watch asks for the events of a folder, or of the nearest above it that exists. If the system refuses, the probe remains.
func (k *walk) watch(folder string) {
	if k.folders[folder] || k.native == nil {
		return
	}
	k.folders[folder] = true
	if info, err := os.Stat(folder); err != nil {
		k.watch(filepath.Dir(folder))
	} else if before := k.watched[folder]; before == nil || !os.SameFile(before, info) || before.ModTime() != info.ModTime() {
		_ = k.native.Add(folder)
		k.watched[folder] = info
	}
}

// Scan takes a snapshot, and returns the files that differ from the last. unsure says that others may, on a file system with a coarse clock.
func (w *Watcher) Scan() (changed []string, unsure bool) {
	start, k := time.Now(), walk{Watcher: w, files: make([]string, 0, len(w.stamps)), folders: map[string]bool{}}
	for _, root := range w.Roots {
		if info, err := os.Stat(root); err == nil && info.IsDir() {
			k.folder(root)
		} else {
			k.watch(filepath.Dir(root))
			k.files = append(k.files, root)
		}
	}
	for name := range w.others {
		k.watch(filepath.Dir(name))
		k.files = append(k.files, name)
	}
	maps.DeleteFunc(w.watched, func(folder string, _ os.FileInfo) bool {
		if !k.folders[folder] {
			_ = w.native.Remove(folder) // it may be gone
		}
		return !k.folders[folder]
	})

	found := make([]stamp.Stamp, len(k.files))
	_ = parallel.Each(context.Background(), runtime.GOMAXPROCS(0), len(found), func(i int) error {
		found[i] = stampOf(k.files[i])
		return nil
	})
	stamps := make(map[string]stamp.Stamp, len(found))
	unsure, w.unsure = w.unsure, false
	for i, name := range k.files {
		if stamps[name], w.unsure = found[i], w.unsure || found[i].Ambiguous(); found[i] != w.stamps[name] {
			changed = append(changed, name)
		}
	}
	for name, before := range w.stamps {
		if _, listed := stamps[name]; !listed && before != (stamp.Stamp{}) && before != stampOf(name) {
			changed = append(changed, name)
		}
	}
	w.stamps, w.Probe = stamps, max(shortestProbe, min(10*time.Since(start), longestProbe))
	slices.Sort(changed)
	return slices.Compact(changed), unsure
}
