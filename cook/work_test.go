package cook_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/internal/sys/stamp"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// stamps identifies each file, so that a rewrite with the same bytes shows.
func stamps(dir string) Files {
	files := Read(dir, true)
	for name := range files {
		files[name] = fmt.Sprint(Must(stamp.Of(filepath.Join(dir, name))))
	}
	return files
}

// bytesRead counts what this process reads while it runs work.
func bytesRead(t *testing.T, work func()) int {
	count := func() (n int) {
		text, err := os.ReadFile("/proc/self/io")
		if err != nil {
			t.Skip("this system does not count a process's reads")
		}
		Must(fmt.Sscanf(string(text), "rchar: %d", &n))
		return n
	}
	before := count()
	work()
	return count() - before
}

// Promise 4.
func TestWorkFollowsTheChange(t *testing.T) {
	const large = 1 << 20
	files := starter()
	files["assets/art/a.png"] = PNG(512, 1)
	files["assets/t/part.txt"] = strings.Repeat("x", large)
	files["assets/padded.pack.json"] = Pack() + strings.Repeat(" ", large)
	eachTarget(t, files, func(g *game) {
		g.cooks(5)
		out, cache := stamps(g.Out), stamps(g.BuildCacheRoot)
		if read := bytesRead(g.t, func() { g.cooks(0) }); read > large/10 {
			g.t.Errorf("a build with no change read %d bytes", read)
		}
		Same(g.t, "the output after no change", stamps(g.Out), out)
		Same(g.t, "the cache after no change", stamps(g.BuildCacheRoot), cache)

		g.write(Files{"assets/m.pack.json": Pack(Material(3, Object{"roughness": 0.5}))})
		if read := bytesRead(g.t, func() { g.cooks(1) }); read > large/10 {
			g.t.Errorf("one edit read %d bytes", read)
		}
		// Those are the old body and the new one, the ledger and the index.
		if touched := stamps(g.Out).Differences(out); len(touched) != 4 {
			g.t.Errorf("one edit wrote %q", touched)
		}
	})
}

func texts(count int, content func(i int) string) Files {
	files := Files{}
	for i := range count {
		files[fmt.Sprintf("assets/%02d", i)] = content(i)
		files[fmt.Sprintf("assets/%02d.meta.json", i)] = Sidecar(i, "includer", "text", nil)
	}
	return files
}

func TestMemoryDoesNotFollowTheProject(t *testing.T) {
	const count, each = 48, 1 << 20
	g := newGame(t, texts(count, func(i int) string { return strings.Repeat(string(rune('A'+i)), each) }))
	live := func() int {
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return int(memory.HeapAlloc)
	}
	for _, out := range []string{"cooked", "restored"} {
		before, last := live(), 0
		g.Out, g.Jobs, g.Progress = filepath.Join(t.TempDir(), out), 1, func(done, total int, _ string) {
			if done == total {
				last = live()
			}
		}
		g.build()
		if last == 0 || last-before > count*each/6 {
			t.Errorf("%s: %d bytes were live after the last declaration", out, last-before)
		}
	}
}

func TestCooksShareTheMemoryBudget(t *testing.T) {
	g := newGame(t, texts(12, func(int) string { return "text" }))
	g.Jobs, g.MemoryBudget = 6, 100
	var started sync.WaitGroup
	var arrivals, running, crowded atomic.Int32
	started.Add(g.Jobs)
	g.includer().during = func(ctx context.Context, job *cook.Job) {
		if int(arrivals.Add(1)) <= g.Jobs { // returns only if that many cooks run at once
			started.Done()
			started.Wait()
		}
		Check(job.Reserve(ctx, 60+int64(arrivals.Load()%2)*1000)) // no two fit, and some exceed the whole budget
		crowded.Add(running.Add(1) - 1)
		for range 100 {
			runtime.Gosched()
		}
		running.Add(-1)
	}
	g.cooks(12)
	if crowded.Load() > 0 {
		t.Error("two cooks held more than the budget together")
	}
}
