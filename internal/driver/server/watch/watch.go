// Package watch tells which files of a project have changed.
//
// The truth is a snapshot of the files' stamps, which each Scan compares with the last. The system's events only say
// when a scan is worth making, so one that is lost delays a change, and never hides it.
package watch

import (
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/packcook/packcook/internal/sys/stamp"
)

// The bounds of the wait before a probe for missed events.
const (
	shortestProbe = 100 * time.Millisecond
	longestProbe  = time.Minute
)

// A Watcher covers some roots, and any other files that it is told of. Its methods are safe for concurrent use.
type Watcher struct {
	// Hints has a value whenever the system has reported something since it was last read.
	Hints chan struct{}
	// project is the real name of the project's folder.
	project string

	mu    sync.RWMutex
	roots []string
	skips func(folder string) bool
	// reports is nil if it does not listen, or the system has no watcher to spare.
	reports *reports
	// stamps is the last snapshot. What is absent has the zero Stamp.
	stamps map[string]stamp.Stamp
	// others has the files that no walk finds, and whether each has been observed since the last Prune.
	others map[string]bool
	unsure bool
	probe  time.Duration
}

// New returns a watcher of nothing yet, for the project with this real name. Close it after use.
// Unless it listens, it takes no reports from the system.
func New(project string, listens bool) *Watcher {
	w := &Watcher{
		Hints:   make(chan struct{}, 1),
		project: project,
		stamps:  map[string]stamp.Stamp{},
		others:  map[string]bool{},
		probe:   shortestProbe,
	}
	if listens {
		w.listen(openSystem(w.hint))
	}
	return w
}

func (w *Watcher) listen(to system, on terms) {
	if to != nil {
		w.reports = &reports{system: to, terms: on, project: w.project, watched: map[string]os.FileInfo{}}
	}
}

// Close ends the system's reports.
func (w *Watcher) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.reports != nil {
		w.reports.system.close()
		w.reports = nil
	}
}

func (w *Watcher) hint() {
	select {
	case w.Hints <- struct{}{}:
	default:
	}
}

// Cover replaces the roots, and takes a snapshot of them as the baseline for the next Scan.
// Roots are the absolute names of folders or files, and one that is missing is empty. skips reports whether a folder
// under a root is left out.
func (w *Watcher) Cover(roots []string, skips func(folder string) bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.roots = roots
	w.skips = skips
	w.scan() // The first probe finds what happens before the reports begin.
}

// Probe returns how long to wait for a hint before scanning anyway. A slow scan makes it longer.
func (w *Watcher) Probe() time.Duration {
	w.mu.RLock()
	defer w.mu.RUnlock()
	return w.probe
}

// Observe adds a file, present or not, or with "folder/*" the names in a folder.
// Call it before reading the file, so that any later edit shows.
func (w *Watcher) Observe(name string) {
	if w.isObserved(name) {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, known := w.stamps[name]; !known {
		w.stamps[name] = stampOf(name)
		w.hint() // The scan that follows starts to watch its folder.
	}
	w.others[name] = true
}

func (w *Watcher) isObserved(name string) bool {
	w.mu.RLock()
	defer w.mu.RUnlock()
	_, known := w.stamps[name]
	observed, isOther := w.others[name]
	return known && (!isOther || observed)
}

func stampOf(name string) stamp.Stamp {
	found, err := stamp.Glance(name)
	if errors.Is(err, stamp.ErrNotRegular) {
		found.Size = -1 // Only its presence counts.
		return found
	}
	if folder, isListing := strings.CutSuffix(name, "*"); isListing && err != nil {
		return stampOfListing(folder)
	}
	return found
}

// stampOfListing follows the names in a folder. The folder's time would also change with each save by an editor that
// writes a new file and renames it.
func stampOfListing(folder string) stamp.Stamp {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return stamp.Stamp{}
	}
	hash := fnv.New64a()
	for _, entry := range entries {
		fmt.Fprint(hash, entry.Name(), "/", entry.Type())
	}
	return stamp.Stamp{Inode: hash.Sum64()}
}

// Doubt makes the next Scan unsure.
func (w *Watcher) Doubt() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.unsure = true
}

// Prune forgets the other files that have not been observed since it was last called.
func (w *Watcher) Prune() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for name, observed := range w.others {
		if observed {
			w.others[name] = false
		} else {
			delete(w.others, name)
		}
	}
}
