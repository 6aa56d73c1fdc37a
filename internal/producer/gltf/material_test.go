package gltf_test

import (
	"fmt"
	"image/color"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/packcook/packcook/internal/asset/meshbin"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// transformed gives a material's use of a texture a KHR_texture_transform.
func transformed(use, transform Object) Object {
	return with(use, "extensions", Object{"KHR_texture_transform": transform})
}

func painted(use Object) Object {
	return Object{"pbrMetallicRoughness": Object{"baseColorTexture": use}}
}

// showMaterial adds a material, and a quad that has it.
func showMaterial(m *Model, name string, material Object) Object {
	quad := with(m.Quad(), "material", m.Add("materials", with(material, "name", name)))
	m.Show(quad)
	return quad
}

func TestMaterial(t *testing.T) {
	m := NewModel()
	m.JSON["extensionsUsed"] = []string{"KHR_materials_emissive_strength", "KHR_materials_clearcoat", "KHR_materials_ior"}
	sampler := m.Add("samplers", Object{})
	quad := showMaterial(m, "Paint", Object{
		"alphaMode":      "BLEND",
		"doubleSided":    true,
		"emissiveFactor": []float32{1, 0.5, 0},
		"pbrMetallicRoughness": Object{
			"baseColorFactor":  []float32{1, 0, 0, 0.5},
			"metallicFactor":   0,
			"baseColorTexture": with(texture(m, "Colour", Object{"sampler": sampler}), "texCoord", 1),
		},
		"normalTexture":    with(texture(m, "Bumps", Object{}), "scale", 2),
		"occlusionTexture": with(texture(m, "Shadow", Object{}), "strength", 0.5),
		"extensions": Object{
			"KHR_materials_emissive_strength": Object{"emissiveStrength": 5},
			"KHR_materials_clearcoat":         Object{"clearcoatFactor": 1},
			"KHR_materials_ior":               Object{"ior": 1.4},
		},
	})
	attributes(quad)["TEXCOORD_1"] = attributes(quad)["TEXCOORD_0"]
	results := both(t, m)
	for _, c := range results {
		refs := []any{c.guid("texture:Colour"), c.guid("sampler"), c.guid("texture:Bumps"), c.guid("texture:Shadow")}
		c.near("refs", c.assets["material:Paint"].Entry["refs"], refs)
		c.near("values", At(c.payload("material:Paint"), "values"), Object{
			"baseColor":         []float32{1, 0, 0, 0.5},
			"metallic":          0,
			"roughness":         1,
			"emissive":          []float32{1, 0.5, 0},
			"emissiveIntensity": 5,
			"baseColorTexture":  Object{"texture": 0, "sampler": 1, "coordinates": Object{"set": 1}},
			"normalTexture":     Object{"texture": 2, "sampler": nil},
			"occlusionTexture":  Object{"texture": 3, "occlusionStrength": 0.5},
		})
		state := At(c.payload("material:Paint"), "passes", 0, "renderState")
		c.near("the pass", state, Object{"queue": 3000, "cullMode": "none", "depthWriteEnabled": false})
		c.near("colour", c.payload("texture:Colour"), Object{"colorSpace": "srgb", "mipmap": true})
		c.near("data", c.payload("texture:Shadow"), Object{"colorSpace": "linear"})
		c.near("pixels", c.assets["texture:Shadow"].Artifacts["body"], Noise(2, len("Shadow")).Pix)
	}
	current, studio := results[0], results[1]
	current.warns(`materials[0] "Paint" has a clearcoat layer`)
	current.near("current", current.payload("material:Paint"), Object{
		"values": Object{"ior": 1.4, "normalScale": []int{2, 2}},
		"passes": []Object{{"name": "Forward"}, {"name": "ShadowCaster"}},
	})
	studio.warns("a clearcoat layer", "index of refraction")
	studio.near("studio", studio.payload("material:Paint"), Object{
		"values": Object{"occlusionStrength": 0.5, "normalTexture": Object{"normalScale": 2}},
		"passes": []Object{{"name": "Forward"}},
	})
}

func unlit(material Object) Object {
	return with(material, "extensions", Object{"KHR_materials_unlit": Object{}})
}

func TestUnlitMaskedAndDefaultMaterials(t *testing.T) {
	m := NewModel()
	m.Require("KHR_materials_unlit")
	sign := m.Add("materials", unlit(Object{"name": "Sign", "alphaMode": "MASK"}))
	m.Show(m.Quad(), with(m.Quad(), "material", sign), m.Quad())
	m.Show(m.Quad())
	results := both(t, m)
	for _, c := range results {
		c.warns()
		c.near("unlit", c.payload("material:Sign"), Object{"values": Object{"alphaCutoff": 0.5, "metallic": nil}})
		c.near("its queue", At(c.payload("material:Sign"), "passes", 0, "renderState", "queue"), 2450)
		c.near("a mesh with no material", At(c.components("scene", 1), "MeshRenderer", "materials"), []int{})
	}
	current, studio := results[0], results[1]
	current.near("the shader", current.module("material:Sign"), "forgeax_material::unlit")
	current.near("slots", current.mesh("mesh").facts, Object{
		"materialSlots": []Object{
			{"slotName": "Default", "defaultMaterialRef": 0},
			{"slotName": "Sign", "sourceKey": "material:Sign", "defaultMaterialRef": 1},
		},
		"submeshes": []Object{{"materialSlot": 0}, {"materialSlot": 1}, {"materialSlot": 0}},
	})
	passes := []Object{{"name": "Forward"}, {"name": "Deferred"}, {"name": "ShadowCaster"}}
	current.near("three passes", At(current.payload("default-material"), "passes"), passes)
	studio.near("the shader", studio.module("material:Sign"), "forgeax::default-unlit")
	studio.near("materials", At(studio.components("scene", 0), "MeshRenderer", "materials"), []int{3, 2, 3})
	studio.near("the default", At(studio.assets["scene"].Entry, "refs", 3), studio.guid("default-material"))
}

func TestStandardMaterialGUID(t *testing.T) {
	m := NewModel()
	showMaterial(m, "Plain", Object{})
	showMaterial(m, "Leaf", Object{"doubleSided": true})
	p := newProject(t, Files{"m.glb": m.GLB()})
	p.set("standardMaterialGuid", GUID(1))
	p.ExternalGUIDs = []pack.GUID{pack.MustGUID(GUID(1))}

	current := p.cook(pack.Current)
	child := Object{"refs": []string{GUID(1)}, "payload": Object{"parent": GUID(1), "passes": nil}}
	current.near("a child", current.assets["material:Plain"].Entry, child)
	current.near("one that needs its own passes", current.payload("material:Leaf"), Object{"parent": nil})
	studio := p.cook(pack.Studio)
	studio.near("in studio-0.3", studio.payload("material:Leaf"), Object{"parent": GUID(1), "passes": []Object{{}}})
}

// sampledAt returns where the engine's lit shaders sample a material's base colour, at the first vertex of a mesh.
func (c *cooked) sampledAt(mesh, material string) []float64 {
	coordinates := At(c.payload(material), "values", "baseColorTexture", "coordinates")
	number := func(absent float64, path ...any) float64 {
		if value, given := At(coordinates, path...).(float64); given {
			return value
		}
		return absent
	}
	uv := c.mesh(mesh).attributes[meshbin.Attributes[meshbin.UVAt(int(number(0, "set")))].Name][0]
	u := float64(uv[0]) * number(1, "transform", "scale", 0)
	v := float64(uv[1]) * number(1, "transform", "scale", 1)
	sin, cos := math.Sincos(number(0, "transform", "rotation"))
	return []float64{
		u*cos - v*sin + number(0, "transform", "offset", 0),
		u*sin + v*cos + number(0, "transform", "offset", 1),
	}
}

func TestTextureCoordinates(t *testing.T) {
	m := NewModel()
	m.Require("KHR_texture_transform", "KHR_materials_unlit")
	image := texture(m, "Colour", Object{})
	show := func(name string, set int, finish func(Object) Object) {
		transform := Object{"offset": []int{0, 1}, "rotation": math.Pi / 2, "scale": []float32{0.5, 0.25}, "texCoord": set}
		quad := showMaterial(m, name, finish(painted(transformed(maps.Clone(image), transform))))
		for lower := range set {
			attributes(quad)[fmt.Sprint("TEXCOORD_", lower)] = attributes(quad)["TEXCOORD_0"]
		}
		attributes(quad)[fmt.Sprint("TEXCOORD_", set)] = m.Accessor("VEC2", slices.Repeat([]float32{0.5, 0.5}, 4))
	}
	lit := func(material Object) Object { return material }
	show("Lit", 1, lit)
	show("Late", 9, lit)
	show("Unlit", 1, unlit)
	// By the specification, the quarter turn takes (0.25, 0.125) to (0.125, −0.25).
	want := []float32{0.125, 0.75}
	for _, c := range both(t, m) {
		c.warns()
		c.near("lit", c.sampledAt("mesh", "material:Lit"), want)
		c.near("a set past the eighth", c.sampledAt("mesh#2", "material:Late"), want)
		c.near("unlit, under a shader that transforms", c.sampledAt("mesh#3", "material:Unlit"), want)
		c.near("unlit, under one that does not", c.mesh("mesh#3").attributes["uv"][0], want)
	}
}

func TestSpecularGlossiness(t *testing.T) {
	const extension = "KHR_materials_pbrSpecularGlossiness"
	m := NewModel()
	m.JSON["extensionsUsed"] = []string{extension}
	show := func(name string, fallback, layer Object) {
		showMaterial(m, name, Object{"pbrMetallicRoughness": fallback, "extensions": Object{extension: layer}})
	}
	diffuse := flatTexture(m, "Diffuse", color.NRGBA{R: 10, G: 10, B: 10, A: 200})
	gold := flatTexture(m, "Gold", color.NRGBA{R: 255, G: 200, B: 80, A: 204})
	show("Cloth", Object{}, Object{"diffuseTexture": diffuse, "specularFactor": []int{0, 0, 0}, "glossinessFactor": 0.2})
	show("Copper", Object{"metallicFactor": 0}, Object{
		"diffuseFactor": []float32{0, 0, 0, 0.5}, "specularFactor": []float32{0.9, 0.6, 0.5}, "glossinessFactor": 0.7,
	})
	show("Ring", Object{}, Object{"diffuseTexture": diffuse, "specularGlossinessTexture": gold})
	show("Given", Object{"baseColorFactor": []int{1, 0, 0, 1}}, Object{})
	for _, c := range both(t, m) {
		c.warns()
		values := func(name string) any { return At(c.payload("material:"+name), "values") }
		c.near("no metal", values("Cloth"), Object{"metallic": 0, "roughness": 0.8})
		c.near("its texture", c.bound("material:Cloth", "baseColorTexture"), "texture:Diffuse")
		copper := Object{"baseColor": []float32{0.9, 0.6, 0.5, 0.5}, "metallic": 1, "roughness": 0.3}
		c.near("a metal", values("Copper"), copper)
		c.near("a real fallback", values("Given"), Object{"baseColor": []int{1, 0, 0, 1}})

		c.near("baked factors", values("Ring"), Object{"baseColor": []int{1, 1, 1, 1}, "metallic": 1, "roughness": 1})
		baked := c.bound("material:Ring", "baseColorTexture")
		packed := c.bound("material:Ring", "metallicRoughnessTexture")
		c.near("the baked colour", c.assets[baked].Artifacts["body"], []byte{255, 200, 80, 200})
		c.near("the baked metal", c.assets[packed].Artifacts["body"], []byte{255, 51, 255, 255})
		c.near("the colour's space", At(c.payload(baked), "colorSpace"), "srgb")
		c.near("the metal's space", At(c.payload(packed), "colorSpace"), "linear")
	}
}
