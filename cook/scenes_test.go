package cook_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

func TestKeyedScenesForStudio(t *testing.T) {
	scene := func(components string) Files {
		return Files{
			"assets/a.pack.ts": strings.Replace(script(
				1,
				"",
				"undefined, entities: { a: { components: {} }, b: { components: "+components+" } }",
				`sceneComponents: [{ name: 'ChildOf', fields: { parent: 'entity' } },
  { name: 'MeshFilter', fields: { assetHandle: { type: 'shared<MeshAsset>' } } }],`,
			), "'prop'", "'scene'", 1),
		}
	}
	g := newGame(t, scene("{ ChildOf: { parent: 'a' }, MeshFilter: { assetHandle: '"+Cube+"' } }"))
	g.Target = pack.Studio
	g.cooks(1)
	want := []Object{
		{"localId": 0},
		{"localId": 1, "components": Object{"ChildOf": Object{"parent": 0}, "MeshFilter": Object{"assetHandle": 0}}},
	}
	if got := At(Load(t, g.Out)[outputOf(1)].Entry, "payload", "entities"); !Near(got, want, 0) {
		t.Errorf("got %v", got)
	}
	g.write(scene("{ Light: {}, ChildOf: { parnet: 'a' } }"))
	g.fails("entities.b.components.Light", "entities.b.components.ChildOf.parnet")
}

func TestInstancesOfOneSceneAreNumberedOnce(t *testing.T) {
	// Scene n has two instances of scene n-1, and so 2ⁿ⁺¹ + 2ⁿ - 2 entities.
	doubling := func(levels int) Files {
		return Files{
			"assets/a.pack.ts": fmt.Sprintf(`import { definePackageId, AssetGuid } from '@forgeax/engine/pack/source';
export default { schemaVersion: '2.0.0', packageId: definePackageId(%q), build({ packageId }) {
  const value = { s0: { kind: 'scene', entities: { leaf: { components: {} } } } };
  for (let n = 1; n <= %d; n++) {
    const half = { components: {}, instance: { source: AssetGuid.derive(packageId, 's' + (n - 1)) } };
    value['s' + n] = { kind: 'scene', entities: { left: half, right: half } };
  }
  return { ok: true, value };
} };`, GUID(1), levels),
		}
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

func TestNestedScenesForStudio(t *testing.T) {
	const parts = `lamp: { kind: 'scene', entities: { base: { components: {} },
    bulb: { components: { ChildOf: { parent: 'base' } } } } },
  room: { kind: 'scene', entities: { floor: { components: {} }, lamp: { components: {},
    instance: { source: own('lamp') } } } },`
	// The room is a sibling, or another script's.
	for _, owner := range []int{1, 2} {
		room, _ := pack.Derive(pack.MustGUID(GUID(owner)), "room")
		house := func(override string) Files {
			return Files{
				"assets/b.pack.ts": outputs(2, engineComponents, "{"+parts+"}"),
				"assets/a.pack.ts": outputs(1, engineComponents, "{"+parts+`
  house: { kind: 'scene', entities: {
    moth: { components: { Follow: { target: ['room', 'lamp', 'bulb'], others: ['room', ['room', 'floor']] } } },
    room: { components: { ChildOf: { parent: 'moth' } }, instance: { source: '`+room.String()+`',
    overrides: [`+override+`] } },
  } } }`),
			}
		}
		g := newGame(
			t,
			house(
				`{ target: ['lamp', 'bulb'], components: { Name: { value: 'lit' }, MeshFilter: { assetHandle: '`+Cube+`' } } }`,
			),
		)
		g.Target = pack.Studio
		g.cooks(2)
		// moth is 0 and room 1. Its members are floor 2, lamp 3, base 4 and bulb 5.
		want := Object{
			"entities": []Object{{"localId": 0, "components": Object{"Follow": Object{"target": 5, "others": []int{1, 2}}}}},
			"mounts": []Object{
				{"localId": 1, "source": 0, "parent": 0, "memberFirst": 2, "memberCount": 4, "overrides": []Object{
					{
						"localId": 5,
						"comp":    "Name",
						"field":   "value",
						"value":   "lit",
					}, {"localId": 5, "comp": "MeshFilter", "field": "assetHandle", "value": Cube},
				}},
			},
		}
		if got := g.loaded(1, "house").Entry; !Near(got["payload"], want, 0) {
			t.Errorf("got %v", got)
		}
		g.write(house(`{ target: ['lamp', 'shade'], components: {} }`))
		g.fails("a target in the nested scene")
		g.write(house(`{ target: ['floor'], components: { Follow: { target: 'moth' } } }`))
		g.fails("no link to an entity in an override")
	}
}

func TestListedScenesForCurrent(t *testing.T) {
	scene := func(second int) Files {
		return Files{"assets/a.pack.ts": outputs(1, engineComponents, fmt.Sprintf(`{ out: { kind: 'scene', entities: [
  { localId: 7, components: {} }, { localId: %d, components: { ChildOf: { parent: 7 }, Follow: { others: [7,
    3] } } } ] } }`, second))}
	}
	g := newGame(t, scene(3))
	g.cooks(1)
	want := Object{
		"7": Object{},
		"3": Object{"components": Object{"ChildOf": Object{"parent": "7"}, "Follow": Object{"others": []string{"7", "3"}}}},
	}
	if got := At(g.loaded(1, "out").Entry, "payload", "entities"); !Near(got, want, 0) {
		t.Errorf("got %v", got)
	}
	g.write(scene(7))
	g.fails("a number that no other entity has")
}
