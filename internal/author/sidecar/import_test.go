package sidecar_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/author/sidecar"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

func run(dir string, files Files, paths ...string) ([]sidecar.Change, pack.Diagnostics) {
	files.Write(dir)
	options := sidecar.Options{Project: config.Options{Project: dir, Producers: standard.Producers()}}
	for _, name := range paths {
		options.Paths = append(options.Paths, filepath.Join(dir, name))
	}
	changes, diagnostics, err := sidecar.Import(context.Background(), options)
	Check(err)
	return changes, diagnostics
}

// model has a mesh for each "mesh name/node name".
func model(meshes ...string) Files {
	m := NewModel()
	for i, names := range meshes {
		mesh, node, _ := strings.Cut(names, "/")
		m.Show(m.Quad())["name"] = node
		m.Get("meshes", i)["name"] = mesh
	}
	return Files{"m.glb": m.GLB()}
}

func meshGUIDs(dir string) (guids []string) {
	var text struct{ SubAssets []struct{ GUID, Kind string } }
	Check(json.Unmarshal(Must(os.ReadFile(filepath.Join(dir, "m.glb.meta.json"))), &text))
	for _, s := range text.SubAssets {
		if s.Kind == "mesh" {
			guids = append(guids, s.GUID)
		}
	}
	return guids
}

func TestGUIDsFollowTheirObjects(t *testing.T) {
	for name, c := range map[string]struct {
		before, after    []string
		from             []int // for each mesh after, the one before whose GUID it has, or -1
		renamed, dropped int
	}{
		"reordered":            {[]string{"A", "B", "C"}, []string{"C", "A", "B"}, []int{2, 0, 1}, 0, 0},
		"one put in front":     {[]string{"A", "B"}, []string{"N", "A", "B"}, []int{-1, 0, 1}, 0, 0},
		"one renamed":          {[]string{"A", "B"}, []string{"A", "Z"}, []int{0, 1}, 1, 0},
		"two renamed":          {[]string{"A", "B"}, []string{"Y", "Z"}, []int{-1, -1}, 0, 2},
		"one gone, one added":  {[]string{"A", "B"}, []string{"B", "N"}, []int{1, -1}, 0, 1},
		"unnamed, reordered":   {[]string{"/Left", "/Right"}, []string{"/Right", "/Left"}, []int{1, 0}, 0, 0},
		"a namesake appears":   {[]string{"A/One"}, []string{"A/One", "A/Two"}, []int{0, -1}, 1, 0},
		"a namesake goes":      {[]string{"A/One", "A/Two"}, []string{"A/Two"}, []int{1}, 1, 1},
		"keys that look alike": {[]string{"A", "A", "A#2"}, []string{"A#2", "A", "A"}, []int{2, 0, 1}, 0, 0},
	} {
		dir := t.TempDir()
		run(dir, model(c.before...), "m.glb")
		before := meshGUIDs(dir)
		changes, warnings := run(dir, model(c.after...), "m.glb")
		var from []int
		for _, guid := range meshGUIDs(dir) {
			from = append(from, slices.Index(before, guid))
		}
		if !slices.Equal(from, c.from) || len(changes[0].Renamed) != c.renamed || len(warnings) != c.dropped ||
			warnings.Blocked() {
			t.Errorf("%s: GUIDs came from %v, with %+v\n%s", name, from, changes, warnings.Text())
		}
		if again, _ := run(dir, nil, "."); again[0].Status != sidecar.Unchanged {
			t.Errorf("%s: a second import changed it", name)
		}
	}
}

func TestRefreshKeepsWhatWasTyped(t *testing.T) {
	dir := t.TempDir()
	const head = "{\r\n  // Tuned by the art team.\r\n" +
		"  \"schemaVersion\": \"1.0.0\", \"kind\": \"external-asset-package\", \"importer\": \"gltf\",\r\n" +
		"  \"importSettings\": {\"mine\": 1.50},\r\n"
	run(dir, Files{"m.glb.meta.json": head + `"sourceOverrides": {"mesh:A": {}}, "subAssets": [` +
		`{"guid": "` + GUID(1) + `", "kind": "mesh", "sourceIndex": 0, "sourceKey": "mesh:A", "name": "Hero"}, {"guid": "` + GUID(2) + `", "kind": "scene", "sourceIndex": 0}]}`})
	Check(os.Chmod(filepath.Join(dir, "m.glb.meta.json"), 0o640))
	run(dir, model("B"), "m.glb.meta.json")
	text := Read(dir, true)["m.glb.meta.json"]
	for _, want := range []string{head, `{"mesh:B": {}}`, GUID(1), GUID(2), `"name": "Hero"`, `"sourceKey": "scene"`} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in\n%s", want, text)
		}
	}
	if info := Must(os.Stat(filepath.Join(dir, "m.glb.meta.json"))); info.Mode() != 0o640 || len(Read(dir, true)) != 2 {
		t.Errorf("the mode is %v, or a file was left behind", info.Mode())
	}
}

func TestWhichSourcesGetASidecar(t *testing.T) {
	dir, m := t.TempDir(), NewModel()
	m.Add("images", Object{"uri": "maps/skin.png"})
	files := Files{
		"assets/m.gltf": m.GLTF(
			"",
		), "assets/maps/skin.png": PNG(1, 1), "assets/A.PNG": PNG(1, 1), "assets/s.ogg": Sound("s"), "assets/notes.txt": "",
		"raw/far.wav": Sound("x"), "assets/far.meta.json": Sidecar(1, "audio", "audio", Object{"source": "../raw/far.wav"}),
		"assets/own.png": PNG(1, 1), "assets/own.png.meta.json": Sidecar(2, "mine", "thing", nil),
		"assets/moved.png": PNG(
			1,
			1,
		), "assets/moved.png.meta.json": Sidecar(3, "image", "texture", Object{"source": "old.png"}),
	}
	if _, diagnostics := run(dir, files, "assets", "raw/far.wav"); len(diagnostics) > 0 {
		t.Fatal(diagnostics.Text())
	}
	want := []string{
		"assets/A.PNG.meta.json",
		"assets/m.gltf.meta.json",
		"assets/moved.png.meta.json",
		"assets/s.ogg.meta.json",
	}
	if got := Read(dir, true).Differences(files); !slices.Equal(got, want) ||
		!strings.Contains(Read(dir, true)[want[2]], `"source": "moved.png"`) {
		t.Errorf("wrote %q", got)
	}
	if changes, _ := run(dir, nil, "assets/maps/skin.png"); changes[0].Status != sidecar.Created {
		t.Error("an image that is named should get a sidecar")
	}
}

func TestFaultsLoseNothing(t *testing.T) {
	dir := t.TempDir()
	files := Files{
		"a.png": PNG(
			1,
			1,
		), "a.png.meta.json": "<<<<<<< HEAD\n", "b.glb": "broken", "b.glb.meta.json": Sidecar(1, "gltf", "mesh", nil),
		"c.fbx": "", "d.png": PNG(1, 1), "d.png.meta.json": Sidecar(2, "image", "texture", Object{"source": "../e.png"}), "../e.png": PNG(1, 1), "good.wav": Sound("x"),
	}
	_, diagnostics := run(dir, files, ".", "c.fbx")
	for _, want := range []string{"a.png.meta.json:1:1", "b.glb: error", "c.fbx: error", "d.png.meta.json:"} {
		if !strings.Contains(diagnostics.Text(), want) {
			t.Errorf("%q is not in\n%s", want, diagnostics.Text())
		}
	}
	if got := Read(dir, true).Differences(files); !slices.Equal(got, []string{"../e.png", "good.wav.meta.json"}) {
		t.Errorf("wrote %q", got)
	}
}

func TestCompressSetsOnlyAModeThatIsMissing(t *testing.T) {
	const auto = `"compressionMode": "auto"`
	subAssets := `"subAssets": [{"guid": "` + GUID(1) + `", "kind": "texture", "sourceIndex": 0}]`
	for before, after := range map[string]string{
		"\"importSettings\": {\n\t// why\n\t\"mipmap\": true\n},": "\"importSettings\": {\n\t// why\n\t" + auto + ",\n\t\"mipmap\": true\n},",
		`"importSettings": {},`:                                   `"importSettings": { ` + auto + ` },`,
		``:                                                        `"importSettings": { ` + auto + ` },`,
		`"importSettings": {"a": 1, "compressionMode": null},`:   `"importSettings": {"a": 1, ` + auto + `},`,
		`"importSettings": {"a": 1, "CompressionMode": "none"},`: `"importSettings": {"a": 1, "CompressionMode": "none"},`,
	} {
		dir, text := t.TempDir(), func(settings string) string { return `{"importer": "image",` + settings + subAssets + `}` }
		Files{
			"a.png":           PNG(4, 1),
			"a.png.meta.json": text(before),
			"sky.hdr":         "#?RADIANCE\n\n-Y 1 +X 1\n\x80\x80\x80\x81",
			"m.glb":           model("A/a")["m.glb"],
		}.Write(
			dir,
		)
		options := sidecar.Options{
			Project:  config.Options{Project: dir, Producers: standard.Producers()},
			Paths:    []string{dir},
			Compress: true,
		}
		for range 2 {
			_, diagnostics, err := sidecar.Import(context.Background(), options)
			files := Read(dir, false)
			if got := files["a.png.meta.json"]; err != nil || len(diagnostics) > 0 || got != text(after) {
				t.Errorf("got %s\nwant %s\n%v %s", got, text(after), err, diagnostics.Text())
			}
			if others := files["sky.hdr.meta.json"] + files["m.glb.meta.json"]; strings.Contains(others, auto) {
				t.Errorf("a source with no texture got a mode: %s", others)
			}
		}
	}
}
