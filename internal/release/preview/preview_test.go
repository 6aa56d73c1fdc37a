package preview_test

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/codec/resample"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/internal/release/preview"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/internal/testkit/gallery"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A finder returns a release and its nth asset.
type finder func(n int) (*release.Release, *release.Asset)

// inEachForm runs a test on the gallery as each target ships it, with and without the profile web.
func inEachForm(t *testing.T, test func(t *testing.T, find finder)) {
	for _, target := range []pack.Target{pack.Current, pack.Studio} {
		for _, profile := range []string{"", "web"} {
			t.Run(string(target)+" "+profile, func(t *testing.T) {
				dir := t.TempDir()
				gallery.All().Write(dir)
				out := filepath.Join(dir, "dist")
				options := cook.Options{Project: dir, Out: out, Target: target, Profile: profile, Producers: standard.Producers()}
				Must(cook.Build(context.Background(), options))
				r := Must(release.Open(context.Background(), out))
				test(t, func(n int) (*release.Release, *release.Asset) { return r, r.Lookup(pack.MustGUID(GUID(n))) })
			})
		}
	}
}

func TestEachKindLooksAsItsSourceDoes(t *testing.T) {
	inEachForm(t, func(t *testing.T, find finder) {
		checkTextures(t, find)
		checkSky(t, find)
		checkFont(t, find)
	})
}

func checkTextures(t *testing.T, find finder) {
	raw := Must(preview.OpenTexture(find(gallery.Raw)))
	if !bytes.Equal(Must(raw.Level(0, 0)).Pix, CutOut(64, 64, 1).Pix) || Must(raw.Level(6, 0)).Rect.Dx() != 1 {
		t.Error("a raw texture should be exact, and have every mip")
	}
	psnrOf := map[int]float64{}
	mips := resample.Chain(Photo(64, 64, 1), resample.Color)
	for _, n := range []int{gallery.ETC1S, gallery.UASTC} {
		texture := Must(preview.OpenTexture(find(n)))
		for level, want := range mips[:2] {
			got := Must(texture.Level(level, 0))
			measured := preview.Measure(want, got).PSNR
			if measured < 20 || math.Abs(measured-PSNR(want, got)) > 0.01 {
				t.Errorf("level %d of texture %d measures %.2f dB, and is at %.2f", level, n, measured, PSNR(want, got))
			}
			psnrOf[n] += measured
		}
		if _, err := texture.Level(7, 0); err == nil || texture.Stored != 7 {
			t.Errorf("texture %d should have 7 levels", n)
		}
	}
	if psnrOf[gallery.UASTC] < psnrOf[gallery.ETC1S]+3 {
		t.Errorf("the cooked bytes should show that UASTC is better: %v", psnrOf)
	}
}

func checkSky(t *testing.T, find finder) {
	sky := Must(preview.OpenTexture(find(gallery.Sky)))
	plain := Must(sky.Level(0, 0)).NRGBAAt(1, 1)
	darker := Must(sky.Level(0, -2)).NRGBAAt(1, 1)
	// Each channel has a quarter of the light of the one before, which is two stops.
	if plain.R == 255 || plain.R <= plain.G || abs(darker.R, plain.G) > 2 || abs(darker.G, plain.B) > 3 {
		t.Errorf("the sky is %v, and %v at two stops less", plain, darker)
	}
}

func abs(a, b byte) byte { return max(a, b) - min(a, b) }

// inkOf returns the bounds of what is dark.
func inkOf(line *image.NRGBA) (ink image.Rectangle) {
	for i := 0; i < len(line.Pix); i += 4 {
		if line.Pix[i] < 128 {
			x, y := i/4%line.Rect.Dx(), i/line.Stride
			ink = ink.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	return ink
}

func checkFont(t *testing.T, find finder) {
	font := Must(preview.OpenFont(find(gallery.Font + 2)))
	ink := func(text string) image.Rectangle { return inkOf(font.Line(text, 100)) }
	x, h, p := ink("x"), ink("H"), ink("p")
	if h.Min.Y > x.Min.Y-10 || h.Max.Y-x.Max.Y > 1 || p.Max.Y < x.Max.Y+10 || ink("HH").Dx() < 2*h.Dx() {
		t.Errorf("x, H and p should stand on one line, but are at %v, %v and %v", x, h, p)
	}
	if !ink("ж ").Empty() || !strings.Contains(font.Characters(), "ABC") {
		t.Errorf("it has %q", font.Characters())
	}
	if width := font.Line(strings.Repeat("W", 10_000), 100).Rect.Dx(); width > 8192 {
		t.Errorf("a line of %d pixels", width)
	}
}

func TestUncompressedFormats(t *testing.T) {
	for format, c := range map[string]struct {
		data string
		want color.NRGBA
	}{
		"r8unorm":         {"\x40", color.NRGBA{R: 64, A: 255}},
		"bgra8unorm-srgb": {"\x01\x02\x03\x04", color.NRGBA{R: 3, G: 2, B: 1, A: 4}},
		"rg16float":       {"\x00\x38\x00\xbc", color.NRGBA{R: 128, A: 255}},
		"r32float":        {"\x00\x00\x00\x40", color.NRGBA{R: 255, A: 255}},
	} {
		payload := Must(jsondoc.From(Object{"width": 1, "height": 1, "format": format}))
		asset := &pack.Asset{Payload: payload, Artifacts: []pack.Artifact{{Data: []byte(c.data)}}}
		if got := Must(Must(preview.TextureOf("texture", asset)).Level(0, 0)).NRGBAAt(0, 0); got != c.want {
			t.Errorf("%s gives %v", format, got)
		}
		asset.Artifacts[0].Data = nil
		if _, err := Must(preview.TextureOf("texture", asset)).Within(1); err == nil {
			t.Errorf("%s passed with no texels", format)
		}
	}
}

func TestChannelsShowTheColourUnderNoAlpha(t *testing.T) {
	hidden := &image.NRGBA{Pix: []byte{10, 20, 30, 0}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}
	for name, want := range map[string][]byte{
		"rgba": {10, 20, 30, 0}, "rgb": {10, 20, 30, 255}, "g": {20, 20, 20, 255}, "a": {0, 0, 0, 255},
	} {
		if got := preview.Channels(hidden, name).Pix; !bytes.Equal(got, want) {
			t.Errorf("%s gives %v", name, got)
		}
	}
}
