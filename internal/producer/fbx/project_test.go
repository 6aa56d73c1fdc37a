package fbx_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/author/sidecar"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

type project struct {
	t *testing.T
	cook.Options
}

func newProject(t *testing.T, files Files) *project {
	dir := t.TempDir()
	files.Write(filepath.Join(dir, "assets"))
	return &project{t: t, Options: cook.Options{Project: dir, Producers: standard.Producers()}}
}

func (p *project) imports() *project {
	p.t.Helper()
	options := sidecar.Options{Project: p.Options, Paths: []string{filepath.Join(p.Project, "assets")}}
	if _, faults, err := sidecar.Import(p.t.Context(), options); err != nil || faults.Blocked() {
		p.t.Fatal(err, faults.Text())
	}
	return p
}

// build returns the assets by their GUIDs, and by their files and keys, as in "m.fbx fbx:scene".
func (p *project) build(target pack.Target) (assets map[string]Loaded, warnings string) {
	p.t.Helper()
	p.Target = target
	result := Must(cook.Build(p.t.Context(), p.Options))
	if result.Diagnostics.Blocked() {
		p.t.Fatal(result.Diagnostics.Text())
	}
	assets = map[string]Loaded{}
	for guid, asset := range Load(p.t, filepath.Join(p.Project, "dist")) {
		key, _ := asset.Row["sourceKey"].(string)
		assets[guid] = asset
		assets[filepath.Base(asset.Row["sourcePath"].(string))+" "+key] = asset
	}
	return assets, result.Diagnostics.Text()
}

func compact(value any) string { return string(Must(json.Marshal(value))) }

func TestAClipFromAnotherFileMovesACharacter(t *testing.T) {
	files := Files{"hero.fbx": binary(character(true, "")), "wave.fbx": binary(character(false, "mixamo.com"))}
	p := newProject(t, files).imports()
	for _, target := range []pack.Target{pack.Current, pack.Studio} {
		assets, _ := p.build(target)
		scene := compact(assets["hero.fbx fbx:scene"].Entry)
		channels := At(assets["wave.fbx fbx:animation-clip:mixamo.com"].Entry, "payload", "channels").([]any)
		expectNear(t, "the hips' keys", At(channels, 0, "sampler", "output"), []float32{0, 0, 0, 0, 2, 0})
		for _, channel := range channels {
			expectMentions(t, scene, `"AnimationTargetId":{"value":"`+At(channel, "targetId").(string))
		}
	}
}

func TestASidecarOfTheEngineKeepsItsGUIDs(t *testing.T) {
	s := character(true, "Wave")
	hat := s.Node("Hat")
	s.Bind(s.Object("Deformer", "", "Skin").In(s.Triangle().In(hat)), hat, [3]float64{}, []int32{0}, []float64{1})
	s.Texture("felt.png").Drives(s.Object("Material", "Felt", "").In(hat), "DiffuseColor")

	// The engine lists no texture, one skin, and no stack without keys.
	keys := []string{"mesh:Body", "mesh:Hat", "material:Felt", "skeleton", "skin", "animation-clip:Wave", "scene"}
	for _, isKeyed := range []bool{true, false} {
		var subAssets []Object
		for i, key := range keys {
			kind, _, _ := strings.Cut(key, ":")
			subAssets = append(subAssets, Object{"guid": GUID(i + 1), "kind": kind, "sourceIndex": 0})
			if isKeyed {
				subAssets[i]["sourceKey"] = "fbx:" + key
			}
		}
		subAssets[1]["sourceIndex"] = 1
		meta := Sidecar(0, "fbx", "", Object{"source": "m.fbx", "subAssets": subAssets})
		p := newProject(t, Files{"m.fbx": binary(s), "m.fbx.meta.json": meta, "felt.png": PNG(2, 1)})

		// Games that were made with the engine's importer scale the model themselves.
		const centimetres = `"pos":[100,0,0]`
		if isKeyed {
			assets, warnings := p.build(pack.Studio)
			expectMentions(t, compact(assets[GUID(len(keys))].Entry)+warnings, centimetres, "convertUnits")
		}

		assets, _ := p.imports().build(pack.Current)
		for i, key := range keys {
			if got := assets[GUID(i+1)].Row["sourceKey"]; got != "fbx:"+key {
				t.Errorf("the GUID of %s is now that of %v", key, got)
			}
		}
		expectMentions(t, compact(assets["m.fbx fbx:scene"].Entry), centimetres)
	}
}

func TestGreyMapsArePackedAndNoPathShips(t *testing.T) {
	s, material := withMaterial()
	s.Header.Add("Creator", "Blender")
	files := Files{}
	for property, texel := range map[string]string{
		"DiffuseColor":       row(10, 20, 30, 255),
		"TransparencyFactor": row(128, 128, 128, 255),
		"ShininessExponent":  row(40, 40, 40, 255),
		"ReflectionFactor":   row(200, 200, 200, 255),
	} {
		s.Texture(`C:\Users\secret\`+property+".PNG").Drives(material, property)
		files["maps/"+property+".png"] = texel
	}
	files["models/m.fbx"] = s.Text()
	p := newProject(t, files).imports()
	assets, warnings := p.build(pack.Studio)
	entry := assets["m.fbx fbx:material:Paint"].Entry
	for slot, want := range map[string][]byte{"baseColor": {10, 20, 30, 128}, "metallicRoughness": {255, 40, 200, 255}} {
		ref := int(At(entry, "payload", "values", slot+"Texture", "texture").(float64))
		if got := assets[At(entry, "refs", ref).(string)].Artifacts["body"]; !slices.Equal(got, want) {
			t.Errorf("%s is %v, want %v\n%s", slot, got, want, warnings)
		}
	}
	for name, content := range Read(p.Project, true) {
		if strings.Contains(content, "secret") && !strings.HasSuffix(name, ".fbx") {
			t.Errorf("%s has the author's path", name)
		}
	}
}

func TestANewSidecarConvertsUnits(t *testing.T) {
	p := newProject(t, Files{"m.fbx": binary(character(true, ""))}).imports()
	var meta Object
	Check(json.Unmarshal([]byte(Read(p.Project, false)["assets/m.fbx.meta.json"]), &meta))
	assets, _ := p.build(pack.Current)
	expectMentions(t, compact(assets["m.fbx fbx:scene"].Entry)+compact(meta), `"pos":[1,0,0]`, `"convertUnits":true`)
	if bounds := At(assets["m.fbx fbx:skeleton"].Entry, "payload", "bounds"); bounds != nil {
		t.Errorf("the skeleton has the bounds %v, which a clip of another file may leave", bounds)
	}
}
