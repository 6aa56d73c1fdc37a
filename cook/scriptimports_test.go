package cook_test

import (
	"fmt"
	"maps"
	"os"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestTwoCopiesOfAnNPMPackageAreTwoModules(t *testing.T) {
	files := Files{"assets/a.pack.ts": script(1, "import a from 'a'; import b from 'b';", "[a(), b(), a()]")}
	install := func(folder, code string) {
		files["node_modules/"+folder+"/package.json"] = `{"version": "1.0.0"}`
		files["node_modules/"+folder+"/index.js"] = code
	}
	for _, name := range []string{"a", "b"} {
		install(name, "export { default } from 'mid';")
		install(name+"/node_modules/mid", "import unit from 'unit'; let n = 0; export default () => unit + ++n;")
		install(name+"/node_modules/unit", "export default '"+name+"';")
	}
	g := newGame(t, files)
	g.cooks(1)
	g.made(1, []string{"a1", "b1", "a2"})

	// The copies have different URLs, which must not depend on the order in which the bundler meets them.
	urls := Files{}
	for _, name := range []string{"a", "b"} {
		urls["node_modules/"+name+"/node_modules/mid/index.js"] = "export default () => import.meta.url;"
	}
	g.write(urls)
	g.cooks(1)
	if got := g.value(1); At(got, 0) == At(got, 1) {
		t.Errorf("both copies have one URL: %v", got)
	}
	for range 10 {
		g.matchesCold()
	}
}

func TestAnNPMPackageMayImportAnotherVersionOfItself(t *testing.T) {
	g := newGame(t, Files{
		"assets/a.pack.ts":                           script(1, "import n from 'n';", "n"),
		"node_modules/n/package.json":                `{"name": "n", "version": "2.0.0"}`,
		"node_modules/n/index.js":                    "import old from 'n'; export default old + 1;",
		"node_modules/n/node_modules/n/package.json": `{"name": "n", "version": "1.0.0"}`,
		"node_modules/n/node_modules/n/index.js":     "export default 1;",
	})
	g.cooks(1)
	g.made(1, 2)
}

func compilerOptions(members string) string { return `{"compilerOptions": {` + members + `}}` }

// aliasGame has a script that imports 'lib/n', which several modules could be. Each exports its own name.
func aliasGame(t *testing.T, more Files) *game {
	files := Files{
		"assets/a.pack.ts":              script(1, "import n from 'lib/n';", "n"),
		"src/n.ts":                      "export default 'src';",
		"src/lib/n/index.ts":            "export default 'src/lib';",
		"src/types.d.ts":                "export default 'types';",
		"other/n.ts":                    "export default 'other';",
		"node_modules/lib/package.json": "{}",
		"node_modules/lib/n.js":         "export default 'package';",
		"node_modules/lib/m.js":         "export default 'package m';",
	}
	maps.Copy(files, more)
	return newGame(t, files)
}

func TestTsconfigResolvesAsTypeScriptDoes(t *testing.T) {
	mapping := func(targets string) string { return compilerOptions(`"paths": {"lib/*": [` + targets + `]}`) }
	only := func(tsconfig string) Files { return Files{"tsconfig.json": tsconfig} }
	cases := map[string]struct {
		files Files
		want  string
	}{
		"no file":  {want: "package"},
		"a star":   {files: only(mapping(`"./src/*"`)), want: "src"},
		"comments": {files: only("// note\n" + mapping(`/* first */ "./src/*",`)), want: "src"},
		"baseUrl":  {files: only(compilerOptions(`"baseUrl": "src"`)), want: "src/lib"},
		"paths from baseUrl": {
			files: only(compilerOptions(`"baseUrl": "other", "paths": {"lib/*": ["*"]}`)), want: "other",
		},
		"the longest prefix": {
			files: only(compilerOptions(`"paths": {"li*": ["other/n"], "lib/*": ["src/*"], "l*": ["other/n"]}`)),
			want:  "src",
		},
		"an exact name": {
			files: only(compilerOptions(`"paths": {"lib/*": ["src/*"], "lib/n": ["other/n.ts"]}`)), want: "other",
		},
		"the first that exists": {files: only(mapping(`"./gone/*", "./other/*", "./src/*"`)), want: "other"},
		"only types":            {files: only(mapping(`"./src/types.d.ts"`)), want: "package"},
		"outside the project":   {files: only(mapping(`"../lib/*"`)), want: "package"},
		"into node_modules":     {files: only(mapping(`"./node_modules/lib/m"`)), want: "package m"},
		"a broken file":         {files: only("{"), want: "package"},
		"a ring":                {files: only(`{"extends": "./tsconfig"}`), want: "package"},
		"the nearest": {
			files: Files{"tsconfig.json": mapping(`"./src/*"`), "assets/tsconfig.json": mapping(`"../other/*"`)},
			want:  "other",
		},
		"extends": {
			files: Files{"tsconfig.json": `{"extends": "./config/base"}`, "config/base.json": mapping(`"../src/*"`)},
			want:  "src",
		},
		"the last base": {
			files: Files{
				"tsconfig.json": `{"extends": ["./a.json", "./b.json"]}`,
				"a.json":        mapping(`"./src/*"`),
				"b.json":        mapping(`"./other/*"`),
			},
			want: "other",
		},
		"a base in an npm package": {
			files: Files{
				"tsconfig.json":                  `{"extends": "lib"}`,
				"node_modules/lib/tsconfig.json": mapping(`"${configDir}/src/*"`),
			},
			want: "src",
		},
		"a reference": {
			files: Files{
				"tsconfig.json":     `{"references": [{"path": "./tsconfig.app.json"}]}`,
				"tsconfig.app.json": mapping(`"./src/*"`),
			},
			want: "src",
		},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			g := aliasGame(t, c.files)
			g.cooks(1)
			g.made(1, c.want)
			g.cooks(0)
		})
	}
}

func TestTsconfigIsInTheKey(t *testing.T) {
	mapping := func(target string) string { return compilerOptions(`"paths": {"lib/*": ["` + target + `"]}`) }
	g := aliasGame(t, nil)
	g.cooks(1)
	for _, step := range []struct {
		edit Files
		want string
	}{
		{edit: Files{"tsconfig.json": `{"extends": "./base.json"}`}, want: "package"},
		{edit: Files{"base.json": mapping("./src/*")}, want: "src"},
		{edit: Files{"base.json": mapping("./later/*")}, want: "package"},
		{edit: Files{"later/n.js": "export default 'later';"}, want: "later"},
		{edit: Files{"later/n.ts": "export default 'earlier';"}, want: "earlier"},
		{edit: Files{"assets/tsconfig.json": mapping("../other/*")}, want: "other"},
	} {
		g.write(step.edit)
		g.cooks(1)
		g.made(1, step.want)
		g.matchesCold()
	}
}

func TestAnAliasAndARelativePathNameOneModule(t *testing.T) {
	const imports = "import { state as a } from '@/state'; import { state as b } from '../src/state';"
	g := newGame(t, Files{
		"tsconfig.json":    compilerOptions(`"paths": {"@/*": ["./src/*"]}`),
		"src/state.ts":     "export const state = {};",
		"assets/a.pack.ts": script(1, imports, "a === b"),
	})
	g.cooks(1)
	g.made(1, true)

	g.write(Files{"assets/a.pack.ts": script(1, "import '@/gone';", "0")})
	g.fails("tsconfig.json leads to src/gone")
	g.write(Files{"tsconfig.json": `{"extends": "./gone"}`})
	g.fails(`tsconfig.json extends "./gone", which is missing`)
}

func TestAMoveRecooksOnlyAScriptThatUsesAnAlias(t *testing.T) {
	g := newGame(t, Files{
		"tsconfig.json":        compilerOptions(`"baseUrl": ".", "paths": {"@/*": ["./assets/src/*"]}`),
		"assets/src/n.ts":      "export default 1;",
		"assets/x/y/a.pack.ts": script(1, "import n from '@/n';", "n"),
		"assets/x/y/b.pack.ts": script(2, "", "0"),
	})
	g.cooks(2)
	// The old relative name of n.ts still leads to it from here, but a cold cook would use a shorter one.
	Check(os.Rename(g.path("assets/x/y"), g.path("assets/src/y")))
	g.cooks(1)
	g.matchesCold()
	Check(os.Rename(g.path("assets/src/y"), g.path("assets/y")))
	g.cooks(1)
	g.matchesCold()
}

func TestAParsedModuleServesOnlyForTheSameText(t *testing.T) {
	// To the bundler, the helpers of all three scripts have one name.
	const imports = "import { n } from './help'; import { count } from 'counter';"
	files := Files{
		"node_modules/counter/package.json": `{"version": "1.0.0"}`,
		"node_modules/counter/index.js":     "let calls = 0; export const count = () => ++calls;",
	}
	for n, folder := range []string{"a", "b", "c"} {
		files["assets/"+folder+"/s.pack.ts"] = script(n+1, imports, "[n, count()]")
		files["assets/"+folder+"/help.ts"] = fmt.Sprint("export const n = ", n/2)
	}
	g := newGame(t, files)
	g.Jobs = 1
	g.cooks(3)
	for n := range 3 {
		g.made(n+1, []int{n / 2, 1})
	}
	g.write(Files{"node_modules/counter/index.js": "export const count = () => 7;"})
	g.cooks(3)
	g.made(3, []int{1, 7})
	g.write(Files{"assets/b/help.ts": "export const n = 0;\nnull.x;"})
	g.fails("assets/b/help.ts:2:")
}

func TestGameCodeMayLazilyImportWhatOnlyViteHas(t *testing.T) {
	const gameCode = "export const start = () => [import('virtual:forgeax/assets'), import('./hud.css')];"
	g := newGame(t, Files{"assets/a.pack.ts": script(1, gameCode, "start.length"), "assets/hud.css": "p {}"})
	g.cooks(1)
	g.write(Files{"assets/a.pack.ts": script(1, gameCode, "await start()[1]")})
	g.fails("./hud.css is not code")
	g.write(Files{"assets/a.pack.ts": script(1, "export const start = () => import('./absent');", "1")})
	g.fails(`no module for the import "./absent"`)
}

func TestAModuleMayNameTheFilesBesideIt(t *testing.T) {
	const references = `['../pkg/a.wasm', './b', 'c/./d/../e', '.', '..', '', '/x/../y', 'a//b/..', 'a%20b+@1',
		'../'.repeat(20) + 'z', 'file:///p/../q']`
	const parts = "(url => [url.href, url.pathname, url.protocol, `${new URL(url)}`, JSON.stringify(url)])"
	g := alike(t, "", references+".map(name => "+parts+"(new URL(name, import.meta.url)))")
	if got := At(g.value(1), 0, 0); got != "file:///_/_/_/_/_/_/_/_/pkg/a.wasm" {
		t.Errorf("the first URL is %v", got)
	}
	for _, beyond := range []string{"'https://example.com'", "'a b', import.meta.url", "'%2e%2e/a', import.meta.url"} {
		g.write(Files{"assets/a.pack.ts": script(1, "", "new URL("+beyond+").href")})
		g.fails("--js node")
	}
	g.write(Files{"assets/a.pack.ts": script(1, "", "new URL(import.meta.url).search")})
	g.fails("--js node")
}
