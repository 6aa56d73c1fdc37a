package cook_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/fixture"
	"github.com/packcook/packcook/pack"
)

func TestKeyedScenesForStudio(t *testing.T) {
	scene := func(components string) Files {
		return Files{"assets/a.pack.ts": strings.Replace(script(1, "", "undefined, entities: { a: { components: {} }, b: { components: "+components+" } }",
			`sceneComponents: [{ name: 'ChildOf', fields: { parent: 'entity' } }, { name: 'MeshFilter', fields: { assetHandle: { type: 'shared<MeshAsset>' } } }],`), "'prop'", "'scene'", 1)}
	}
	g := newGame(t, scene("{ ChildOf: { parent: 'a' }, MeshFilter: { assetHandle: '"+Cube+"' } }"))
	g.Target = pack.Studio
	g.cooks(1)
	want := []Object{{"localId": 0}, {"localId": 1, "components": Object{"ChildOf": Object{"parent": 0}, "MeshFilter": Object{"assetHandle": 0}}}}
	if got := At(Load(t, g.Out)[outputOf(1)].Entry, "payload", "entities"); !Near(got, want, 0) {
		t.Errorf("got %v", got)
	}
	g.write(scene("{ Light: {}, ChildOf: { parnet: 'a' } }"))
	g.fails("entities.b.components.Light", "entities.b.components.ChildOf.parnet")
}

func TestInstancesOfOneSceneAreNumberedOnce(t *testing.T) {
	// Scene n has two instances of scene n-1, and so 2ⁿ⁺¹ + 2ⁿ - 2 entities.
	doubling := func(levels int) Files {
		return Files{"assets/a.pack.ts": fmt.Sprintf(`import { definePackageId, AssetGuid } from '@forgeax/engine/pack/source';
export default { schemaVersion: '2.0.0', packageId: definePackageId(%q), build({ packageId }) {
  const value = { s0: { kind: 'scene', entities: { leaf: { components: {} } } } };
  for (let n = 1; n <= %d; n++) {
    const half = { components: {}, instance: { source: AssetGuid.derive(packageId, 's' + (n - 1)) } };
    value['s' + n] = { kind: 'scene', entities: { left: half, right: half } };
  }
  return { ok: true, value };
} };`, GUID(1), levels)}
	}
	g := newGame(t, doubling(29))
	g.Target = pack.Studio
	g.cooks(1)
	last, _ := pack.Derive(pack.MustGUID(GUID(1)), "s29")
	const half = 3<<28 - 2
	want := []Object{{"memberFirst": 2, "memberCount": half}, {"memberFirst": 2 + half, "memberCount": half}}
	if got := At(Load(t, g.Out)[last.String()].Entry, "payload", "mounts"); !Near(got, want, 0) {
		t.Errorf("got %v", got)
	}
	g.write(doubling(30))
	g.fails("fewer than 2³¹ entities")
}
