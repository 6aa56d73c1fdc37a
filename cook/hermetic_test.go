package cook_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/packcook/packcook/cook/standard"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// alike builds a script under both executors, expects the same bytes, and returns the game of the embedded one.
func alike(t *testing.T, line2, value string) *game {
	t.Helper()
	files := Files{"assets/a.pack.ts": script(1, line2, value)}
	embedded := newGame(t, files)
	embedded.cooks(1)
	underNode := newGame(t, files).withNode()
	underNode.cooks(1)
	Same(t, "the two executors", Read(underNode.Out, false), Read(embedded.Out, false))
	return embedded
}

func TestFilesAreReadOnlyUnderNodeAndThenRecorded(t *testing.T) {
	const value = "readFileSync(new URL('./t.txt', import.meta.url), 'utf8')"
	g := newGame(t, Files{
		"assets/a.pack.ts": script(1, "import { readFileSync } from 'node:fs'", value),
		"assets/t.txt":     "one",
	})
	g.fails("--js node")
	g.withNode().cooks(1)
	g.write(Files{"assets/t.txt": "two"})
	g.cooks(1)
	g.made(1, "two")
	g.write(Files{"assets/a.pack.ts": script(1, "import { writeFileSync } from 'node:fs'", "writeFileSync('x', '')")})
	g.fails("is denied")
}

func TestEachModuleHasItsOwnImportMeta(t *testing.T) {
	brackets := strings.Repeat("(", 5000) // In a comment or a string, these are no nesting.
	imports := "import { url } from './lib/b'; import c from './c.cjs'; // " + brackets
	files := Files{
		"assets/a.pack.ts": script(1, imports, `[import.meta.url, url, c, "import.meta.url", '`+brackets+`'.length]`),
		"assets/lib/b.ts":  "export const { url } = import.meta // no line break follows",
		"assets/c.cjs":     "module.exports = 'no import.meta.url here'",
	}
	eachExecutor(t, files, standard.Options{}, func(g *game) {
		const folder = "file:///_/_/_/_/_/_/_/_/script/"
		g.cooks(1)
		g.made(1, []any{folder + ".pack.ts", folder + "lib/b.ts", "no import.meta.url here", "import.meta.url", 5000})
	})
}

func TestNodesModulesDoNotKnowTheWorkingDirectory(t *testing.T) {
	const imports = "import path from 'node:path'; import { pathToFileURL } from 'node:url';"
	const value = "[path.resolve('x'), path.relative('/_', 'x'), pathToFileURL('x').href]"
	g := newGame(t, Files{"assets/a.pack.ts": script(1, imports, value)}).withNode()
	g.cooks(1)
	g.made(1, []string{"/_/_/_/_/_/_/_/_/script/x", "_/_/_/_/_/_/_/script/x", "file:///_/_/_/_/_/_/_/_/script/x"})
}

func TestMathIsTheSameEverywhere(t *testing.T) {
	const second = 1.7 // the second argument of every call
	functions := map[string]func(float64) float64{
		"sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos, "atan": math.Atan,
		"sinh": math.Sinh, "cosh": math.Cosh, "tanh": math.Tanh,
		"asinh": math.Asinh, "acosh": math.Acosh, "atanh": math.Atanh,
		"exp": math.Exp, "expm1": math.Expm1, "cbrt": math.Cbrt,
		"log": math.Log, "log2": math.Log2, "log10": math.Log10, "log1p": math.Log1p,
		"pow":   func(x float64) float64 { return math.Pow(x, second) },
		"atan2": func(x float64) float64 { return math.Atan2(x, second) },
		"hypot": func(x float64) float64 { return math.Hypot(x, second) },
	}
	inputs := []float64{0, 1e-9, 0.1, 0.5, -0.7, 0.99, 1.5, 2, -3, math.Pi / 2 * 0.9, 10, 123.456, -500}
	names := slices.Sorted(maps.Keys(functions))
	const table = "Object.fromEntries(%s.map(name => [name, %s.map(x => Math[name](x, %v))]))"
	results := alike(t, "", fmt.Sprintf(table, JSON(names), JSON(inputs), second)).value(1)

	for name, function := range functions {
		for i, x := range inputs {
			got, isNumber := At(results, name, i).(float64) // JSON has null for what is not finite.
			want := function(x)
			isFinite := !math.IsNaN(want) && !math.IsInf(want, 0)
			if isNumber != isFinite || math.Abs(got-want) > 2e-14*math.Abs(want) {
				t.Errorf("Math.%s(%v) = %v, want %v", name, x, got, want)
			}
		}
	}
}

func TestWholeResultsOfMathAreExact(t *testing.T) {
	const value = `[2 ** 10, 10 ** -2, Math.log2(8), Math.cbrt(27), Math.log10(1000),
		4 ** 1.5, 8 ** (1 / 3), 27 ** (1 / 3), 100 ** 2.5]`
	alike(t, "", value).made(1, []float64{1024, 0.01, 3, 3, 3, 8, 2, 3, 100000})
}

func TestAScriptHasNoClockOrChance(t *testing.T) {
	const value = "{ now: Date.now(), local: new Date(2020, 0, 1).getTime(), random: Math.random() }"
	newYear := time.Date(2020, time.January, 1, 0, 0, 0, 0, time.UTC)
	alike(t, "", value).made(1, Object{"now": 0, "local": newYear.UnixMilli()})
}

func TestNoStatePassesBetweenScripts(t *testing.T) {
	// Each expression gives an object that the executor might share, and has the imports that it needs.
	type shared struct{ imports, object string }
	everywhere := []shared{
		{object: "globalThis"},
		{object: "Array.prototype"},
		{object: "globalThis.constructor"},
		{object: "Object.getPrototypeOf(globalThis)"},
		{object: "console.log"},
	}
	onlyInNode := []shared{
		{object: "Buffer"},
		{object: "URL.prototype"},
		{object: "Object.getOwnPropertyDescriptor(globalThis, 'Buffer').value ?? Buffer"},
		{object: "Buffer.prototype.toString.constructor.prototype"},
		{object: "path", imports: "import path from 'node:path';"},
		{object: "inspect", imports: "import { inspect } from 'node:util';"},
	}
	test := func(g *game, objects []shared) {
		g.Jobs = 1
		for _, s := range objects {
			count := fmt.Sprintf("((object) => object.visits = (object.visits ?? 0) + 1)(%s)", s.object)
			for n := 1; n <= 2; n++ {
				g.write(Files{"assets/a.pack.ts": script(n, s.imports, count)})
				g.cooks(1)
				if visits := g.value(n); visits != 1.0 {
					g.t.Errorf("%s has had %v visits", s.object, visits)
				}
			}
		}
	}
	test(newGame(t, nil), everywhere)
	test(newGame(t, nil).withNode(), slices.Concat(everywhere, onlyInNode))
}

func TestABufferShowsNoOtherBytes(t *testing.T) {
	g := newGame(t, Files{"assets/a.pack.ts": script(1, "", "Buffer.from('abc').buffer.byteLength")}).withNode()
	g.cooks(1)
	g.made(1, 3)
}

func TestWorkThatOutlivesBuildStaysWithItsScript(t *testing.T) {
	const late = "(async () => { for (let i = 0; i < 100; i++) await 0; console.log('late'); })();"
	const overflow = "(function f() { try { f(); } catch { console.debug(); } })();" // It prints on a full stack.
	eachExecutor(t, nil, standard.Options{}, func(g *game) {
		g.write(Files{"assets/a.pack.ts": script(1, late, "1")})
		if text := g.build().Diagnostics.Text(); !strings.Contains(text, "late") {
			g.t.Errorf("the late line is missing: %s", text)
		}
		g.write(Files{"assets/a.pack.ts": script(1, overflow, "2")})
		g.build()
		g.made(1, 2)
		g.write(Files{"assets/a.pack.ts": script(1, "", "3")})
		g.cooks(1)
		g.made(1, 3)
	})
}
