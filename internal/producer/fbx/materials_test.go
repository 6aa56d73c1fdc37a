package fbx_test

import (
	"bytes"
	"image"
	"image/png"
	"testing"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/testkit/fbxfile"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func encoded(picture *image.NRGBA) string {
	var file bytes.Buffer
	Check(png.Encode(&file, picture))
	return file.String()
}

// row returns a PNG file of one row of texels.
func row(channels ...byte) string {
	return encoded(&image.NRGBA{Pix: channels, Stride: len(channels), Rect: image.Rect(0, 0, len(channels)/4, 1)})
}

func withMaterial() (*fbxfile.Scene, *fbxfile.Object) {
	s, node, _ := withTriangle()
	return s, s.Object("Material", "Paint", "").In(node)
}

func TestTheFactorsOfEachShader(t *testing.T) {
	type properties map[string][]any
	// want is the colour with its alpha, the metalness and the roughness.
	for name, c := range map[string]struct {
		creator    string
		properties properties
		want       []float32
	}{
		"Maya's Lambert": {
			"", properties{"DiffuseColor": {1, 0.5, 0}, "DiffuseFactor": {0.8}, "TransparencyFactor": {1}, "Opacity": {1}},
			[]float32{0.8, 0.4, 0, 1, 0, 1},
		},
		"Phong": {
			"", properties{"SpecularColor": {1, 1, 1}, "ShininessExponent": {30}, "TransparencyFactor": {0.25}},
			[]float32{0.8, 0.8, 0.8, 0.75, 0, 0.5},
		},
		"Blender": {
			"Blender", properties{"ShininessExponent": {49}, "ReflectionFactor": {0.6}}, []float32{0.8, 0.8, 0.8, 1, 0.6, 0.3},
		},
		"Arnold": {
			"", properties{"M|baseColor": {1, 0, 0}, "M|base": {0.5}, "M|metalness": {1}, "M|specularRoughness": {0.2}},
			[]float32{0.5, 0, 0, 1, 1, 0.2},
		},
		"3ds Max": {
			"", properties{"3dsMax|P|base_color": {0, 1, 0}, "3dsMax|P|roughness": {0.9}, "3dsMax|P|roughness_inv": {1}},
			[]float32{0, 1, 0, 1, 0, 0.1},
		},
	} {
		s, material := withMaterial()
		s.Header.Add("Creator", c.creator)
		for property, values := range c.properties {
			material.Set(property, values...)
		}
		got := open(t, s, nil).Materials[0]
		expectNear(t, name, append(got.Color[:], got.Metallic, got.Roughness), c.want)
		if (got.Alpha == model.Blend) != (c.want[3] < 1) {
			t.Errorf("%s has the alpha mode %d", name, got.Alpha)
		}
	}
}

func TestATextureReplacesItsColourUnlessItIsMissing(t *testing.T) {
	s, material := withMaterial()
	material.Set("DiffuseColor", 0.5, 0, 0).Set("EmissiveColor", 1, 1, 1)
	s.Texture(`C:\art\wood.png`).Drives(material, "DiffuseColor").Set("Scaling", 2, 4, 1).Set("Translation", 0, 0.5, 0)
	s.Texture(`C:\art\glow.png`).Drives(material, "EmissiveColor")

	found := open(t, s, folder{"wood.png": PNG(2, 1)}).Materials[0]
	expectNear(t, "with the file", found.Color, []float32{1, 1, 1, 1})
	// In the file, (1, 0.25) goes to (2, 1.5).
	moved := found.Texture(model.BaseColor).Transform.Apply([]float32{1, 0.75})
	expectNear(t, "the coordinates", moved, []float32{2, -0.5})

	parsed := open(t, s, nil)
	expectNear(t, "without it", parsed.Materials[0].Color, []float32{0.5, 0, 0, 1})
	if len(parsed.Materials[0].Textures) > 0 || parsed.Materials[0].Emission != nil || len(parsed.Images) != 2 {
		t.Errorf("got %+v and %d images", parsed.Materials[0], len(parsed.Images))
	}
	expectMentions(t, parsed.Warnings.Text(), "wood.png", "glow.png")
}

func TestAnEmbeddedFileServesAllItsTextures(t *testing.T) {
	s, material := withMaterial()
	for i, property := range []string{"DiffuseColor", "EmissiveColor"} {
		video := s.Object("Video", "", "Clip").In(s.Texture("/home/ann/a.png").Drives(material, property))
		video.With("Filename", "/home/ann/a.png")
		if i == 1 {
			video.With("Content", []byte(PNG(2, 1)))
		}
	}
	parsed := open(t, s, folder{"a.png": PNG(2, 2)})
	isEmbedded := string(Must(parsed.Images[0].Load())) == PNG(2, 1)
	if len(parsed.Images) != 1 || !isEmbedded || len(parsed.Materials[0].Textures) != 2 {
		t.Errorf("got %+v", parsed)
	}
}

func TestTheTexelsDecideWhatTransparencyMeans(t *testing.T) {
	for want, alpha := range map[model.AlphaMode]byte{model.Opaque: 255, model.Mask: 0, model.Blend: 128} {
		s, material := withMaterial()
		s.Texture("a.png").Drives(material, "DiffuseColor").Drives(material, "TransparentColor")
		if got := open(t, s, folder{"a.png": row(0, 0, 0, 255, 9, 9, 9, alpha)}).Materials[0].Alpha; got != want {
			t.Errorf("the alpha %d gave the mode %d", alpha, got)
		}
	}
}

func TestOnlyABumpMapOfNormalsIsUsed(t *testing.T) {
	for file, isUsed := range map[string]bool{encoded(NormalMap(32, 32, 1)): true, row(9, 9, 9, 255): false} {
		s, material := withMaterial()
		s.Texture("bump.png").Drives(material, "Bump")
		parsed := open(t, s, folder{"bump.png": file})
		if (parsed.Materials[0].Texture(model.Normal) != nil) != isUsed || (len(parsed.Warnings) == 0) != isUsed {
			t.Errorf("got %+v\n%s", parsed.Materials[0], parsed.Warnings.Text())
		}
	}
}
