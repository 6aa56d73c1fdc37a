package vite

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// standInSDK returns the folder of an npm package that is laid out as the SDK is. Its parts are bundled dependencies,
// so no override of a package manager reaches them, and the game cannot import them by their own names.
func standInSDK(t *testing.T) string {
	dir := t.TempDir()
	Read("testdata/sdk/engine", false).Write(dir)
	parts := Object{}
	for _, part := range []string{"devkit", "image", "runtime", "vite-plugin-pack"} {
		name := "@forgeax/engine-" + part
		parts[name] = "0.4.0"
		files := Read("testdata/sdk/engine-"+part, false)
		files["package.json"] = JSON(Object{"name": name, "version": "0.4.0", "exports": Object{"import": "./index.mjs"}})
		files.Write(filepath.Join(dir, "node_modules", name))
	}
	Files{
		"node_modules/@forgeax/engine-devkit/content/sky.pack.json": Pack(Asset(10, "prop", Object{"isSky": true})),
		"package.json": JSON(Object{
			"name": "@forgeax/engine", "version": "0.4.0", "dependencies": parts, "bundledDependencies": true,
			"bin": Object{"forgeax": "command.mjs"}, "exports": Object{"./runtime": "./runtime.mjs"},
		}),
	}.Write(dir)
	return dir
}

// platformPackage returns the folder of the npm package that has the program, here as a script that starts it.
func platformPackage(t *testing.T) string {
	dir := t.TempDir()
	name := strings.TrimSpace(Run(t, dir, "node", "--print", "`@packcook/${process.platform}-${process.arch}`"))
	Files{
		"package.json": JSON(Object{"name": name, "version": "0.0.0"}),
		"packcook":     fmt.Sprintf("#!/bin/sh\nexec %q \"$@\"\n", packcook),
	}.Write(dir)
	Check(os.Chmod(filepath.Join(dir, "packcook"), 0o755))
	return dir
}

func sdkGame() Files {
	// Only the Node executor has WebAssembly.
	const owner = `import { definePack, definePackageId } from '@forgeax/engine/pack/source';
export const owner = { name: WebAssembly.toString() };
const plugin = { kind: 'plugin', module: { specifier: './owner.pack.ts', export: 'owner' } };
export default definePack({ schemaVersion: '2.0.0', plugins: true, packageId: definePackageId(%q),
  build: () => ({ ok: true, value: { 'plugin/owner': { ...plugin, config: { level: { $asset: %q } } } } }) });`
	tests := Read("testdata", false)
	return Files{
		"chromium.mjs":     tests["chromium.mjs"],
		"forgeax.test.mjs": tests["forgeax.test.mjs"],
		"package.json": JSON(Object{"type": "module", "scripts": Object{
			"dev":      "packcook-forgeax dev start",
			"build":    "packcook-forgeax project build",
			"doctor":   "packcook-forgeax doctor",
			"refuse":   "packcook-forgeax refuse",
			"unhooked": "forgeax project build",
		}}),
		"forge.json":                      JSON(Object{"schemaVersion": "3.0.0", "id": "orbit", "name": "Orbit"}),
		"assets/owner.pack.ts":            fmt.Sprintf(owner, GUID(100), GUID(1)),
		"assets/level.pack.json":          Pack(Asset(1, "prop", Object{"name": "first"})),
		"assets/crate.png":                PNG(8, 1),
		"assets/crate.png.meta.json":      Sidecar(2, "image", "texture", nil),
		"assets/a.plate":                  "plate",
		"assets/a.plate.meta.json":        Sidecar(3, "plate", "prop", nil),
		"assets/a.wav":                    "not a sound",
		"assets/a.wav.meta.json":          Sidecar(4, "audio", "prop", nil),
		"assets/shaders/broken.pack.json": "{",
	}
}

func TestUnderForgeax(t *testing.T) {
	PutProgramsOnPath(t)
	t.Setenv("PACKCOOK", "")
	t.Setenv("CHROMIUM", filepath.Join(Installed(t, "chromium"), "chromium"))
	shelf := t.TempDir()
	var tarballs []string
	for _, source := range []string{standInSDK(t), platformPackage(t), filepath.Join(Checkout(), "vite")} {
		tarballs = append(tarballs, filepath.Join(shelf, pack(t, source, shelf)))
	}
	for name, install := range map[string][]string{
		"npm":  {"npm", "install", "--offline", "--no-audit", "--cache", t.TempDir()},
		"pnpm": {filepath.Join(Installed(t, "pnpm"), "pnpm"), "add", "--offline", "--store-dir", t.TempDir()},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("MANAGER", install[0])
			game := filepath.Join(t.TempDir(), "my game")
			sdkGame().Write(game)
			Run(t, game, install[0], append(install[1:], tarballs...)...)
			linkTools(t, game)
			Run(t, game, "node", "--test", "forgeax.test.mjs")
		})
	}
}
