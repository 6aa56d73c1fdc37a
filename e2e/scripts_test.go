package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/fixture"
)

func packRule(name string, attributes ...string) string {
	return fmt.Sprintf("\npack(\n    name = %q,\n    %s,\n)\n", name, strings.Join(attributes, ",\n    "))
}

const loadPack = "load(\"//rules:defs.bzl\", \"pack\")\n"

func reader(n int, imports string, guid string) string {
	return fmt.Sprintf(`import { definePackageId } from '@forgeax/engine/pack/source'; %s
export default { schemaVersion: '2.0.0', packageId: definePackageId(%q),
  async build({ readByGuid }) { return { ok: true, value: { out: { kind: 'prop', read: (await readByGuid(%q)).value, n } } }; } };`, imports, GUID(n), guid)
}

func (w *workspace) testScripts(t *testing.T) {
	build := func(attributes ...string) Files {
		return Files{"scripts/BUILD.bazel": loadPack + packRule("base", `srcs = glob(["base/**"])`, `project = "scripts"`) +
			packRule("pack", append([]string{`srcs = glob(["assets/**"])`, `data = glob(["node_modules/**"])`, `project = "scripts"`, `deps = [":base"]`}, attributes...)...)}
	}
	Files{
		"scripts/base/b.pack.json":              Pack(Asset(1, "prop", Object{"from": "base"})),
		"scripts/assets/m.pack.json":            Pack(Asset(2, "prop", Object{"from": "srcs"}, GUID(1))),
		"scripts/assets/a.pack.ts":              reader(3, "import { n } from './help';", GUID(1)),
		"scripts/assets/b.pack.ts":              reader(4, "import n from 'one';", GUID(2)),
		"scripts/assets/help.ts":                "export const n = 1;",
		"scripts/node_modules/one/index.js":     "module.exports = 1;",
		"scripts/node_modules/one/package.json": "{}",
	}.Write(w.dir)
	build().Write(w.dir)
	const line = `reads = {"assets/b.pack.ts": ["assets/m.pack.json"]}`
	if _, output, err := w.build("//scripts:pack"); err == nil || !strings.Contains(output, line) {
		t.Fatalf("an undeclared read should print %s: %v\n%s", line, err, output)
	}
	build(line).Write(w.dir)
	w.mustBuild(t, "//scripts:pack")
	w.matchesCommand(t, "scripts/pack", "--project", "scripts", "assets", "base")
	for _, edit := range []Files{{"scripts/assets/help.ts": "export const n = 2;"}, {"scripts/node_modules/one/index.js": "module.exports = 2;"}} {
		edit.Write(w.dir)
		wantRan(t, w.mustBuild(t, "//scripts:pack"), 1, 1)
	}
	Check(os.Symlink(Program(t, "node"), filepath.Join(w.dir, "scripts/node")))
	build(line, `js = "node"`, `node = "node"`).Write(w.dir)
	w.mustBuild(t, "//scripts:pack", "--worker_sandboxing")
	w.matchesCommand(t, "scripts/pack", "--project", "scripts", "assets", "base")
	Check(os.RemoveAll(filepath.Join(w.dir, "scripts")))
}

func (w *workspace) testPlugins(t *testing.T) {
	t.Setenv("PATH", Installed(t, "programs")+string(os.PathListSeparator)+os.Getenv("PATH"))
	Check(os.Symlink(Program(t, "node"), filepath.Join(w.dir, "e2e/glow/node")))
	Files{"e2e/glow/assets/s.wav": "sound", "e2e/glow/assets/s.wav.meta.json": Sidecar(1, "audio", "audio", nil)}.Write(w.dir)
	w.mustBuild(t, "//e2e/glow:pack")
	w.matchesCommand(t, "e2e/glow/pack", "--project", "e2e/glow")
	Files{"e2e/glow/assets/shaders/unused.wgsl": "#define_import_path game::unused"}.Write(w.dir)
	wantRan(t, w.mustBuild(t, "//e2e/glow:pack"), 0, 0)
	Files{"e2e/glow/assets/shaders/light.wgsl": "#define_import_path game::light\nfn luminance(c: vec3f) -> f32 { return c.g; }"}.Write(w.dir)
	wantRan(t, w.mustBuild(t, "//e2e/glow:pack", "--spawn_strategy=sandboxed"), 1, 1)
	w.matchesCommand(t, "e2e/glow/pack", "--project", "e2e/glow")
}
