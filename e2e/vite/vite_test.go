package vite

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/packcook/packcook/internal/asset/kind"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

var packcook string

func TestMain(m *testing.M) { WithCommand(m, &packcook) }

// newGame returns the sample game, with the shaders of the plugins' example, the tests, and the package.
func newGame(t *testing.T) string {
	PutProgramsOnPath(t)
	dir, files := filepath.Join(t.TempDir(), "my game"), Read("testdata", true)
	for name, content := range Read("../../assets", false) {
		files["assets/"+name] = content
	}
	maps.Copy(files, Read("../glow", false))
	delete(files, "packcook.json")
	maps.Copy(files, Files{
		"package.json": `{"type": "module"}`, "capabilities.json": JSON(kind.CapabilityManifest()),
		"assets/note.note": "part.txt", "assets/part.txt": "one", "assets/note.note.meta.json": Sidecar(1, "note", "note", nil),
		"assets/props/helped.pack.ts": Reader(2, "import { n } from '../../lib/help';", GUID(1)), "lib/help.ts": "export const n = 1;",
		"other.png": PNG(8, 1),
	})
	files.Write(dir)
	Run(t, dir, "npm", "pack", "--silent", filepath.Join(Checkout(), "vite"))
	Run(t, dir, "npm", "install", "--offline", "--legacy-peer-deps", "--no-audit", "--silent", "./vite-plugin-packcook-0.0.0.tgz")
	for _, name := range []string{"vite", "playwright-core", "typescript", "@types"} {
		Check(os.Symlink(filepath.Join(Installed(t, "packages"), "node_modules", name), filepath.Join(dir, "node_modules", name)))
	}
	Files{ // all that the virtual module needs of the engine
		"node_modules/@forgeax/engine-runtime/package.json": `{"type": "module", "main": "index.js"}`,
		"node_modules/@forgeax/engine-runtime/index.js":     "export const createDevImportTransport = (binding) => ({ binding });",
	}.Write(dir)
	t.Setenv("PACKCOOK", packcook)
	return dir
}

func TestInChromium(t *testing.T) {
	t.Setenv("CHROMIUM", filepath.Join(Installed(t, "chromium"), "chromium"))
	Run(t, newGame(t), "node", "--test", "browser.test.mjs")
}

func TestInNode(t *testing.T) {
	dir := newGame(t)
	Run(t, dir, "node", "--test", "--test-concurrency=1", "plugin.test.mjs", "client.test.mjs")
	Run(t, dir, "node_modules/typescript/bin/tsc", "--noEmit", "--strict", "--module", "nodenext", "--types", "node", "--skipLibCheck", "consumer.ts")
}
