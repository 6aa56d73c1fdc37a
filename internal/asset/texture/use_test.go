package texture_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"image"
	"image/jpeg"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/texture"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

func TestAlphaWeightsColourOnlyWhereItIsCoverage(t *testing.T) {
	checks := asPNG(
		paint(16, 16, func(x, y int) [4]byte { return [][4]byte{{254, 90, 40, 254}, {0, 90, 40, 0}}[(x+y)%2] }),
	)
	for _, c := range []struct {
		settings Object
		red      byte
	}{
		{Object{"use": "color"}, 254},
		{Object{"colorSpace": "srgb"}, 254},
		{Object{"use": "color", "opaque": true}, 187},
		{Object{"use": "data"}, 127},
		{Object{"use": "color", "colorSpace": "linear"}, 127},
		{Object{}, 127},
	} {
		c.settings["downscaleMaxDimension"] = 8
		got := levelsOf(cookWith(t, checks, c.settings, pack.Current))[0].NRGBAAt(4, 4)
		if got.R != c.red || got.G != 90 || got.A != 127 {
			t.Errorf("%v: got %v, want a red of %d", c.settings, got, c.red)
		}
	}
}

func TestACutOutKeepsItsCoverageWhereverMipsCanShip(t *testing.T) {
	picture := grass(128)
	for _, target := range targets {
		for _, mode := range []string{"none", "auto", "uastc"} {
			asset := cookWith(
				t,
				asPNG(picture),
				Object{"use": "cutout", "mipmap": true, "compressionMode": mode},
				target,
			)
			levels := levelsOf(asset)
			if target == pack.Studio && mode == "none" {
				if len(asset.Artifacts[0].Data) != len(picture.Pix) || !asset.Payload.Get("mipmap").True() {
					t.Errorf("studio-0.3 takes one level of RGBA8, not %s", asset.Payload.JSON())
				}
				continue
			}
			if len(levels) != 8 {
				t.Fatalf("%s, %s: %d levels", target, mode, len(levels))
			}
			for n, level := range levels[:5] {
				if ratio := coverage(level) / coverage(picture); math.Abs(ratio-1) > 0.2 {
					t.Errorf("%s, %s: level %d has %.2f of the coverage", target, mode, n, ratio)
				}
			}
		}
	}
	resized := cookWith(t, asPNG(picture), Object{"use": "cutout", "downscaleMaxDimension": 24}, pack.Current)
	if ratio := coverage(levelsOf(resized)[0]) / coverage(picture); math.Abs(ratio-1) > 0.1 {
		t.Errorf("resizing leaves %.2f of the coverage", ratio)
	}
}

func TestTheRuntimeGeneratesMipsThatItCannotSpoil(t *testing.T) {
	half := paint(64, 64, func(x, _ int) [4]byte { return [4]byte{9, 200, 9, byte(x / 32 * 255)} })
	asset := cookWith(t, asPNG(half), Object{"use": "cutout", "mipmap": true}, pack.Current)
	if got := asset.Payload.Get("mips").JSON(); got != `{"kind":"generate"}` {
		t.Errorf("got %s", got)
	}
}

func TestSixteenBitHeightsAreHalfFloats(t *testing.T) {
	file := asPNG(slope(64, 2))
	for target, channels := range map[pack.Target]int{pack.Current: 4, pack.Studio: 2} {
		files := declare(Files{}, 1, "a.png", file, Object{"use": "height", "mipmap": true})
		declare(files, 2, "b.png", file, Object{"colorSpace": "linear"})
		assets := load(t, files, cook.Options{Target: target})
		for x := range 64 {
			got := halfValue(binary.LittleEndian.Uint16(assets[GUID(1)].Artifacts["body"][2*channels*x:]))
			if want := float64(20000+20*x) / 65535; math.Abs(got-want) > 1.0/8192 {
				t.Fatalf("%s: texel %d is %g, not %g", target, x, got, want)
			}
		}
		if got := At(assets[GUID(2)].Entry, "payload", "format"); got != "rgba8unorm" {
			t.Errorf("%s: a sidecar that names no use gives %v", target, got)
		}
	}
}

// turnedPhoto is a JPEG of 32×16, red on the left, whose EXIF data asks for a quarter turn to the right.
func turnedPhoto() string {
	var file bytes.Buffer
	Check(
		jpeg.Encode(
			&file,
			paint(32, 16, func(x, _ int) [4]byte { return [4]byte{byte(255 - x/16*255), 0, 0, 255} }),
			nil,
		),
	)
	const exif = "\xff\xe1\x00\x22Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01" +
		"\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	return file.String()[:2] + exif + file.String()[2:]
}

func TestOnlyNewSidecarsHonourEXIF(t *testing.T) {
	settings := Must(texture.Open("a", []byte(turnedPhoto()))).NewSettings()
	upright := levelsOf(cookWith(t, turnedPhoto(), settings, pack.Current))[0]
	if upright.Rect.Size() != image.Pt(16, 32) || upright.NRGBAAt(12, 4).R < 200 {
		t.Errorf("a new sidecar gives %v, with %v on top", upright.Rect, upright.NRGBAAt(12, 4))
	}
	if got := sizeOf(cookWith(t, turnedPhoto(), Object{"colorSpace": "srgb"}, pack.Current)); got != image.Pt(32, 16) {
		t.Errorf("an older sidecar gives %v", got)
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	for text, settings := range map[string]Object{
		`did you mean "compressionMode"`: {"compresionMode": "auto"},
		`not "bumpy"`:                    {"use": "bumpy"},
		"a number from 0 to 1":           {"use": "cutout", "alphaCutoff": 128},
		"an integer from 1 to 100":       {"quality": 0.8},
		"a positive integer":             {"downscaleMaxDimension": 0},
		"cooked as colour":               {"use": "normal", "colorSpace": "srgb"},
	} {
		_, diagnostics := build(t, declare(Files{}, 1, "a.png", PNG(4, 1), settings), cook.Options{})
		if len(diagnostics) != 1 || !strings.Contains(diagnostics.Text(), text) {
			t.Errorf("want %q, got\n%s", text, diagnostics.Text())
		}
	}
}

func TestTheImageAndEverySettingAreInTheKey(t *testing.T) {
	shared := new(recorder)
	share := func(seed int, settings texture.Settings) {
		source := Must(texture.Open("a", []byte(PNG(128, seed))))
		Must(source.Cook(context.Background(), &producer.Job{Environment: shared}, settings))
	}
	base := texture.Settings{Mode: texture.ModeAuto}
	share(1, base)
	share(2, base)
	fields := reflect.TypeFor[texture.Settings]().NumField()
	for i := range fields {
		settings := base
		switch field := reflect.ValueOf(&settings).Elem().Field(i); field.Kind() {
		case reflect.Bool:
			field.SetBool(true)
		case reflect.String:
			field.SetString("none")
		default:
			field.Set(reflect.ValueOf(1).Convert(field.Type()))
		}
		share(1, settings)
	}
	slices.Sort(shared.keys)
	if distinct := len(slices.Compact(shared.keys)); distinct != fields+2 {
		t.Errorf("two images and %d settings give %d keys", fields, distinct)
	}
}
