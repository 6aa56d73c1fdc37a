package server_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/packcook/packcook/internal/driver/server"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// Both scripts and the Pack of a round say its number, and one file decides it for the scripts, so a mixed generation
// would show.
func stormFiles() Files {
	const twin = `import { definePackageId } from '@forgeax/engine/pack/source'; import { n } from './round';
export default { schemaVersion: '2.0.0', packageId: definePackageId(%q), build: () => ({ ok: true,
    value: { out: { kind: 'prop', n } } }) };`
	return Files{
		"assets/a.pack.ts":       fmt.Sprintf(twin, GUID(100)),
		"assets/b.pack.ts":       fmt.Sprintf(twin, GUID(101)),
		"assets/round.ts":        "export const n = 0;",
		"assets/s.wav":           Sound("0"),
		"assets/s.wav.meta.json": Sidecar(1, "audio", "audio", nil),
		"assets/m.pack.json":     Pack(Asset(2, "prop", Object{})),
	}
}

// read follows one Catalog to its bytes. It may be told that they are gone, but never given others.
func (g *game) read(binding server.Binding) (whole bool) {
	r := g.send("GET", binding.CatalogURL)
	if r.StatusCode == 410 || r.StatusCode == 500 { // a rebind, to files that may be broken
		return false
	}
	snapshot, rounds := r.json(), map[any]bool{}
	if entries, _ := At(snapshot, "entries").([]any); len(entries) != 4 ||
		At(snapshot, "generation") != float64(binding.Generation) {
		g.t.Errorf("a torn Catalog: %d %s", r.StatusCode, r.text)
		return false
	}
	gone := func(r reply) bool { return r.StatusCode == 404 || r.StatusCode == 409 || r.StatusCode == 410 }
	for _, row := range rowsOf(At(snapshot, "entries")) {
		url := row["packageUrl"].(string)
		reply := g.send("GET", url)
		body := reply.json()
		if gone(reply) || row["lifecycle"] == "failed" {
			return false
		} else if At(body, "digest") != At(row, "publication", "digest") ||
			At(body, "generation") != At(row, "publication", "generation") {
			g.t.Errorf("a body of another generation: %s for %v", reply.text, row)
		} else if n := At(body, "assets", 0, "payload", "n"); n != nil {
			rounds[n] = true
		} else if name, ok := At(body, "assets", 0, "artifacts", "source", "path").(string); ok {
			if artifact := g.send("GET", path.Dir(url)+"/"+name); !gone(artifact) && SHA256(artifact.text)[:32]+".bin" != name {
				g.t.Errorf("a torn artifact: %d, %d bytes", artifact.StatusCode, len(artifact.text))
			}
		}
	}
	if len(rounds) != 1 {
		g.t.Errorf("one Catalog has the rounds %v", rounds)
	}
	return true
}

func TestStorm(t *testing.T) {
	g := newGame(t, stormFiles())
	var binding atomic.Pointer[server.Binding]
	var whole atomic.Int64
	binding.Store(new(g.binding))
	g.catalog("authoritative")
	idle := runtime.NumGoroutine()
	random, round := rand.New(rand.NewPCG(1, 2)), 0
	storm := func(rounds int) (heap uint64, goroutines int) {
		var stop atomic.Bool
		var clients sync.WaitGroup
		for range 64 {
			clients.Go(func() {
				for !stop.Load() && !t.Failed() {
					if g.read(*binding.Load()) {
						whole.Add(1)
					}
				}
			})
		}
		for range rounds {
			round++
			switch random.IntN(8) {
			case 0:
				next := server.Standalone(g.binding.ScopeID, "")
				next.Generation = int64(round + 1)
				next.CatalogURL = strings.Replace(next.CatalogURL, "/1/", fmt.Sprint("/", round+1, "/"), 1)
				Check(g.server.Bind(next, nil, ""))
				binding.Store(&next)
			case 1:
				g.save("assets/m.pack.json", "{")
			case 2, 3:
				g.save("assets/m.pack.json", Pack(Asset(2, "prop", Object{"round": round})))
			case 4:
				g.save("assets/s.wav", Sound(strings.Repeat(fmt.Sprint(round), 100_000)))
			default:
				g.save("assets/round.ts", fmt.Sprint("export const n = ", round))
			}
			if random.IntN(3) > 0 {
				Must(g.server.Drain(context.Background()))
			}
		}
		stop.Store(true)
		clients.Wait()
		Must(g.server.Drain(context.Background()))
		// Connections take a moment to close, and hold buffers until then.
		for patience := 1000; patience > 0 && runtime.NumGoroutine() > idle; patience-- {
			client.CloseIdleConnections()
			time.Sleep(10 * time.Millisecond)
		}
		var memory runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return memory.HeapAlloc, runtime.NumGoroutine()
	}
	heap, goroutines := storm(15)
	if later, more := storm(60); later > heap+2<<20 || more > idle || whole.Load() == 0 {
		t.Errorf("the heap went from %d to %d bytes, and the goroutines from %d to %d, in %d whole reads",
			heap, later, goroutines, more, whole.Load())
	}
}
