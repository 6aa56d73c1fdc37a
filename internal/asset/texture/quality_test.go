package texture_test

import (
	"bytes"
	"context"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/texture"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// roughNormals are unit vectors that lean at random, by up to a slope.
func roughNormals(side int, slope float64) *image.NRGBA {
	noise := Noise(side, 1)
	return paint(side, side, func(x, y int) [4]byte {
		texel := noise.NRGBAAt(x, y)
		dx, dy := slope*(float64(texel.R)/127.5-1), slope*(float64(texel.G)/127.5-1)
		scale := 127.5 / math.Sqrt(dx*dx+dy*dy+1)
		return [4]byte{byte(128 + dx*scale), byte(128 + dy*scale), byte(127.9 + scale), 255}
	})
}

// grainy adds grey noise to an image.
func grainy(picture *image.NRGBA, amount int) *image.NRGBA {
	noise := Noise(picture.Rect.Dx(), 2)
	for i, value := range picture.Pix {
		if i%4 != 3 {
			picture.Pix[i] = byte(min(max(int(value)+(int(noise.Pix[i&^3])-128)*amount/256, 0), 255))
		}
	}
	return picture
}

// meanAngle returns the mean angle between the normals of two maps, in degrees.
func meanAngle(want, got *image.NRGBA) float64 {
	var sum float64
	for i := 0; i < len(want.Pix); i += 4 {
		var dot, wantSquared, gotSquared float64
		for c := range 3 {
			w, g := float64(want.Pix[i+c])-127.5, float64(got.Pix[i+c])-127.5
			dot += w * g
			wantSquared += w * w
			gotSquared += g * g
		}
		sum += math.Acos(min(dot/math.Sqrt(wantSquared*gotSquared), 1))
	}
	return sum / float64(len(want.Pix)/4) * 180 / math.Pi
}

func withQuality(t *testing.T, picture *image.NRGBA, use string, quality int) pack.Asset {
	return cookWith(t, asPNG(picture), Object{"compressionMode": "auto", "use": use, "quality": quality}, pack.Studio)
}

func TestNormalsTurnByThreeDegreesAtMost(t *testing.T) {
	for _, c := range []struct {
		slope    float64
		encoding string
	}{{0.1, "uastc"}, {0.22, "uastc"}, {0.28, "uastc"}, {0.4, "exact"}} {
		picture := roughNormals(384, c.slope)
		asset := withQuality(t, picture, "normal", 50)
		choice := texture.ChoiceIn(asset.Payload)
		angle := meanAngle(picture, levelsOf(asset)[0])
		if choice.Encoding != c.encoding || choice.MeanAngle > 3 || angle > choice.MeanAngle+0.001 {
			t.Errorf("slopes of %g turn by %.2f°: %s", c.slope, angle, choice)
		}
	}
}

func TestEachUseKeepsItsFloor(t *testing.T) {
	floors := map[string]map[string]float64{
		"color":  {"etc1s": 26, "uastc": 30},
		"cutout": {"etc1s": 26, "uastc": 30},
		"data":   {"etc1s": 36, "uastc": 30},
		"height": {"etc1s": 45, "uastc": 45},
		"exact":  {},
	}
	for use, byEncoding := range floors {
		for _, grain := range []int{0, 40, 140} {
			picture := grainy(Photo(256, 256, 1), grain)
			asset := withQuality(t, picture, use, 50)
			encoding := texture.ChoiceIn(asset.Payload).Encoding
			floor, isLossy := byEncoding[encoding]
			if !isLossy {
				floor = math.Inf(1)
			}
			if psnr := PSNR(picture, levelsOf(asset)[0]); psnr < floor {
				t.Errorf("%s with grain %d has %.1f dB as %s", use, grain, psnr, encoding)
			}
		}
	}
}

func TestALowerQualityIsSmaller(t *testing.T) {
	photo := asPNG(NormalMap(256, 256, 1))
	for _, mode := range []string{"auto", "uastc"} {
		previous := math.MaxInt
		for _, quality := range []int{100, 80, 50, 1} {
			asset := cookWith(t, photo, Object{"compressionMode": mode, "use": "normal", "quality": quality}, pack.Current)
			size := len(asset.Artifacts[0].Data)
			if size > previous/10*9 {
				t.Errorf("%s at quality %d has %d bytes, after %d", mode, quality, size, previous)
			}
			previous = size
		}
	}
}

// The image is large enough to be sampled, and to be divided among the cores.
func TestWebShipsTheSameBytesForAnyJobCount(t *testing.T) {
	picture := NormalMap(768, 400, 1)
	files := declare(Files{}, 1, "a.png", asPNG(picture), Object{"use": "normal", "mipmap": true})
	one, _ := build(t, files, cook.Options{Profile: "web", Jobs: 1})
	many, _ := build(t, files, cook.Options{Profile: "web", Jobs: 7})
	Same(t, "1 and 7 jobs", Read(one, false), Read(many, false))

	body := Load(t, one)[GUID(1)].Artifacts["body"]
	levels := Transcode(t, body)[0]
	bits := 8 * float64(len(body)) / (768 * 400)
	if angle := meanAngle(picture, levels[0].Image()); len(levels) != 10 || angle > 3 || bits > 5 {
		t.Errorf("%d levels, of %.1f bits a texel, turn by %.2f°", len(levels), bits, angle)
	}
}

func TestAPaletteOfGradientsShipsExactWhereThatIsSmaller(t *testing.T) {
	palette := paint(512, 512, func(x, y int) [4]byte {
		shade := y / 3
		return [4]byte{byte(x/64*10 + shade), byte(shade), byte(250 - x/64*9 - shade/2), 255}
	})
	files := declare(Files{}, 1, "a.png", asPNG(palette), Object{"use": "color", "mipmap": true})
	for _, target := range targets {
		asset := load(t, files, cook.Options{Target: target, Profile: "web"})[GUID(1)]
		// Only this target's loader removes zstd. Without that, RGBA8 would be the larger.
		isWrapped := At(asset.Entry, "artifacts", "body", "contentEncoding") == "zstd"
		if isExact := bytes.Equal(asset.Artifacts["body"], palette.Pix); isExact != (target == pack.Studio) ||
			isWrapped != isExact {
			t.Errorf("%s: %v", target, asset.Entry)
		}
	}
}

func TestWebWrapsAnHDRImage(t *testing.T) {
	files := Files{
		"assets/sky.hdr":           "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 64 +X 4\n" + strings.Repeat("abc\x80", 4*64),
		"assets/sky.hdr.meta.json": Sidecar(1, "image", "equirect", Object{}),
	}
	asset := load(t, files, cook.Options{Target: pack.Studio, Profile: "web"})[GUID(1)]
	if At(asset.Entry, "artifacts", "body", "contentEncoding") != "zstd" || len(asset.Artifacts["body"]) != 8*4*64 {
		t.Error(asset.Entry)
	}
}

func TestSettingsThatChangeNothingShareASubAction(t *testing.T) {
	keyOf := func(width int, settings texture.Settings) string {
		shared := new(recorder)
		source := Must(texture.Open("a", []byte(asPNG(UIArt(width, 128, 1)))))
		Must(source.Cook(context.Background(), &producer.Job{Environment: shared}, settings))
		return shared.keys[0]
	}
	for _, c := range []struct {
		width    int
		settings texture.Settings
		isShared bool
	}{
		{width: 130, settings: texture.Settings{Mode: "auto", MaxDimension: 132}, isShared: true},
		{width: 130, settings: texture.Settings{Mode: "auto", MaxDimension: 131}}, // The stretch would pass the limit.
		{width: 132, settings: texture.Settings{Mode: "auto", MaxDimension: 131}},
		{width: 132, settings: texture.Settings{Mode: "auto", Quality: 100}, isShared: true},
		{width: 132, settings: texture.Settings{Mode: "etc1s", Quality: 50, Zstd: true}, isShared: true},
	} {
		if isShared := keyOf(c.width, c.settings) == keyOf(c.width, texture.Settings{Mode: c.settings.Mode}); isShared !=
			c.isShared {
			t.Errorf("%+v", c)
		}
	}
}

func TestSaturatedEdgesAreNotLeftToETC1S(t *testing.T) {
	// A few blocks of a grainy photograph hold two hues.
	picture := Photo(256, 256, 1)
	for i := range 256 * 256 {
		if i%256%64 == 1 && i/256 < 128 {
			copy(picture.Pix[4*i:], []byte{picture.Pix[4*i] + 70, picture.Pix[4*i+1] - 20})
		}
	}
	plain := withQuality(t, grainy(Photo(256, 256, 1), 40), "color", 100)
	edged := withQuality(t, grainy(picture, 40), "color", 100)
	if texture.ChoiceIn(plain.Payload).Encoding != "etc1s" || texture.ChoiceIn(edged.Payload).Encoding != "uastc" {
		t.Errorf("got %s, and with edges %s", texture.ChoiceIn(plain.Payload), texture.ChoiceIn(edged.Payload))
	}
}

func TestAFaintHueLeavesNoBlotches(t *testing.T) {
	cement := grainy(paint(256, 256, func(x, _ int) [4]byte {
		grey := byte(100 + x/4)
		return [4]byte{grey + 2, grey + 3, grey, 255}
	}), 60)
	got := levelsOf(withQuality(t, cement, "color", 100))[0]
	for texel := range slices.Chunk(got.Pix, 4) {
		if slices.Max(texel[:3])-slices.Min(texel[:3]) > 4 {
			t.Fatalf("a texel is %v", texel)
		}
	}
}

func TestALargeDrawingOfOddSizeIsCompressed(t *testing.T) {
	// The gradient gives it too many colours for pixel art.
	drawing := UIArt(701, 523, 1)
	for i := range 701 * 40 {
		copy(drawing.Pix[4*i:], []byte{byte(i % 701 / 3), byte(i / 701 * 2), 90})
	}
	asset := withQuality(t, drawing, "color", 100)
	if choice := texture.ChoiceIn(asset.Payload); choice.Encoding != "uastc" || sizeOf(asset) != image.Pt(704, 524) {
		t.Errorf("%v: %s", sizeOf(asset), choice)
	}
}
