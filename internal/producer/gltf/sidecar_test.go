package gltf_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/producer/gltf"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

func TestSidecarThatNoLongerFits(t *testing.T) {
	named := func(names ...string) string {
		m := NewModel()
		for i, name := range names {
			m.Show(m.Quad())
			m.Get("meshes", i)["name"] = name
		}
		return m.GLB()
	}
	for _, names := range [][]string{{"B", "A"}, {"A"}, {"A", "B", "C"}} {
		p := newProject(t, Files{"m.glb": named("A", "B")})
		Files{"assets/m.glb": named(names...)}.Write(p.Project)
		faults := p.build(pack.Current).Diagnostics
		if !faults.Blocked() || !strings.Contains(faults.Text(), "run packcook import on m.glb") {
			t.Errorf("%v: got %s", names, faults.Text())
		}
	}
}

// The engine's own tools list no added materials, and older ones no samplers.
func TestSidecarWithoutSamplersOrAddedMaterials(t *testing.T) {
	m := NewModel()
	blocky := m.Add("samplers", Object{"magFilter": 9728})
	material := m.Add("materials", painted(texture(m, "Colour", Object{"sampler": blocky})))
	m.Show(with(m.Quad(), "material", material), m.Quad())
	p := newProject(t, Files{"m.glb": m.GLB()})
	p.editSidecar(func(sidecar Object) {
		sidecar["subAssets"] = slices.DeleteFunc(sidecar["subAssets"].([]any), func(entry any) bool {
			return At(entry, "sourceKey") == "sampler" || At(entry, "sourceKey") == "default-material"
		})
	})
	c := p.cook(pack.Current)
	c.warns()
	sampler := c.ref("material", At(c.payload("material"), "values", "baseColorTexture", "sampler"))
	c.near("the sampler", At(c.payload(sampler), "magFilter"), "nearest")
	c.near("the materials", c.assets["mesh"].Entry["refs"], []any{c.guid("material"), c.guid("default-material")})
}

func TestSidecarWithATwinThatIsNoLongerNeeded(t *testing.T) {
	m := NewModel()
	skin := chain(m, 2)
	cloth := m.Add("materials", Object{"name": "Cloth"})
	m.Show(with(skinnedQuad(m), "material", cloth))["skin"] = skin
	second := m.Show(with(skinnedQuad(m), "material", cloth))
	p := newProject(t, Files{"m.glb": m.GLB()})
	second["skin"] = skin
	Files{"assets/m.glb": m.GLB()}.Write(p.Project)
	c := p.cook(pack.Current)
	c.near("its GUID still loads", c.module("static-material:Cloth"), "forgeax::default-standard-pbr")
}

func TestWrongSettings(t *testing.T) {
	p := newProject(t, Files{"m.glb": rich().GLB()})
	p.set("dropExtraJoints", "yes")
	p.refuses(diag.ImportSettings, "must be true or false")
	p.set("dropExtraJoints", false)
	p.set("dropExtraMorphTarget", true)
	p.refuses(diag.ImportSettings, `"dropExtraMorphTargets"`)
}

func TestSignaturesFollowContentAlone(t *testing.T) {
	sign := func(m *Model) map[string]pack.Digest {
		file := []byte(m.GLB())
		digests := Must(gltf.Producer{}.Signatures("m.glb", file, nil))
		byKind := map[string]pack.Digest{}
		for i, subAsset := range Must(gltf.Producer{}.Outline("m.glb", file)).SubAssets {
			byKind[subAsset.Kind] = digests[i]
		}
		return byKind
	}
	original := sign(rich())
	changes := func(want string, edit func(m *Model)) {
		t.Helper()
		m := rich()
		edit(m)
		var changed []string
		for kind, digest := range sign(m) {
			if digest != original[kind] {
				changed = append(changed, kind)
			}
		}
		slices.Sort(changed)
		if got := strings.Join(changed, " "); got != want {
			t.Errorf("the edit changed the signatures of %q, want %q", got, want)
		}
	}
	changes("", func(m *Model) {
		for _, list := range []string{"meshes", "materials", "images", "skins", "animations", "scenes"} {
			m.Get(list, 0)["name"] = "Renamed"
		}
		firstPrimitive(m)["indices"] = m.Accessor("SCALAR", []uint32{0, 1, 2, 0, 2, 3})
	})
	changes("mesh", func(m *Model) { firstPrimitive(m)["indices"] = m.Accessor("SCALAR", []uint16{0, 1, 2}) })
	changes("material", func(m *Model) { m.Get("materials", 0)["doubleSided"] = true })
	changes("material texture", func(m *Model) { m.Get("images", 0)["bufferView"] = m.View([]byte(PNG(3, 1))) })
	changes("animation-clip skeleton skin", func(m *Model) { m.Get("nodes", 2)["name"] = "Hand" })
}
