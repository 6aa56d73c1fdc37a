package sidecar_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/author/sidecar"
	"github.com/packcook/packcook/internal/format/diag"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

func TestRefreshKeepsWhatWasTyped(t *testing.T) {
	typed := `{
  // Tuned by the art team.
  "schemaVersion": "1.0.0", "kind": "external-asset-package", "importer": "gltf",
  "importSettings": {"mine": 1.50},
  "sourceOverrides": {"body": {}},
  "subAssets": [
    {"guid": "` + GUID(1) + `", "kind": "mesh", "sourceIndex": 0, "sourceKey": "body", "name": "Hero"},
    {"guid": "` + GUID(2) + `", "kind": "scene", "sourceIndex": 0}]}`
	p := newProject(t, Files{"m.glb": model("B=b"), "m.glb.meta.json": strings.ReplaceAll(typed, "\n", "\r\n")})
	Check(os.Chmod(p.path("m.glb.meta.json"), 0o640))
	p.run("m.glb.meta.json")

	text := p.text("m.glb.meta.json")
	expectMentions(t, text, "{\r\n  // Tuned by the art team.\r\n", `"mine": 1.50},`, `{"mesh:B": {}}`)
	expectMentions(t, text, GUID(1), GUID(2), `"name": "Hero"`, `"sourceKey": "scene"`)
	if strings.Count(text, "\n") != strings.Count(text, "\r\n") {
		t.Error("the line ends are mixed")
	}
	if mode := Must(os.Stat(p.path("m.glb.meta.json"))).Mode(); mode != 0o640 || len(p.files()) != 2 {
		t.Errorf("the mode is %v, or a file was left behind", mode)
	}
	p.builds()
}

func TestWhichSourcesGetASidecar(t *testing.T) {
	m := NewModel()
	m.Add("images", Object{"uri": "maps/skin.png"})
	p := newProject(t, Files{
		"m.gltf":              m.GLTF(""),
		"maps/skin.png":       PNG(1, 1),
		"A.PNG":               PNG(1, 1),
		"s.wav":               Sound("s"),
		"notes.txt":           "",
		"../raw/far.wav":      Sound("far"),
		"far.meta.json":       Sidecar(1, "audio", "audio", Object{"source": "../raw/far.wav"}),
		"own.png":             PNG(1, 1),
		"own.png.meta.json":   Sidecar(2, "mine", "thing", nil),
		"moved.png":           PNG(1, 1),
		"moved.png.meta.json": Sidecar(3, "image", "texture", Object{"source": "old.png"}),
	})
	before := p.files()
	if _, diagnostics := p.run(".", "../raw/far.wav"); len(diagnostics) > 0 {
		t.Fatal(diagnostics.Text())
	}
	want := []string{"A.PNG.meta.json", "m.gltf.meta.json", "moved.png.meta.json", "s.wav.meta.json"}
	if got := p.files().Differences(before); !slices.Equal(got, want) {
		t.Errorf("it wrote %q", got)
	}
	expectMentions(t, p.text("moved.png.meta.json"), `"source": "moved.png"`)
	if changes, _ := p.run("maps/skin.png"); changes[0].Status != sidecar.Created {
		t.Error("an image that is named should get a sidecar")
	}
}

func TestFaultsLoseNothing(t *testing.T) {
	p := newProject(t, Files{
		"a.png":           PNG(1, 1),
		"a.png.meta.json": "<<<<<<< HEAD\n",
		"b.glb":           "broken",
		"b.glb.meta.json": Sidecar(1, "gltf", "mesh", nil),
		"c.xyz":           "",
		"d.png":           PNG(1, 1),
		"d.png.meta.json": Sidecar(2, "image", "texture", Object{"source": "../../e.png"}),
		"../../e.png":     PNG(1, 1),
		"good.wav":        Sound("good"),
	})
	before := p.files()
	changes, diagnostics := p.run(".", "c.xyz")
	expectMentions(t, diagnostics.Text(), "a.png.meta.json:1:1", "b.glb: error", "c.xyz: error", "d.png.meta.json:")
	if got := p.files().Differences(before); !slices.Equal(got, []string{"good.wav.meta.json"}) || len(changes) != 1 {
		t.Errorf("it wrote %q, and reported %+v", got, changes)
	}
}

func TestOnlyWhatWasWrittenIsReported(t *testing.T) {
	p := imported(t, Files{"m.glb": model("A=a", "B=b")})
	p.write(Files{"m.glb": model("A=a"), "new.png": PNG(1, 1)})
	before := p.files()
	Inject(p.assets, FullDisk, 0, nil, func() {
		changes, diagnostics := p.run()
		isOther := func(d *pack.Diagnostic) bool { return d.Code != diag.SidecarWrite }
		if len(changes) > 0 || len(diagnostics) != 2 || slices.ContainsFunc(diagnostics, isOther) {
			t.Errorf("it reported %+v\n%s", changes, diagnostics.Text())
		}
	})
	Same(t, "the project", p.files(), before)
}

func TestArtThatCannotBeTakenIsNamed(t *testing.T) {
	p := newProject(t, Files{
		"castle.blend": "", "wall.DDS": "", "notes.md": "",
		"hero.xcf": "", "hero.png": PNG(1, 1),
		"plugins.fbx": "", "plugins.fbx.meta.json": Sidecar(1, "mine", "thing", nil),
	})
	_, diagnostics := p.imports()
	text := diagnostics.Text()
	expectMentions(t, text, "castle.blend: warning", "Blender", `magick "wall.DDS" "wall.png"`, "hero.xcf: info")
	if len(diagnostics) != 3 {
		t.Errorf("it said\n%s", text)
	}
	_, diagnostics = p.run("castle.blend")
	expectMentions(t, diagnostics.Text(), "castle.blend: error", "Blender")
}

func TestAFolderWithNoArtIsAWarning(t *testing.T) {
	_, diagnostics := newProject(t, Files{"notes.md": ""}).imports()
	expectMentions(t, diagnostics.Text(), "warning", string(diag.RootEmpty))
	if _, diagnostics := newProject(t, Files{"a.pack.json": Pack()}).imports(); len(diagnostics) > 0 {
		t.Errorf("a folder of Packs is not empty:\n%s", diagnostics.Text())
	}
}

func TestCompressSetsOnlyAModeThatIsMissing(t *testing.T) {
	const auto = `"compressionMode": "auto"`
	withSettings := func(settings string) string {
		subAssets := `"subAssets": [{"guid": "` + GUID(1) + `", "kind": "texture", "sourceIndex": 0}]`
		if settings == "" {
			return `{"importer": "image",` + subAssets + `}`
		}
		return `{"importer": "image","importSettings": ` + settings + `,` + subAssets + `}`
	}
	for before, after := range map[string]string{
		"{\n\t// why\n\t\"mipmap\": true\n}":  "{\n\t// why\n\t" + auto + ",\n\t\"mipmap\": true\n}",
		`{}`:                                  `{ ` + auto + ` }`,
		``:                                    `{ ` + auto + ` }`,
		`{"a": 1, "compressionMode": null}`:   `{"a": 1, ` + auto + `}`,
		`{"a": 1, "CompressionMode": "none"}`: `{"a": 1, "CompressionMode": "none"}`,
	} {
		p := newProject(t, Files{
			"a.png":           PNG(4, 1),
			"a.png.meta.json": withSettings(before),
			"sky.hdr":         "#?RADIANCE\n\n-Y 1 +X 1\n\x80\x80\x80\x81",
			"m.glb":           model("A=a"),
		})
		p.Compress = true
		p.imports()
		if got := p.text("a.png.meta.json"); got != withSettings(after) {
			t.Errorf("got %s\nwant %s", got, withSettings(after))
		}
		if others := p.text("sky.hdr.meta.json") + p.text("m.glb.meta.json"); strings.Contains(others, auto) {
			t.Errorf("a source with no texture got a mode: %s", others)
		}
	}
}
