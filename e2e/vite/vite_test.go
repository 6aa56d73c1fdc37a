package vite

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/asset/kind"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

var packcook string

func TestMain(m *testing.M) { WithCommand(m, &packcook) }

// newGame returns the folder of a game that has the npm package installed as a user would have it.
func newGame(t *testing.T) string {
	PutProgramsOnPath(t)
	t.Setenv("PACKCOOK", packcook)
	dir := filepath.Join(t.TempDir(), "my game")
	gameFiles().Write(dir)

	tarball := pack(t, filepath.Join(Checkout(), "vite"), dir)
	Run(t, dir, "npm", "install", "--offline", "--legacy-peer-deps", "--no-audit", "--silent", tarball)
	linkTools(t, dir)
	// This is all that the virtual module needs of the engine.
	Files{
		"package.json": `{"type": "module", "main": "index.js"}`,
		"index.js":     "export const createDevImportTransport = (binding) => ({ binding });",
	}.Write(filepath.Join(dir, "node_modules/@forgeax/engine-runtime"))
	return dir
}

// pack makes the tarball of an npm package in a game's folder, and returns its name there.
func pack(t *testing.T, source, game string) string {
	return "./" + strings.TrimSpace(Run(t, game, "npm", "pack", "--silent", source))
}

func linkTools(t *testing.T, game string) {
	installed := filepath.Join(Installed(t, "packages"), "node_modules")
	for _, name := range []string{"vite", "playwright-core", "typescript", "@types"} {
		Check(os.Symlink(filepath.Join(installed, name), filepath.Join(game, "node_modules", name)))
	}
}

// gameFiles returns the tests in testdata, the sample game, and the example of plugins, whose cookers they give inline.
func gameFiles() Files {
	files := Read("testdata", true)
	for name, content := range Read("../../assets", false) {
		files["assets/"+name] = content
	}
	maps.Copy(files, Read("../glow", false))
	delete(files, "packcook.json")
	maps.Copy(files, Files{
		"package.json":                `{"type": "module"}`,
		"capabilities.json":           JSON(kind.CapabilityManifest()),
		"assets/note.note":            "part.txt",
		"assets/note.note.meta.json":  Sidecar(1, "note", "note", nil),
		"assets/part.txt":             "one",
		"assets/props/helped.pack.ts": Reader(2, "import { n } from '../../lib/help';", GUID(1)),
		"lib/help.ts":                 "export const n = 1;",
		"other.png":                   PNG(8, 1),
	})
	return files
}

func TestInChromium(t *testing.T) {
	t.Setenv("CHROMIUM", filepath.Join(Installed(t, "chromium"), "chromium"))
	Run(t, newGame(t), "node", "--test", "browser.test.mjs")
}

func TestInNode(t *testing.T) {
	dir := newGame(t)
	Run(t, dir, "node", "--test", "--test-concurrency=1",
		"plugin.test.mjs", "build.test.mjs", "client.test.mjs")
	Run(t, dir, "node_modules/typescript/bin/tsc",
		"--noEmit", "--strict", "--module", "nodenext", "--types", "node", "--skipLibCheck", "consumer.ts")
}
