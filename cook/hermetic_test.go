package cook_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook/standard"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestFilesAreReadOnlyUnderNodeAndThenRecorded(t *testing.T) {
	g := newGame(t, Files{
		"assets/a.pack.ts": script(1, "import { readFileSync } from 'node:fs'", "readFileSync(new URL('./t.txt', import.meta.url), 'utf8')"),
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
	brackets := strings.Repeat("(", 5000)
	files := Files{
		"assets/a.pack.ts": script(1, "import { url } from './lib/b'; import c from './c.cjs'; // "+brackets, `[import.meta.url, url, c, "import.meta.url", '`+brackets+`'.length]`),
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
	imports := "import path from 'node:path'; import { pathToFileURL } from 'node:url';"
	g := newGame(t, Files{"assets/a.pack.ts": script(1, imports, "[path.resolve('x'), path.relative('/_', 'x'), pathToFileURL('x').href]")}).withNode()
	g.cooks(1)
	g.made(1, []string{"/_/_/_/_/_/_/_/_/script/x", "_/_/_/_/_/_/_/script/x", "file:///_/_/_/_/_/_/_/_/script/x"})
}

func TestNothingOfTheMachineReachesAScript(t *testing.T) {
	functions := map[string]func(float64) float64{
		"sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "atan": math.Atan, "exp": math.Exp, "log": math.Log, "log2": math.Log2, "log10": math.Log10, "cbrt": math.Cbrt,
		"asin": math.Asin, "acos": math.Acos, "sinh": math.Sinh, "cosh": math.Cosh, "tanh": math.Tanh, "expm1": math.Expm1, "log1p": math.Log1p, "asinh": math.Asinh, "acosh": math.Acosh, "atanh": math.Atanh,
		"pow": func(x float64) float64 { return math.Pow(x, 1.7) }, "atan2": func(x float64) float64 { return math.Atan2(x, 1.7) }, "hypot": func(x float64) float64 { return math.Hypot(x, 1.7) },
	}
	var names []string
	for name := range functions {
		names = append(names, name)
	}
	inputs := []float64{0, 1e-9, 0.1, 0.5, -0.7, 0.99, 1.5, 2, -3, math.Pi / 2 * 0.9, 10, 123.456, -500}
	value := fmt.Sprintf(`{ math: Object.fromEntries(%s.sort().map(f => [f, %s.map(x => Math[f](x, 1.7))])), exact: [2 ** 10, 10 ** -2, Math.log2(8), Math.cbrt(27), Math.log10(1000), ...[4 ** 1.5, 8 ** (1 / 3), 27 ** (1 / 3), 100 ** 2.5].map(Math.floor), Date.now(), new Date(2020, 0, 1).getTime()], random: Math.random() }`,
		strings.ReplaceAll(JSON(names), "\n", ""), strings.ReplaceAll(JSON(inputs), "\n", ""))
	files := Files{"assets/a.pack.ts": script(1, "", value)}
	g := newGame(t, files)
	g.cooks(1)
	g.made(1, Object{"exact": []float64{1024, 0.01, 3, 3, 3, 8, 2, 3, 100000, 0, 1577836800000}})
	results := g.value(1)
	for name, function := range functions {
		for i, x := range inputs {
			got, isNumber := At(results, "math", name, i).(float64)
			if want := function(x); isNumber == (math.IsNaN(want) || math.IsInf(want, 0)) || math.Abs(got-want) > 2e-14*math.Abs(want) {
				t.Errorf("Math.%s(%v) = %v, want %v", name, x, got, want)
			}
		}
	}
	underNode := newGame(t, files).withNode()
	underNode.cooks(1)
	Same(t, "the two executors", Read(underNode.Out, false), Read(g.Out, false))
}
