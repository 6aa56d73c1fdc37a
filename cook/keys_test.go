package cook_test

import (
	"context"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/internal/author/sidecar"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/sys/disk"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// newIndirectGame has three declarations, each with a file that only its cook finds: a model's buffer, a script's
// helper and a shader's include.
func newIndirectGame(t *testing.T) *game {
	m := NewModel()
	m.Show(m.Quad())
	g := newGame(t, Files{
		"assets/m.gltf": m.GLTF("m.bin"), "assets/m.bin": string(m.Bin),
		"assets/s.pack.ts": script(1, "import { n } from './help'", "n"), "assets/help.ts": "export const n = `1\n`;\n",
		"assets/e.pack.json": cookedRow(
			2,
			"material",
			Object{"passes": []Object{{"name": "Forward", "program": Object{"module": "game::toon"}}}},
		),
		"assets/toon.wgsl":  "#define_import_path game::toon\n#import game::light\n",
		"assets/light.wgsl": "#define_import_path game::light\n// 1\n",
	})
	g.Cookers, g.Target = []cook.Cooker{marker{}}, pack.Studio
	_, _, err := sidecar.Import(
		context.Background(),
		sidecar.Options{Project: g.Options, Paths: []string{g.path("assets")}},
	)
	Check(err)
	g.cooks(3)
	return g
}

func TestAnIndirectFileIsInTheKey(t *testing.T) {
	g := newIndirectGame(t)
	for name, user := range map[string]string{
		"assets/m.bin": "assets/m.gltf.meta.json", "assets/help.ts": "assets/s.pack.ts",
		"assets/light.wgsl": "assets/e.pack.json",
	} {
		before, data := Must(os.Stat(g.path(name))), Must(os.ReadFile(g.path(name)))
		data[max(strings.IndexByte(string(data), '1'), len(data)-4)] ^= 2
		g.write(Files{name: string(data)})
		Check(os.Chtimes(g.path(name), before.ModTime(), before.ModTime()))
		if cooked := g.cooks(1).Cooked[0].Declaration; cooked != user {
			t.Errorf("an edit of %s cooked %s", name, cooked)
		}
		g.matchesCold()
	}
}

func TestLineEndsAndMarksChangeNoKey(t *testing.T) {
	g := newIndirectGame(t)
	want := g.output()
	for name, text := range Read(g.Project, false) {
		if !strings.HasSuffix(name, ".bin") {
			g.write(Files{name: "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")})
		}
	}
	g.cooks(0)
	Same(t, "a cold build", g.cold(), want)
}

func TestASettingRecooksOnlyItsTexture(t *testing.T) {
	files := starter()
	files["assets/b.png"], files["assets/b.png.meta.json"] = PNG(8, 1), Sidecar(9, "image", "texture", nil)
	g := newGame(t, files)
	g.cooks(5)
	g.write(
		Files{
			"assets/b.png.meta.json": Sidecar(9, "image", "texture", Object{"importSettings": Object{"colorSpace": "sRGB"}}),
		},
	)
	g.cooks(1)
	for n, want := range map[int]string{1: "linear", 9: "srgb"} {
		g.has(Load(t, g.Out)[GUID(n)].Entry["payload"], Object{"colorSpace": want})
	}
}

func TestEachOptionThatChangesTheOutput(t *testing.T) {
	g := newGame(t, Files{
		"assets/s.meta.json": Sidecar(
			1,
			"audio",
			"audio",
			Object{"source": "@raw/s.wav"},
		), "one/s.wav": Sound("one"), "two/s.wav": Sound("two"),
		"assets/t": "text", "assets/t.meta.json": Sidecar(2, "includer", "text", nil),
		"more/a.pack.json": Pack(Asset(3, "prop", Object{})),
	})
	g.Aliases = map[string]string{"raw": "one"}
	g.cooks(2)
	for option, flip := range map[string]func(){
		"Aliases":   func() { g.Aliases["raw"] = "two" },
		"Roots":     func() { g.Roots = []string{"assets", "more"} },
		"Target":    func() { g.Target = pack.Studio },
		"Base":      func() { g.Base = "/game/" },
		"Producers": func() { g.includer().version = "2" },
	} {
		before := g.output()
		flip()
		g.build()
		g.matchesCold()
		if maps.Equal(g.output(), before) {
			t.Errorf("%s changed nothing", option)
		}
	}
}

// If an upgrade of the compressor changes them, players download every such artifact again.
func TestZstdBytesAreFixed(t *testing.T) {
	var file strings.Builder
	Check(png.Encode(&file, UIArt(96, 96, 1)))
	g := newGame(
		t,
		Files{
			"assets/a.png":           file.String(),
			"assets/a.png.meta.json": Sidecar(1, "image", "texture", Object{"importSettings": Object{"compression": "zstd"}}),
		},
	)
	g.Target = pack.Studio
	g.cooks(1)
	asset := Load(t, g.Out)[GUID(1)]
	descriptor := At(asset.Entry, "artifacts", "body")
	stored := g.output()[filepath.Join(filepath.Dir(asset.Row["packageUrl"].(string)), At(descriptor, "path").(string))]
	if got := SHA256(stored); got != "79234d15f4cdd251e14d3813e4fe167ce004d062d196636dd35e83bd74f171c9" ||
		At(descriptor, "contentEncoding") != "zstd" ||
		len(stored) >= len(asset.Artifacts["body"]) {
		t.Errorf("got %d bytes with the digest %s: %v", len(stored), got, descriptor)
	}
}

func TestEveryLFSPointerIsNamed(t *testing.T) {
	const pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"
	g := newIndirectGame(t)
	g.write(Files{
		"assets/m.bin": pointer, "assets/a.png": pointer, "assets/b.glb": pointer, "assets/table": pointer,
		"assets/a.png.meta.json": Sidecar(
			11,
			"image",
			"texture",
			nil,
		), "assets/b.glb.meta.json": Sidecar(12, "gltf", "mesh", nil),
		"assets/t.pack.json": Pack(
			with(Asset(13, "prop", Object{}), "artifacts", Object{"a": Object{"path": "table", "mediaType": "m"}}),
		),
	})
	if faults := g.fails("m.bin", "a.png", "b.glb", "t.pack.json"); len(faults) != 4 ||
		strings.Count(faults.Text(), "git lfs pull") != 4 {
		t.Error(faults.Text())
	}
}

func TestACopiedAssetNamesBothPaths(t *testing.T) {
	for _, guid := range []string{GUID(1), strings.ToUpper(GUID(1))} {
		g := newGame(t, starter())
		g.write(
			Files{
				"assets/copy.png":           PNG(8, 1),
				"assets/copy.png.meta.json": strings.Replace(Sidecar(1, "image", "texture", nil), GUID(1), guid, 1),
			},
		)
		g.fails(string(diag.GUIDCollision), "assets/art/a.png.meta.json", "assets/copy.png.meta.json")
	}
}

func TestACacheDeletedDuringABuildCostsOnlyTime(t *testing.T) {
	for moment := range 4 {
		g := newGame(t, starter())
		g.cooks(4)
		g.Out, g.Jobs, g.Progress = g.Out+"2", 1, func(done, _ int, _ string) {
			if done == moment+1 {
				Check(os.RemoveAll(filepath.Join(g.BuildCacheRoot, "packcook-v1", "objects")))
			}
		}
		if result := g.build(); result.Diagnostics.Blocked() || len(result.Cooked) != 3-moment {
			t.Errorf("after %d hits it cooked %v\n%s", moment+1, result.Cooked, result.Diagnostics.Text())
		}
		g.matchesCold()
	}
}

func TestAnOutputOnAnotherFileSystem(t *testing.T) {
	g := newGame(t, starter())
	defer disk.Intercept(func(op disk.Op) error {
		if op.Kind == "rename" && strings.HasPrefix(op.Name, g.Out) != strings.HasPrefix(op.To, g.Out) {
			return syscall.EXDEV
		}
		return nil
	})()
	for _, cooks := range []int{4, 0} {
		Check(os.RemoveAll(g.Out))
		g.cooks(cooks)
		if len(Load(t, g.Out)) != 4 {
			t.Error("assets are missing")
		}
	}
}
