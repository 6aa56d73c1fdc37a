package gltf_test

import (
	"context"
	"errors"
	"image/color"
	"slices"
	"testing"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/format/diag"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// A materialCooker stands in for the engine's. Its record repeats its input.
type materialCooker struct{ failure error }

func (materialCooker) Kind() string     { return "material" }
func (materialCooker) Identity() string { return "" }

func (c materialCooker) Cook(_ context.Context, _ *producer.Job, input *authored.Object) (*producer.Draft, error) {
	payload := authored.Clone(input.Object("source"))
	payload.Set("cooked", input)
	program := pack.Artifact{Key: "materials/programs/a.wgsl", MediaType: "text/wgsl", Data: []byte("fn a() {}")}
	return &producer.Draft{Payload: payload, Artifacts: []pack.Artifact{program}}, c.failure
}

func carPaint() *Model {
	m := NewModel()
	fuzz := flatTexture(m, "Fuzz", color.NRGBA{R: 200, G: 100, B: 50, A: 30})
	bumps := with(flatTexture(m, "Bumps", color.NRGBA{R: 128, G: 128, B: 255, A: 255}), "scale", 0.5)
	showMaterial(m, "Paint", Object{"extensions": Object{
		"KHR_materials_clearcoat": Object{"clearcoatFactor": 1, "clearcoatNormalTexture": bumps},
		"KHR_materials_sheen": Object{
			"sheenColorFactor": []float32{1, 0.5, 0}, "sheenColorTexture": fuzz, "sheenRoughnessTexture": fuzz,
		},
	}})
	showMaterial(m, "Glass", Object{"extensions": Object{
		"KHR_materials_transmission": Object{"transmissionFactor": 0.9},
		"KHR_materials_volume":       Object{"thicknessFactor": 2, "attenuationDistance": 3},
		"KHR_materials_ior":          Object{"ior": 1.3},
	}})
	showMaterial(m, "Plain", Object{"extensions": Object{"KHR_materials_ior": Object{"ior": 1.3}}})
	showMaterial(m, "Sign", unlit(Object{}))
	return m
}

func TestLayersGoThroughTheMaterialCooker(t *testing.T) {
	t.Parallel()
	p := newProject(t, Files{"m.glb": carPaint().GLB()})
	without := p.cook(pack.Current)
	without.warns("clearcoat layer, which needs", "sheen layer", "createMaterialPackCooker")
	without.near("no switch", without.payload("material:Paint"), Object{"staticSwitches": nil, "parameters": nil})

	p.Cookers = []producer.Cooker{materialCooker{}}
	p.cook(pack.Studio).warns("clearcoat layer, which studio-0.3 lacks", "sheen", "transmission", "Glass", "Plain")
	c := p.cook(pack.Current)
	c.warns()
	c.near("paint", c.payload("material:Paint"), Object{
		"staticSwitches": Object{"clearcoat": true, "sheen": true, "transmission": nil},
		"passes":         []Object{{"name": "Forward"}, {"name": "ShadowCaster"}},
		"values": Object{
			"clearcoat": 1, "clearcoatRoughness": 0, "clearcoatNormalScale": 0.5, "sheenColor": []any{1, 0.5, 0},
		},
	})
	c.near("glass", c.payload("material:Glass"), Object{
		"staticSwitches": Object{"transmission": true},
		"values":         Object{"transmission": 0.9, "thickness": 2, "attenuationDistance": 3, "ior": 1.3},
	})
	c.near("an index of refraction alone", c.payload("material:Plain"),
		Object{"staticSwitches": nil, "passes": []Object{{}, {}, {}}})
	for slot, space := range map[string]string{
		"sheenColorTexture": "srgb", "sheenRoughnessTexture": "linear", "clearcoatNormalTexture": "linear",
	} {
		key := c.bound("material:Paint", slot)
		c.near(slot, At(c.payload(key), "colorSpace"), space)
		given := At(c.payload("material:Paint"), "cooked", "source", "values", slot, "texture")
		c.near("the cooker's "+slot, given, c.guid(key))
	}
	for _, key := range []string{"material:Paint", "material:Glass", "material:Plain", "material:Sign"} {
		input := At(c.payload(key), "cooked")
		c.near("the input", input, Object{"guid": c.guid(key), "sourceKey": key, "refs": c.assets[key].Entry["refs"]})
		c.near("the table", At(input, "table", c.guid(key)), At(input, "source"))
		c.near("the program", len(c.assets[key].Artifacts), 1)
		for name := range At(input, "source", "values").(Object) {
			if !slices.Contains(column(At(input, "source", "parameters"), "name"), any(name)) {
				t.Errorf("%s does not declare %s", key, name)
			}
		}
	}
}

func TestACompiledMaterialKeepsItsOwnTextures(t *testing.T) {
	t.Parallel()
	p := newProject(t, Files{"a.glb": carPaint().GLB(), "b.glb": carPaint().GLB()})
	p.Cookers = []producer.Cooker{materialCooker{}}
	p.cook(pack.Current)
	assets := Load(t, p.Project+"/dist")
	checked := 0
	for _, asset := range assets {
		given := At(asset.Entry, "payload", "cooked", "source", "values", "sheenColorTexture", "texture")
		if texture, isBound := given.(string); isBound {
			checked++
			if got := assets[texture].Row["sourcePath"]; got != asset.Row["sourcePath"] {
				t.Errorf("the record of %s was changed to name a texture of %s", asset.Row["sourcePath"], got)
			}
		}
	}
	if checked != 2 {
		t.Errorf("%d materials have a record with that texture, want 2", checked)
	}
}

func TestAFailureOfTheMaterialCookerFailsTheBuild(t *testing.T) {
	t.Parallel()
	p := newProject(t, Files{"m.glb": door("Paint").GLB()})
	p.Cookers = []producer.Cooker{materialCooker{failure: errors.New("no such shader")}}
	p.refuses(diag.NativeCook, "no such shader")
}

// withParents returns a project whose model inherits from a child of a root.
func withParents(t *testing.T, root Object) *project {
	m := NewModel()
	showMaterial(m, "Paint", Object{"pbrMetallicRoughness": Object{"baseColorFactor": []float32{0.214041, 0, 1, 0.5}}})
	root["passes"] = []Object{{"name": "Own", "program": Object{"module": "forgeax::default-standard-pbr"}}}
	root["values"] = Object{"alphaHash": 1, "specular": 1, "metallic": 0}
	p := newProject(t, Files{"m.glb": m.GLB(), "parents.pack.json": Pack(
		Asset(1, "material", Object{"parent": GUID(2), "values": Object{"specular": 0.5}}, GUID(2)),
		Asset(2, "material", root),
	)})
	p.set("standardMaterialGuid", GUID(1))
	return p
}

// paint returns the entry of the model's material in the output.
func (p *project) paint() Object {
	p.t.Helper()
	if found := p.build(pack.Current).Diagnostics; len(found) > 0 {
		p.t.Fatal(found.Text())
	}
	for _, asset := range Load(p.t, p.Project+"/dist") {
		if asset.Row["sourceKey"] == "material:Paint" {
			return asset.Entry
		}
	}
	return nil
}

func TestAChildOfAnUncompiledRootShipsAsARoot(t *testing.T) {
	t.Parallel()
	c := &cooked{t: t}
	for space, red := range map[string]float64{"linear": 0.214041, "srgb": 0.5} {
		c.near(space, withParents(t, Object{"colorSpace": space}).paint(), Object{"refs": []any{}, "payload": Object{
			"parent": nil, "colorSpace": space, "passes": []Object{{"name": "Own"}},
			"values": Object{"alphaHash": 1, "specular": 0.5, "metallic": 1, "baseColor": []any{red, 0, 1, 0.5}},
		}})
	}
}

func TestAChildOfACompiledRootStaysAChild(t *testing.T) {
	t.Parallel()
	c := &cooked{t: t}
	p := withParents(t, Object{"cooked": Object{"schemaVersion": "material-cook/4"}})
	child := Object{"refs": []string{GUID(1)}, "payload": Object{"parent": 0, "passes": nil}}
	c.near("with no cooker", p.paint(), child)
	p.Cookers = []producer.Cooker{materialCooker{}}
	c.near("with one", p.paint(), child)
	table := At(p.paint(), "payload", "cooked", "table")
	c.near("its table", table, Object{GUID(1): Object{}, GUID(2): Object{"cooked": nil}})
}
