package cook_test

import (
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/standard"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

func TestAKeyedSceneOfAPackIsListedForStudio(t *testing.T) {
	lamp := Asset(1, "scene", Object{"entities": Object{
		"base": Object{"components": Object{}},
		"bulb": Object{"components": Object{"ChildOf": Object{"parent": "base"}}},
	}})
	recolour := Object{"target": []string{"bulb"}, "components": Object{"MeshRenderer": Object{"materials": []int{1}}}}
	room := Asset(2, "scene", Object{"entities": Object{
		"lamp": Object{"components": Object{}, "instance": Object{"source": 0, "overrides": []Object{recolour}}},
	}}, GUID(1), GUID(3))
	material := Material(3, Object{})

	for name, files := range map[string]Files{
		"in one Pack":  {"assets/a.pack.json": Pack(lamp, room, material)},
		"in two Packs": {"assets/a.pack.json": Pack(room, material), "assets/b.pack.json": Pack(lamp)},
	} {
		options := cook.Options{Project: t.TempDir(), Out: t.TempDir(), Target: pack.Studio, Producers: standard.Producers()}
		files.Write(options.Project)
		if result := Must(cook.Build(t.Context(), options)); result.Diagnostics.Blocked() {
			t.Fatalf("%s: %s", name, result.Diagnostics.Text())
		}
		loaded := Load(t, options.Out)
		if parent := At(loaded[GUID(1)].Entry, "payload", "entities", 1, "components", "ChildOf", "parent"); parent != 0.0 {
			t.Errorf("%s: the bulb's parent is %v", name, parent)
		}
		// The loader resolves no ref index in an override.
		override := At(loaded[GUID(2)].Entry, "payload", "mounts", 0, "overrides", 0)
		if At(override, "localId") != 2.0 || At(override, "value", 0) != GUID(3) {
			t.Errorf("%s: the override is %v", name, override)
		}
	}
}
