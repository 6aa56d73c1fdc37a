package sidecar_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/author/sidecar"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// An edit leaves a sidecar that needs no second one, and a refusal leaves it as it was.
func FuzzRefresh(f *testing.F) {
	entries := []Object{{"guid": GUID(1), "kind": "mesh", "sourceIndex": 0, "sourceKey": "mesh:Old"}}
	f.Add(Sidecar(1, "gltf", "mesh", Object{
		"source": "gone.glb", "subAssets": entries, "importSettings": Object{"mipmap": true, "compressionMode": nil},
		"sourceOverrides": Object{
			"mesh:Old": Object{},
		}, "sourceOverrideDescriptors": []Object{{"sourceKey": "mesh:Old"}},
	}))
	f.Add("{ // typed\r\n\"importer\": \"gltf\", /* none */ \"subAssets\": [],}")
	f.Add(
		Sidecar(
			1,
			"gltf",
			"mesh",
			Object{"subAssets": entries, "sourceOverrides": Object{"mesh:Old": Object{}, "mesh:New": Object{}}},
		),
	)
	m := NewModel()
	m.Show(m.Quad())
	m.Get("meshes", 0)["name"] = "New"
	m.Add("images", Object{"bufferView": m.View([]byte(PNG(2, 1)))})
	dir := f.TempDir()
	Files{"m.glb": m.GLB()}.Write(dir)
	name := filepath.Join(dir, "m.glb.meta.json")
	options := sidecar.Options{
		Project:  config.Options{Project: dir, Producers: standard.Producers()},
		Paths:    []string{name},
		Compress: true,
	}
	f.Fuzz(func(t *testing.T, text string) {
		Check(os.WriteFile(name, []byte(text), 0o666))
		_, faults, err := sidecar.Import(context.Background(), options)
		Check(err)
		once := string(Must(os.ReadFile(name)))
		_, again, _ := sidecar.Import(context.Background(), options)
		if faults.Blocked() && once != text || again.Blocked() != faults.Blocked() ||
			string(Must(os.ReadFile(name))) != once {
			t.Errorf("it became\n%s\n%s%s", once, faults.Text(), again.Text())
		}
	})
}
