package cook_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"github.com/packcook/packcook/internal/format/diag"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

var damages = map[string]func(name string){
	"remove":   func(name string) { Check(os.Remove(name)) },
	"truncate": func(name string) { Check(os.Truncate(name, Must(os.Stat(name)).Size()/2)) },
	"flip": func(name string) {
		data := Must(os.ReadFile(name))
		for i := len(data) - 1; i >= 0; i -= 50 {
			data[i] ^= 0x40
		}
		Check(os.Remove(name))
		Check(os.WriteFile(name, data, 0o666))
	},
}

// survives builds, and expects the right output with at most one warning, which it counts.
func (g *game) survives() int {
	g.t.Helper()
	diagnostics := g.build().Diagnostics
	if len(diagnostics) > 1 || len(diagnostics) == 1 && diagnostics[0].Code != diag.CacheDegraded ||
		diagnostics.Blocked() {
		g.t.Fatal(diagnostics.Text())
	}
	g.matchesCold()
	return len(diagnostics)
}

// Promise 6.
func TestDamagedCacheCostsOnlyTime(t *testing.T) {
	for kind, damage := range damages {
		for _, part := range []string{"objects/", "index", "notes/", "packcook-v1"} {
			t.Run(kind+" "+part, func(t *testing.T) {
				g := newGame(t, starter())
				g.cooks(4)
				for name := range Read(g.BuildCacheRoot, true) {
					if strings.Contains(name, part) {
						damage(filepath.Join(g.BuildCacheRoot, name))
					}
				}
				for range 2 {
					Check(os.RemoveAll(g.Out))
					g.survives()
				}
				Check(os.RemoveAll(g.Out))
				g.cooks(0) // it has healed
			})
		}
	}
}

func TestDamagedBlobIsCookedAgain(t *testing.T) {
	files := starter()
	files["assets/art/a.png"] = PNG(512, 1)
	g := newGame(t, files)
	g.cooks(4)
	for name, content := range Read(g.BuildCacheRoot, true) {
		if len(content) > 1<<20 {
			Files{name: content[:1<<19] + "bad" + content[1<<19+3:]}.Write(g.BuildCacheRoot)
		}
	}
	Check(os.RemoveAll(g.Out))
	if result := g.build(); len(result.Cooked) != 1 || len(result.Diagnostics) != 1 {
		t.Fatalf("cooked %v\n%s", result.Cooked, result.Diagnostics.Text())
	}
	g.matchesCold()
	Check(os.RemoveAll(g.Out))
	g.cooks(0)
}

func TestEditedOutputIsRestored(t *testing.T) {
	eachTarget(t, starter(), func(g *game) {
		g.cooks(4)
		want := g.output()
		for kind, damage := range damages {
			for name := range Read(g.Out, false) {
				damage(filepath.Join(g.Out, name))
				g.cooks(0)
				Same(g.t, kind+" "+name, g.output(), want)
			}
		}
	})
}

func TestUnusableCacheWarnsOnce(t *testing.T) {
	g := newGame(t, starter())
	Check(os.WriteFile(g.BuildCacheRoot, nil, 0o666)) // unlike permissions, this stops root too
	if g.survives() != 1 {
		t.Error("no warning")
	}
}

func TestReadOnlyCacheStillGivesHits(t *testing.T) {
	g := newGame(t, starter())
	g.cooks(4)
	staging := filepath.Join(g.BuildCacheRoot, "packcook-v1", "staging") // every write starts here
	Check(os.Remove(staging))
	Check(os.WriteFile(staging, nil, 0o666))
	g.Out += "2"
	g.write(Files{"assets/t/part.txt": "two"})
	if result := g.build(); result.Cached != 3 || len(result.Diagnostics) != 1 {
		t.Errorf("%d cached\n%s", result.Cached, result.Diagnostics.Text())
	}
	g.matchesCold()
}

func TestStuckCacheCostsOneWait(t *testing.T) {
	t.Parallel()
	g := newGame(t, starter())
	g.cooks(4)
	lock := flock.New(filepath.Join(g.BuildCacheRoot, "packcook-v1", "lock"))
	Check(lock.Lock())
	defer lock.Close()
	g.write(Files{"assets/t/part.txt": "two"})
	if g.survives() != 1 {
		t.Error("no warning")
	}
}

func TestCacheStaysWithinItsBound(t *testing.T) {
	g := newGame(t, starter())
	g.BuildCacheSize = 3_000_000
	g.cooks(4)
	for seed := range 6 {
		g.write(Files{"assets/art/a.png": PNG(512, seed)})
		g.cooks(1)
		size := 0
		for _, content := range Read(g.BuildCacheRoot, true) {
			size += len(content)
		}
		if size > int(g.BuildCacheSize) {
			t.Fatalf("the cache holds %d bytes", size)
		}
	}
	Check(os.RemoveAll(g.Out))
	g.cooks(0) // what the project uses was kept
}
