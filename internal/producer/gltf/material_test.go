package gltf_test

import (
	"bytes"
	"encoding/base64"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

func texture(m *Model, name string, fields Object) Object {
	image := m.Add("images", Object{"name": name, "mimeType": "image/png", "bufferView": m.View([]byte(PNG(2, len(name))))})
	return Object{"index": m.Add("textures", with(fields, "source", image))}
}

func TestMaterial(t *testing.T) {
	m := NewModel()
	m.JSON["extensionsUsed"] = []string{"KHR_texture_transform", "KHR_materials_emissive_strength", "KHR_materials_clearcoat", "KHR_materials_ior"}
	quad := m.Quad()
	attributes(quad)["TEXCOORD_1"] = attributes(quad)["TEXCOORD_0"]
	sampler := m.Add("samplers", Object{"magFilter": 9728, "minFilter": 9985, "wrapS": 33648, "wrapT": 33071})
	transform := Object{"offset": []float32{0.5, 0}, "rotation": 1, "scale": []int{2, 2}}
	colour := with(texture(m, "Colour", Object{"sampler": sampler}), "extensions", Object{"KHR_texture_transform": Object{"offset": transform["offset"], "rotation": 1, "scale": transform["scale"], "texCoord": 1}})
	m.Show(with(quad, "material", m.Add("materials", Object{
		"name": "Paint", "alphaMode": "BLEND", "doubleSided": true, "emissiveFactor": []float32{1, 0.5, 0},
		"pbrMetallicRoughness": Object{"baseColorFactor": []float32{1, 0, 0, 0.5}, "metallicFactor": 0, "baseColorTexture": colour},
		"normalTexture":        with(texture(m, "Bumps", Object{}), "scale", 2),
		"occlusionTexture":     Object{"index": 1, "strength": 0.5},
		"extensions": Object{
			"KHR_materials_emissive_strength": Object{"emissiveStrength": 5}, "KHR_materials_clearcoat": Object{"clearcoatFactor": 1}, "KHR_materials_ior": Object{"ior": 1.4},
		},
	})))
	results := both(t, m)
	for _, c := range results {
		c.near("refs", c.assets["material:Paint"].Entry["refs"], []any{c.guid("texture:Colour"), c.guid("sampler"), c.guid("texture:Bumps"), c.guid("texture:Bumps")})
		c.near("values", At(c.payload("material:Paint"), "values"), Object{
			"baseColor": []float32{1, 0, 0, 0.5}, "metallic": 0, "roughness": 1, "emissive": []float32{1, 0.5, 0}, "emissiveIntensity": 5,
			"baseColorTexture": Object{"texture": 0, "sampler": 1, "coordinates": Object{"set": 1, "transform": transform}},
			"normalTexture":    Object{"texture": 2, "sampler": nil}, "occlusionTexture": Object{"texture": 3, "occlusionStrength": 0.5},
		})
		c.near("the pass", At(c.payload("material:Paint"), "passes", 0, "renderState"), Object{"queue": 3000, "cullMode": "none", "depthWriteEnabled": false})
		c.near("the sampler", c.payload("sampler"), Object{"magFilter": "nearest", "minFilter": "linear", "mipmapFilter": "nearest", "addressModeU": "mirror-repeat", "addressModeV": "clamp-to-edge"})
		c.near("colour spaces", []any{c.payload("texture:Colour"), c.payload("texture:Bumps")}, []Object{{"colorSpace": "srgb", "mipmap": true}, {"colorSpace": "linear"}})
		c.near("pixels", c.assets["texture:Bumps"].Artifacts["body"], Noise(2, 5).Pix)
	}
	results[0].warns(`materials[0] "Paint" has KHR_materials_clearcoat`)
	results[0].near("current", results[0].payload("material:Paint"), Object{
		"values": Object{"ior": 1.4, "normalScale": []int{2, 2}}, "passes": []Object{{"name": "Forward"}, {"name": "ShadowCaster"}},
	})
	results[1].warns("KHR_materials_clearcoat", "index of refraction")
	results[1].near("studio", results[1].payload("material:Paint"), Object{
		"values": Object{"occlusionStrength": 0.5, "normalTexture": Object{"normalScale": 2}}, "passes": []Object{{"name": "Forward"}},
	})
}

func TestUnlitMaskedAndDefaultMaterials(t *testing.T) {
	m := NewModel()
	m.Require("KHR_materials_unlit")
	sign := m.Add("materials", Object{"name": "Sign", "alphaMode": "MASK", "extensions": Object{"KHR_materials_unlit": Object{}}})
	m.Show(m.Quad(), with(m.Quad(), "material", sign), m.Quad())
	m.Show(m.Quad())
	results := both(t, m)
	for i, c := range results {
		c.warns()
		c.near("unlit", c.payload("material:Sign"), Object{"values": Object{"alphaCutoff": 0.5, "metallic": nil}})
		c.near("its pass", At(c.payload("material:Sign"), "passes", 0), Object{"program": Object{"module": []string{"forgeax_material::unlit", "forgeax::default-unlit"}[i]}, "renderState": Object{"queue": 2450}})
		c.near("a mesh with no material", At(c.components("scene", 1), "MeshRenderer", "materials"), []int{})
	}
	current, studio := results[0], results[1]
	current.near("slots", current.mesh("mesh").facts, Object{
		"materialSlots": []Object{{"slotName": "Default", "defaultMaterialRef": 0}, {"slotName": "Sign", "sourceKey": "material:Sign", "defaultMaterialRef": 1}},
		"submeshes":     []Object{{"materialSlot": 0}, {"materialSlot": 1}, {"materialSlot": 0}},
	})
	current.near("three passes", At(current.payload("default-material"), "passes"), []Object{{"name": "Forward"}, {"name": "Deferred"}, {"name": "ShadowCaster"}})
	studio.near("materials", At(studio.components("scene", 0), "MeshRenderer", "materials"), []int{3, 2, 3})
	studio.near("the default", At(studio.assets["scene"].Entry, "refs", 3), studio.guid("default-material"))
}

func TestStandardMaterialGUID(t *testing.T) {
	m := NewModel()
	m.Show(with(m.Quad(), "material", m.Add("materials", Object{"name": "Plain"})), with(m.Quad(), "material", m.Add("materials", Object{"name": "Leaf", "doubleSided": true})))
	p := newProject(t, Files{"m.glb": m.GLB()})
	text := Read(p.Project, false)["assets/m.glb.meta.json"]
	Files{"assets/m.glb.meta.json": strings.Replace(text, `"defaultSceneIndex": 0`, `"standardMaterialGuid": "`+GUID(1)+`"`, 1)}.Write(p.Project)
	p.ExternalGUIDs = []pack.GUID{pack.MustGUID(GUID(1))}
	current, studio := p.cook(pack.Current), p.cook(pack.Studio)
	current.near("a child", current.assets["material:Plain"].Entry, Object{"refs": []string{GUID(1)}, "payload": Object{"parent": GUID(1), "passes": nil}})
	current.near("one that needs its own passes", current.payload("material:Leaf"), Object{"parent": nil})
	studio.near("in studio-0.3", studio.payload("material:Leaf"), Object{"parent": GUID(1), "passes": []Object{{}}})
}

func TestWebP(t *testing.T) {
	dir := t.TempDir()
	Files{"in.png": PNG(33, 1)}.Write(dir)
	for _, quality := range [][]string{{"-lossless", "-exact"}, {"-q", "80"}, {"-q", "80", "-noalpha"}} {
		Check(exec.Command(Program(t, "cwebp"), append(quality, filepath.Join(dir, "in.png"), "-o", filepath.Join(dir, "out.webp"))...).Run())
		want := Must(exec.Command(Program(t, "dwebp"), filepath.Join(dir, "out.webp"), "-pam", "-o", "-").Output())
		m := NewModel()
		m.Require("EXT_texture_webp")
		m.Add("textures", Object{"extensions": Object{"EXT_texture_webp": Object{"source": m.Add("images", Object{"uri": "a.webp"})}}})
		m.Show(with(m.Quad(), "material", m.Add("materials", Object{"emissiveTexture": Object{"index": 0}})))
		p := newProject(t, Files{"m.glb": m.GLB(), "a.webp": string(Must(os.ReadFile(filepath.Join(dir, "out.webp"))))})
		valid(t, p.Project, "assets/m.glb")
		if got := p.cook(pack.Current).assets["texture"].Artifacts["body"]; len(got) != 4*33*33 || !bytes.HasSuffix(want, got) {
			t.Errorf("%v: the pixels are not libwebp's", quality)
		}
	}
}

func TestWhereDataLies(t *testing.T) {
	m := NewModel()
	m.Add("textures", Object{"source": m.Add("images", Object{"uri": "../maps/a%20b%2520%23+.png"})})
	m.Show(with(m.Quad(), "material", m.Add("materials", Object{"emissiveTexture": Object{"index": 0}})))
	for name, files := range map[string]Files{
		"external": {"models/m.gltf": m.GLTF("caf%C3%A9.bin"), "models/café.bin": string(m.Bin)},
		"embedded": {"models/m.gltf": m.GLTF("data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(m.Bin))},
		"binary":   {"models/m.glb": m.GLB()},
	} {
		files["maps/a b%20#+.png"] = PNG(2, 1)
		p := newProject(t, files)
		valid(t, p.Project, map[bool]string{true: "assets/models/m.glb", false: "assets/models/m.gltf"}[name == "binary"])
		p.BuildCacheRoot = t.TempDir()
		c := p.cook(pack.Current)
		c.near(name, []any{c.mesh("mesh").corners("position"), c.assets["texture"].Artifacts["body"], len(c.assets)}, []any{square, Noise(2, 1).Pix, 4})

		Files{"assets/maps/a b%20#+.png": PNG(2, 2)}.Write(p.Project)
		if cooks := p.build(pack.Current).Cooked; len(cooks) != 1 || !strings.Contains(cooks[0].Cause, ".png changed") {
			t.Errorf("%s: an edit to the image cooked %v", name, cooks)
		}
	}
}
