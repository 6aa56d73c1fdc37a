package stage_test

import (
	"context"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/internal/release/preview"
	"github.com/packcook/packcook/internal/release/raster"
	"github.com/packcook/packcook/internal/release/stage"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/internal/testkit/gallery"
	"github.com/packcook/packcook/pack"
)

// banner is the number of the first asset of the model that every project has.
const banner = 20

type built struct{ *release.Release }

func build(t testing.TB, files Files, options cook.Options) built {
	options.Project = t.TempDir()
	options.Out = filepath.Join(options.Project, "dist")
	options.Producers = standard.Producers()
	gallery.Files(gallery.Banner("assets/banner.glb", banner), files).Write(options.Project)
	if result := Must(cook.Build(context.Background(), options)); result.Diagnostics.Blocked() {
		t.Fatal(result.Diagnostics.Text())
	}
	return built{Release: Must(release.Open(context.Background(), options.Out))}
}

func (b built) asset(n int) *release.Asset { return b.Lookup(pack.MustGUID(GUID(n))) }

func (b built) stage(n int) *stage.Stage {
	textures := new(preview.TextureCache).Within(b.Release, 256)
	return stage.Build(b.Release, b.asset(n), stage.Options{Textures: textures, MaxTriangles: 5000})
}

// front looks along −Z.
var front = stage.Shot{Size: image.Pt(200, 200), Orbit: raster.Orbit{Zoom: 1}}

// seen names the colours at some points, which are given in units from the middle of a stage's bounds. A colour is the
// letters of its strong channels, and "-" is nothing.
func seen(s *stage.Stage, shot stage.Shot, points ...[2]float64) string {
	picture := s.Draw(shot)
	perUnit := 97 * shot.Orbit.Zoom / float64(s.Bounds.Radius)
	var names []string
	for _, point := range points {
		pixel := picture.NRGBAAt(100+int(perUnit*point[0]), 100-int(perUnit*point[1]))
		name := ""
		for channel, value := range []byte{pixel.R, pixel.G, pixel.B} {
			if value > 110 {
				name += "rgb"[channel:][:1]
			}
		}
		if pixel.A == 0 {
			name = "-"
		}
		names = append(names, name)
	}
	return strings.Join(names, " ")
}

var quarters = [][2]float64{{-0.25, 0.25}, {0.25, 0.25}, {-0.25, -0.25}, {0.25, -0.25}}

const upright = "r g b rg"

func TestAModelIsDrawnUprightAndMovesInEveryShippedForm(t *testing.T) {
	forms := []cook.Options{
		{Target: pack.Current},
		{Target: pack.Studio},
		{Target: pack.Current, Profile: "web"},
		{Target: pack.Studio, Profile: "web"},
		{Target: pack.Current, Profile: "web", LoaderFeatures: pack.ClipSamples | pack.Zstd | pack.IndexTables},
	}
	for _, options := range forms {
		b := build(t, nil, options)
		form := fmt.Sprint(options.Target, options.Profile, options.LoaderFeatures)
		for _, n := range []int{gallery.BannerScene, gallery.BannerMesh} {
			s := b.stage(banner + n)
			if got := seen(s, front, quarters...); got != upright || s.Triangles != 2 || len(s.Gaps) > 0 {
				t.Errorf("%s: asset %d shows %q, in %d triangles; %q", form, n, got, s.Triangles, s.Gaps)
			}
		}
		s := b.stage(banner + gallery.BannerScene)
		behind := front
		behind.Orbit.Yaw = 180
		if got := seen(s, behind, quarters[0]); got != "-" {
			t.Errorf("%s: its back shows %q", form, got)
		}
		// Halfway through, the top has moved by half a unit.
		waving := front
		waving.Clip = Must(stage.ReadClip(b.Release, b.asset(banner+gallery.BannerClip)))
		waving.Seconds = 0.5
		got := seen(s, waving, [2]float64{-0.25, 0.4}, [2]float64{0.25, 0.4}, [2]float64{0.65, 0.4}, [2]float64{-0.25, -0.4})
		if got != "- r g b" || !s.Moves(waving.Clip) || b.stage(banner+gallery.BannerMesh).Moves(waving.Clip) {
			t.Errorf("%s: waving, it shows %q", form, got)
		}
	}
}

func place(x, scaleX float64) Object {
	return Object{"Transform": Object{"pos": []float64{x, 0, 0}, "scale": []float64{scaleX, 1, 1}}}
}

func TestNestedScenesHaveTheirOwnPlacesJointsAndOverrides(t *testing.T) {
	// The second banner's foot, which is the first node, is moved back by a unit.
	moved := Object{"pos": []float64{-1, 0, 0}}
	keyed := Object{"entities": Object{
		"a": Object{"components": place(0, 1), "instance": Object{"source": 0}},
		"b": Object{"components": place(3, 1), "instance": Object{"source": 0, "overrides": []Object{
			{"target": []string{"node-0"}, "components": Object{"Transform": moved}},
		}}},
	}}
	listed := Object{"entities": []Object{}, "mounts": []Object{
		{"localId": 0, "source": 0, "memberFirst": 2, "memberCount": 3, "components": place(0, 1)},
		{"localId": 1, "source": 0, "memberFirst": 5, "memberCount": 3, "components": place(3, 1), "overrides": []Object{
			{"localId": 5, "comp": "Transform", "field": "pos", "value": moved["pos"]},
		}},
	}}
	for target, payload := range map[pack.Target]Object{pack.Current: keyed, pack.Studio: listed} {
		level := Pack(Asset(1, "scene", payload, GUID(banner+gallery.BannerScene)))
		s := build(t, Files{"assets/level.pack.json": level}, cook.Options{Target: target}).stage(1)
		got := seen(s, front, [2]float64{-1.25, 0.25}, [2]float64{0, 0}, [2]float64{1.25, -0.25})
		if got != "r - rg" || s.Size != [3]float32{3, 1, 0} {
			t.Errorf("%s: it shows %q, and is %v large; %q", target, got, s.Size, s.Gaps)
		}
	}
}

// quads returns a level of the engine's own quads, each with a material of the level's Pack.
func quads(materials []Object, components ...Object) Files {
	const quad = "339338aa-a338-581c-9fc5-744267ef8a51"
	entities := Object{}
	refs := []string{quad}
	for i, own := range components {
		own["MeshFilter"] = Object{"assetHandle": 0}
		own["MeshRenderer"] = Object{"materials": []int{len(refs)}}
		entities[fmt.Sprint(i)] = Object{"components": own}
		refs = append(refs, materials[i]["guid"].(string))
	}
	level := Asset(1, "scene", Object{"entities": entities}, refs...)
	return Files{"assets/l.pack.json": Pack(append(materials, level)...)}
}

func TestMaterials(t *testing.T) {
	texture := GUID(banner + gallery.BannerTexture)
	textured := func(binding Object) Object { return Material(2, Object{"baseColorTexture": binding}, texture) }
	shifted := Object{"texture": 0, "coordinates": Object{"transform": Object{"offset": []float64{0.5, 0}}}}
	tint := func(n int, color ...float64) Object { return Material(n, Object{"baseColor": color}) }
	glass := tint(2, 0, 0, 1, 0.5)
	At(glass, "payload", "passes").([]Object)[0]["renderState"] = Object{"blend": Object{}}
	child := Asset(3, "material", Object{"parent": 0, "values": Object{"baseColor": []int{1, 0, 0, 1}}}, GUID(2))
	behind := func() Object { return Object{"Transform": Object{"pos": []float64{0, 0, -0.01}}} }
	plain := Object{"texture": 0}
	for name, c := range map[string]struct {
		files Files
		want  string
	}{
		"a builtin quad":    {quads([]Object{textured(plain)}, place(0, 1)), upright},
		"a mirrored node":   {quads([]Object{textured(plain)}, place(0, -1)), "g r rg b"},
		"moved coordinates": {quads([]Object{textured(shifted)}, place(0, 1)), "g r rg b"},
		"a child's tint":    {quads([]Object{child, textured(plain)}, place(0, 1)), "r   r"},
		"the nearer":        {quads([]Object{tint(2, 1, 0, 0, 1), tint(3, 0, 1, 0, 1)}, place(0, 1), behind()), "r r r r"},
		"glass":             {quads([]Object{glass, tint(3, 1, 0, 0, 1)}, place(0, 1), behind()), "rb rb rb rb"},
		"a cut-off": {
			quads([]Object{Material(2, Object{"baseColor": []float64{1, 1, 1, 0.2}, "alphaCutoff": 0.5})}, place(0, 1)),
			"- - - -",
		},
	} {
		if got := seen(build(t, c.files, cook.Options{}).stage(1), front, quarters...); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestScenesThatMultiplyAreCutShort(t *testing.T) {
	var levels []Object
	nested := banner + gallery.BannerScene
	for n := 100; n < 140; n++ {
		twice := Object{"components": Object{}, "instance": Object{"source": 0}}
		levels = append(levels, Asset(n, "scene", Object{"entities": Object{"a": twice, "b": twice}}, GUID(nested)))
		nested = n
	}
	b := build(t, Files{"assets/levels.pack.json": Pack(levels...)}, cook.Options{})
	if s := b.stage(111); s.Triangles != 5000 || !strings.Contains(s.Gaps[0], "triangles are left out") {
		t.Errorf("of 4096 banners, %d triangles; %q", s.Triangles, s.Gaps)
	}
	if s := b.stage(nested); !strings.Contains(s.Gaps[0], "entities are left out") {
		t.Errorf("of a trillion banners, %q", s.Gaps)
	}
}

func TestADamagedFileIsAGap(t *testing.T) {
	for _, n := range []int{gallery.BannerMesh, gallery.BannerTexture} {
		b := build(t, nil, cook.Options{})
		Check(os.Truncate(filepath.Join(b.Dir, b.asset(banner + n).Artifacts[0].Name), 40))
		s := b.stage(banner + gallery.BannerScene)
		if got := seen(s, front, quarters...); got == upright || len(s.Gaps) != 1 {
			t.Errorf("with asset %d cut short it shows %q; %q", n, got, s.Gaps)
		}
	}
}

func BenchmarkFrame(b *testing.B) {
	s := build(b, nil, cook.Options{}).stage(banner + gallery.BannerMaterial)
	for b.Loop() {
		s.Draw(stage.Shot{Size: image.Pt(640, 420), Orbit: raster.ThreeQuarters})
	}
}
