package cook_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/codec/ktx2"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// returning is a script of the package GUID(n). In its outputs, id(key) is the GUID of another of them.
func returning(n int, fields, outputs string) string {
	return fmt.Sprintf(`import { AssetGuid, definePackageId } from '@forgeax/engine/pack/source';
const packageId = definePackageId(%q), id = (key) => AssetGuid.format(AssetGuid.derive(packageId, key));
export default { schemaVersion: '2.0.0', packageId, %s build: () => ({ ok: true, value: { %s } }) };`,
		GUID(n), fields, outputs)
}

func derivedGUID(n int, key string) string {
	guid, _ := pack.Derive(pack.MustGUID(GUID(n)), key)
	return guid.String()
}

func keyedPack(n int, assets Object) string {
	return JSON(Object{"schemaVersion": "3.0.0", "packageId": GUID(n), "assets": assets})
}

// bodyOf returns the text of the body that holds an asset.
func (g *game) bodyOf(guid string) string {
	return g.output()[Load(g.t, g.Out)[guid].Row["packageUrl"].(string)]
}

func TestAPluginNamesItsProgramAndFollowsAMove(t *testing.T) {
	const plugin = `p: { config: { z: { $asset: '%[2]s' }, a: [{ $asset: '%[1]s' }, { $asset: '%[2]s' }], text: '%[3]s' },
		toolContract: { specifier: './tools.ts' },
		module: { specifier: '../code/./game.js', export: 'é $(x)' }, kind: 'plugin' }`
	for _, flag := range []string{"plugins: true,", ""} {
		g := newGame(t, Files{
			"assets/a/game.pack.ts": returning(1, flag, fmt.Sprintf(plugin, GUID(7), GUID(8), GUID(9))),
			"assets/x.pack.json":    Pack(Asset(7, "prop", Object{}), Asset(8, "prop", Object{})),
		})
		g.cooks(2)
		// The SDK's tooling compares the digest of this very text.
		const form = `"payload":{"kind":"plugin","program":"project:%s/game.js#%%C3%%A9%%20%%24(x)",` +
			`"config":{"z":"%[3]s","a":["%[2]s","%[3]s"],"text":"%[4]s"}},"refs":["%[2]s","%[3]s"]`
		expect := func(folder string) {
			body := g.bodyOf(derivedGUID(1, "p"))
			if !strings.Contains(body, fmt.Sprintf(form, folder, GUID(7), GUID(8), GUID(9))) {
				t.Errorf("want a program in %s, got %s", folder, body)
			}
		}
		expect("assets/code")

		g.write(Files{"assets/code/game.js": "an edit of game code"})
		g.cooks(0)
		Check(os.Rename(g.path("assets/a/game.pack.ts"), g.path("assets/game.pack.ts")))
		g.cooks(1)
		expect("code")
		g.matchesCold()
	}
}

func TestAnInstancesPluginIsRelativeToItsScript(t *testing.T) {
	const parameters = "parameters: [{ name: 'n', type: 'u32', default: 1 }],"
	g := newGame(t, Files{
		"assets/a/game.pack.ts": returning(1, parameters, "p: { kind: 'plugin', module: { specifier: './game.pack.ts' } }"),
		"assets/b/two.pack.json": JSON(Object{
			"schemaVersion": "3.0.0", "packageId": GUID(2), "parent": GUID(1), "values": Object{"n": 2},
		}),
	})
	g.cooks(2)
	got := At(Load(t, g.Out)[derivedGUID(2, "p")].Entry, "payload", "program")
	if got != "project:assets/a/game.pack.ts#default" {
		t.Error(got)
	}
}

func TestPluginsMayReferToEachOther(t *testing.T) {
	naming := func(other string) Object {
		payload := Object{"module": Object{"specifier": "@game/code"}, "config": Object{"$asset": derivedGUID(1, other)}}
		return Object{"kind": "plugin", "payload": payload}
	}
	g := newGame(t, Files{"assets/p.pack.json": keyedPack(1, Object{"a": naming("b"), "b": naming("a")})})
	g.cooks(1)
	want := Object{"payload": Object{"program": "npm:@game/code#default"}, "refs": []string{derivedGUID(1, "b")}}
	if got := Load(t, g.Out)[derivedGUID(1, "a")].Entry; !Near(got, want, 0) {
		t.Error(got)
	}
	g.write(Files{"assets/p.pack.json": keyedPack(1, Object{"a": naming("gone")})})
	g.fails("which nothing declares")
}

func TestFaultyPluginsAreRefused(t *testing.T) {
	const module = "module: { specifier: 'x' }, "
	faults := map[string]string{
		"":                                                    "module.specifier: expected a relative path",
		"module: { specifier: 'C:/game.js' }":                 `found "C:/game.js"`,
		"module: { specifier: '../../game.js' }":              "a module inside the project",
		"module: { specifier: 'x', export: '' }":              "the name of an export",
		"module: { specifier: 'x', exports: 1 }":              `found "exports"`,
		module + "options: {}":                                `found "options"`,
		module + "config: new Uint8Array(16)":                 "expected plain JSON",
		module + "config: { $asset: id('p0'), b: 1 }":         `"b":1}`,
		module + "config: { $asset: id('p0').toUpperCase() }": strings.ToUpper(derivedGUID(1, "p0")),
	}
	var outputs, texts []string
	for fields, text := range faults {
		outputs = append(outputs, fmt.Sprintf("p%d: { kind: 'plugin', %s }", len(outputs), fields))
		texts = append(texts, text)
	}
	newGame(t, Files{
		"assets/a.pack.ts":   returning(1, "", strings.Join(outputs, ",")),
		"assets/b.pack.json": Pack(Asset(2, "plugin", Object{"module": Object{"specifier": "x"}})),
	}).fails(append(texts, "a program in place of a module")...)
}

func TestWorldKindsListTheirGUIDs(t *testing.T) {
	const outputs = `a: { kind: 'prop' }, b: { kind: 'prop' }, c: { kind: 'prop' }, d: { kind: 'prop' },
	terrain: { kind: 'terrain', heights: new Float32Array(4), weights: new Float32Array(4), grids: [id('a'), id('a')],
	  layers: [{ material: id('b'), blend: 'height', height: id('c') }, { material: id('b'), height: id('zone') }],
	  sections: [{ heightTexture: id('c'), weightTexture: id('d').toUpperCase(), material: id('b') }] },
	zone: { kind: 'water-zone', farMaterialGuid: id('b'), farOwnerBodyGuid: id('lake') },
	lake: { kind: 'water-body', geometrySnapshot: {}, zoneGuid: id('zone'), collision: { meshGuid: id('a') },
	  riverSegmentMeshGuids: [id('c'), id('d')] },
	noise: { kind: 'texture-generator', inputs: { seed: id('a') }, programs: { z: 1, a: 2 } },
	made: { kind: 'gpu-texture', source: { kind: 'generated', generator: id('noise'), output: 'color' } }`
	g := newGame(t, Files{
		"assets/w.pack.ts":   returning(1, "", outputs),
		"assets/m.pack.json": Pack(Material(2, Object{"baseColorTexture": Object{"texture": 0}}, derivedGUID(1, "made"))),
	})
	g.cooks(2)
	assets := Load(t, g.Out)
	for key, names := range map[string]string{
		"terrain": "a b c d", "zone": "b", "lake": "zone a c d", "noise": "a", "made": "noise",
	} {
		var want []any
		for name := range strings.FieldsSeq(names) {
			want = append(want, derivedGUID(1, name))
		}
		if got := assets[derivedGUID(1, key)].Entry["refs"].([]any); !slices.Equal(got, want) {
			t.Errorf("%s: got the refs %v, want %v", key, got, want)
		}
	}
	got := At(assets[derivedGUID(1, "terrain")].Entry, "payload", "sections", 0, "weightTexture")
	if got != derivedGUID(1, "d") {
		t.Errorf("the decoder compares %v with refs as text", got)
	}
	if got := string(assets[derivedGUID(1, "noise")].Artifacts["programs"]); got != `{"a":2,"z":1}` {
		t.Errorf("the programs are %s", got)
	}
}

func TestWhatOnlyTheEngineCanCookIsRefused(t *testing.T) {
	files := Files{
		"assets/a.pack.ts": returning(1, "", "waves: { kind: 'water-wave-set', waveSource: {} }"),
		"assets/b.pack.ts": returning(2, "", "noise: { kind: 'texture-generator', inputs: {} }"),
	}
	newGame(t, files).fails("cookWaterAsset", `a cooker for the kind "texture-generator"`)

	// To a game of the earlier engine, these are kinds of its own.
	g := newGame(t, files)
	g.Target = pack.Studio
	g.cooks(2)
}

// A jobCooker returns its source, as the engine's cooker of modelling jobs returns the asset that a job has made.
type jobCooker struct{}

func (jobCooker) Kind() string     { return "job" }
func (jobCooker) Identity() string { return "1" }

func (jobCooker) Cook(_ context.Context, _ *cook.Job, input *authored.Object) (*producer.Draft, error) {
	return &producer.Draft{Payload: input.Object("source")}, nil
}

func TestACookerMayMakeOneOfTheEnginesKinds(t *testing.T) {
	const job = `t: { kind: 'job', execution: 'cooked', source: {
		kind: 'texture', width: 1, height: 1, format: 'r8unorm', colorSpace: 'linear', data: Uint8Array.of(7) } }`
	g := newGame(t, Files{"assets/a.pack.ts": returning(1, "", job)})
	g.Cookers = []producer.Cooker{jobCooker{}}
	g.cooks(1)
	got := Load(t, g.Out)[derivedGUID(1, "t")]
	if got.Row["kind"] != "texture" || string(got.Artifacts["body"]) != "\x07" {
		t.Error(got)
	}
}

// tableCooker compiles a material to the number of those in its table.
type tableCooker struct{ jobCooker }

func (tableCooker) Kind() string { return "material" }

func (tableCooker) Cook(_ context.Context, _ *cook.Job, input *authored.Object) (*producer.Draft, error) {
	payload := authored.NewObject("cooked", authored.NewObject("table", len(input.Object("table").Names())))
	for name, value := range input.Object("source").All() {
		payload.Set(name, value)
	}
	return &producer.Draft{Payload: payload}, nil
}

func TestMaterialsThatNeedTheCooker(t *testing.T) {
	const root = `kind: 'material', passes: [{ name: 'Forward', program: { module: 'forgeax_material::standard' } }]`
	for _, own := range []string{
		`surface: { module: 'game::rust' }`,
		`parameters: [{ name: 'clippingControl', type: 'vec4' }], values: { clippingControl: [1, 0, 0, 0] }`,
	} {
		g := newGame(t, Files{
			"assets/a.pack.ts": returning(1, "", fmt.Sprintf(`plain: { %s }, own: { %[1]s, %s },
				bare: { kind: 'material', parent: id('plain') }, child: { kind: 'material', parent: id('own') }`,
				root, own)),
		})
		g.fails("createMaterialPackCooker")
		g.Cookers = []producer.Cooker{tableCooker{}}
		g.cooks(1)
		loaded := Load(t, g.Out)
		for key, want := range map[string]string{
			"plain": "null", "bare": "null", "own": `{"table":1}`, "child": `{"table":2}`,
		} {
			got := JSON(At(loaded[derivedGUID(1, key)].Entry, "payload", "cooked"))
			if strings.Join(strings.Fields(got), "") != want {
				t.Errorf("with %s, %s has the record %s, want %s", own, key, got, want)
			}
		}
	}
}

func TestAScriptsKTX2ShipsAsItIs(t *testing.T) {
	file := ktx2.Write(ktx2.Header{Width: 4, Height: 4, Model: ktx2.UASTC, SRGB: true}, nil, [][]byte{make([]byte, 16)})
	texture := func(width int) Files {
		const form = `t: { kind: 'texture', encoding: 'ktx2', format: 'rgba8unorm-srgb', colorSpace: 'srgb',
		  mips: { kind: 'none' }, shape: { viewDimension: '2d', extent: { width: %d, height: 4 } },
		  data: Uint8Array.from(%s) }`
		data := strings.ReplaceAll(fmt.Sprintf("%d", file), " ", ",")
		return Files{"assets/a.pack.ts": returning(1, "", fmt.Sprintf(form, width, data))}
	}
	g := newGame(t, texture(4))
	g.cooks(1)
	got := Load(t, g.Out)[derivedGUID(1, "t")]
	want := Object{
		"mediaType":  "image/ktx2",
		"assetCodec": Object{"name": "basis", "profile": "uastc-ldr", "container": "ktx2"},
	}
	if !Near(At(got.Entry, "artifacts", "body"), want, 0) || !slices.Equal(got.Artifacts["body"], file) {
		t.Error(got.Entry)
	}
	g.write(texture(8))
	g.fails("a 2d shape of 4×4, as the KTX2 file has")
}

func TestAnyArtifactMayBeStreamed(t *testing.T) {
	descriptor := Object{"path": "logo.svg", "mediaType": "image/svg+xml", "delivery": "stream"}
	g := newGame(t, Files{
		"assets/logo.svg":    "<svg/>",
		"assets/a.pack.json": Pack(with(Asset(1, "prop", Object{}), "artifacts", Object{"logo": descriptor})),
	})
	g.cooks(1)
	descriptor["path"] = SHA256("<svg/>")[:32] + ".svg" // A web server tells the type from this ending.
	if got := At(Load(t, g.Out)[GUID(1)].Entry, "artifacts", "logo"); !Near(got, descriptor, 0) {
		t.Error(got)
	}
	g.Target = pack.Studio
	g.fails(`the streamed artifact "logo"`)
}

const standbyPlugin = `const importer = (key) => ({ key, standby: true, import: ({ subAssets: [{ guid }] }) =>
  ({ ok: true, value: { assets: [{ guid, kind: 'video', payload: { by: 'VERSION' }, refs: [],
    artifacts: { source: { mediaType: 'video/webm', delivery: 'stream', bytes: Uint8Array.of(1) } } }] } }) });
export const importers = [importer('video'), importer('other')];`

func TestAStandbyDoesOnlyWhatIsNotBuiltIn(t *testing.T) {
	const webm = "\x1a\x45\xdf\xa3"
	g := newGame(t, Files{
		"assets/plain.webm": webm, "assets/cards.webm": webm, "assets/other.x": "x",
		"assets/plain.webm.meta.json": Sidecar(1, "video", "video", Object{"importSettings": Object{"meshCards": false}}),
		"assets/cards.webm.meta.json": Sidecar(2, "video", "video", Object{"importSettings": Object{"meshCards": Object{}}}),
		"assets/other.x.meta.json":    Sidecar(3, "other", "video", nil),
	})
	g.fails("only the engine's own importer can honour the setting meshCards")

	for _, version := range []string{"first", "second"} {
		g.edit(Files{"engine.mjs": strings.ReplaceAll(standbyPlugin, "VERSION", version)})
		if result := g.withPlugin("engine.mjs").build(); len(result.Diagnostics) > 0 {
			t.Fatal(result.Diagnostics.Text())
		}
		assets := Load(t, g.Out)
		for n, want := range map[int]any{1: nil, 2: version, 3: version} {
			entry := assets[GUID(n)].Entry
			if At(entry, "payload", "by") != want || At(entry, "artifacts", "source", "delivery") != "stream" {
				t.Errorf("asset %d: want one by %v, got %v", n, want, entry)
			}
		}
	}
	g.cooks(0)
}

func TestAPluginLearnsTheURLOfAStreamedArtifact(t *testing.T) {
	g := newGame(t, Files{"assets/a.x": "x", "assets/a.x.meta.json": Sidecar(1, "other", "prop", nil)})
	g.edit(Files{"plugin.mjs": `const bytes = Uint8Array.of(65);
export const importers = [{
  key: 'other',
  import: ({ subAssets: [{ guid }] }) => ({ ok: true, value: { assets: [{ guid, kind: 'prop', payload: {}, refs: [],
    artifacts: { logo: { mediaType: 'image/svg+xml', delivery: 'stream', bytes } } }] } }),
  finalize: (_, urls) => ({ ok: true, value: { asset: { url: urls.artifactUrl({ path: 'logo', bytes }) } } }),
}];`})
	g.withPlugin("plugin.mjs").cooks(1)
	entry := Load(t, g.Out)[GUID(1)].Entry
	if !strings.HasSuffix(At(entry, "payload", "url").(string), At(entry, "artifacts", "logo", "path").(string)) {
		t.Error(entry)
	}
}

func TestLoaderFeatures(t *testing.T) {
	var props []Object
	for n := range 64 {
		props = append(props, Asset(100+n, "prop", Object{}))
	}
	g := newGame(t, Files{
		"assets/a.pack.json":     Pack(props...),
		"assets/a.png":           PNG(128, 1), // It is large enough to be a sub-action.
		"assets/a.png.meta.json": Sidecar(1, "image", "texture", Object{"importSettings": Object{"compression": "zstd"}}),
	})
	encoding := func() any { return At(Load(t, g.Out)[GUID(1)].Entry, "artifacts", "body", "contentEncoding") }
	g.cooks(2)
	plain, plainBytes := Load(t, g.Out), len(g.output()[pack.IndexFile])

	g.LoaderFeatures = pack.IndexTables
	g.cooks(0)
	if bytes := len(g.output()[pack.IndexFile]); bytes > plainBytes/5 || JSON(Load(t, g.Out)) != JSON(plain) {
		t.Errorf("the index went from %d to %d bytes, and must have the same rows", plainBytes, bytes)
	}
	if encoding() != "identity" {
		t.Error("an early loader would take the wrapper for the content")
	}

	g.LoaderFeatures = pack.Zstd
	g.cooks(2)
	g.matchesCold()
	if encoding() != "zstd" {
		t.Error("the texture is not wrapped")
	}
}

func TestForgeJSONGivesRootsAndLibraries(t *testing.T) {
	// The packages lie above the project, and the library inside the engine's own, as npm installs them in a workspace.
	const library = "../node_modules/@forgeax/engine/node_modules/@forgeax/engine-content/"
	forge := Object{"assetRoots": []string{"content"}, "assetLibraries": []string{"@forgeax/engine/content"}}
	g := newGame(t, Files{
		"forge.json":               JSON(forge),
		"content/a.pack.json":      Pack(Asset(1, "prop", Object{}, derivedGUID(2, "cube"))),
		"assets/ignored.pack.json": "not JSON",
	})
	load := func() {
		settings, diagnostics := config.Load(g.Project)
		if len(diagnostics) > 0 {
			t.Fatal(diagnostics.Text())
		}
		g.Roots, g.Host, g.Producers = settings.Roots, settings.Host, standard.Producers()
	}
	load()
	if _, err := cook.Build(t.Context(), g.Options); err == nil || !strings.Contains(pack.Diagnose(err).Hint, "install") {
		t.Errorf("got %v for a library that is not installed", err)
	}

	meshes := "import { sides } from '../src/sides.ts';" + returning(2, "", "cube: { kind: 'prop', sides }")
	g.write(Files{
		"../node_modules/@forgeax/engine/package.json": "{}",
		library + "package.json":                       `{"forgeax": {"library": {"assetRoot": "./assets"}}}`,
		library + "src/sides.ts":                       "export const sides = 6;",
		library + "assets/meshes.pack.ts":              meshes,
	})
	load()
	g.cooks(2)
	if got := Load(t, g.Out)[derivedGUID(2, "cube")].Row["sourcePath"]; got != "@forgeax/engine/content/meshes.pack.ts" {
		t.Error(got)
	}

	Check(os.WriteFile(filepath.Join(g.Project, library, "package.json"), []byte("{}"), 0o666))
	_, diagnostics := config.Load(g.Project)
	if !strings.Contains(diagnostics.Text(), "forge.json:3:5: error: assetLibraries[0]") {
		t.Error(diagnostics.Text())
	}
}
