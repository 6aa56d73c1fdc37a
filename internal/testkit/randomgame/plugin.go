package randomgame

import (
	"fmt"

	"github.com/packcook/packcook/internal/testkit/fixture"
)

// pluginCode learns of the project in each of the ways that a cooker or an importer commonly does.
const pluginCode = `import fs from 'node:fs';
import helper from './helper.mjs';
const atStart = fs.readFileSync('data/start.txt', 'utf8');
let remembered;
const ways = {
  code: () => [helper, atStart],
  listed: (file) => fs.readFileSync(file, 'utf8'),
  unlisted: (file) => fs.readFileSync(file, 'utf8'),
  remembered: () => (remembered ??= fs.readFileSync('data/0.txt', 'utf8')),
  size: (file) => fs.statSync(file).size,
  exists: () => fs.existsSync('data/optional.txt'),
  folder: () => fs.readdirSync('data').sort(),
  lazy: () => import('./optional.mjs').then((module) => module.default, () => null),
};
export const cookers = [{
  key: 'rule',
  async cook({ guid, refs, source: { way, file } }) {
    const payload = { value: await ways[way](file) };
    const sourceDependencies = way === 'listed' ? [file] : [];
    return { guid, refs, payload, artifacts: {}, inputFingerprint: JSON.stringify(payload), sourceDependencies };
  },
}];
export const importers = [{
  key: 'note',
  async import({ readSource, readSibling, subAssets: [{ guid }] }) {
    const parts = [await readSource(), await readSibling('n.part')];
    const payload = { texts: parts.map((part) => (part.ok ? Buffer.from(part.value).toString() : null)) };
    return { ok: true, value: { assets: [{ guid, kind: 'note', payload, refs: [], artifacts: {} }] } };
  },
}];
`

func ruleID(slot, position int) int { return 200 + 10*slot + position }
func noteID(slot int) int           { return 90 + slot }

func (g *Game) addPlugin() {
	g.parts["rules"] = g.rules
	g.parts["note"] = g.note
	g.commons["plugin"] = g.plugin
	g.commons["plugin's data"] = g.pluginData
	g.commons["plugin's options"] = g.pluginOptions
}

func (g *Game) word() string { return g.pick("1", "2", "33") }

// rules returns Packs for the plugin's cooker.
func (g *Game) rules(slot int) fixture.Files {
	files := fixture.Files{}
	for position := range 3 {
		way := g.pick("code", "listed", "unlisted", "remembered", "size", "exists", "folder", "lazy")
		file := fmt.Sprintf("data/%d.txt", g.random.IntN(2))
		asset := fixture.Asset(ruleID(slot, position), "rule", fixture.Object{"way": way, "file": file})
		asset["execution"] = "cooked"
		files[fmt.Sprintf("rule%d.pack.json", position)] = fixture.Pack(asset)
	}
	return files
}

// note returns a source for the plugin's importer.
func (g *Game) note(slot int) fixture.Files {
	return fixture.Files{
		"n.note":           g.word(),
		"n.note.meta.json": fixture.Sidecar(noteID(slot), "note", "note", nil),
		"n.part":           g.pick(g.word(), ""),
	}
}

func (g *Game) plugin() fixture.Files {
	return fixture.Files{Plugin: pluginCode, "tools/helper.mjs": g.number(), "data/start.txt": g.word()}
}

func (g *Game) pluginData() fixture.Files {
	return fixture.Files{"data/0.txt": g.word(), "data/1.txt": g.word()}
}

// pluginOptions has the files that the plugin can do without.
func (g *Game) pluginOptions() fixture.Files {
	return fixture.Files{"data/optional.txt": g.pick(g.word(), ""), "tools/optional.mjs": g.pick(g.number(), "")}
}
