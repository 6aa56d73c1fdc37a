package texture_test

import (
	"bytes"
	"fmt"
	"image"
	"maps"
	"slices"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/internal/asset/texture"
	"github.com/packcook/packcook/internal/codec/resample"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// A basisCase is a texture that is cooked with an explicit mode, and the levels that it should have.
type basisCase struct {
	mode, space, profile string
	leastPSNR            float64
	levels               []*image.NRGBA
}

func (c basisCase) entry(container any) Object {
	size := c.levels[0].Rect.Size()
	mips := Object{"kind": "none"}
	if len(c.levels) > 1 {
		mips = Object{"kind": "packed", "levelCount": len(c.levels)}
	}
	shape := Object{"extent": Object{"height": size.Y}}
	codec := Object{"name": "basis", "profile": c.profile, "container": container}
	return Object{
		"payload": Object{"colorSpace": c.space, "mips": mips, "width": size.X, "shape": shape},
		"artifacts": Object{
			"body": Object{"mediaType": "image/ktx2", "contentEncoding": "identity", "assetCodec": codec},
		},
	}
}

func (c basisCase) check(t *testing.T, body []byte, levels []Transcoded) {
	if len(levels) != len(c.levels) {
		t.Fatalf("%d levels, not %d", len(levels), len(c.levels))
	}
	for i, level := range levels {
		got := level.Image()
		if got.Rect != c.levels[i].Rect || level.SRGB != (c.space == "srgb") || level.Alpha == c.levels[0].Opaque() {
			t.Fatalf("level %d: %v, sRGB %t, alpha %t", i, got.Rect, level.SRGB, level.Alpha)
		}
		if quality := PSNR(c.levels[i], got); quality < c.leastPSNR {
			t.Errorf("level %d: %.1f dB", i, quality)
		}
		if preview := texture.Preview(body, max(level.Width, level.Height)); !bytes.Equal(preview.Pix, got.Pix) {
			t.Errorf("level %d: the preview differs", i)
		}
	}
}

func TestEveryModeLoadsAndTranscodes(t *testing.T) {
	// The floors are low because small levels have more colours in a block than either encoding can follow.
	modes := []basisCase{
		{mode: "uastc", space: "srgb", profile: "uastc-ldr", leastPSNR: 23},
		{mode: "etc1s", space: "linear", profile: "etc1s", leastPSNR: 15},
		{mode: "etc1s", space: "srgb", profile: "etc1s", leastPSNR: 15},
		{mode: "UASTC", space: "linear", profile: "uastc-ldr", leastPSNR: 23},
	}
	sizes := []image.Point{{75, 42}, {64, 64}, {1, 1}, {3, 37}, {130, 2}}
	contents := map[string]resample.Content{"srgb": resample.CoveredColor, "linear": resample.Numbers}
	files := Files{}
	var cases []basisCase
	for _, sort := range slices.Sorted(maps.Keys(Pictures)) {
		for _, c := range modes {
			n := len(cases)
			picture := Pictures[sort](sizes[n%5].X, sizes[n%5].Y, n)
			c.levels = resample.Chain(picture, contents[c.space])
			hasMips := n%3 != 1
			if !hasMips {
				c.levels = c.levels[:1]
			}
			declare(files, n+1, fmt.Sprint(n, ".png"), asPNG(picture), Object{
				"compressionMode": c.mode, "colorSpace": c.space, "mipmap": hasMips,
				"compression": "zstd", "addressMode": "clamp-to-edge",
			})
			cases = append(cases, c)
		}
	}
	current := load(t, files, cook.Options{Target: pack.Current})
	studio := load(t, files, cook.Options{Target: pack.Studio})
	var bodies [][]byte
	for n, c := range cases {
		asset, old := current[GUID(n+1)], studio[GUID(n+1)]
		body := asset.Artifacts["body"]
		isDescribed := Near(asset.Entry, c.entry("ktx2"), 0) && Near(old.Entry, c.entry(nil), 0)
		if !isDescribed || !bytes.Equal(body, old.Artifacts["body"]) {
			t.Errorf("texture %d is\n%v\n%v", n, asset.Entry, old.Entry)
		}
		bodies = append(bodies, body)
	}
	for n, levels := range Transcode(t, bodies...) {
		t.Run(fmt.Sprint(n), func(t *testing.T) { cases[n].check(t, bodies[n], levels) })
	}
}

func TestTheJobCountChangesNoByte(t *testing.T) {
	files := Files{}
	for n, mode := range []string{"uastc", "etc1s", "auto"} {
		settings := Object{"compressionMode": mode, "mipmap": true, "downscaleMaxDimension": 250, "use": "cutout"}
		declare(files, n+1, mode+".png", asPNG(CutOut(301, 203, 1)), settings)
	}
	one, _ := build(t, files, cook.Options{Jobs: 1})
	many, _ := build(t, files, cook.Options{Jobs: 7})
	Same(t, "1 and 7 jobs", Read(one, false), Read(many, false))
	levels := Transcode(t, Load(t, many)[GUID(1)].Artifacts["body"])[0]
	if len(levels) != 8 || levels[0].Width != 248 || levels[0].Height != 172 {
		t.Errorf("%d levels from %d×%d", len(levels), levels[0].Width, levels[0].Height)
	}
}

func TestACompressedTextureFillsWholeBlocks(t *testing.T) {
	ramp := func(side int) *image.NRGBA {
		return paint(side, side, func(x, y int) [4]byte {
			return [4]byte{byte((400*x + 200) / (2 * side)), byte((400*y + 200) / (2 * side)), 0, 255}
		})
	}
	for _, mode := range []string{"auto", "etc1s", "uastc"} {
		got := levelsOf(cookWith(t, asPNG(ramp(130)), Object{"compressionMode": mode, "use": "color"}, pack.Studio))[0]
		if got.Rect.Size() != image.Pt(132, 132) || PSNR(ramp(132), got) < 35 {
			t.Errorf("%s: %v is not the whole ramp", mode, got.Rect)
		}
	}
}
