package watch

import (
	"context"
	"runtime"
	"slices"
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
	changed, hasNewFolders := w.scan()
	if hasNewFolders {
		w.hint() // Nothing reported what happened in them between their listing and now.
	}
	return changed, unsure
}

func (w *Watcher) scan() (changed []string, hasNewFolders bool) {
	start := time.Now()
	files, folders := w.list()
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
	if w.reports != nil {
		hasNewFolders = w.reports.follow(folders, stamps)
	}
	w.probe = max(shortestProbe, min(10*time.Since(start), longestProbe))
	slices.Sort(changed)
	return slices.Compact(changed), hasNewFolders
}
