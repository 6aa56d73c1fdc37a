package release_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/release"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// A game is a project that builds each of its releases into a new folder.
type game struct {
	t *testing.T
	cook.Options
}

func eachTarget(t *testing.T, test func(*game)) {
	for _, target := range []pack.Target{pack.Current, pack.Studio} {
		t.Run(string(target), func(t *testing.T) { test(newGame(t, target)) })
	}
}

func newGame(t *testing.T, target pack.Target) *game {
	return &game{t: t, Options: cook.Options{Project: t.TempDir(), Target: target, Producers: standard.Producers()}}
}

// release writes some files into the project, and builds it.
func (g *game) release(files Files) *release.Release {
	g.t.Helper()
	files.Write(g.Project)
	g.Out = g.t.TempDir()
	if diagnostics := Must(cook.Build(context.Background(), g.Options)).Diagnostics; diagnostics.Blocked() {
		g.t.Fatal(diagnostics.Text())
	}
	return g.open(g.Out)
}

func (g *game) open(location string) *release.Release {
	r := Must(release.Open(context.Background(), location))
	g.t.Cleanup(r.Close)
	return r
}

// openText opens a baseline, or an index that has no files beside it.
func (g *game) openText(text []byte) *release.Release {
	name := filepath.Join(g.t.TempDir(), "saved.json")
	Check(os.WriteFile(name, text, 0o666))
	return g.open(name)
}

// scene returns a Pack with the nth GUID that refers to some assets.
func (g *game) scene(n int, refs ...string) string {
	var entities any = Object{}
	if g.Target == pack.Studio {
		entities = []any{}
	}
	return Pack(Asset(n, "scene", Object{"entities": entities}, refs...))
}

// texture returns the files of an image with the nth GUID.
func texture(name string, n int, image string, settings Object) Files {
	sidecar := Sidecar(n, "image", "texture", Object{"importSettings": settings})
	return Files{"assets/" + name: image, "assets/" + name + ".meta.json": sidecar}
}

var flat = Object{"compressionMode": "none", "mipmap": "none"}

// level writes a scene 1, whose material 2 has the equal textures 3 and 4, and a texture 5 that nothing uses.
func (g *game) level() {
	texture("a.png", 3, PNG(32, 1), flat).Write(g.Project)
	texture("copy.png", 4, PNG(32, 1), flat).Write(g.Project)
	texture("spare.png", 5, PNG(64, 2), flat).Write(g.Project)
	values := Object{"aTexture": Object{"texture": 0}, "bTexture": Object{"texture": 1}}
	Files{
		"assets/level.pack.json": g.scene(1, GUID(2)),
		"assets/m.pack.json":     Pack(Material(2, values, GUID(3), GUID(4))),
	}.Write(g.Project)
}
