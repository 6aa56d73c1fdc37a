package cook_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/standard"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// randomEdit changes the project, its options, its output or its cache in one of the ways that people do.
func randomEdit(g *game, random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	anyFile := func(dir string) string {
		Check(os.MkdirAll(dir, 0o777))
		return path.Join(dir, pick(append(slices.Sorted(maps.Keys(Read(dir, false))), "none")...))
	}
	n := random.IntN(4)
	folder := fmt.Sprintf("assets/%d/", n)
	edits := map[string]func(){
		"pack": func() {
			g.write(Files{folder + "m.pack.json": Pack(Material(10+n, Object{"tint": random.IntN(3)}), Asset(20+n, "prop", Object{}, pick(Cube, GUID(10+n))))})
		},
		"texture": func() {
			settings := Object{"colorSpace": pick("srgb", "linear"), "compression": pick("none", "zstd")}
			g.write(Files{folder + "a.png": PNG(4, random.IntN(3)), folder + "a.png.meta.json": Sidecar(30+n, "image", "texture", Object{"importSettings": settings})})
		},
		"text": func() {
			g.write(Files{folder + "t": "include x", folder + "t.meta.json": Sidecar(40+n, "includer", "text", nil)})
		},
		"include": func() { g.write(Files{folder + pick("x", "y"): pick("1", "2", "include y")}) },
		"delete": func() {
			name := strings.TrimSuffix(anyFile(g.path("assets")), ".meta.json")
			os.Remove(name)
			os.Remove(name + ".meta.json")
		},
		"swap folders": func() {
			first, second, spare := g.path(folder), g.path(fmt.Sprintf("assets/%d", (n+1)%4)), g.path("spare")
			Check(os.MkdirAll(first, 0o777))
			Check(os.MkdirAll(second, 0o777))
			for _, move := range [][2]string{{first, spare}, {second, first}, {spare, second}} {
				Check(os.Rename(move[0], move[1]))
			}
		},
		"break": func() {
			g.write(Files{"assets/b.pack.json": pick("{", Pack(Asset(50, "prop", Object{}, GUID(99))), Pack(), Pack())})
		},
		"repair":        func() { os.Remove(g.path("assets/b.pack.json")) },
		"target":        func() { g.Target = g.Target.Other() },
		"base":          func() { g.Base = pick("", "/game/") },
		"external":      func() { g.ExternalGUIDs = []pack.GUID{pack.MustGUID(GUID(98 + n%2))} },
		"producer":      func() { g.includer().version = pick("1", "2") },
		"cache size":    func() { g.BuildCacheSize = []int64{0, 0, 8000, 1}[n] },
		"damage output": func() { _ = os.Truncate(anyFile(g.Out), int64(n)) },
		"damage cache":  func() { _ = os.Truncate(anyFile(g.BuildCacheRoot), int64(n*100)) },
	}
	name := pick(append(slices.Sorted(maps.Keys(edits)), "pack", "texture", "text", "include", "include", "include")...)
	edits[name]()
	return name
}

// Promise 1.
func TestWarmEqualsCold(t *testing.T) {
	for seed := range uint64(8) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			g, random := newGame(t, nil), rand.New(rand.NewPCG(seed, 0))
			var history []string
			cached := 0
			for range 50 {
				for range 1 + random.IntN(3) {
					history = append(history, randomEdit(g, random))
				}
				result, cold := g.build(), g.cold()
				if cached += result.Cached; result.Diagnostics.Blocked() != (cold == nil) {
					t.Fatalf("after %q, only one of warm and cold fails\n%s", history, result.Diagnostics.Text())
				}
				if cold != nil {
					Same(t, fmt.Sprintf("after %q", history), g.output(), cold)
				}
			}
			if cached == 0 {
				t.Error("no build was warm")
			}
		})
	}
}

// A new option must be put in one of these lists, and in randomEdit if it changes the output.
func TestEveryOptionIsClassified(t *testing.T) {
	known := strings.Fields(`Project Roots Aliases Target Rules Profiles Profile Producers Cookers` + // decide what is cooked
		` Base ExternalGUIDs` + // decide only what finalize does
		` Out BuildCacheRoot BuildCacheSize RemoteCache RemoteUpload RemoteTimeout Jobs MemoryBudget Progress` + // change no byte
		` UseNode Node Plugins Inline Host` + // are in a producer's identity
		` ScriptTimeout ScriptMemory`) // only fail a cook, which is not cached
	for _, field := range slices.Concat(reflect.VisibleFields(reflect.TypeFor[cook.Options]()), reflect.VisibleFields(reflect.TypeFor[standard.Options]())) {
		if !slices.Contains(known, field.Name) {
			t.Errorf("Options.%s is not classified", field.Name)
		}
	}
}

func TestEditThatKeepsSizeAndModificationTime(t *testing.T) {
	g := newGame(t, starter())
	g.cooks(4)
	for name, content := range (Files{"assets/art/a.png": PNG(8, 2), "assets/t/part.txt": "two"}) {
		before := Must(os.Stat(g.path(name)))
		g.write(Files{name: content})
		Check(os.Chtimes(g.path(name), before.ModTime(), before.ModTime()))
		if int(before.Size()) != len(content) {
			t.Fatal("the edit should keep the size")
		}
		g.cooks(1)
		g.matchesCold()
	}
}

func TestExplain(t *testing.T) {
	g := newGame(t, starter())
	g.cooks(4)
	for _, step := range []struct {
		edit               func()
		declaration, cause string
	}{
		{func() { g.write(Files{"assets/art/a.png": PNG(8, 2)}) }, "assets/art/a.png.meta.json", "a.png changed"},
		{func() { g.write(Files{"assets/m.pack.json": Pack(Material(3, Object{}))}) }, "assets/m.pack.json", "the declaration changed"},
		{func() { Check(os.Remove(g.path("assets/t/part.txt"))) }, "assets/t/t.txt.meta.json", "part.txt was removed"},
		{func() { g.write(Files{"assets/t/part.txt": "new"}) }, "assets/t/t.txt.meta.json", "part.txt appeared"},
		{func() { g.includer().version = "2" }, "assets/t/t.txt.meta.json", "its producer changed from version 1 to 2"},
	} {
		step.edit()
		if got := g.cooks(1).Cooked[0]; got != (cook.Explanation{Declaration: step.declaration, Cause: step.cause}) {
			t.Errorf("got %+v, want %s", got, step.cause)
		}
	}
	g.Target = pack.Studio
	if got := g.cooks(4).Cooked[0].Cause; got != "the target changed from current to studio-0.3" {
		t.Errorf("got %s", got)
	}
}

func TestReadsThatDependOnOtherReadsAreCached(t *testing.T) {
	g := newGame(t, starter())
	g.cooks(4)
	g.write(Files{"assets/t/part.txt": "include deeper.txt", "assets/t/deeper.txt": "two"})
	g.cooks(1)
	g.Out += "2" // with no state to go by, only the list of reads leads to the entry
	g.cooks(0)
	g.matchesCold()
}

// Promise 2.
func TestEditDuringACookDoesNotPoisonTheCache(t *testing.T) {
	for _, name := range []string{"assets/t/t.txt", "assets/t/part.txt", "assets/t/t.txt.meta.json"} {
		g := newGame(t, starter())
		g.cooks(4)
		want := g.output()
		// A new version misses, after the stat index has vouched for every file.
		g.includer().version = "2"
		g.includer().during = func(context.Context, *cook.Job) { g.write(Files{name: "edited meanwhile"}) }
		g.build()
		g.includer().during = nil
		g.write(starter())

		other := *g
		other.Out += "2"
		for _, client := range []*game{&other, g} {
			client.build()
			client.matchesCold()
			if text := At(Load(t, client.Out)[GUID(4)].Entry, "payload", "text"); text != "one" || len(client.output().Differences(want)) == 0 {
				t.Errorf("%s: got %v", name, text)
			}
		}
	}
}
