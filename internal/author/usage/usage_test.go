package usage_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/author/sidecar"
	"github.com/packcook/packcook/internal/author/usage"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

type project struct{ cook.Options }

func newProject(t *testing.T, assets Files) project {
	p := project{Options: cook.Options{Project: t.TempDir(), Producers: standard.Producers()}}
	assets.Write(p.assets())
	return p
}

func (p project) assets() string { return filepath.Join(p.Project, "assets") }

// start is a usage.Starter for a project that has no plugins.
func (p project) start(context.Context) (cook.Options, func(), error) {
	return p.Options, func() {}, nil
}

func (p project) importAll(compress bool) ([]sidecar.Change, pack.Diagnostics) {
	changes, diagnostics, err := sidecar.Import(context.Background(), sidecar.Options{
		Project:  p.Options,
		Paths:    []string{p.assets()},
		Compress: compress,
		FindBindings: func(ctx context.Context) (map[pack.GUID][]usage.Binding, error) {
			return usage.FindBindings(ctx, p.Options, p.start)
		},
	})
	Check(err)
	return changes, diagnostics
}

func (p project) build() pack.Diagnostics {
	return Must(cook.Build(context.Background(), p.Options)).Diagnostics
}

func (p project) settings(source string) any {
	var document Object
	Check(json.Unmarshal([]byte(Read(p.assets(), false)[source+".meta.json"]), &document))
	return document["importSettings"]
}

func asPNG(picture image.Image) string {
	var file bytes.Buffer
	Check(png.Encode(&file, picture))
	return file.String()
}

// withImage adds a.png, which has alpha and the first GUID.
func withImage(files Files, settings Object) Files {
	files["a.png"] = asPNG(CutOut(16, 16, 1))
	files["a.png.meta.json"] = Sidecar(1, "image", "texture", Object{"importSettings": settings})
	return files
}

// material binds the first GUID in one slot. If blends is set, its pass does.
func material(n int, slot string, blends bool, cutoff float64) Object {
	pass := Object{"name": "Forward", "program": Object{"module": "forgeax::default-standard-pbr"}}
	if blends {
		pass["renderState"] = Object{"blend": Object{}}
	}
	values := Object{slot: Object{"texture": 0}, "alphaCutoff": cutoff}
	return Asset(n, "material", Object{"passes": []Object{pass}, "values": values}, GUID(1))
}

func TestANewSidecarNamesTheGuessAndImportSaysSo(t *testing.T) {
	p := newProject(t, Files{"wall.png": asPNG(NormalMap(64, 64, 1))})
	changes, _ := p.importAll(false)
	if chosen := changes[0].Texture; chosen == nil || chosen.Use != "normal" || chosen.Reason == "" {
		t.Errorf("import says %+v", chosen)
	}
	if got := p.settings("wall.png"); !Near(got, Object{"use": "normal", "colorSpace": "linear"}, 0) {
		t.Errorf("got %v", got)
	}
}

func TestMaterialsCorrectASidecar(t *testing.T) {
	colour := Object{"use": "color", "colorSpace": "srgb"}
	normals := Object{"use": "normal", "colorSpace": "linear"}
	opaque := material(2, "baseColorTexture", false, 0)
	blended := material(3, "baseColorTexture", true, 0)
	masked := material(4, "baseColorTexture", false, 0.25)
	bumpy := material(5, "normalTexture", false, 0)
	occluded := material(6, "occlusionTexture", false, 0)
	for name, c := range map[string]struct {
		before    Object
		materials []Object
		after     Object // It is nil if the sidecar must stay as it is.
	}{
		"a normal map":       {colour, []Object{bumpy}, normals},
		"two data slots":     {normals, []Object{bumpy, occluded}, Object{"use": "data"}},
		"a wrong guess":      {normals, []Object{blended}, colour},
		"an alpha test":      {colour, []Object{masked, opaque}, Object{"use": "cutout", "alphaCutoff": 0.25}},
		"alpha unused":       {colour, []Object{opaque}, Object{"use": "color", "opaque": true}},
		"alpha used again":   {Object{"use": "color", "opaque": true}, []Object{blended}, Object{"opaque": false}},
		"a blend and a test": {colour, []Object{masked, blended}, nil},
		"old colour":         {Object{"colorSpace": "srgb"}, []Object{masked}, nil},
		"old data":           {Object{}, []Object{bumpy}, nil},
	} {
		p := newProject(t, withImage(Files{"m.pack.json": Pack(c.materials...)}, c.before))
		changes, _ := p.importAll(false)
		isUpdated := changes[0].Status == sidecar.Updated
		if isUpdated != (c.after != nil) || isUpdated && !Near(p.settings("a.png"), c.after, 0) {
			t.Errorf("%s: %s, to %v", name, changes[0].Status, p.settings("a.png"))
		}
		if again, _ := p.importAll(false); again[0].Status != sidecar.Unchanged {
			t.Errorf("%s: a second import changes it again, to %v", name, p.settings("a.png"))
		}
	}
}

func TestImportAndBuildShareTheCooksOfMaterials(t *testing.T) {
	files := Files{"m.pack.json": Pack(material(2, "normalTexture", false, 0))}
	p := newProject(t, withImage(files, Object{"use": "color"}))
	p.BuildCacheRoot = t.TempDir()
	p.importAll(false)
	if result := Must(cook.Build(context.Background(), p.Options)); result.Cached != 1 {
		t.Errorf("the build took %d declarations from the cache", result.Cached)
	}
	if bindings := Must(usage.FindBindings(t.Context(), p.Options, p.start)); len(bindings) != 1 {
		t.Errorf("the cache gives the bindings %v", bindings)
	}
}

func TestNoPluginStartsWhereThereCanBeNoMaterial(t *testing.T) {
	p := newProject(t, withImage(Files{}, Object{}))
	refuse := func(context.Context) (cook.Options, func(), error) { return p.Options, nil, errors.New("started") }
	if _, err := usage.FindBindings(t.Context(), p.Options, refuse); err != nil {
		t.Error(err)
	}
}

func TestColourInADataSlotIsAnErrorThatImportRepairs(t *testing.T) {
	script := `import { definePack, definePackageId } from '@forgeax/engine/pack/source';
import { ok } from '@forgeax/engine/types';
export default definePack({ schemaVersion: '2.0.0', packageId: definePackageId('` + GUID(9) + `'),
  async build({ readByGuid }) {
    await readByGuid('` + GUID(1) + `');
    const passes = [{ name: 'Forward', program: { module: 'forgeax::default-standard-pbr' } }];
    return ok({ wall: { kind: 'material', passes, values: { normalTexture: { texture: '` + GUID(1) + `' } } } });
  } });`
	for name, text := range map[string]string{
		"m.pack.json": Pack(material(2, "metallicRoughnessTexture", false, 0)),
		"m.pack.ts":   script,
	} {
		p := newProject(t, withImage(Files{name: text}, Object{"colorSpace": "srgb"}))
		if said := p.build(); !said.Blocked() || !strings.Contains(said.Text(), "packcook import assets/a.png") {
			t.Errorf("%s, before: %s", name, said.Text())
		}
		p.importAll(false)
		if said := p.build(); len(said) > 0 {
			t.Errorf("%s, after: %s", name, said.Text())
		}
	}
}

func TestAnImageBoundAsBothIsLeftAloneWithAHint(t *testing.T) {
	both := Pack(material(2, "baseColorTexture", true, 0), material(3, "occlusionTexture", false, 0))
	p := newProject(t, withImage(Files{"m.pack.json": both}, Object{"colorSpace": "srgb"}))
	changes, said := p.importAll(false)
	if changes[0].Status != sidecar.Unchanged || !strings.Contains(said.Text(), "copy the image") {
		t.Errorf("%s, and %s", changes[0].Status, said.Text())
	}
}

func TestImportCompressesImagesAndModelsByUse(t *testing.T) {
	m := NewModel()
	for _, name := range []string{"colour", "bumps"} {
		m.Add("textures", Object{"source": m.Add("images", Object{"uri": name + ".png"})})
	}
	primitive := m.Quad()
	slots := Object{"emissiveTexture": Object{"index": 0}, "normalTexture": Object{"index": 1}}
	primitive["material"] = m.Add("materials", slots)
	m.Show(primitive)
	p := newProject(t, Files{
		"m.glb":      m.GLB(),
		"colour.png": asPNG(Photo(128, 128, 1)),
		"bumps.png":  asPNG(NormalMap(96, 96, 2)),
		"alone.png":  asPNG(NormalMap(64, 64, 3)),
	})
	p.importAll(true)
	if said := p.build(); len(said) > 0 {
		t.Fatal(said.Text())
	}
	var got []string
	for _, asset := range Load(t, filepath.Join(p.Project, "dist")) {
		if asset.Row["kind"] == "texture" {
			payload := At(asset.Entry, "payload")
			encoding := At(payload, "autoCompression", "encoding")
			got = append(got, fmt.Sprintf("%v %v %v", At(payload, "width"), At(payload, "colorSpace"), encoding))
		}
	}
	slices.Sort(got)
	if !slices.Equal(got, []string{"128 srgb etc1s", "64 linear uastc", "96 linear uastc"}) {
		t.Errorf("got %q", got)
	}
}
