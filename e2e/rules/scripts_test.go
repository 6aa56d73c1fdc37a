package rules

import (
	"fmt"
	"os"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func (w *workspace) testScripts(t *testing.T) {
	build := func(attributes ...string) Files {
		attributes = append(attributes,
			`srcs = glob(["assets/**"])`, `data = glob(["node_modules/**"])`, `project = "scripts"`, `deps = [":base"]`)
		return Files{"scripts/BUILD.bazel": buildFile(
			rule("pack", "base", `srcs = glob(["base/**"])`, `project = "scripts"`),
			rule("pack", "pack", attributes...),
		)}
	}
	w.write(Files{
		"scripts/base/b.pack.json":              Pack(Asset(1, "prop", Object{"from": "base"})),
		"scripts/base/c.pack.json":              Pack(Asset(5, "prop", Object{})),
		"scripts/assets/m.pack.json":            Pack(Asset(2, "prop", Object{"from": "srcs"}, GUID(1))),
		"scripts/assets/a.pack.ts":              Reader(3, "import { n } from './help';", GUID(1)),
		"scripts/assets/b.pack.ts":              Reader(4, "import n from 'one';", GUID(2)),
		"scripts/assets/help.ts":                "export const n = 1;",
		"scripts/node_modules/one/index.js":     "module.exports = 1;",
		"scripts/node_modules/one/package.json": "{}",
	})
	w.write(build())
	const line = `reads = {"assets/b.pack.ts": ["assets/m.pack.json"]}`
	w.fails(t, "build //scripts:pack", line)
	w.write(build(line))
	w.build(t, "//scripts:pack")
	w.matchesCommand(t, "scripts/pack", "--project", "scripts", "assets", "base")
	w.write(Files{"scripts/assets/help.ts": "export const n = 2;"})
	wantRan(t, w.build(t, "//scripts:pack"), 1, 1)
	w.write(Files{"scripts/node_modules/one/index.js": "module.exports = 2;"})
	wantRan(t, w.build(t, "//scripts:pack"), 1, 1)

	// Scripts that name what they read of deps do not follow the rest of it.
	const narrow = `reads = {
    "assets/a.pack.ts": ["//scripts:base/b.pack.json"],
    "assets/b.pack.ts": ["assets/m.pack.json", "base/b.pack.json"],
}`
	Check(os.Symlink(Program(t, "node"), w.path("scripts/node")))
	w.write(build(narrow, `js = "node"`, `node = "node"`))
	w.build(t, "//scripts:pack")
	w.matchesCommand(t, "scripts/pack", "--project", "scripts", "assets", "base")
	w.write(Files{"scripts/base/c.pack.json": Pack(Asset(5, "prop", Object{"edited": true}))})
	wantRan(t, w.build(t, "//scripts:pack"), 1, 1)
}

func (w *workspace) testFilesOfScripts(t *testing.T) {
	const script = `import fs from 'node:fs';
import { definePackageId } from '@forgeax/engine/pack/source';
const read = (name: string) => (fs.existsSync(name) ? fs.readFileSync(name, 'utf8') : 'the fallback');
export default { schemaVersion: '2.0.0', packageId: definePackageId(%q),
  build: () => ({ ok: true, value: { out: { kind: 'prop', texts: [read('a.txt'), read('b.txt')] } } }) };`
	reading := func(names string) Files {
		attributes := []string{`srcs = glob(["assets/**"])`, `project = "files"`, `js = "node"`, `node = "node"`}
		attributes = append(attributes, `reads = {"assets/s.pack.ts": [`+names+`]}`)
		return Files{"files/BUILD.bazel": buildFile(rule("pack", "pack", attributes...))}
	}
	matches := func() {
		t.Helper()
		wantRan(t, w.build(t, "//files:pack"), 1, 1)
		w.matchesCommand(t, "files/pack", "--project", "files", "--js", "node")
	}
	PutProgramsOnPath(t)
	w.write(Files{"files/assets/s.pack.ts": fmt.Sprintf(script, GUID(1)), "files/assets/a.txt": "a"})
	Check(os.Symlink(Program(t, "node"), w.path("files/node")))

	w.write(reading(""))
	w.fails(t, "build //files:pack", `add reads = {"assets/s.pack.ts": ["assets/a.txt"]} to //files:pack`)
	w.write(reading(`"assets/a.txt", "assets/b.txt"`))
	w.fails(t, "build //files:pack", `write "assets/b.txt?" if it may be missing`)
	w.write(reading(`"assets/a.txt", "assets/b.txt?"`))
	matches()
	w.write(Files{"files/assets/b.txt": "b"})
	matches()
}

func (w *workspace) testPlugins(t *testing.T) {
	w.addEveryKind(t)
	w.write(Files{
		"e2e/glow/assets/s.wav":           Sound("sound"),
		"e2e/glow/assets/s.wav.meta.json": Sidecar(1, "audio", "audio", nil),
	})
	w.build(t, "//e2e/glow:pack")
	w.write(Files{"e2e/glow/assets/shaders/unused.wgsl": "#define_import_path game::unused"})
	wantRan(t, w.build(t, "//e2e/glow:pack"), 0, 0)
	const light = "#define_import_path game::light\nfn luminance(c: vec3f) -> f32 { return c.g; }"
	w.write(Files{"e2e/glow/assets/shaders/light.wgsl": light})
	wantRan(t, w.build(t, "//e2e/glow:pack"), 1, 1)
	w.matchesCommand(t, "e2e/glow/pack", "--project", "e2e/glow")
}
