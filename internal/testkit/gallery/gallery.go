// Package gallery makes small art of every kind that can be seen or heard, whose looks a test can predict.
package gallery

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/image/font/gofont/goregular"

	"github.com/packcook/packcook/internal/testkit/fixture"
)

type object = fixture.Object

// Files joins sets of files.
func Files(sets ...fixture.Files) fixture.Files {
	all := fixture.Files{}
	for _, set := range sets {
		maps.Copy(all, set)
	}
	return all
}

// The numbers of the GUIDs in All. The font and the banner have several assets, from their number on.
const (
	Raw = iota + 1
	ETC1S
	UASTC
	Sky
	Sound
	Font
	BannerModel = 20
)

// All has a photograph in each encoding, a sky, a sound, a font and a banner. It builds for either target.
func All() fixture.Files {
	photo := fixture.Photo(64, 64, 1)
	// Each texel has the light 4, 1, 0.25.
	sky := "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n" + strings.Repeat("\x80\x20\x08\x83", 8)
	encoded := func(mode string) object {
		return object{"compressionMode": mode, "colorSpace": "srgb", "mipmap": true, "quality": 100}
	}
	return Files(
		Image("assets/images/raw.png", Raw, fixture.CutOut(64, 64, 1), encoded("none")),
		Image("assets/images/etc1s.png", ETC1S, photo, encoded("etc1s")),
		Image("assets/images/uastc.png", UASTC, photo, encoded("uastc")),
		imported("assets/noon.hdr", sky, "image", Sky, "equirect"),
		Beep("assets/beep.wav", Sound),
		imported("assets/go.ttf", string(goregular.TTF), "font", Font, "texture", "sampler", "font"),
		Banner("assets/models/banner.glb", BannerModel),
	)
}

// imported returns a source, and a sidecar that numbers its assets in turn.
func imported(name, content, importer string, first int, kinds ...string) fixture.Files {
	var assets []object
	counts := map[string]int{}
	for i, kind := range kinds {
		key := kind
		switch {
		case importer == "font":
			key = "font:" + kind
		case kind == "animation-clip":
			key += ":Wave"
		case counts[kind] > 0:
			key += "#" + strconv.Itoa(counts[kind]+1)
		}
		guid := fixture.GUID(first + i)
		assets = append(assets, object{"guid": guid, "kind": kind, "sourceIndex": counts[kind], "sourceKey": key})
		counts[kind]++
	}
	sidecar := fixture.Sidecar(first, importer, "", object{"subAssets": assets})
	return fixture.Files{name: content, name + ".meta.json": sidecar}
}

func encode(picture image.Image) string {
	var file bytes.Buffer
	fixture.Check(png.Encode(&file, picture))
	return file.String()
}

// Image returns a PNG and its sidecar. settings may be nil.
func Image(name string, n int, picture image.Image, settings fixture.Object) fixture.Files {
	fields := object{}
	if settings != nil {
		fields["importSettings"] = settings
	}
	return fixture.Files{name: encode(picture), name + ".meta.json": fixture.Sidecar(n, "image", "texture", fields)}
}

// Beep returns a sound and its sidecar.
func Beep(name string, n int) fixture.Files {
	return imported(name, fixture.Sound(strings.Repeat("@@@@````", 1000)), "audio", n, "audio")
}

// Quarters is red and green above, and blue and yellow below.
func Quarters() *image.NRGBA {
	const side = 32
	colors := []color.NRGBA{{R: 255, A: 255}, {G: 255, A: 255}, {B: 255, A: 255}, {R: 255, G: 255, A: 255}}
	picture := image.NewNRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		x, y := i%side, i/side
		picture.SetNRGBA(x, y, colors[2*(2*y/side)+2*x/side])
	}
	return picture
}

// The assets of a Banner, by how far their numbers lie after its first.
const (
	BannerMesh = iota
	BannerMaterial
	BannerScene
	BannerTexture
	bannerSkeleton
	bannerSkin
	BannerClip
)

// Banner returns a model of a unit square of Quarters that faces +Z, and its sidecar. In the one second of its clip,
// Wave, a joint takes the top edge one unit to the right.
func Banner(name string, first int) fixture.Files {
	m := fixture.NewModel()
	quad := panel(m, encode(Quarters()))
	attributes := quad["attributes"].(object)
	attributes["JOINTS_0"] = m.Accessor("VEC4", []uint8{0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0})
	attributes["WEIGHTS_0"] = m.Accessor("VEC4", slices.Repeat([]float32{1, 0, 0, 0}, 4))
	top := m.Add("nodes", object{"name": "Top"})
	foot := m.Root(object{"name": "Foot", "children": []int{top}})
	m.Show(quad)["skin"] = m.Add("skins", object{"joints": []int{foot, top}})
	m.Add("animations", object{
		"name":     "Wave",
		"channels": []object{{"sampler": 0, "target": object{"node": top, "path": "translation"}}},
		"samplers": []object{{
			"input":  m.Accessor("SCALAR", []float32{0, 1}),
			"output": m.Accessor("VEC3", []float32{0, 0, 0, 1, 0, 0}),
		}},
	})
	return imported(name, m.GLB(), "gltf", first,
		"mesh", "material", "scene", "texture", "skeleton", "skin", "animation-clip")
}

// TwoPanels returns a model that holds one PNG twice, and its sidecar.
func TwoPanels(name string, first int, file string) fixture.Files {
	m := fixture.NewModel()
	m.Show(panel(m, file), panel(m, file))
	return imported(name, m.GLB(), "gltf", first, "mesh", "material", "material", "scene", "texture", "texture")
}

// panel returns a square primitive with a matt material of a PNG.
func panel(m *fixture.Model, file string) object {
	picture := m.Add("images", object{"bufferView": m.View([]byte(file)), "mimeType": "image/png"})
	texture := object{"index": m.Add("textures", object{"source": picture})}
	quad := m.Quad()
	quad["material"] = m.Add("materials", object{
		"pbrMetallicRoughness": object{"baseColorTexture": texture, "metallicFactor": 0},
	})
	return quad
}

// Level returns a scene for the current target that nests another.
func Level(n, nested int) fixture.Object {
	entities := object{"model": object{"components": object{}, "instance": object{"source": 0}}}
	return fixture.Asset(n, "scene", object{"entities": entities}, fixture.GUID(nested))
}
