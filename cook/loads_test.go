package cook_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/internal/format/diag"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

func with(object Object, name string, value any) Object {
	object[name] = value
	return object
}

// Promise 7. internal/asset/kind tests the rules of each kind.
func TestOneRunReportsEveryBrokenDeclaration(t *testing.T) {
	const lfs = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"
	image := func(n int, settings Object) string {
		return Sidecar(n, "image", "texture", Object{"importSettings": settings})
	}
	broken := map[string]struct {
		code          pack.Code
		text, source  string
		hintOrMessage string
	}{
		"syntax.pack.json":   {pack.CodeMalformedPack, `{"guid": "` + GUID(10) + `" oops`, "", "invalid character"},
		"schema.x.meta.json": {pack.CodeMalformedMeta, "[]", "", "an object"},
		"script.pack.ts":     {diag.ScriptFailed, "export default {", "", "end of file"},
		"twin.pack.json": {
			diag.GUIDCollision,
			strings.ReplaceAll(Pack(Material(3, Object{})), GUID(3), strings.ToUpper(GUID(3))),
			"",
			"assets/m.pack.json:",
		},
		"dangling.pack.json": {diag.RefMissing, Pack(Asset(11, "prop", Object{}, GUID(10), GUID(99))), "", GUID(99)},
		"cycle.pack.json": {
			diag.Cycle,
			Pack(Asset(12, "prop", Object{}, GUID(13)), Asset(13, "prop", Object{}, GUID(12))),
			"",
			GUID(12) + " (assets/x/cycle.pack.json) → " + GUID(13),
		},
		"kind.pack.json": {
			diag.RefKind,
			Pack(Material(14, Object{"aTexture": Object{"texture": 0}}, GUID(2))),
			"",
			"the audio",
		},
		"index.pack.json": {
			diag.RefIndex,
			Pack(Material(15, Object{"aTexture": Object{"texture": 0}})),
			"",
			"values.aTexture.texture",
		},
		"payload.pack.json": {
			diag.PayloadMismatch,
			Pack(Asset(16, "scene", Object{"nodes": []int{}})),
			"",
			"entities",
		},
		"cooked.pack.json": {
			diag.NativeCook,
			Pack(with(Asset(17, "particle-effect", Object{}), "execution", "cooked")),
			"",
			`"particle-effect"`,
		},
		"artifact.pack.json": {
			diag.SourceUnreadable,
			Pack(with(Asset(18, "prop", Object{}), "artifacts", Object{"a": Object{"path": "gone", "mediaType": "m"}})),
			"",
			"assets/x/gone",
		},
		"orphan.png.meta.json": {diag.OrphanMeta, image(19, Object{}), "", "assets/x/orphan.png"},
		"model.usd.meta.json": {
			diag.ImporterMissing,
			Sidecar(20, "usd", "mesh", nil),
			"model",
			`"gltf", "ies", "image"`,
		},
		"short.png.meta.json": {diag.ImageDecode, image(21, Object{}), PNG(8, 1)[:99], "short.png"},
		"dds.png.meta.json":   {diag.ImageFormat, image(22, Object{}), "DDS |", "DDS |"},
		"lfs.wav.meta.json":   {diag.SourceUnreadable, Sidecar(23, "audio", "audio", nil), lfs, "git lfs pull"},
		"bc7.png.meta.json":   {diag.ImportSettings, image(24, Object{"compressionMode": "bc7"}), PNG(8, 1), `"uastc"`},
		"space.png.meta.json": {
			diag.ImportSettings,
			image(25, Object{"colorSpace": "gamma"}),
			PNG(8, 1),
			`"srgb" or "linear"`,
		},
		"sky.png.meta.json": {diag.ImportIncomplete, Sidecar(26, "image", "equirect", nil), PNG(8, 1), `"texture"`},
		"sky.hdr.meta.json": {
			diag.HDRDecode,
			Sidecar(27, "image", "equirect", nil),
			"#?RADIANCE\n\n-Y 1 +X 1\nx",
			"cut short",
		},
		"song.mid.meta.json": {diag.SourceInvalid, Sidecar(28, "audio", "audio", nil), "MThd", "MIDI"},
	}
	files := starter()
	for name, b := range broken {
		files["assets/x/"+name] = b.text
		if b.source != "" {
			files["assets/x/"+strings.TrimSuffix(name, ".meta.json")] = b.source
		}
	}
	eachTarget(t, files, func(g *game) {
		for range 2 { // cold, then warm
			diagnostics := g.fails("")
			for _, d := range diagnostics {
				want := broken[strings.TrimPrefix(d.File, "assets/x/")]
				if d.Code != want.code || !strings.Contains(d.Message+d.Hint, want.hintOrMessage) || d.Line < 1 || d.Column < 1 ||
					d.Expected == "" ||
					d.Actual == "" ||
					d.Hint == "" {
					g.t.Errorf("got %+v, want %s with %s", d, want.code, want.hintOrMessage)
				}
			}
			if len(diagnostics) != len(broken) || len(Read(g.Out, false)) > 0 {
				g.t.Errorf("want %d diagnostics and no output, got\n%s", len(broken), diagnostics.Text())
			}
		}
	})
}

func TestWarningsSurviveTheCacheAndFollowTheirFile(t *testing.T) {
	material := Material(1, Object{"aTexture": Object{"texture": GUID(99)}})
	At(material, "payload").(Object)["parameters"] = []Object{
		{"name": "speed", "type": "f32"},
		{"name": "aTexture", "type": "texture"},
	}
	eachTarget(t, Files{"assets/a.pack.json": Pack(material)}, func(g *game) {
		first := g.build()
		Check(os.Rename(g.path("assets/a.pack.json"), g.path("assets/b.pack.json")))
		second := g.build()
		if len(first.Diagnostics) != 2 || first.Authority != "authoritative" || second.Cached != 1 ||
			second.Diagnostics.Text() != strings.ReplaceAll(first.Diagnostics.Text(), "a.pack", "b.pack") {
			g.t.Errorf("got\n%sthen\n%s", first.Diagnostics.Text(), second.Diagnostics.Text())
		}
	})
}

func TestRulesThatDependOnTheTarget(t *testing.T) {
	root := Material(1, Object{"speed": 1})
	At(root, "payload").(Object)["parameters"] = []Object{{"name": "speed", "type": "f32"}}
	named := func(n int) string {
		return Sidecar(n, "audio", "audio", Object{"packageId": "same", "source": "s.wav"})
	}
	for want, files := range map[string]Files{
		"values.sped: the root material declares no parameter": {
			"assets/a.pack.json": Pack(root, Asset(2, "material", Object{"parent": 0}, GUID(1))),
			"assets/b.pack.json": Pack(Asset(3, "material", Object{"parent": 0, "values": Object{"sped": 0.5}}, GUID(2))),
		},
		"values.speed: expected a number, found true or false": {
			"assets/a.pack.json": Pack(root,
				Asset(2, "material", Object{"parent": 0, "values": Object{"speed": true}}, GUID(1))),
		},
		"packageId same": {"assets/s.wav": Sound("x"), "assets/a.meta.json": named(1), "assets/b.meta.json": named(2)},
	} {
		g := newGame(t, files)
		g.fails(want)
		g.Target = pack.Studio
		if result := g.build(); len(result.Diagnostics) > 0 {
			t.Error(result.Diagnostics.Text())
		}
	}
}

func TestLongChainOfRefs(t *testing.T) {
	chain := []Object{Asset(0, "prop", Object{}, GUID(5000))}
	for n := 1; n <= 5000; n++ {
		chain = append(chain, Asset(n, "prop", Object{}, GUID(n-1)))
	}
	if diagnostics := newGame(t, Files{"assets/a.pack.json": Pack(chain...)}).fails("4985 more"); len(diagnostics) != 1 {
		t.Errorf("got %d diagnostics", len(diagnostics))
	}
}

func TestRootsAndOutput(t *testing.T) {
	g := newGame(t, starter())
	Check(os.Symlink(g.path("assets"), g.path("link")))
	for _, c := range []struct {
		root, out string
		want      pack.Code
	}{
		{"asets", "dist", diag.RootMissing},
		{"assets", "assets/out", diag.OutputInRoot},
		{"assets", "link/out", diag.OutputInRoot},
		{"assets/art", ".", diag.OutputInRoot},
		{".", "public", diag.OutputInRoot},
		{".", "dist", ""},
	} {
		g.Roots, g.Out = []string{c.root}, g.path(c.out)
		_, err := cook.Build(context.Background(), g.Options)
		if fault, _ := errors.AsType[*pack.Diagnostic](err); (err == nil) != (c.want == "") ||
			err != nil && fault.Code != c.want {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestWhatTheScanFinds(t *testing.T) {
	files := Files{"assets/x.wgsl.meta.json": Sidecar(9, "shader", "shader", nil), "assets/._a.pack.json": "\x00\x05"}
	for i, name := range []string{
		"a.pack.json", "B.PACK.JSON", ".hidden/c.pack.json", "__tests__/d.pack.json", "node_modules/e.pack.json",
		"dist/f.pack.json",
	} {
		files["assets/"+name] = Pack(Asset(i, "prop", Object{}))
	}
	files["loose/s.wav"] = Sound("x")
	files["loose/s.wav.meta.json"] = Sidecar(8, "audio", "audio", nil)
	files["loose/other.pack.json"] = "{"
	eachTarget(t, files, func(g *game) {
		g.Roots = []string{"assets", "assets/a.pack.json", filepath.Join(g.Project, "assets/dist"), "loose/s.wav"}
		want := []string{".hidden/c.pack.json", "B.PACK.JSON", "a.pack.json", "dist/f.pack.json", "loose/s.wav"}
		if g.Target == pack.Studio {
			want = slices.Insert(want, 2, "__tests__/d.pack.json")
		}
		var got []string
		for _, entry := range g.cooks(len(want)).Entries {
			got = append(got, strings.TrimPrefix(entry.Source.SourcePath, "assets/"))
		}
		if fmt.Sprint(got) != fmt.Sprint(want) {
			g.t.Errorf("got %v, want %v", got, want)
		}
		Check(os.Symlink("../loose", g.path("assets/linked")))
		if text := g.build().Diagnostics.Text(); !strings.Contains(text, "assets/linked: warning") {
			g.t.Errorf("a link to a folder should be pointed out, got %q", text)
		}
	})
}
