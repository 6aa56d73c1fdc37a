package cook_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/format/diag"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// open gives the game the standard producers with these options, and its plugins.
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
	g.Producers = registry.Producers
	g.Cookers = registry.Cookers
	return g
}

func (g *game) withNode() *game { return g.open(standard.Options{UseNode: true}) }

// eachExecutor runs a test twice, each time on a new game.
func eachExecutor(t *testing.T, files Files, options standard.Options, test func(*game)) {
	for name, useNode := range map[string]bool{"embedded": false, "node": true} {
		options.UseNode = useNode
		t.Run(name, func(t *testing.T) { test(newGame(t, files).open(options)) })
	}
}

// script returns a script whose packageId is GUID(n). Its one output, "out", has an expression on line 5 as its value.
// Line 2 is free for imports and statements, and fields are added to the definition.
func script(n int, line2, value string, fields ...string) string {
	const template = `import { definePackageId } from '@forgeax/engine/pack/source';
%s
export default { schemaVersion: '2.0.0', packageId: definePackageId(%q), %s async build({ readByGuid, values }: any) {
  const read = async (guid: string) => (await readByGuid(guid)).unwrap(); return ok({ out: { kind: 'prop', value:
%s
} }); } };
import { ok } from '@forgeax/engine/types';`
	return fmt.Sprintf(template, line2, GUID(n), strings.Join(fields, ","), value)
}

// outputOf returns the GUID of the output of script n.
func outputOf(n int) string {
	guid, _ := pack.Derive(pack.MustGUID(GUID(n)), "out")
	return guid.String()
}

// reads returns an expression for the value of script n.
func reads(n int) string { return fmt.Sprintf("(await read(%q)).value", outputOf(n)) }

func instance(n, parent int, values Object) string {
	return JSON(Object{"schemaVersion": "3.0.0", "packageId": GUID(n), "parent": GUID(parent), "values": values})
}

// value returns what script n has shipped.
func (g *game) value(n int) any { return At(Load(g.t, g.Out)[outputOf(n)].Entry, "payload", "value") }

func (g *game) made(n int, want any) {
	g.t.Helper()
	if got := g.value(n); !Near(got, want, 0) {
		g.t.Errorf("script %d made %v, want %v", n, got, want)
	}
}

func TestAScriptsClosure(t *testing.T) {
	const store = "node_modules/.pnpm/shapes@1/node_modules/"
	const imports = `import { n } from './lib/help.js'; import data from './data.json'; ` +
		`import { area } from 'shapes/area'; import note from './n.txt?raw';`
	g := newGame(t, Files{
		"assets/a.pack.ts":             script(1, imports, "[n, data.x, area, note]"),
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

	edits := Files{
		"assets/lib/help.ts":    "export const n = 5",
		"assets/data.json":      `{"x": 6}`,
		store + "units/main.js": "module.exports = 3",
		"assets/n.txt":          "new",
	}
	for name, text := range edits {
		g.write(Files{name: text})
		g.cooks(1)
	}
	g.made(1, []any{5, 6, 9, "new"})
	g.matchesCold()
}

func TestAChangeRecooksExactlyItsReaders(t *testing.T) {
	numbers := func(read, unread int) string {
		return Pack(Asset(9, "prop", Object{"n": read}), Asset(8, "prop", Object{"n": unread}))
	}
	g := newGame(t, Files{
		"assets/a.pack.ts":   script(1, "", reads(2)+" + 1"),
		"assets/b.pack.ts":   script(2, "", fmt.Sprintf("(await read(%q)).n", GUID(9))),
		"assets/c.pack.ts":   script(3, "", fmt.Sprintf("(await readByGuid(%q)).ok", GUID(7))),
		"assets/n.pack.json": numbers(10, 0),
	})
	g.cooks(4)
	g.made(1, 11)
	g.made(3, false)
	g.cooks(0)
	g.write(Files{"assets/n.pack.json": numbers(10, 1)})
	g.cooks(1)
	g.write(Files{"assets/n.pack.json": numbers(20, 1)})
	g.cooks(3)
	g.made(1, 21)
	g.write(Files{"assets/z.pack.json": Pack(Asset(7, "prop", Object{}))})
	g.cooks(2)
	g.made(3, true)
	g.matchesCold()

	g.write(Files{"assets/b.pack.ts": script(2, "", reads(1))})
	g.fails(string(diag.ContentCycle), "assets/a.pack.ts → assets/b.pack.ts → assets/a.pack.ts")
}

func TestScriptsReadCookedAssetsAsAuthored(t *testing.T) {
	const mesh = "64492df7-0189-5aba-b153-c5e1eba2f13a" // of kinds.pack.ts
	const value = `[(await read(%q)).data.length,
		await read(%q).then(mesh => [mesh.vertices.constructor.name, [...mesh.indices]])]`
	files := starter()
	files["assets/kinds.pack.ts"] = string(Must(os.ReadFile("testdata/kinds.pack.ts")))
	files["assets/a.pack.ts"] = script(20, "", fmt.Sprintf(value, GUID(1), mesh))
	g := newGame(t, files)
	g.cooks(6)
	g.made(20, []any{8 * 8 * 4, []any{"Float32Array", []int{0, 1, 2}}})
}

func TestInstances(t *testing.T) {
	const parameters = `parameters: [
		{ name: 'a', type: 'u32', default: 1, maximum: 9 },
		{ name: 'b', type: 'enum', values: ['x', 'y'], default: 'x' }],`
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

	faults := map[string]string{
		instance(2, 1, Object{"a": 10}): "assets/i.pack.json:6:10: error: values.a: expected an integer from 0 to 9",
		instance(2, 1, Object{"c": 1}):  `one of the parameters "a" or "b"`,
		instance(2, 3, Object{}):        string(diag.ParentCycle),
		instance(2, 99, Object{}):       string(diag.ParentMissing),
	}
	for text, want := range faults {
		g.write(Files{"assets/i.pack.json": text})
		g.fails(want)
	}
}

func TestABoundParameterIsWrittenIntoItsOutput(t *testing.T) {
	boundTo := func(path string) Files {
		parameters := `parameters: [
			{ name: 'tint', type: 'color', default: [1, 1, 1, 1], apply: { asset: 'out', path: ` + path + ` } }],`
		return Files{
			"assets/p.pack.ts":   script(1, "", "[{ seen: Object.keys(values) }]", parameters),
			"assets/i.pack.json": instance(2, 1, Object{"tint": []int{1, 0, 0, 1}}),
		}
	}
	g := newGame(t, boundTo("['value', 0, 'tint']"))
	g.cooks(2)
	g.made(1, []Object{{"seen": []string{}, "tint": []int{1, 1, 1, 1}}})
	g.made(2, []Object{{"tint": []int{1, 0, 0, 1}}})
	for _, path := range []string{"['value', 0, 'seen']", "['value', 1, 'tint']", "['value', 1e300, 'tint']"} {
		g.write(boundTo(path))
		g.fails("a path to a free member")
	}
}

func TestDeclaredOutputsAndDirectPacks(t *testing.T) {
	const template = `import { AssetGuid } from '@forgeax/engine-pack/guid';
const guid = (text: string) => AssetGuid.parse(text).unwrap();
export default {
  schemaVersion: '1.0.0',
  packageId: guid(%q),
  assets: { out: { guid: guid(%q), kind: 'sampler' } },
  externalAssets: { %s },
  async build(reader) { await reader.readByGuid(guid(%q)); return { ok: true, value: { %s } }; },
};`
	declaring := func(external, outputs string) Files {
		return Files{"assets/a.pack.ts": fmt.Sprintf(template, GUID(1), GUID(2), external, outputOf(3), outputs)}
	}
	sampler := Object{"kind": "sampler", "payload": Object{}, "refs": []any{}}
	direct := JSON(Object{"schemaVersion": "3.0.0", "packageId": GUID(3), "assets": Object{"out": sampler}})
	g := newGame(t, Files{"assets/d.pack.json": direct})

	listed := fmt.Sprintf("other: guid(%q)", outputOf(3))
	g.write(declaring(listed, "out: { kind: 'sampler' }"))
	g.cooks(2)
	if Load(t, g.Out)[GUID(2)].Row["kind"] != "sampler" {
		t.Error("the declared GUID should be published")
	}
	g.write(declaring("", "out: { kind: 'sampler' }"))
	g.fails(string(diag.ExternalAssets))
	g.write(declaring(listed, "other: { kind: 'video' }"))
	g.fails(`"other", which assets does not declare`, `"out", since assets declares it`)
}

func TestFaultsOfAScriptHaveTheirPlace(t *testing.T) {
	const own = "assets/a.pack.ts"
	faults := map[string][]string{
		script(1, "import { boom } from './lib/h'", "boom()"):  {"assets/lib/h.ts:3:", "build phase threw Error: no"},
		script(1, "throw new TypeError('early')", "0"):         {own + ":2:", "the module-load phase"},
		script(1, "", "1 +* 2"):                                {own + ":5:4:"},
		script(1, "import './gone'", "0"):                      {own + ":2:8:", string(diag.ModuleMissing)},
		script(1, "import '@forgeax/engine/geometry'", "0"):    {"install the package"},
		script(1, "", "fetch('/x')"):                           {own + ":5:", "no process, network, timers"},
		script(1, "", "new TextDecoder('utf-16le').decode()"):  {own + ":5:", "only UTF-8"},
		script(1, "", "process.env"):                           {"no process, network, timers"},
		script(1, "", "await new Promise(() => {})"):           {"never settles"},
		script(1, "", "(function f() { return f() + 1; })()"):  {"stack"},
		script(1, "", fmt.Sprintf("await read(%q)", GUID(77))): {"asset-not-found", GUID(77)},
		script(1, "", "Array(300).fill().reduce(a => [a], 0)"): {"gave a value with nesting past the limit"},
		"export const x = 1":                                   {"a default export"},
		"export default { schemaVersion: 2 }":                  {"packageId", "schemaVersion", "build"},
	}
	helper := Files{"assets/lib/h.ts": "type T = 1;\nexport function boom(): T {\n  throw new Error('no');\n}"}
	eachExecutor(t, helper, standard.Options{}, func(g *game) {
		for text, want := range faults {
			g.write(Files{own: text})
			g.fails(want...)
		}
	})
}

func TestConsoleLinesHaveTheirPlace(t *testing.T) {
	// The harness's own frames come first in a stack. A long bundle has lines that could be mistaken for theirs.
	padding := strings.Repeat("Math.random();", 500)
	files := Files{"assets/a.pack.ts": script(1, padding, "console.log('size', { n: 1 }) ?? 0")}
	eachExecutor(t, files, standard.Options{}, func(g *game) {
		for _, build := range []string{"cold", "warm"} {
			diagnostics := g.build().Diagnostics
			text := diagnostics.Text()
			isPlaced := strings.Contains(text, "assets/a.pack.ts:5:") && strings.Contains(text, `size {"n":1}`)
			if diagnostics.Blocked() || !isPlaced {
				g.t.Errorf("the %s build gave %s", build, text)
			}
		}
	})
}
