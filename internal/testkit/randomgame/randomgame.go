// Package randomgame writes a small project that has every sort of declaration, and changes it at random.
//
// It serves the property tests which compare two ways of building one project: warm with cold, and Bazel with the
// command. The same seed always gives the same project and the same changes.
package randomgame

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/packcook/packcook/internal/testkit/fixture"
)

// slots is how many folders of declarations a game has. Each has one of every part.
const slots = 3

// Plugin is the path of the game's plugin, if it has one.
const Plugin = "tools/plugin.mjs"

// A Game is a project on disk. It builds without error until Upset is called, and again after Repair.
type Game struct {
	dir    string
	random *rand.Rand
	// folders has the present folder of each slot.
	folders [slots]string
	// parts make a variant of one declaration of a slot, with names relative to its folder.
	parts map[string]func(slot int) fixture.Files
	// commons make a variant of files that many declarations read. An empty text stands for no file.
	commons map[string]func() fixture.Files
	// modelSidecar is what `packcook import` writes for every variant of a model.
	modelSidecar string
}

// New writes a game into a folder.
func New(dir string, random *rand.Rand, withPlugin bool) *Game {
	g := &Game{dir: dir, random: random}
	g.parts = map[string]func(int) fixture.Files{
		"pack": g.pack, "texture": g.texture, "model": g.model, "script": g.script, "instance": g.instance,
	}
	g.commons = map[string]func() fixture.Files{
		"atlas": g.atlas, "helper": g.helper, "npm package": g.npmPackage, "tsconfig": g.tsconfig,
	}
	if withPlugin {
		g.addPlugin()
	}
	for slot := range slots {
		g.folders[slot] = fmt.Sprint("assets/a/", slot)
	}
	g.modelSidecar = g.importModel()
	g.rewrite(func(fixture.Files) bool { return true })
	return g
}

func (g *Game) pick(choices ...string) string { return choices[g.random.IntN(len(choices))] }

func (g *Game) path(name string) string { return filepath.Join(g.dir, name) }

func (g *Game) write(files fixture.Files) {
	for name, text := range files {
		if text == "" {
			fixture.Check(os.RemoveAll(g.path(name)))
		} else {
			fixture.Files{name: text}.Write(g.dir)
		}
	}
}

// variant returns new files for a part of a slot, by their paths in the project.
func (g *Game) variant(part string, slot int) fixture.Files {
	files := fixture.Files{}
	for name, text := range g.parts[part](slot) {
		files[path.Join(g.folders[slot], name)] = text
	}
	return files
}

// rewrite makes a variant of everything, and writes those that are wanted.
func (g *Game) rewrite(wanted func(fixture.Files) bool) {
	var variants []fixture.Files
	for _, name := range sortedKeys(g.commons) {
		variants = append(variants, g.commons[name]())
	}
	for _, part := range sortedKeys(g.parts) {
		for slot := range slots {
			variants = append(variants, g.variant(part, slot))
		}
	}
	for _, files := range variants {
		if wanted(files) {
			g.write(files)
		}
	}
}

func sortedKeys[V any](table map[string]V) []string { return slices.Sorted(maps.Keys(table)) }

// Edit changes one file of a part or of the commons, keeps the game sound, and says what it did.
func (g *Game) Edit() string {
	name := g.pick(slices.Concat(sortedKeys(g.parts), sortedKeys(g.commons))...)
	var files fixture.Files
	if common := g.commons[name]; common != nil {
		files = common()
	} else {
		files = g.variant(name, g.random.IntN(slots))
	}
	file := g.pick(sortedKeys(files)...)
	g.write(fixture.Files{file: files[file]})
	return "edit " + file
}

// Move gives the declarations of a slot another folder, keeps the game sound, and says what it did.
func (g *Game) Move() string {
	slot := g.random.IntN(slots)
	from := g.folders[slot]
	to := fmt.Sprintf("assets/%s/%d", g.pick("a", "b"), g.random.IntN(slots))
	rename := func(from, to string) {
		fixture.Check(os.MkdirAll(filepath.Dir(g.path(to)), 0o777))
		fixture.Check(os.Rename(g.path(from), g.path(to)))
	}
	rename(from, "spare")
	if other := slices.Index(g.folders[:], to); other >= 0 && other != slot {
		rename(to, from)
		g.folders[other] = from
	}
	rename("spare", to)
	g.folders[slot] = to
	return "move " + from + " to " + to
}

// Upset makes a change that may break the game, and says what it did.
func (g *Game) Upset() string {
	switch g.pick("delete", "delete", "break", "cycle") {
	case "break":
		dangling := fixture.Pack(fixture.Asset(50, "prop", fixture.Object{}, fixture.GUID(99)))
		g.write(fixture.Files{"assets/broken.pack.json": g.pick("{", dangling)})
		return "break a Pack"
	case "cycle":
		g.write(fixture.Files{path.Join(g.folders[0], scriptFile): g.scriptReading(0, scriptOutput(slots-1, "out"))})
		return "let the first script read the last"
	}
	file := g.pick(sortedKeys(fixture.Read(g.path("assets"), false))...)
	g.write(fixture.Files{"assets/" + file: ""})
	return "delete " + file
}

// Repair undoes every Upset.
func (g *Game) Repair() string {
	g.write(fixture.Files{"assets/broken.pack.json": ""})
	g.write(g.variant("script", 0))
	g.rewrite(func(files fixture.Files) bool {
		for name, text := range files {
			if _, err := os.Stat(g.path(name)); err != nil && text != "" {
				return true
			}
		}
		return false
	})
	return "repair"
}

// Reads returns, for each script and instance, the declarations that it may read while the game is sound.
func (g *Game) Reads() map[string][]string {
	reads := map[string][]string{}
	var readable []string
	for _, folder := range g.folders {
		readable = append(readable, path.Join(folder, packFile), path.Join(folder, modelFile+".meta.json"))
		readers := []string{path.Join(folder, scriptFile), path.Join(folder, instanceFile)}
		for _, reader := range readers {
			reads[reader] = slices.Clone(readable)
		}
		readable = append(readable, readers...)
	}
	return reads
}
