package cook_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/internal/author/sidecar"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

const engineComponents = `sceneComponents: Object.entries({
  Transform: { pos: 'array<f32, 3>', quat: 'array<f32, 4>', scale: 'array<f32, 3>' }, Name: { value: 'string' },
    AnimationTargetId: { value: 'string' },
  ChildOf: { parent: 'entity' }, MeshFilter: { assetHandle: 'shared<MeshAsset>' },
    MeshRenderer: { materials: 'array<shared<MaterialAsset>>' },
  Skin: { skeleton: 'shared<SkeletonAsset>' }, Follow: { target: 'entity', others: 'array<entity>' },
}).map(([name, fields]) => ({ name, fields })),`

// outputs is a script whose build returns an expression, which may use `read` and `own`.
func outputs(n int, fields, value string) string {
	return fmt.Sprintf(`import { definePackageId, AssetGuid } from '@forgeax/engine/pack/source';
export default { schemaVersion: '2.0.0', packageId: definePackageId(%q), %s
async build({ readByGuid, packageId }) {
  const read = async guid => (await readByGuid(guid)).unwrap(), own = key => AssetGuid.derive(packageId, key);
  return { ok: true, value: %s };
} };`, GUID(n), fields, value)
}

func (g *game) loaded(n int, key string) Loaded {
	guid, _ := pack.Derive(pack.MustGUID(GUID(n)), key)
	return Load(g.t, g.Out)[guid.String()]
}

// copiesSurvive has one script copy every asset and another copy those copies. Both must ship the same.
// The originals may differ in the order of their refs, so they are compared as a script reads them.
func (g *game) copiesSurvive(declarations int) {
	g.t.Helper()
	g.cooks(declarations)
	var first, second, differing []string
	originals := Load(g.t, g.Out)
	for guid := range originals {
		copied, _ := pack.Derive(pack.MustGUID(GUID(90)), guid)
		first = append(first, fmt.Sprintf("%q: await read(%[1]q)", guid))
		second = append(second, fmt.Sprintf("%q: await read(%q)", guid, copied))
		differing = append(
			differing,
			fmt.Sprintf("%q: { kind: 'prop', was: await read(%[1]q), is: await read(%q) }", guid, copied),
		)
	}
	for n, members := range [][]string{first, second, differing} {
		g.write(
			Files{fmt.Sprintf("assets/%d.pack.ts", n): outputs(90+n, engineComponents, "{"+strings.Join(members, ",")+"}")},
		)
	}
	g.cooks(3)
	for guid, original := range originals {
		kind, once, twice := original.Row["kind"], g.loaded(90, guid), g.loaded(91, guid)
		delete(once.Artifacts, "scriptable-pack.meta.json")
		delete(twice.Artifacts, "scriptable-pack.meta.json")
		if JSON(
			[]any{once.Entry["payload"], once.Entry["refs"], once.Artifacts},
		) != JSON(
			[]any{twice.Entry["payload"], twice.Entry["refs"], twice.Artifacts},
		) {
			g.t.Errorf("a %s changed when it was copied again:\n%.900v\n%.900v", kind, once.Entry, twice.Entry)
		}
		if read := At(g.loaded(92, guid).Entry, "payload"); !Near(At(read, "is"), At(read, "was"), 0) {
			g.t.Errorf(
				"a %s reads as\n%.1500s\nand its copy as\n%.1500s",
				kind,
				fmt.Sprint(At(read, "was")),
				fmt.Sprint(At(read, "is")),
			)
		}
	}
}

func TestEveryKindSurvivesACopy(t *testing.T) {
	newGame(t, Files{"assets/kinds.pack.ts": string(Must(os.ReadFile("testdata/kinds.pack.ts")))}).copiesSurvive(1)
}

func TestAModelsAssetsSurviveACopy(t *testing.T) {
	m := NewModel()
	quad := m.Quad()
	quad["attributes"].(Object)["JOINTS_0"] = m.Accessor("VEC4", []uint8{0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0})
	quad["attributes"].(Object)["WEIGHTS_0"] = m.Accessor(
		"VEC4",
		[]float32{.5, .5, 0, 0, .5, .5, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0},
	)
	image := m.Add("images", Object{"bufferView": m.View([]byte(PNG(2, 1)))})
	texture := m.Add("textures", Object{"source": image, "sampler": m.Add("samplers", Object{})})
	quad["material"] = m.Add("materials", Object{"emissiveTexture": Object{"index": texture}})
	hip := m.Add("nodes", Object{"name": "Hip"})
	m.Show(quad)["skin"] = m.Add(
		"skins",
		Object{"joints": []int{m.Root(Object{"name": "Root", "children": []int{hip}}), hip}},
	)
	keys := Object{
		"input":  m.Accessor("SCALAR", []float32{0, 0.3}),
		"output": m.Accessor("VEC3", []float32{0, 0, 0, 1, 0.1, 1}),
	}
	m.Add(
		"animations",
		Object{
			"samplers": []Object{keys},
			"channels": []Object{{"sampler": 0, "target": Object{"node": hip, "path": "translation"}}},
		},
	)
	eachTarget(t, Files{"assets/m.glb": m.GLB()}, func(g *game) {
		_, _, err := sidecar.Import(
			context.Background(),
			sidecar.Options{Project: g.Options, Paths: []string{g.path("assets")}},
		)
		Check(err)
		g.copiesSurvive(1)
	})
}

func TestASurveyCooksWhatAScriptReads(t *testing.T) {
	files := starter()
	files["assets/a.pack.ts"] = script(20, "", fmt.Sprintf("(await read(%q)).data.length", GUID(1)))
	g := newGame(t, files)
	g.BuildCacheRoot, g.MemoryBudget = "", 1
	surveyed := Must(cook.Survey(context.Background(), g.Options))
	if _, err := os.Stat(g.Out); err == nil || JSON(surveyed.Result) != JSON(g.cooks(5).Result) {
		t.Errorf("a survey should give a build's rows and no output:\n%s", surveyed.Diagnostics.Text())
	}
}
