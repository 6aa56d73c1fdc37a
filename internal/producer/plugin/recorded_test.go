package plugin_test

import (
	"maps"
	"os"
	"strings"
	"testing"
	"time"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// A lesson is one way for a plugin to learn something, with an edit that changes what it learns.
type lesson struct {
	// before runs as the plugin loads, and value in its cook.
	before, value string
	// files are added to commonFiles.
	files, edit Files
	// want is the value after the edit.
	want string
}

var commonFiles = Files{
	"data/a.bin":     "1",
	"data/a.txt":     "1\n",
	"data/sub/a.bin": "1",
	"package.json":   `{"version": "1"}`,
}

// unrelatedEdit changes nothing that any lesson learns.
var unrelatedEdit = Files{"data/sub/a.bin": "other", "notes/new": "other", "package.json": `{"version": "2"}`}

var (
	newContent = Files{"data/a.bin": "22"}
	newFile    = Files{"data/new": "2"}
	// Only a read of the stored bytes can tell this edit.
	newLineEnd = Files{"data/a.txt": "1\r\n"}
)

var fileLessons = map[string]lesson{
	"readFileSync":      {value: "fs.readFileSync('data/a.bin')", edit: newContent, want: "22"},
	"promised readFile": {value: "require('fs/promises').readFile('data/a.bin')", edit: newContent, want: "22"},
	"readFile with a callback": {
		value: "require('util').promisify(fs.readFile)('data/a.txt', 'utf8')",
		edit:  Files{"data/a.txt": "\ufeff2\r\n"}, want: "2\n",
	},
	"a named import and a URL": {
		before: "import { readFileSync } from 'node:fs';",
		value:  "readFileSync(new URL('../data/a.bin', import.meta.url))", edit: newContent, want: "22",
	},
	"a Buffer as the name": {value: "fs.readFileSync(Buffer.from('data/a.bin'))", edit: newContent, want: "22"},
	"a read that fails":    {value: "attempt(() => fs.readFileSync('data/new'))", edit: newFile, want: "2"},
	"above the project": {
		value: "fs.readFileSync('../shared')", files: Files{"../shared": "1"}, edit: Files{"../shared": "2"}, want: "2",
	},
	"a shader at the start": {
		before: "const text = fs.readFileSync('tools/a.wgsl');", value: "text",
		files: Files{"tools/a.wgsl": "1"}, edit: Files{"tools/a.wgsl": "2"}, want: "2",
	},
	"two files change places": {
		before: "const both = ['x', 'y'].map((name) => fs.readFileSync(name));", value: "both",
		files: Files{"x": "1", "y": "2"}, edit: Files{"x": "2", "y": "1"}, want: "2,1",
	},
	"WebAssembly": {
		value: "WebAssembly.validate(fs.readFileSync('a.wasm'))",
		files: Files{"a.wasm": "no"}, edit: Files{"a.wasm": "\x00asm\x01\x00\x00\x00"}, want: "true",
	},

	"a stream":     {value: "fs.createReadStream('data/a.txt').toArray()", edit: newLineEnd, want: "1\r\n"},
	"a descriptor": {value: "fs.readSync(fs.openSync('data/a.txt'), Buffer.alloc(9))", edit: newLineEnd, want: "3"},
	"a handle":     {value: "(await fs.promises.open('data/a.txt')).readFile()", edit: newLineEnd, want: "1\r\n"},
	"readFile of a handle": {
		value: "fs.promises.readFile(await fs.promises.open('data/a.bin'))", edit: newContent, want: "22",
	},
	"a blob": {value: "(await fs.openAsBlob('data/a.bin')).text()", edit: newContent, want: "22"},

	"exists":             {value: "fs.existsSync('data') && fs.existsSync('data/new')", edit: newFile, want: "true"},
	"promisified exists": {value: "require('util').promisify(fs.exists)('data/new')", edit: newFile, want: "true"},
	"access":             {value: "attempt(() => fs.promises.access('data/new'))", edit: newFile, want: "undefined"},
	"size":               {value: "fs.statSync('data/a.bin').size", edit: newContent, want: "2"},
	"a folder appears": {
		value: "fs.statSync('data/sub/a.bin').isFile() && attempt(() => fs.statSync('new').isDirectory())",
		edit:  Files{"new/a": ""}, want: "true",
	},
	"readlink": {
		value: "fs.readlinkSync('link')", files: Files{"link": "-> a"}, edit: Files{"link": "-> b"}, want: "b",
	},
	"lstat": {
		value: "fs.lstatSync('x').isFile()", files: Files{"x": "1"}, edit: Files{"x": "-> data/a.bin"}, want: "false",
	},
	"realpath": {
		value: "fs.realpathSync.native('link').slice(-3)",
		files: Files{"link": "-> data/a.bin"}, edit: Files{"link": "-> data/a.txt"}, want: "txt",
	},

	"readdir": {value: "fs.readdirSync('data').length", edit: newFile, want: "4"},
	"readdir below": {
		value: "(await fs.promises.readdir('data', { recursive: true })).length",
		edit:  Files{"data/sub/new": ""}, want: "5",
	},
	"opendir": {
		before: "async function count(dir) { let n = 0; for await (const _ of dir) n++; return n; }",
		value:  "count(await fs.promises.opendir('data'))", edit: newFile, want: "4",
	},
	"a search for shaders": {
		value: "fs.readdirSync('assets').filter((f) => f.endsWith('.wgsl')).map((f) => fs.readFileSync('assets/' + f))",
		files: Files{"assets/a.wgsl": "1"}, edit: Files{"assets/b.wgsl": "2"}, want: "1,2",
	},
}

// pnpm returns two versions of the npm package k as pnpm installs them, with the first one linked.
func pnpm(file, code string) Files {
	files := Files{"node_modules/k": "-> .pnpm/k@1/node_modules/k"}
	for _, version := range []string{"1", "2"} {
		folder := "node_modules/.pnpm/k@" + version + "/node_modules/k/"
		files[folder+"package.json"] = `{"exports": "./` + file + `"}`
		files[folder+file] = code + version
	}
	return files
}

var upgrade = Files{"node_modules/k": "-> .pnpm/k@2/node_modules/k"}

var moduleLessons = map[string]lesson{
	"a static import": {
		before: "import n from './n.mjs';", value: "n",
		files: Files{"tools/n.mjs": "export { default } from './m.mjs'", "tools/m.mjs": "export default 1"},
		edit:  Files{"tools/m.mjs": "export default 2"}, want: "2",
	},
	"an optional import": {
		value: "attempt(async () => (await import('./n.mjs')).default)",
		edit:  Files{"tools/n.mjs": "export default 2"}, want: "2",
	},
	"an import of JSON": {
		value: "(await import('./n.json', { with: { type: 'json' } })).default",
		files: Files{"tools/n.json": "1"}, edit: Files{"tools/n.json": "2"}, want: "2",
	},
	"an import of CommonJS": {
		value: "(await import('./n.cjs')).default",
		files: Files{"tools/n.cjs": "module.exports = require('./m.json')", "tools/m.json": "1"},
		edit:  Files{"tools/m.json": "2"}, want: "2",
	},
	"an import through pnpm": {
		value: "(await import('k')).default", files: pnpm("a.mjs", "export default "), edit: upgrade, want: "2",
	},
	"a require through pnpm": {
		value: "require('k')", files: pnpm("a.cjs", "module.exports = "), edit: upgrade, want: "2",
	},
	"an optional npm package": {
		value: "attempt(() => require('k'))", edit: Files{"node_modules/k/index.js": "module.exports = 2"}, want: "2",
	},
	"a nearer npm package": {
		value: "(await import('@s/k')).default",
		files: Files{"node_modules/@s/k/index.js": "module.exports = 1"},
		edit:  Files{"tools/node_modules/@s/k/index.js": "module.exports = 2"}, want: "2",
	},
	"other exports": {
		value: "(await import('k/x')).default",
		files: Files{
			"node_modules/k/package.json": `{"exports": {"./x": "./1.mjs"}}`,
			"node_modules/k/1.mjs":        "export default 1",
			"node_modules/k/2.mjs":        "export default 2",
		},
		edit: Files{"node_modules/k/package.json": `{"exports": {"./x": "./2.mjs"}}`}, want: "2",
	},
	"an npm package that is built later": {
		value: "attempt(async () => (await import('k')).default)",
		files: Files{"node_modules/k/package.json": `{"exports": "./dist/a.mjs"}`},
		edit:  Files{"node_modules/k/dist/a.mjs": "export default 2"}, want: "2",
	},
	"other imports": {
		value: "(await import('#x')).default",
		files: Files{
			"tools/package.json": `{"imports": {"#x": "./1.mjs"}}`,
			"tools/1.mjs":        "export default 1",
			"tools/2.mjs":        "export default 2",
		},
		edit: Files{"tools/package.json": `{"imports": {"#x": "./2.mjs"}}`}, want: "2",
	},
	"an ending that comes first": {
		value: "require('./n')",
		files: Files{"tools/n.json": "1"}, edit: Files{"tools/n.js": "module.exports = 2"}, want: "2",
	},
	"another type": {
		value: "(await import('./n.js'), globalThis.kind)",
		files: Files{"tools/n.js": "globalThis.kind = typeof this"},
		edit:  Files{"tools/package.json": `{"type": "module"}`}, want: "undefined",
	},
	"require.resolve": {
		value: "attempt(() => require.resolve('./n').slice(-4))", edit: Files{"tools/n/index.js": ""}, want: "x.js",
	},
}

func TestAResultIsCachedUntilWhatThePluginLearnedChanges(t *testing.T) {
	lessons := maps.Clone(fileLessons)
	maps.Copy(lessons, moduleLessons)
	eachNode(t, func(t *testing.T, node string) {
		for name, l := range lessons {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				g := newGame(t, node, cookerOf(l.before, l.value), commonFiles)
				g.write(l.files)
				g.start().cooks(1)
				g.write(unrelatedEdit)
				g.cooks(0)
				g.write(l.edit)
				g.cooks(1)
				g.ships(0, l.want)
				g.cooks(0)
			})
		}
	})
}

func TestTheTimeOfAFileCountsOnlyIfItIsRead(t *testing.T) {
	const handle = "await (await fs.promises.open('data/a.bin')).stat()"
	for value, cooks := range map[string]int{
		"fs.statSync('data/a.bin').mtimeMs":  1,
		"(" + handle + ").mtime.getTime()":   1,
		"fs.statSync('data/a.bin').isFile()": 0,
		"(" + handle + ").size":              0,
	} {
		g := newGame(t, Program(t, "node"), cookerOf("", value), commonFiles)
		g.start().cooks(1)
		Check(os.Chtimes(g.path("data/a.bin"), time.Time{}, time.Unix(1000, 0)))
		g.cooks(cooks)
	}
}

// What a module that is loaded by require() imports in its turn is seen only by newer Nodes.
func TestARequiredESModuleIsNeverStale(t *testing.T) {
	eachNode(t, func(t *testing.T, node string) {
		files := Files{"tools/n.mjs": "export { default } from './m.mjs'", "tools/m.mjs": "export default 1"}
		g := newGame(t, node, cookerOf("", "require('./n.mjs').default"), files)
		g.start().cooks(1)
		g.write(Files{"tools/m.mjs": "export default 2"})
		g.start().cooks(1)
		g.ships(0, "2")
	})
}

func TestAVariableIsInTheKeyButItsValueIsNowhere(t *testing.T) {
	const secret = "correct-horse-battery"
	for _, value := range []string{
		"process.env.PLUGIN_TOKEN?.length",
		"({ ...process.env }).PLUGIN_TOKEN?.length",
		"(await import('node:process')).env.PLUGIN_TOKEN?.length",
	} {
		t.Setenv("PLUGIN_TOKEN", "short")
		before := "extra.cacheIdentity = () => '" + secret + "';"
		g := newGame(t, Program(t, "node"), cookerOf(before, value), nil)
		g.start().cooks(1)
		g.start().cooks(0)
		t.Setenv("PLUGIN_TOKEN", secret)
		explained := g.start().cooks(1)
		g.ships(0, "21")
		if !strings.Contains(explained, "the environment variable PLUGIN_TOKEN changed") {
			t.Errorf("--explain says %s", explained)
		}
		for _, folder := range []string{g.BuildCacheRoot, g.Out} {
			for name, content := range Read(folder, true) {
				if strings.Contains(content, secret) {
					t.Errorf("%s has the value", name)
				}
			}
		}
	}
}

func TestOnlyTheVariablesThatThePluginReadsCount(t *testing.T) {
	// Many libraries search the names as they load. The console reads some values for itself.
	const value = "(console.log({}), Object.keys(process.env).filter((name) => name.startsWith('PLUGIN_')))"
	t.Setenv("PLUGIN_A", "1")
	t.Setenv("FORCE_COLOR", "0")
	g := newGame(t, Program(t, "node"), cookerOf("", value), nil)
	g.start().cooks(1)
	t.Setenv("PLUGIN_A", "2")
	t.Setenv("FORCE_COLOR", "1")
	g.start().cooks(0)
	t.Setenv("PLUGIN_B", "")
	g.start().cooks(1)
}

func TestTheLocaleCountsOnceItIsUsed(t *testing.T) {
	for value, cooks := range map[string]int{"(1000).toLocaleString()": 1, "new Date(0).getHours()": 0} {
		t.Setenv("LC_ALL", "en_US.UTF-8")
		t.Setenv("TZ", "Asia/Tokyo")
		g := newGame(t, Program(t, "node"), cookerOf("", value), nil)
		g.start().cooks(1)
		t.Setenv("LC_ALL", "de_DE.UTF-8")
		g.start().cooks(cooks)
		g.ships(0, []string{"0", "1.000"}[cooks])
	}
}

func TestAnotherCheckoutSharesAResultUnlessItsPlaceMatters(t *testing.T) {
	for value, cooks := range map[string]int{
		"fs.readFileSync(require('path').resolve('data/a.bin')) + require('./n.json')": 0,
		"process.cwd().length":            1,
		"import.meta.url":                 1,
		"require('path').resolve('data')": 1,
	} {
		g := newGame(t, Program(t, "node"), cookerOf("", value), Files{"data/a.bin": "1", "tools/n.json": "1"})
		g.start().cooks(1)
		g.elsewhere().start().cooks(cooks)
	}
}
