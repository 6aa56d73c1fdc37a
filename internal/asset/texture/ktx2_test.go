package texture_test

import (
	"bytes"
	"encoding/binary"
	"image"
	"math"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/internal/asset/texture"
	"github.com/packcook/packcook/internal/codec/ktx2"
	"github.com/packcook/packcook/internal/codec/resample"
	"github.com/packcook/packcook/internal/codec/uastc"
	"github.com/packcook/packcook/internal/format/diag"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// These are offsets in a KTX2 file. The flags are those of a file with one level.
const (
	atFormat     = 12
	atWidth      = 20
	atFaces      = 36
	atKeys       = 56
	atKeysLength = 60
	atFlags      = 80 + 24 + 15
)

// patched sets a 32-bit field of a file.
func patched(file string, offset, value int) string {
	return file[:offset] + string(binary.LittleEndian.AppendUint32(nil, uint32(value))) + file[offset+4:]
}

// withKey adds one entry of key/value data to a file that has none.
func withKey(file, key, value string) string {
	text := key + "\x00" + value + "\x00"
	entry := patched("    ", 0, len(text)) + text
	return patched(patched(file, atKeys, len(file)), atKeysLength, len(entry)) + entry
}

func oneBlock(model ktx2.Model, block []byte) string {
	return string(ktx2.Write(ktx2.Header{Model: model, Width: 4, Height: 4}, nil, [][]byte{block}))
}

func hdrFile() string {
	return patched(oneBlock(ktx2.UASTCHDR, make([]byte, 16)), atFormat, 1000066000)
}

func TestAKTX2SourcePastTheLimitIsEncodedAgain(t *testing.T) {
	picture := Photo(128, 64, 1)
	file := compressed(picture, texture.Settings{Mode: "uastc", SRGB: true})
	got := levelsOf(cookWith(t, file, Object{"downscaleMaxDimension": 64}, pack.Current))[0]
	want := resample.Resize(picture, image.Pt(64, 32), resample.Color)
	if got.Rect != want.Rect || PSNR(want, got) < 40 {
		t.Errorf("%v is not the picture at half its size", got.Rect)
	}
}

// unmarkedBasis is a .basis file of UASTC that does not say it is sRGB, as older encoders write.
func unmarkedBasis(picture *image.NRGBA) string {
	const atSlices, atImages, atBlockFormat, atSliceList, headerBytes, sliceBytes = 14, 17, 20, 65, 77, 23
	side := picture.Rect.Dx()
	file := make([]byte, headerBytes+sliceBytes+uastc.Size(side, side))
	copy(file, "sB\x13\x00\x4d")
	file[atSlices], file[atImages], file[atBlockFormat], file[atSliceList] = 1, 1, 1, headerBytes
	slice := file[headerBytes:]
	slice[5], slice[7], slice[13] = byte(side), byte(side), headerBytes+sliceBytes
	binary.LittleEndian.PutUint32(slice[17:], uint32(uastc.Size(side, side)))
	uastc.Encode(slice[sliceBytes:], picture)
	return string(file)
}

func TestABasisFileBecomesKTX2(t *testing.T) {
	for space, picture := range map[string]*image.NRGBA{"srgb": Photo(32, 32, 1), "linear": NormalMap(32, 32, 1)} {
		file := unmarkedBasis(picture)
		settings := Must(texture.Open("rock_normal.basis", []byte(file))).NewSettings()
		asset := cookWith(t, file, settings, pack.Studio)
		isSRGB := Must(ktx2.Open(asset.Artifacts[0].Data)).SRGB
		if settings["colorSpace"] != space || isSRGB != (space == "srgb") || PSNR(picture, levelsOf(asset)[0]) < 30 {
			t.Errorf("%s has the settings %v, or other texels", space, settings)
		}
	}
}

func TestKTX2SourcesPassThrough(t *testing.T) {
	colour := compressed(CutOut(20, 12, 1), texture.Settings{Mode: "etc1s", SRGB: true, Mipmap: true})
	files := declare(Files{}, 1, "a.ktx2", colour, Object{"compressionMode": "uastc", "downscaleMaxDimension": 20})
	assets := load(t, declare(files, 2, "b.ktx2", hdrFile(), Object{"mipmap": true}), cook.Options{})
	for n, want := range []struct {
		file, profile string
		payload       Object
	}{
		{colour, "etc1s", Object{"colorSpace": "srgb", "width": 20, "mips": Object{"levelCount": 5}}},
		{hdrFile(), "uastc-hdr", Object{"colorSpace": "linear", "format": "rgba16float", "mips": Object{"kind": "none"}}},
	} {
		asset := assets[GUID(n+1)]
		artifacts := Object{"body": Object{"assetCodec": Object{"profile": want.profile}}}
		isDescribed := Near(asset.Entry, Object{"payload": want.payload, "artifacts": artifacts}, 0)
		if string(asset.Artifacts["body"]) != want.file || !isDescribed {
			t.Errorf("got %v", asset.Entry)
		}
	}
}

func TestWhatTheRuntimeIgnoresInAKTX2FileIsApplied(t *testing.T) {
	halves := paint(8, 8, func(_, y int) [4]byte { return [][4]byte{{100, 50, 0, 128}, {0, 0, 90, 255}}[y/4] })
	plain := compressed(halves, texture.Settings{Mode: "uastc"})
	for name, c := range map[string]struct {
		file    string
		topLeft [4]byte
	}{
		"nothing":       {withKey(plain, "KTXorientation", "rd"), [4]byte{100, 50, 0, 128}},
		"bottom first":  {withKey(plain, "KTXorientation", "ru"), [4]byte{0, 0, 90, 255}},
		"a swizzle":     {withKey(plain, "KTXswizzle", "ar01"), [4]byte{128, 100, 0, 255}},
		"premultiplied": {plain[:atFlags] + "\x01" + plain[atFlags+1:], [4]byte{199, 100, 0, 128}},
	} {
		if got := [4]byte(levelsOf(cookWith(t, c.file, Object{}, pack.Current))[0].Pix); got != c.topLeft {
			t.Errorf("%s: got %v, want %v", name, got, c.topLeft)
		}
	}
}

func TestAKTX2FileOfPartBlocksShipsUnchangedOnlyIfItIsClamped(t *testing.T) {
	file := compressed(Photo(130, 70, 1), texture.Settings{Mode: "uastc", SRGB: true, Clamped: true})
	if got := sizeOf(cookWith(t, file, Object{}, pack.Current)); got != image.Pt(132, 72) {
		t.Errorf("one that may repeat is %v", got)
	}
	if got := cookWith(t, file, Object{"addressMode": "clamp-to-edge"}, pack.Current); string(
		got.Artifacts[0].Data,
	) != file {
		t.Error("one that is clamped has changed")
	}
}

func TestBadKTX2FilesAreRefused(t *testing.T) {
	good := compressed(Photo(16, 16, 1), texture.Settings{Mode: "uastc"})
	direct := func(file, profile, space string) Files {
		asset := Asset(1, "texture", Object{"colorSpace": space})
		codec := Object{"name": "basis", "profile": profile}
		asset["artifacts"] = Object{"body": Object{"path": "x.bin", "mediaType": "image/ktx2", "assetCodec": codec}}
		return Files{"assets/x.pack.json": Pack(asset), "assets/x.bin": file}
	}
	with := func(file string, settings Object) Files { return declare(Files{}, 1, "x.ktx2", file, settings) }
	source := func(file string) Files { return with(file, Object{}) }
	for text, c := range map[string]struct {
		code  pack.Code
		files Files
	}{
		"ends before its level 0": {diag.ImageDecode, source(good[:len(good)-1])},
		"is invalid":              {diag.ImageDecode, source(oneBlock(ktx2.UASTC, bytes.Repeat([]byte{0x45}, 16)))},
		"in level 0":              {diag.ImageDecode, source(oneBlock(ktx2.ETC1S, []byte("no codebooks")))},
		"a swizzle of":            {diag.ImageDecode, source(withKey(good, "KTXswizzle", "xyz"))},
		"cube map":                {diag.ImageFormat, source(patched(good, atFaces, 6))},
		"drawn wrongly":           {diag.ImageFormat, source(withKey(hdrFile(), "KTXorientation", "ru"))},
		"65536×16":                {diag.ImageSize, source(patched(good, atWidth, 65536))},
		"cannot be resized":       {diag.ImageSize, with(hdrFile(), Object{"downscaleMaxDimension": 2})},
		`colorSpace of "linear"`:  {diag.ImportSettings, with(good, Object{"colorSpace": "srgb"})},
		"transfer function":       {diag.PayloadMismatch, direct(good, "uastc", "srgb")},
		"the profile uastc-ldr":   {diag.PayloadMismatch, direct(good, "uastc-hdr", "linear")},
		"cut short":               {diag.PayloadMismatch, direct(good[:40], "uastc", "linear")},
	} {
		_, diagnostics := build(t, c.files, cook.Options{})
		said := diagnostics.Text()
		namesIt := strings.Contains(said, text) && strings.Contains(said, "assets/x.")
		if len(diagnostics) != 1 || diagnostics[0].Code != c.code || !namesIt {
			t.Errorf("want %s with %q, got\n%s", c.code, text, said)
		}
	}
	// The loader of studio-0.3 takes the colour space from the payload alone.
	load(t, direct(good, "uastc", "srgb"), cook.Options{Target: pack.Studio})
}

func FuzzPreview(f *testing.F) {
	for _, mode := range []string{"uastc", "etc1s"} {
		file := compressed(CutOut(9, 6, 1), texture.Settings{Mode: mode, Mipmap: true, Clamped: true})
		f.Add([]byte(file))
		f.Add([]byte(withKey(file, "KTXswizzle", "rrra")))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		source, err := texture.Open("a", data)
		if err != nil || source.Format != texture.KTX2 || source.Width*source.Height > 1<<18 {
			return
		}
		asset, err := tryCook(string(data), texture.Settings{Clamped: true}, pack.Current)
		if err == nil && asset.Artifacts[0].Codec.Profile != "uastc-hdr" && texture.Preview(data, math.MaxInt) == nil {
			t.Error("a file that passes has no preview")
		}
	})
}
