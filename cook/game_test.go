package cook_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/format/diag"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A game is a project with its own output and cache.
type game struct {
	t *testing.T
	cook.Options
}

func newGame(t *testing.T, files Files) *game {
	dir := t.TempDir()
	g := &game{t: t, Options: cook.Options{
		Project: filepath.Join(dir, "project"), Out: filepath.Join(dir, "out"), BuildCacheRoot: filepath.Join(dir, "cache"),
		Target: pack.Current, Producers: append(standard.Producers(), &includer{version: "1"}),
	}}
	Check(os.MkdirAll(g.path("assets"), 0o777))
	g.write(files)
	return g
}

func eachTarget(t *testing.T, files Files, test func(*game)) {
	for _, target := range []pack.Target{pack.Current, pack.Studio} {
		t.Run(string(target), func(t *testing.T) {
			g := newGame(t, files)
			g.Target = target
			test(g)
		})
	}
}

// starter has four declarations: a texture, a sound, a material of that texture, and a text with an include.
func starter() Files {
	return Files{
		"assets/art/a.png":           PNG(8, 1),
		"assets/art/a.png.meta.json": Sidecar(1, "image", "texture", nil),
		"assets/s.wav":               Sound("a\r\nsound"),
		"assets/s.wav.meta.json":     Sidecar(2, "audio", "audio", nil),
		"assets/m.pack.json":         Pack(Material(3, Object{"baseColorTexture": Object{"texture": 0}}, GUID(1))),
		"assets/t/t.txt":             "include part.txt",
		"assets/t/t.txt.meta.json":   Sidecar(4, "includer", "text", nil),
		"assets/t/part.txt":          "one",
	}
}

func (g *game) path(name string) string { return filepath.Join(g.Project, name) }
func (g *game) write(files Files)       { files.Write(g.Project) }
func (g *game) output() Files           { return Read(g.Out, true) }
func (g *game) includer() *includer     { return g.Producers[len(g.Producers)-1].(*includer) }

func (g *game) build() *cook.Result { return Must(cook.Build(context.Background(), g.Options)) }

// cooks builds, and expects success with exactly this many cooks. The only diagnostics that it lets pass are those
// about files that the game does not use.
func (g *game) cooks(count int) *cook.Result {
	g.t.Helper()
	result := g.build()
	complained := slices.ContainsFunc(result.Diagnostics, func(d *pack.Diagnostic) bool {
		return d.Code != diag.ArtUnused && d.Code != diag.RootEmpty
	})
	if complained || len(result.Cooked) != count || result.Cached != result.Declarations-count {
		g.t.Fatalf("want %d cooks, got %v and %d cached\n%s", count, result.Cooked, result.Cached, result.Diagnostics.Text())
	}
	return result
}

// fails builds, and expects errors that have each of the texts.
func (g *game) fails(texts ...string) pack.Diagnostics {
	g.t.Helper()
	result := g.build()
	for _, text := range texts {
		if result.Authority != "degraded" || !strings.Contains(result.Diagnostics.Text(), text) {
			g.t.Fatalf("want a failure with %q, got %s\n%s", text, result.Authority, result.Diagnostics.Text())
		}
	}
	return result.Diagnostics
}

// cold returns the output of a build with no cache into a new folder, or nil if it fails.
func (g *game) cold() Files {
	fresh := *g
	fresh.Out, fresh.BuildCacheRoot = Must(os.MkdirTemp(filepath.Dir(g.Out), "cold")), ""
	defer os.RemoveAll(fresh.Out)
	if fresh.build().Diagnostics.Blocked() {
		return nil
	}
	return fresh.output()
}

func (g *game) matchesCold() {
	g.t.Helper()
	Same(g.t, "warm and cold", g.output(), g.cold())
}

// includer is an importer whose reads show only while it cooks: a file
// "include NAME" stands for the file NAME, which may be absent or include another.
type includer struct {
	version string
	during  func(ctx context.Context, job *cook.Job)
}

func (*includer) Name() string      { return "includer" }
func (p *includer) Version() string { return p.version }

func (p *includer) Produce(ctx context.Context, job *cook.Job) ([]pack.Asset, error) {
	if p.during != nil {
		p.during(ctx, job)
	}
	text := string(job.Source)
	for depth := 0; depth < 4 && strings.HasPrefix(text, "include "); depth++ {
		data, err := job.Read(strings.TrimPrefix(text, "include "))
		text = string(data)
		if errors.Is(err, fs.ErrNotExist) {
			text = "absent"
		} else if err != nil {
			return nil, err
		}
	}
	payload, err := jsondoc.From(Object{"text": text, "version": p.version})
	return []pack.Asset{{GUID: job.Document.Assets[0].GUID, Payload: payload}}, err
}
