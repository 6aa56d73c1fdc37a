package cook_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/packcook/packcook/cook/standard"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

func (g *game) open(options standard.Options) *game {
	g.t.Helper()
	if options.UseNode || len(options.Plugins) > 0 {
		options.Node = Program(g.t, "node")
	}
	registry, err := standard.Open(context.Background(), g.Project, options)
	if err != nil {
		g.t.Fatal(err)
	}
	g.t.Cleanup(registry.Close)
	g.Producers, g.Cookers = registry.Producers, registry.Cookers
	return g
}

func (g *game) withNode() *game { return g.open(standard.Options{UseNode: true}) }

func eachExecutor(t *testing.T, files Files, options standard.Options, test func(*game)) {
	for name, useNode := range map[string]bool{"embedded": false, "node": true} {
		options.UseNode = useNode
		t.Run(name, func(t *testing.T) { test(newGame(t, files).open(options)) })
	}
}

// script has one output, "out", whose value is an expression on line 5. Line 2 is free for imports.
func script(n int, imports, value string, fields ...string) string {
	return fmt.Sprintf(`import { definePackageId, AssetGuid } from '@forgeax/engine/pack/source'; import { ok } from '@forgeax/engine/types';
%s
export default { schemaVersion: '2.0.0', packageId: definePackageId(%q), %s
async build({ readByGuid, values }: any) { const read = async (guid: string) => (await readByGuid(guid)).unwrap(); return ok({ out: { kind: 'prop', value:
%s
} }); } };`, imports, GUID(n), strings.Join(fields, ","), value)
}

func outputOf(n int) string {
	guid, _ := pack.Derive(pack.MustGUID(GUID(n)), "out")
	return guid.String()
}

func reads(n int) string { return fmt.Sprintf("(await read(%q)).value", outputOf(n)) }

func (g *game) value(n int) any { return At(Load(g.t, g.Out)[outputOf(n)].Entry, "payload", "value") }

func (g *game) made(n int, want any) {
	g.t.Helper()
	if got := g.value(n); !Near(got, want, 0) {
		g.t.Errorf("script %d made %v, want %v", n, got, want)
	}
}

func TestAScriptsClosure(t *testing.T) {
	const store = "node_modules/.pnpm/shapes@1/node_modules/"
	g := newGame(t, Files{
		"assets/a.pack.ts":             script(1, `import { n } from './lib/help.js'; import data from './data.json'; import { area } from 'shapes/area'; import note from './n.txt?raw';`, "[n, data.x, area, note]"),
		"assets/b.pack.ts":             script(2, "", "0"),
		"assets/lib/help.ts":           "export const n: number = 1;",
		"assets/data.json":             `{"x": 2}`,
		"assets/n.txt":                 "note",
		"assets/unused.ts":             "",
		store + "shapes/package.json":  `{"exports": {"./*": {"types": "./x.d.ts", "import": "./dist/*.mjs"}}}`,
		store + "shapes/dist/area.mjs": `import unit from 'units'; export const area = unit * 3;`,
		store + "units/package.json":   `{"main": "main.js"}`,
		store + "units/main.js":        `module.exports = require('./one');`,
		store + "units/one.json":       "1",
	})
	Check(os.Symlink(".pnpm/shapes@1/node_modules/shapes", g.path("node_modules/shapes")))
	g.cooks(2)
	g.made(1, []any{1, 2, 3, "note"})
	g.write(Files{"assets/unused.ts": "changed"})
	g.cooks(0)
	for name, text := range (Files{"assets/lib/help.ts": "export const n = 5", "assets/data.json": `{"x": 6}`, store + "units/main.js": "module.exports = 3", "assets/n.txt": "new"}) {
		g.write(Files{name: text})
		g.cooks(1)
	}
	g.made(1, []any{5, 6, 9, "new"})
	g.matchesCold()
}

func TestAChangeRecooksExactlyItsReaders(t *testing.T) {
	g := newGame(t, Files{
		"assets/a.pack.ts":   script(1, "", reads(2)+" + 1"),
		"assets/b.pack.ts":   script(2, "", fmt.Sprintf("(await read(%q)).n", GUID(9))),
		"assets/c.pack.ts":   script(3, "", fmt.Sprintf("(await readByGuid(%q)).ok", GUID(7))),
		"assets/n.pack.json": Pack(Asset(9, "prop", Object{"n": 10}), Asset(8, "prop", Object{})),
	})
	g.cooks(4)
	g.made(1, 11)
	g.made(3, false)
	g.cooks(0)
	g.write(Files{"assets/n.pack.json": Pack(Asset(9, "prop", Object{"n": 10}), Asset(8, "prop", Object{"other": 1}))})
	g.cooks(1)
	g.write(Files{"assets/n.pack.json": Pack(Asset(9, "prop", Object{"n": 20}), Asset(8, "prop", Object{"other": 1}))})
	g.cooks(3)
	g.made(1, 21)
	g.write(Files{"assets/z.pack.json": Pack(Asset(7, "prop", Object{}))})
	g.cooks(2)
	g.made(3, true)
	g.matchesCold()

	g.write(Files{"assets/b.pack.ts": script(2, "", reads(1))})
	g.fails(string(pack.CodeContentCycle), "assets/a.pack.ts → assets/b.pack.ts → assets/a.pack.ts")
}

func TestScriptsReadCookedAssetsAsAuthored(t *testing.T) {
	files := starter()
	files["assets/kinds.pack.ts"] = string(Must(os.ReadFile("testdata/kinds.pack.ts")))
	files["assets/a.pack.ts"] = script(20, "", fmt.Sprintf(`[(await read(%q)).data.length, await read('64492df7-0189-5aba-b153-c5e1eba2f13a').then(m => [m.vertices.constructor.name, [...m.indices]])]`, GUID(1)))
	g := newGame(t, files)
	g.cooks(6)
	g.made(20, []any{8 * 8 * 4, []any{"Float32Array", []int{0, 1, 2}}})
}

func instance(n, parent int, values Object) string {
	return JSON(Object{"schemaVersion": "3.0.0", "packageId": GUID(n), "parent": GUID(parent), "values": values})
}

func TestInstances(t *testing.T) {
	parameters := `parameters: [{ name: 'a', type: 'u32', default: 1, maximum: 9 }, { name: 'b', type: 'enum', values: ['x', 'y'], default: 'x' }],`
	g := newGame(t, Files{
		"assets/lib/p.pack.ts": script(1, "import { k } from './k'", "[values.a * k, values.b]", parameters),
		"assets/lib/k.ts":      "export const k = 1",
		"assets/i.pack.json":   instance(2, 1, Object{"a": 2}),
		"assets/j.pack.json":   instance(3, 2, Object{"b": "y"}),
		"assets/r.pack.ts":     script(4, "", reads(3)),
	})
	g.cooks(4)
	g.made(1, []any{1, "x"})
	g.made(4, []any{2, "y"})
	g.cooks(0)
	g.write(Files{"assets/lib/k.ts": "export const k = 3"})
	g.cooks(4)
	g.made(3, []any{6, "y"})
	g.matchesCold()
	for text, want := range map[string]string{
		instance(2, 1, Object{"a": 10}): "assets/i.pack.json:6:10: error: values.a: expected an integer from 0 to 9",
		instance(2, 1, Object{"c": 1}):  `one of the parameters "a" or "b"`,
		instance(2, 3, Object{}):        string(pack.CodeParentCycle),
		instance(2, 99, Object{}):       string(pack.CodeParentMissing),
	} {
		g.write(Files{"assets/i.pack.json": text})
		g.fails(want)
	}
}

func TestABoundParameterIsWrittenIntoItsOutput(t *testing.T) {
	bound := func(path string) Files {
		parameters := `parameters: [{ name: 'tint', type: 'color', default: [1, 1, 1, 1], apply: { asset: 'out', path: ` + path + ` } }],`
		return Files{"assets/p.pack.ts": script(1, "", "[{ seen: Object.keys(values) }]", parameters), "assets/i.pack.json": instance(2, 1, Object{"tint": []int{1, 0, 0, 1}})}
	}
	g := newGame(t, bound("['value', 0, 'tint']"))
	g.cooks(2)
	g.made(1, []Object{{"seen": []string{}, "tint": []int{1, 1, 1, 1}}})
	g.made(2, []Object{{"tint": []int{1, 0, 0, 1}}})
	for _, path := range []string{"['value', 0, 'seen']", "['value', 1, 'tint']"} {
		g.write(bound(path))
		g.fails("a path to a free member")
	}
}

func TestDeclaredOutputsAndDirectPacks(t *testing.T) {
	declared := func(external, outputs string) Files {
		return Files{"assets/a.pack.ts": fmt.Sprintf(`import { AssetGuid } from '@forgeax/engine-pack/guid';
const guid = (text: string) => AssetGuid.parse(text).unwrap();
export default { schemaVersion: '1.0.0', packageId: guid(%q), assets: { out: { guid: guid(%q), kind: 'sampler' } }, externalAssets: { %s },
  async build(reader) { await reader.readByGuid(guid(%q)); return { ok: true, value: { %s } }; } };`, GUID(1), GUID(2), external, outputOf(3), outputs)}
	}
	g := newGame(t, Files{"assets/d.pack.json": JSON(Object{"schemaVersion": "3.0.0", "packageId": GUID(3), "assets": Object{"out": Object{"kind": "sampler", "payload": Object{}, "refs": []any{}}}})})
	listed := fmt.Sprintf("other: guid(%q)", outputOf(3))
	g.write(declared(listed, "out: { kind: 'sampler' }"))
	if g.cooks(2); Load(t, g.Out)[GUID(2)].Row["kind"] != "sampler" {
		t.Error("the declared GUID should be published")
	}
	g.write(declared("", "out: { kind: 'sampler' }"))
	g.fails(string(pack.CodeExternalAssets))
	g.write(declared(listed, "other: { kind: 'video' }"))
	g.fails("an undeclared one", "since assets declares it")
}

func TestFaultsOfAScriptHaveTheirPlace(t *testing.T) {
	eachExecutor(t, Files{"assets/lib/h.ts": "type T = 1;\nexport function boom(): T {\n  throw new Error('no');\n}"}, standard.Options{}, func(g *game) {
		for text, want := range map[string][]string{
			script(1, "import { boom } from './lib/h'", "boom()"):  {"assets/lib/h.ts:3:", "Error: no", "the build phase"},
			script(1, "throw new TypeError('early')", "0"):         {"assets/a.pack.ts:2:", "the module-load phase"},
			script(1, "", "1 +* 2"):                                {"assets/a.pack.ts:5:4:"},
			script(1, "import './gone'", "0"):                      {"assets/a.pack.ts:2:8:", string(pack.CodeModuleMissing)},
			script(1, "import '@forgeax/engine/geometry'", "0"):    {"install the package"},
			script(1, "", "fetch('/x')"):                           {"assets/a.pack.ts:5:", "no process, network or timers"},
			script(1, "", "new TextDecoder('utf-16le').decode()"):  {"assets/a.pack.ts:5:", "only UTF-8"},
			script(1, "", "process.env"):                           {"no process, network or timers"},
			script(1, "", "await new Promise(() => {})"):           {"never settles"},
			script(1, "", "(function f() { return f() + 1; })()"):  {"stack"},
			script(1, "", fmt.Sprintf("await read(%q)", GUID(77))): {"asset-not-found", GUID(77)},
			"export const x = 1":                                   {"a default export"},
			"export default { schemaVersion: 2 }":                  {"packageId", "schemaVersion", "build"},
		} {
			g.write(Files{"assets/a.pack.ts": text})
			g.fails(want...)
		}
		// A long bundle has a line for each of the harness's, whose frames come first.
		g.write(Files{"assets/a.pack.ts": script(1, strings.Repeat("Math.random();", 500), "console.log('size', { n: 1 }) ?? 0")})
		for range 2 { // cold, then warm
			if result := g.build(); result.Authority != "authoritative" || !strings.Contains(result.Diagnostics.Text(), "assets/a.pack.ts:5:") || !strings.Contains(result.Diagnostics.Text(), `size {"n":1}`) {
				g.t.Errorf("got %s", result.Diagnostics.Text())
			}
		}
	})
}

func TestLimitsOfAScript(t *testing.T) {
	files := Files{"assets/a.pack.ts": script(1, "", "(() => { for (;;) try { for (;;); } catch {} })()"), "assets/b.pack.ts": script(2, "", "0")}
	eachExecutor(t, files, standard.Options{ScriptTimeout: 3 * time.Second}, func(g *game) {
		if diagnostics := g.fails("assets/a.pack.ts", "the build phase", "--script-timeout"); len(diagnostics) != 1 {
			g.t.Errorf("got %s", diagnostics.Text())
		}
	})
	for _, item := range []string{"{ i }", "new Uint8Array(1 << 20).fill(1)"} {
		files["assets/a.pack.ts"] = script(1, "", "(() => { const all = []; for (let i = 0; i < (all[0]?.length ? 1e3 : 2e7); i++) all.push("+item+"); return all.length; })()")
		eachExecutor(t, files, standard.Options{ScriptMemory: 64 << 20}, func(g *game) { g.fails("assets/a.pack.ts", "--script-memory") })
	}
}
