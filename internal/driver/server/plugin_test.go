package server_test

import (
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// No other file changes in these cases, so only a watch on the repaired one can end the failure.
func TestTheRepairOfAFailedPluginIsSeen(t *testing.T) {
	PutProgramsOnPath(t)
	for name, c := range map[string]struct{ atStart, inCook, repaired string }{
		"a broken helper":        {atStart: "import './broken.mjs';", repaired: "tools/broken.mjs"},
		"an absent npm package":  {atStart: "import 'k';", repaired: "node_modules/k/index.js"},
		"a lazy import":          {inCook: "await import('./broken.mjs');", repaired: "tools/broken.mjs"},
		"an absent file":         {inCook: "fs.readFileSync('data/new/table');", repaired: "data/new/table"},
		"a crash for want of it": {inCook: "fs.existsSync('data/flag') || process.exit(1);", repaired: "data/flag"},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t, Files{
				"packcook.json":    `{"plugins": ["tools/p.mjs"]}`,
				"tools/broken.mjs": "export default {",
				"tools/p.mjs": "import fs from 'node:fs';" + c.atStart + `
					export const importers = [{ key: 'text', async import({ subAssets: [{ guid }] }) {` + c.inCook + `
					return { ok: true, value: { assets: [{ guid, kind: 'text', payload: {}, refs: [], artifacts: {} }] } };
				} }];`,
				"assets/t.x":           "",
				"assets/t.x.meta.json": Sidecar(1, "text", "text", nil),
			})
			works := func() bool {
				return At(g.send("GET", g.binding.CatalogURL).json(), "entries", 0, "lifecycle") == "current"
			}
			if works() {
				t.Fatal("the plugin works before its repair")
			}
			g.write(Files{c.repaired: ""})
			if !works() {
				t.Errorf("the plugin still fails: %s", g.log())
			}
		})
	}
}
