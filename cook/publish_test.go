package cook_test

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/packcook/packcook/cook"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// Promise 5. tools/packcook tests kills and full disks.
func TestFailedBuildLeavesTheOutputAsItWas(t *testing.T) {
	for name, broken := range map[string]Files{
		"inventory": {"assets/z.pack.json": "{"},
		"cook":      {"assets/z.png": PNG(8, 1)[:99], "assets/z.png.meta.json": Sidecar(9, "image", "texture", nil)},
		"finalize":  {"assets/z.pack.json": Pack(Asset(9, "prop", Object{}, GUID(99)))},
	} {
		g := newGame(t, starter())
		g.cooks(4)
		before := g.output()
		g.write(Files{"assets/art/a.png": PNG(8, 2)})
		g.write(broken)
		for range 2 {
			g.fails("assets/z.")
			Same(t, "a failure in "+name, g.output(), before)
		}
		for name := range broken {
			Check(os.Remove(g.path(name)))
		}
		g.cooks(0)
		g.matchesCold()
	}
}

func TestInterruptLeavesTheOutputAsItWas(t *testing.T) {
	g := newGame(t, starter())
	g.cooks(4)
	before := g.output()
	g.write(Files{"assets/art/a.png": PNG(8, 2), "assets/t/part.txt": "two"})
	ctx, interrupt := context.WithCancel(context.Background())
	g.Jobs, g.includer().during = 1, func(context.Context, *cook.Job) { interrupt() }
	if _, err := cook.Build(ctx, g.Options); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	Same(t, "after an interrupt", g.output(), before)
	g.cooks(1) // the texture was finished, and kept
}

func TestCrashOfAProducerIsReportedAndNotCached(t *testing.T) {
	g := newGame(t, starter())
	g.includer().during = func(context.Context, *cook.Job) { panic("a bug") }
	g.fails("t.txt.meta.json:1:1", "a bug", string(pack.CodeImportInternal))
	g.includer().during = nil
	g.cooks(1)
}

func TestOnlyOurOwnFilesAreDeleted(t *testing.T) {
	g := newGame(t, starter())
	g.cooks(4)
	folder := filepath.Dir(Load(t, g.Out)[GUID(2)].Row["packageUrl"].(string))
	foreign := Files{"index.html": "page", "assets/app.js": "code", folder + "/notes.txt": "mine", "../outside": "mine"}
	foreign.Write(g.Out)
	Files{".packcook.ledger": g.output()[".packcook.ledger"] + "\n../index.html\n../../outside\napp.js"}.Write(g.Out)
	Check(os.Remove(g.path("assets/s.wav.meta.json")))
	g.cooks(0)

	want := g.cold()
	maps.Copy(want, foreign)
	delete(want, "../outside")
	Same(t, "after a deletion", g.output(), want)
	Must(os.Stat(filepath.Join(g.Out, "../outside")))
}

func TestFailureAfterALostLedgerKeepsTheLiveFiles(t *testing.T) {
	g := newGame(t, starter())
	g.cooks(4)
	Check(os.Remove(filepath.Join(g.Out, ".packcook.ledger")))
	g.BuildCacheRoot = ""
	g.write(Files{"assets/z.pack.json": Pack(Asset(9, "prop", Object{}, GUID(99)))})
	g.fails(GUID(99))
	if len(Load(t, g.Out)) != 4 {
		t.Error("the previous generation is incomplete")
	}
}

func TestOutputsAreNotLinksToTheCache(t *testing.T) {
	g := newGame(t, starter())
	g.cooks(4)
	cache := Read(g.BuildCacheRoot, true)
	for name := range g.output() {
		Check(os.WriteFile(filepath.Join(g.Out, name), []byte("edited in place"), 0o666))
	}
	Same(t, "the cache", Read(g.BuildCacheRoot, true), cache)
}

func TestConcurrentBuilds(t *testing.T) {
	g := newGame(t, starter())
	var builds sync.WaitGroup
	clients := make([]game, 16)
	for i := range clients {
		clients[i] = *g
		clients[i].Out += strings.Repeat("x", i%4) // four share each output, and all the cache
		builds.Go(func() {
			if result := clients[i].build(); len(result.Diagnostics) > 0 {
				t.Error(result.Diagnostics.Text())
			}
		})
	}
	builds.Wait()
	for i := range 4 {
		clients[i].matchesCold()
	}
}
