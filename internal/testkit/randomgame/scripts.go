package randomgame

import (
	"fmt"

	"github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// The script and the instance of a slot read only what earlier slots make, and the Pack and the model of any slot up to
// their own. So they form no cycle.
const (
	scriptFile   = "s.pack.ts"
	instanceFile = "i.pack.json"
)

func scriptID(slot int) string   { return fixture.GUID(60 + slot) }
func instanceID(slot int) string { return fixture.GUID(70 + slot) }

func derive(packageID, key string) string {
	guid, _ := pack.Derive(pack.MustGUID(packageID), key)
	return guid.String()
}

func scriptOutput(slot int, key string) string { return derive(scriptID(slot), key) }

// scriptTemplate makes `out`, and one of `lod0` and `lod1`. Which of the two depends on all that the script reads, so
// another script's optional read of one comes and goes.
const scriptTemplate = `import { definePackageId } from '@forgeax/engine/pack/source';
import n from %q;
export default {
  schemaVersion: '2.0.0',
  packageId: definePackageId(%q),
  parameters: [{ name: 'size', type: 'u32', default: %d }],
  async build({ readByGuid, values }) {
    const needed = (await readByGuid(%q)).unwrap();
    const optional = await readByGuid(%q);
    let sum = n + values.size;
    for (const character of JSON.stringify([needed, optional.value])) sum = (sum * 31 + character.charCodeAt(0)) %% 997;
    return { ok: true, value: { out: { kind: 'prop', sum }, ['lod' + (sum %% 2)]: { kind: 'prop', sum } } };
  },
};`

func (g *Game) script(slot int) fixture.Files {
	optional := []string{fixture.GUID(98), fixture.GUID(modelID(g.random.IntN(slot+1), g.random.IntN(3)))}
	for earlier := range slot {
		key := g.pick("lod0", "lod1")
		optional = append(optional, scriptOutput(earlier, key), derive(instanceID(earlier), key))
	}
	return fixture.Files{scriptFile: g.scriptReading(slot, g.pick(optional...))}
}

func (g *Game) scriptReading(slot int, optional string) string {
	needed := []string{fixture.GUID(propID(slot))}
	if slot > 0 {
		needed = append(needed, scriptOutput(slot-1, "out"), derive(instanceID(slot-1), "out"))
	}
	module := g.pick("../../lib/helper", "numbers", "@/number")
	return fmt.Sprintf(scriptTemplate, module, scriptID(slot), g.random.IntN(2), g.pick(needed...), optional)
}

func (g *Game) instance(slot int) fixture.Files {
	parents := []string{scriptID(slot)}
	for earlier := range slot {
		parents = append(parents, scriptID(earlier), instanceID(earlier))
	}
	values := fixture.Object{}
	if size := g.random.IntN(3); size > 0 {
		values["size"] = size
	}
	return fixture.Files{instanceFile: fixture.JSON(fixture.Object{
		"schemaVersion": "3.0.0", "packageId": instanceID(slot), "parent": g.pick(parents...), "values": values,
	})}
}

// number returns a module that exports one.
func (g *Game) number() string { return fmt.Sprintf("export default %d;", g.random.IntN(3)) }

// helper has a module that comes and goes, and hides another while it is there.
func (g *Game) helper() fixture.Files {
	return fixture.Files{
		"assets/lib/helper.ts": g.pick(g.number(), "export { default } from './deeper';"),
		"assets/lib/deeper.ts": g.pick(g.number(), ""),
		"assets/lib/deeper.js": g.number(),
	}
}

func (g *Game) npmPackage() fixture.Files {
	return fixture.Files{
		"node_modules/numbers/package.json": fmt.Sprintf(`{"exports": "./%s.js"}`, g.pick("a", "b")),
		"node_modules/numbers/a.js":         g.number(),
		"node_modules/numbers/b.js":         g.number(),
	}
}

func (g *Game) tsconfig() fixture.Files {
	mapping := func() string {
		return fmt.Sprintf(`{"compilerOptions": {"paths": {"@/*": ["./src/%s/*"]}}}`, g.pick("a", "b"))
	}
	return fixture.Files{
		"tsconfig.json":      g.pick(mapping(), `{"extends": "./tsconfig.base.json"}`),
		"tsconfig.base.json": mapping(),
		"src/a/number.ts":    g.number(),
		"src/b/number.ts":    g.number(),
	}
}
