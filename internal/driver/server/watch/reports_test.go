package watch

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/packcook/packcook/internal/sys/paths"
	"github.com/packcook/packcook/internal/sys/stamp"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// A kqueue holds a descriptor for each folder that it is given, and for each entry of that.
type kqueue struct {
	held map[string]int
	peak int
}

func (q *kqueue) add(f folder) {
	q.held[f.name] = 1 + len(Must(os.ReadDir(f.name)))
	total := 0
	for _, count := range q.held {
		total += count
	}
	q.peak = max(q.peak, total)
}

func (q *kqueue) remove(name string) { delete(q.held, name) }
func (q *kqueue) close()             {}

// A rig is a watcher of the root home/game/assets, with a system of the test's.
type rig struct {
	*Watcher
	*kqueue
	top string
}

func newRig(t *testing.T, on terms, files Files) rig {
	top := paths.Real(t.TempDir())
	files.Write(top)
	r := rig{Watcher: New(filepath.Join(top, "home/game"), false), kqueue: &kqueue{held: map[string]int{}}, top: top}
	r.listen(r.kqueue, on)
	r.Cover([]string{r.name("home/game/assets")}, func(string) bool { return false })
	return r
}

func (r rig) name(path string) string { return filepath.Join(r.top, path) }

func (r rig) wantWatched(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for _, name := range slices.Sorted(maps.Keys(r.held)) {
		got = append(got, paths.Rel(r.top, name))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the system reports on %q, want %q", got, want)
	}
}

// save writes a file so that it is the latest by the disk's clock, and checks that the next scan finds just that.
func (r rig) save(t *testing.T, path string) {
	t.Helper()
	for since := time.Now().UnixNano(); ; time.Sleep(time.Millisecond) {
		Files{path: "edited"}.Write(r.top)
		if Must(stamp.Of(r.name(path))).Changed > since {
			break
		}
	}
	if changed, _ := r.Scan(); !slices.Equal(changed, []string{r.name(path)}) {
		t.Errorf("after a save of %s, the scan finds %q", path, changed)
	}
}

func TestALargeProjectKeepsWithinItsDescriptors(t *testing.T) {
	files := Files{}
	for folder, count := range map[string]int{"a": 10, "b": 10, "c": 10, "huge": 40} {
		for n := range count {
			files[fmt.Sprintf("home/game/assets/%s/%d.png", folder, n)] = ""
		}
	}
	const descriptors = 23
	r := newRig(t, terms{descriptors: descriptors}, files)
	r.save(t, "home/game/assets/a/0.png")
	r.save(t, "home/game/assets/b/0.png")
	r.wantWatched(t, "home/game/assets/a", "home/game/assets/b")
	r.save(t, "home/game/assets/c/0.png")
	r.wantWatched(t, "home/game/assets/b", "home/game/assets/c")
	r.save(t, "home/game/assets/huge/0.png")
	r.wantWatched(t, "home/game/assets/b", "home/game/assets/c")
	if r.peak > descriptors {
		t.Errorf("it took %d descriptors of %d", r.peak, descriptors)
	}
}

func TestNothingAboveTheProjectIsWatched(t *testing.T) {
	r := newRig(t, terms{}, Files{"home/game/assets/a.png": "", "home/package.json": "", "linked/index.js": ""})
	for _, path := range []string{
		"home/game/node_modules/x/package.json", "home/node_modules/x/package.json", "node_modules/x/package.json",
		"home/package.json", "linked/index.js",
	} {
		r.Observe(r.name(path))
	}
	r.Scan()
	r.wantWatched(t, "home/game", "home/game/assets", "linked")
	r.save(t, "home/node_modules/x/package.json")
}

func TestOnlyRootsArePinned(t *testing.T) {
	files := Files{"home/game/assets/props/old/a.png": "", "home/game/node_modules/x/index.js": ""}
	r := newRig(t, terms{pinsFolders: true}, files)
	r.Observe(r.name("home/game/packcook.json"))
	r.Observe(r.name("home/game/node_modules/x/index.js"))
	r.Scan()
	r.wantWatched(t, "home/game", "home/game/assets")
	r.save(t, "home/game/node_modules/x/index.js")
}

func TestANewFolderIsScannedOnceMore(t *testing.T) {
	r := newRig(t, terms{}, Files{"home/game/assets/a.png": ""})
	r.save(t, "home/game/assets/new/b.png")
	if len(r.Hints) == 0 {
		t.Fatal("a file that came between the listing and the first report would wait for the probe")
	}
	<-r.Hints
	r.Scan()
	if len(r.Hints) > 0 {
		t.Error("each scan asks for another")
	}
}

func TestTheSystemReportsASaveDeepInARoot(t *testing.T) {
	project := paths.Real(t.TempDir())
	Files{"assets/props/old/a.png": ""}.Write(project)
	w := New(project, true)
	defer w.Close()
	w.Cover([]string{filepath.Join(project, "assets")}, func(string) bool { return false })
	Files{"assets/props/old/a.png": "edited"}.Write(project)
	select {
	case <-w.Hints:
	case <-time.After(time.Minute):
		t.Error("no hint came")
	}
}
