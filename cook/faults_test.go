package cook_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/packcook/packcook/cook"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// Promises 5 and 6, at every file operation of a build.
func TestEveryFaultOfABuild(t *testing.T) {
	g, edit := newGame(t, starter()), Files{"assets/art/a.png": PNG(8, 2), "assets/t/part.txt": "two"}
	g.Jobs = 1
	old := g.cold()["pack-index.json"]
	g.write(edit)
	want := g.cold()
	for _, fault := range Faults {
		for n, hit := 0, true; hit; n++ {
			Check(os.RemoveAll(g.Out))
			Check(os.RemoveAll(g.BuildCacheRoot))
			g.write(starter())
			g.cooks(4)
			g.write(edit)
			var err error
			hit = Inject(filepath.Dir(g.Out), fault, n, nil, func() { _, err = cook.Build(context.Background(), g.Options) })
			if fault == FullDisk && err != nil && !strings.Contains(err.Error(), syscall.ENOSPC.Error()) {
				t.Errorf("a full disk at %d was reported as %v", n, err)
			}
			if index := g.output()["pack-index.json"]; index != want["pack-index.json"] && (err == nil || index != old) ||
				len(Load(t, g.Out)) != 4 {
				t.Fatalf("%s at %d: the build gave %v, and left neither generation", fault, n, err)
			}
			if diagnostics := g.build().Diagnostics; len(diagnostics) > 0 {
				t.Fatalf("after %s at %d: %s", fault, n, diagnostics.Text())
			}
			Same(t, "after "+string(fault), g.output(), want)
		}
	}
}
