package cook_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/standard"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/internal/testkit/randomgame"
	"github.com/packcook/packcook/pack"
)

// A history is a game that changes at random, in the ways that people change one.
type history struct {
	*game
	content *randomgame.Game
	random  *rand.Rand
	runtime standard.Options
	// importer is the game's own producer, whose version can change.
	importer *includer
	changes  []string
}

func newHistory(t *testing.T, seed uint64, runtime standard.Options) *history {
	h := &history{random: rand.New(rand.NewPCG(seed, 0)), runtime: runtime}
	h.game = newGame(t, Files{"assets/t/t": "include x", "assets/t/t.meta.json": Sidecar(40, "includer", "text", nil)})
	h.importer = h.includer()
	h.content = randomgame.New(h.Project, h.random, len(runtime.Plugins) > 0)
	if runtime.UseNode || len(runtime.Plugins) > 0 {
		h.runtime.Node = Program(t, "node")
	}
	return h
}

func (h *history) pick(choices ...string) string { return choices[h.random.IntN(len(choices))] }

// truncateAny damages one file under a folder, if it has any.
func (h *history) truncateAny(dir string) {
	Check(os.MkdirAll(dir, 0o777))
	if names := slices.Sorted(maps.Keys(Read(dir, false))); len(names) > 0 {
		Check(os.Truncate(filepath.Join(dir, h.pick(names...)), h.random.Int64N(300)))
	}
}

// changeSurroundings changes the options, the output or the cache, and says which.
func (h *history) changeSurroundings() string {
	changes := map[string]func(){
		"target":        func() { h.Target = h.Target.Other() },
		"base":          func() { h.Base = h.pick("", "/game/") },
		"external":      func() { h.ExternalGUIDs = []pack.GUID{pack.MustGUID(h.pick(GUID(97), GUID(99)))} },
		"profile":       func() { h.Profile = h.pick("", "web") },
		"features":      func() { h.LoaderFeatures = pack.LoaderFeatures(h.random.IntN(8)) },
		"jobs":          func() { h.Jobs = 1 + h.random.IntN(3) },
		"producer":      func() { h.importer.version = h.pick("1", "2") },
		"cache size":    func() { h.BuildCacheSize = 1 + h.random.Int64N(50_000) },
		"damage output": func() { h.truncateAny(h.Out) },
		"damage cache":  func() { h.truncateAny(h.BuildCacheRoot) },
		"delete output": func() { Check(os.RemoveAll(h.Out)) },
	}
	name := h.pick(slices.Sorted(maps.Keys(changes))...)
	changes[name]()
	return name
}

// changeInclude changes a file that the game's own importer finds only while it cooks.
func (h *history) changeInclude() string {
	name := "assets/t/" + h.pick("x", "y")
	h.write(Files{name: h.pick("1", "2", "include y")})
	return "edit " + name
}

func (h *history) repair() string {
	h.write(Files{"assets/t/t": "include x"})
	return h.content.Repair()
}

func (h *history) change() {
	choices := slices.Concat(
		slices.Repeat([]func() string{h.content.Edit}, 12),
		slices.Repeat([]func() string{h.changeSurroundings}, 4),
		[]func() string{h.changeInclude, h.content.Move, h.content.Upset},
	)
	h.changes = append(h.changes, choices[h.random.IntN(len(choices))]())
}

// restart gives the game new producers, as each run of the command has. Call stop after the build.
func (h *history) restart() (stop func()) {
	registry := Must(standard.Open(context.Background(), h.Project, h.runtime))
	h.Producers = append(slices.Clone(registry.Producers), h.importer)
	h.Cookers = registry.Cookers
	return registry.Close
}

// compare builds the game warm and cold, and returns the warm result.
func (h *history) compare() *cook.Result {
	if len(h.runtime.Plugins) > 0 {
		time.Sleep(30 * time.Millisecond) // A cook is not cached if its plugin has read a file that is newer than this.
	}
	stop := h.restart()
	warm := h.build()
	stop()
	stop = h.restart()
	cold := h.cold()
	stop()

	if warm.Diagnostics.Blocked() != (cold == nil) {
		h.t.Fatalf("after %q, only one of warm and cold fails\n%s", h.changes, warm.Diagnostics.Text())
	}
	if cold != nil {
		Same(h.t, fmt.Sprintf("after %q, warm and cold", h.changes), h.output(), cold)
	}
	return warm
}

// live compares warm with cold after each of some rounds of changes.
func (h *history) live(rounds int) {
	if first := h.compare(); first.Diagnostics.Blocked() {
		h.t.Fatalf("a new game should build:\n%s", first.Diagnostics.Text())
	}
	compared := 0
	for range rounds {
		for range 1 + h.random.IntN(3) {
			h.change()
		}
		warm := h.compare()
		h.BuildCacheSize = 0 // A small cache has thrown entries out by now. If it stayed small, no build would be warm.
		if warm.Diagnostics.Blocked() {
			h.changes = append(h.changes, h.repair())
		} else if warm.Cached > 0 {
			compared++
		}
	}
	if compared < rounds/4 {
		h.t.Errorf("only %d of %d builds were warm and good, which proves little", compared, rounds)
	}
}

// This is the first promise of docs/architecture.md.
func TestWarmEqualsCold(t *testing.T) {
	withPlugin := standard.Options{Plugins: []string{randomgame.Plugin}}
	setUps := []struct {
		name          string
		runtime       standard.Options
		seeds, rounds int
	}{
		{name: "embedded", seeds: 6, rounds: 30},
		{name: "node", runtime: standard.Options{UseNode: true}, seeds: 1, rounds: 12},
		{name: "plugin", runtime: withPlugin, seeds: 2, rounds: 16},
	}
	for _, setUp := range setUps {
		if testing.Short() {
			setUp.seeds = 1
			setUp.rounds /= 2
		}
		for seed := range uint64(setUp.seeds) {
			t.Run(fmt.Sprint(setUp.name, " ", seed), func(t *testing.T) {
				t.Parallel()
				newHistory(t, seed, setUp.runtime).live(setUp.rounds)
			})
		}
	}
}

// A new option must be put in one of these lists, and in changeSurroundings if it changes the output.
func TestEveryOptionIsClassified(t *testing.T) {
	classes := map[string]string{
		"decides what is cooked":      "Project Roots Aliases Target LoaderFeatures Rules Profiles Profile Producers Cookers",
		"decides what finalize does":  "Base ExternalGUIDs Host",
		"changes no byte":             "Out Jobs MemoryBudget Progress",
		"adds files to the output":    "Keep Precompress",
		"says where results are kept": "BuildCacheRoot BuildCacheSize RemoteCache RemoteUpload RemoteTimeout",
		"only opens the remote cache": "RemoteAccess RemoteFromProject",
		"is in a producer's identity": "UseNode Node Plugins",
		"only fails a cook, uncached": "ScriptTimeout ScriptMemory",
	}
	var known []string
	for _, names := range classes {
		known = append(known, strings.Fields(names)...)
	}
	for _, options := range []reflect.Type{reflect.TypeFor[cook.Options](), reflect.TypeFor[standard.Options]()} {
		for _, field := range reflect.VisibleFields(options) {
			if !slices.Contains(known, field.Name) {
				t.Errorf("Options.%s is not classified", field.Name)
			}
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
	explains := func(declaration, cause string) {
		t.Helper()
		want := cook.Explanation{Declaration: declaration, Cause: cause}
		if got := g.cooks(1).Cooked[0]; got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	g.write(Files{"assets/art/a.png": PNG(8, 2)})
	explains("assets/art/a.png.meta.json", "a.png changed")
	g.write(Files{"assets/m.pack.json": Pack(Material(3, Object{}))})
	explains("assets/m.pack.json", "the declaration changed")
	Check(os.Remove(g.path("assets/t/part.txt")))
	explains("assets/t/t.txt.meta.json", "part.txt was removed")
	g.write(Files{"assets/t/part.txt": "new"})
	explains("assets/t/t.txt.meta.json", "part.txt appeared")
	g.includer().version = "2"
	explains("assets/t/t.txt.meta.json", "its producer changed from version 1 to 2")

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
	g.Out += "2" // With no state to go by, only the list of reads leads to the entry.
	g.cooks(0)
	g.matchesCold()
}

// This is the second promise of docs/architecture.md.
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
			text := At(Load(t, client.Out)[GUID(4)].Entry, "payload", "text")
			if text != "one" || len(client.output().Differences(want)) == 0 {
				t.Errorf("%s: got %v", name, text)
			}
		}
	}
}
