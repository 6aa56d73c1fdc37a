package gltf_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// texture adds an image of noise, and returns a material's use of it.
func texture(m *Model, name string, fields Object) Object {
	return addTexture(m, name, Noise(2, len(name)), fields)
}

func flatTexture(m *Model, name string, texel color.NRGBA) Object {
	picture := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	picture.SetNRGBA(0, 0, texel)
	return addTexture(m, name, picture, Object{})
}

func addTexture(m *Model, name string, picture *image.NRGBA, fields Object) Object {
	var file bytes.Buffer
	Check(png.Encode(&file, picture))
	source := m.Add("images", Object{"name": name, "mimeType": "image/png", "bufferView": m.View(file.Bytes())})
	return Object{"index": m.Add("textures", with(fields, "source", source))}
}

func TestSamplers(t *testing.T) {
	m := NewModel()
	filters := func(magnify, minify, mips string, lodMaxClamp any) Object {
		return Object{"magFilter": magnify, "minFilter": minify, "mipmapFilter": mips, "lodMaxClamp": lodMaxClamp}
	}
	cases := []struct {
		name        string
		given, want Object
		mips        bool
	}{
		{name: "Empty", given: Object{}, want: filters("linear", "linear", "linear", nil), mips: true},
		{name: "Blocky", given: Object{"magFilter": 9728}, want: filters("nearest", "linear", "linear", nil), mips: true},
		{name: "Stepped", given: Object{"minFilter": 9985}, want: filters("linear", "linear", "nearest", nil), mips: true},
		{name: "Atlas", given: Object{"minFilter": 9729}, want: filters("linear", "linear", "nearest", 0)},
		{name: "Sharp", given: Object{"minFilter": 9728}, want: filters("linear", "nearest", "nearest", 0.25)},
		{
			name:  "Wrapped",
			given: Object{"wrapS": 33648, "wrapT": 33071},
			want:  Object{"addressModeU": "mirror-repeat", "addressModeV": "clamp-to-edge"},
			mips:  true,
		},
	}
	for _, each := range cases {
		sampler := m.Add("samplers", with(each.given, "name", each.name))
		showMaterial(m, each.name, painted(texture(m, each.name, Object{"sampler": sampler})))
	}
	for _, c := range both(t, m) {
		for _, each := range cases {
			c.near(each.name, c.payload("sampler:"+each.name), each.want)
			c.near("the mips of "+each.name, At(c.payload("texture:"+each.name), "mipmap"), each.mips)
		}
	}
}

func TestImageAsColourAndDataShipsAsBoth(t *testing.T) {
	m := NewModel()
	rock := texture(m, "Rock", Object{})
	showMaterial(m, "Stone", with(painted(rock), "occlusionTexture", rock))
	p := newProject(t, Files{"m.glb": m.GLB()})
	p.BuildCacheRoot = t.TempDir()
	var guids []any
	for _, c := range append(p.cookBoth(), p.cook(pack.Current)) {
		c.warns()
		data := c.bound("material:Stone", "occlusionTexture")
		c.near("the declared texture", c.bound("material:Stone", "baseColorTexture"), "texture:Rock")
		c.near("colour", c.payload("texture:Rock"), Object{"colorSpace": "srgb"})
		c.near("data", c.payload(data), Object{"colorSpace": "linear"})
		c.near("its pixels", c.assets[data].Artifacts["body"], Noise(2, len("Rock")).Pix)
		guids = append(guids, c.guid(data))
	}
	if len(slices.Compact(guids)) != 1 {
		t.Errorf("the derived texture has the GUIDs %v in two targets and from the cache", guids)
	}
}

func TestMaterialsDecideWhatAlphaMeans(t *testing.T) {
	// Half of the texels are a clear red and half a solid blue, so halving the size shows whether alpha weights colour.
	checks := image.NewNRGBA(image.Rect(0, 0, 2, 2))
	checks.Pix = slices.Repeat([]byte{255, 0, 0, 0, 0, 0, 255, 255}, 2)
	m := NewModel()
	use := func(name string) Object { return addTexture(m, name, checks, Object{}) }
	showMaterial(m, "Opaque", painted(use("Opaque")))
	showMaterial(m, "Glass", with(painted(use("Glass")), "alphaMode", "BLEND"))
	showMaterial(m, "Glow", Object{"emissiveTexture": use("Glow"), "alphaMode": "BLEND"})
	showMaterial(m, "Packed", Object{"occlusionTexture": use("Packed")})
	atlas := use("Atlas")
	showMaterial(m, "Bark", painted(atlas))
	showMaterial(m, "Leaf", with(painted(atlas), "alphaMode", "MASK"))
	p := newProject(t, Files{"m.glb": m.GLB()})
	p.set("downscaleMaxDimension", 1)
	c := p.cook(pack.Current)
	for name, red := range map[string]int{"Opaque": 188, "Glass": 0, "Glow": 188, "Packed": 128, "Atlas": 0} {
		if got := c.assets["texture:"+name].Artifacts["body"][0]; !Near(got, red, 0.01) {
			t.Errorf("%s has a red of %d, want %d", name, got, red)
		}
	}
	c.near("one atlas", c.bound("material:Bark", "baseColorTexture"), c.bound("material:Leaf", "baseColorTexture"))
}

func TestUnusedImages(t *testing.T) {
	m := NewModel()
	showMaterial(m, "Shown", painted(texture(m, "Shown", Object{})))
	m.Add("materials", painted(texture(m, "Spare", Object{})))
	texture(m, "Unused", Object{})
	m.Add("images", Object{"name": "Gone", "uri": "gone.png"})
	cut := m.View([]byte(PNG(16, 1)[:60]))
	m.Add("images", Object{"name": "Cut", "bufferView": cut})
	c := newProject(t, Files{"m.glb": m.GLB()}).cook(pack.Studio)
	c.warns(`"gone.png" has no readable image`, `"Cut" has no readable image`)
	want := []any{c.guid("mesh"), c.guid("material:Shown"), c.guid("texture:Shown")}
	c.near("what loads with the scene", c.assets["scene"].Entry["refs"], want)
	c.near("a game can still load it", c.assets["texture:Unused"].Artifacts["body"], Noise(2, len("Unused")).Pix)
	c.near("the stand-in", c.assets["texture:Gone"].Artifacts["body"], []byte{255, 255, 255, 255})
}

func TestWebP(t *testing.T) {
	dir := t.TempDir()
	Files{"in.png": PNG(33, 1)}.Write(dir)
	encoded := filepath.Join(dir, "out.webp")
	for _, quality := range [][]string{{"-lossless", "-exact"}, {"-q", "80"}, {"-q", "80", "-noalpha"}} {
		Run(t, dir, Program(t, "cwebp"), append(quality, "in.png", "-o", encoded)...)
		want := Must(exec.Command(Program(t, "dwebp"), encoded, "-pam", "-o", "-").Output())

		m := NewModel()
		m.Require("EXT_texture_webp")
		offer := Object{"source": m.Add("images", Object{"uri": "a.webp"})}
		m.Add("textures", Object{"extensions": Object{"EXT_texture_webp": offer}})
		showMaterial(m, "Glow", Object{"emissiveTexture": Object{"index": 0}})
		p := newProject(t, Files{"m.glb": m.GLB(), "a.webp": string(Must(os.ReadFile(encoded)))})
		valid(t, p.Project, "assets/m.glb")
		got := p.cook(pack.Current).assets["texture"].Artifacts["body"]
		if len(got) != 4*33*33 || !bytes.HasSuffix(want, got) {
			t.Errorf("%v: the pixels are not libwebp's", quality)
		}
	}
}
