package mipmap

import (
	"bytes"
	"image"
	"math"
	"math/bits"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func strip(pix ...byte) *image.NRGBA {
	return &image.NRGBA{Pix: pix, Stride: len(pix), Rect: image.Rect(0, 0, len(pix)/4, 1)}
}

func TestAverages(t *testing.T) {
	for name, c := range map[string]struct {
		base *image.NRGBA
		srgb bool
		want []byte
	}{
		"black and white, as light": {strip(0, 0, 0, 255, 255, 255, 255, 255), true, []byte{188, 188, 188, 255}},
		"black and white, as data":  {strip(0, 0, 0, 255, 254, 254, 254, 255), false, []byte{127, 127, 127, 255}},
		"a hidden colour":           {strip(255, 255, 0, 0, 0, 9, 200, 2), true, []byte{0, 9, 200, 1}},
		"unequal alphas":            {strip(200, 0, 0, 150, 0, 200, 0, 50), false, []byte{150, 50, 0, 100}},
		"nothing to see":            {strip(10, 20, 30, 0, 30, 40, 50, 0), false, []byte{20, 30, 40, 0}},
		"an odd side":               {strip(0, 0, 90, 255, 0, 90, 0, 255, 90, 0, 0, 255), false, []byte{30, 30, 30, 255}},
	} {
		if got := Chain(c.base, c.srgb)[1].Pix; !bytes.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestTheCurveIsSRGB(t *testing.T) {
	for value, light := range sRGB().toLight {
		want := float64(value) / 255 / 12.92
		if value > 10 {
			want = math.Pow((float64(value)/255+0.055)/1.055, 2.4)
		}
		if math.Abs(float64(light)-want*white) > 0.501 || int(sRGB().toByte[light]) != value {
			t.Errorf("%d gives %d, and that gives %d", value, light, sRGB().toByte[light])
		}
	}
}

func TestEveryLevelKeepsTheLight(t *testing.T) {
	emitted := func(level *image.NRGBA) (sum float64) {
		for i := range level.Rect.Dx() * level.Rect.Dy() {
			c := level.NRGBAAt(i%level.Rect.Dx(), i/level.Rect.Dx())
			sum += float64(sRGB().toLight[c.G]) / white * float64(c.A) / 255
		}
		return sum / float64(level.Rect.Dx()*level.Rect.Dy())
	}
	for i := range 23 * 23 {
		width, height := 1+i%23, 1+i/23
		levels := Chain(Noise(23, i).SubImage(image.Rect(0, 0, width, height)).(*image.NRGBA), true)
		if len(levels) != bits.Len(uint(max(width, height))) {
			t.Fatalf("%d×%d has %d levels", width, height, len(levels))
		}
		for n, level := range levels {
			if level.Rect.Size() != image.Pt(max(width>>n, 1), max(height>>n, 1)) || math.Abs(emitted(level)-emitted(levels[0])) > 0.005 {
				t.Errorf("level %d of %d×%d is %v, with a light of %f for %f", n, width, height, level.Rect, emitted(level), emitted(levels[0]))
			}
		}
	}
}
