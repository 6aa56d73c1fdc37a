package texture_test

import (
	"bytes"
	"image"
	"math"
	"testing"

	"github.com/packcook/packcook/cook"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

func TestAutoTakesTheSmallestEncodingThatIsGoodEnough(t *testing.T) {
	photo := Photo(256, 256, 1)
	greyPhoto := paint(256, 256, func(x, y int) [4]byte {
		grey := photo.NRGBAAt(x, y).G
		return [4]byte{grey, grey, grey, 255}
	})
	swatches := func(side int) *image.NRGBA {
		return paint(
			side,
			side,
			func(x, y int) [4]byte { return [4]byte{byte(102 + x/32), 102, byte(y / 128 * 9), 255} },
		)
	}
	noise := Noise(128, 1)
	opaqueNoise := paint(128, 128, func(x, y int) [4]byte {
		texel := noise.NRGBAAt(x, y)
		return [4]byte{texel.R, texel.G, texel.B, 255}
	})
	for name, c := range map[string]struct {
		picture       *image.NRGBA
		use, encoding string
	}{
		"a photograph":          {photo, "color", "etc1s"},
		"a grey photograph":     {greyPhoto, "color", "etc1s"},
		"three maps in one":     {NormalMap(128, 128, 2), "data", "uastc"},
		"a normal map":          {NormalMap(128, 128, 1), "normal", "uastc"},
		"a large palette":       {swatches(640), "color", "uastc"},
		"a palette":             {swatches(256), "color", "exact"},
		"pixel art":             {spriteSheet(256), "color", "exact"},
		"panels and lines":      {UIArt(200, 120, 1), "color", "exact"},
		"a tiny image":          {Photo(32, 32, 1), "color", "exact"},
		"a colour ramp":         {Photo(4096, 2, 1), "color", "exact"},
		"what no block follows": {opaqueNoise, "color", "exact"},
		"an exact photograph":   {photo, "exact", "exact"},
	} {
		asset := cookWith(t, asPNG(c.picture), Object{"compressionMode": "auto", "use": c.use}, pack.Current)
		choice := asset.Payload.Get("autoCompression")
		if choice.Get("encoding").Text() != c.encoding {
			t.Errorf("%s: want %s, got %s", name, c.encoding, choice.JSON())
			continue
		}
		got := levelsOf(asset)[0]
		psnr, hasError := choice.Get("psnr").Float()
		if hasError == bytes.Equal(got.Pix, c.picture.Pix) ||
			hasError && c.use != "normal" && math.Abs(psnr-PSNR(c.picture, got)) > 0.11 {
			t.Errorf("%s: %s, but it has %.2f dB", name, choice.JSON(), PSNR(c.picture, got))
		}
		if bits := 8 * len(asset.Artifacts[0].Data) / (len(got.Pix) / 4); c.encoding == "etc1s" && bits > 1 {
			t.Errorf("%s: %d bits a texel", name, bits)
		}
	}
}

func TestAnExplicitModeIsObeyed(t *testing.T) {
	asset := cookWith(t, asPNG(spriteSheet(16)), Object{"compressionMode": "etc1s", "use": "exact"}, pack.Current)
	if asset.Artifacts[0].Codec.Profile != "etc1s" || asset.Payload.Get("autoCompression").Exists() {
		t.Errorf("got %v, %s", asset.Artifacts[0].Codec, asset.Payload.JSON())
	}
}

func TestOnlyStudioTakesNoModeForAuto(t *testing.T) {
	photo := asPNG(Photo(128, 128, 1))
	files := declare(Files{}, 1, "a.png", photo, Object{"colorSpace": "srgb"})
	declare(files, 2, "b.png", photo, Object{"colorSpace": "srgb", "compressionMode": "none"})
	for _, target := range targets {
		assets := load(t, files, cook.Options{Target: target})
		isRGBA8 := func(n int) bool { return len(assets[GUID(n)].Artifacts["body"]) == 4*128*128 }
		if isRGBA8(1) != (target == pack.Current) || !isRGBA8(2) {
			t.Errorf("%s: RGBA8 with no mode is %t, and with none is %t", target, isRGBA8(1), isRGBA8(2))
		}
	}
}
