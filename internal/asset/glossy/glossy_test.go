package glossy

import (
	"bytes"
	"image"
	"math"
	"math/rand/v2"
	"testing"
)

// glossyForm is how a metallic-roughness surface is defined in the other model.
func glossyForm(c Converted) Surface {
	s := Surface{Glossiness: 1 - c.Roughness}
	for i, color := range c.Color {
		s.Specular[i] = dielectric*(1-c.Metallic) + color*c.Metallic
	}
	for i, color := range c.Color {
		s.Diffuse[i] = color * (1 - c.Metallic) * (1 - dielectric) / (1 - max(s.Specular[0], s.Specular[1], s.Specular[2]))
	}
	return s
}

func TestConvertUndoesTheOtherDirection(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 300 {
		want := Converted{Metallic: []float32{0, 1, random.Float32()}[i%3], Roughness: random.Float32()}
		for channel := range want.Color {
			want.Color[channel] = 0.3 + 0.6*random.Float32()
		}
		got := glossyForm(want).Convert()
		differences := []float32{got.Metallic - want.Metallic, got.Roughness - want.Roughness}
		for channel := range want.Color {
			differences = append(differences, got.Color[channel]-want.Color[channel])
		}
		for _, difference := range differences {
			if math.Abs(float64(difference)) > 0.02 {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	}
}

func TestBakeJoinsTexturesOfTwoSizes(t *testing.T) {
	diffuse := &image.NRGBA{Pix: []byte{200, 100, 50, 77}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}
	specular := &image.NRGBA{Pix: []byte{0, 0, 0, 255, 255, 255, 255, 0}, Stride: 8, Rect: image.Rect(0, 0, 2, 1)}
	factors := Surface{Diffuse: [3]float32{1, 1, 1}, Specular: [3]float32{1, 1, 1}, Glossiness: 0.8}
	maps := factors.Bake(diffuse, specular, image.Pt(2, 1))
	if want := []byte{200, 100, 50, 77, 255, 255, 255, 77}; !bytes.Equal(maps.Color.Pix, want) {
		t.Errorf("the colours are %v, want paint and then silver, %v", maps.Color.Pix, want)
	}
	if want := []byte{255, 51, 0, 255, 255, 255, 255, 255}; !bytes.Equal(maps.MetallicRoughness.Pix, want) {
		t.Errorf("the packed map is %v, want %v", maps.MetallicRoughness.Pix, want)
	}
}
