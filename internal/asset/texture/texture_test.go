package texture_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/asset/texture"
	"github.com/packcook/packcook/internal/author/sidecar"
	"github.com/packcook/packcook/internal/codec/ktx2"
	"github.com/packcook/packcook/internal/codec/mipmap"
	"github.com/packcook/packcook/internal/release"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

func asPNG(picture image.Image) string {
	var file bytes.Buffer
	Check(png.Encode(&file, picture))
	return file.String()
}

// declare gives a source a sidecar with the nth GUID.
func declare(files Files, n int, name, source string, settings Object) Files {
	files["assets/"+name], files["assets/"+name+".meta.json"] = source, Sidecar(n, "image", "texture", Object{"importSettings": settings})
	return files
}

func build(t *testing.T, files Files, options cook.Options) (out string, diagnostics pack.Diagnostics) {
	if options.Project == "" {
		options.Project = t.TempDir()
	}
	options.Producers = standard.Producers()
	files.Write(options.Project)
	return filepath.Join(options.Project, "dist"), Must(cook.Build(context.Background(), options)).Diagnostics
}

func load(t *testing.T, files Files, options cook.Options) map[string]Loaded {
	t.Helper()
	out, diagnostics := build(t, files, options)
	if len(diagnostics) > 0 {
		t.Fatal(diagnostics.Text())
	}
	return Load(t, out)
}

func compressed(picture image.Image, settings texture.Settings) string {
	return string(Must(Must(texture.Open("a", []byte(asPNG(picture)))).Asset(context.Background(), 1, settings)).Artifacts[0].Data)
}

func TestEveryModeLoadsAndTranscodes(t *testing.T) {
	type want struct {
		levels      []*image.NRGBA
		profile     string
		srgb, alpha bool
	}
	files, wants := Files{}, []want{}
	sizes := []image.Point{{75, 42}, {64, 64}, {1, 1}, {3, 37}, {130, 2}}
	for _, sort := range slices.Sorted(maps.Keys(Pictures)) {
		for _, c := range [][3]string{{"uastc", "srgb", "uastc-ldr"}, {"etc1s", "linear", "etc1s"}, {"auto", "srgb", "etc1s"}, {"AUTO", "linear", "uastc-ldr"}} {
			n, srgb := len(wants), c[1] == "srgb"
			picture := Pictures[sort](sizes[n%5].X, sizes[n%5].Y, n)
			levels, mipmapped := []*image.NRGBA{picture}, n%3 != 1
			if mipmapped {
				levels = mipmap.Chain(picture, srgb)
			}
			declare(files, n+1, fmt.Sprint(n, ".png"), asPNG(picture), Object{"compressionMode": c[0], "colorSpace": c[1], "mipmap": mipmapped, "compression": "zstd"})
			wants = append(wants, want{levels, c[2], srgb, !picture.Opaque()})
		}
	}
	current, studio := load(t, files, cook.Options{Target: pack.Current}), load(t, files, cook.Options{Target: pack.Studio})
	var bodies [][]byte
	for n, w := range wants {
		asset, old, size := current[GUID(n+1)], studio[GUID(n+1)], w.levels[0].Rect.Size()
		mips := Object{"kind": "none"}
		if len(w.levels) > 1 {
			mips = Object{"kind": "packed", "levelCount": len(w.levels)}
		}
		entry := func(container any) Object {
			return Object{
				"payload":   Object{"colorSpace": map[bool]string{true: "srgb", false: "linear"}[w.srgb], "mips": mips, "width": size.X, "shape": Object{"extent": Object{"height": size.Y}}},
				"artifacts": Object{"body": Object{"mediaType": "image/ktx2", "contentEncoding": "identity", "assetCodec": Object{"name": "basis", "profile": w.profile, "container": container}}},
			}
		}
		if !Near(asset.Entry, entry("ktx2"), 0) || !Near(old.Entry, entry(nil), 0) || !bytes.Equal(asset.Artifacts["body"], old.Artifacts["body"]) {
			t.Errorf("texture %d is\n%v\n%v", n, asset.Entry, old.Entry)
		}
		bodies = append(bodies, asset.Artifacts["body"])
	}
	for n, levels := range Transcode(t, bodies...) {
		w := wants[n]
		if len(levels) != len(w.levels) {
			t.Fatalf("texture %d has %d levels, not %d", n, len(levels), len(w.levels))
		}
		for i, level := range levels {
			got := level.Image()
			if got.Rect != w.levels[i].Rect || level.SRGB != w.srgb || level.Alpha != w.alpha {
				t.Fatalf("texture %d, level %d: %v, sRGB %t, alpha %t", n, i, got.Rect, level.SRGB, level.Alpha)
			}
			// Small levels have more colours in a block than either encoding can follow.
			if quality := PSNR(w.levels[i], got); quality < map[string]float64{"etc1s": 15, "uastc-ldr": 24}[w.profile] {
				t.Errorf("texture %d, level %d: %.1f dB", n, i, quality)
			}
			if preview := texture.Preview(bodies[n], max(level.Width, level.Height)); !bytes.Equal(preview.Pix, got.Pix) {
				t.Errorf("texture %d, level %d: the preview differs", n, i)
			}
		}
	}
}

func TestTheJobCountChangesNoByte(t *testing.T) {
	files := Files{}
	for n, mode := range []string{"uastc", "etc1s"} {
		declare(files, n+1, mode+".png", asPNG(CutOut(301, 203, 1)), Object{"compressionMode": mode, "mipmap": true, "downscaleMaxDimension": 250})
	}
	one, _ := build(t, files, cook.Options{Jobs: 1})
	many, _ := build(t, files, cook.Options{Jobs: 7})
	Same(t, "1 and 7 jobs", Read(one, false), Read(many, false))
	for _, asset := range Load(t, many) {
		if levels := Transcode(t, asset.Artifacts["body"])[0]; len(levels) != 8 || levels[0].Width != 250 || levels[0].Height != 169 {
			t.Errorf("%d levels from %d×%d", len(levels), levels[0].Width, levels[0].Height)
		}
	}
}

func TestImportCompressesImagesAndModels(t *testing.T) {
	m := NewModel()
	for _, name := range []string{"colour", "bumps"} {
		m.Add("textures", Object{"source": m.Add("images", Object{"uri": name + ".png", "name": name})})
	}
	primitive := m.Quad()
	primitive["material"] = m.Add("materials", Object{"emissiveTexture": Object{"index": 0}, "normalTexture": Object{"index": 1}})
	m.Show(primitive)
	ready := compressed(Photo(9, 6, 1), texture.Settings{Mode: "uastc", Mipmap: true})
	options := cook.Options{Project: t.TempDir(), Producers: standard.Producers()}
	Files{"m.glb": m.GLB(), "colour.png": PNG(8, 1), "bumps.png": PNG(16, 2), "alone.png": PNG(4, 3), "ready.ktx2": ready}.Write(filepath.Join(options.Project, "assets"))
	_, _, err := sidecar.Import(context.Background(), sidecar.Options{Project: options, Paths: []string{filepath.Join(options.Project, "assets")}, Compress: true})
	Check(err)
	for _, options.Target = range []pack.Target{pack.Current, pack.Studio} {
		var got []string
		for _, asset := range load(t, nil, options) {
			if body := asset.Artifacts["body"]; asset.Row["kind"] == "texture" {
				levels := Transcode(t, body)[0]
				got = append(got, fmt.Sprint(At(asset.Entry, "artifacts", "body", "assetCodec", "profile"), " ", At(asset.Entry, "payload", "colorSpace"), " ", levels[0].Width, len(levels), string(body) == ready))
			}
		}
		if slices.Sort(got); !slices.Equal(got, []string{"etc1s srgb 4 3 false", "etc1s srgb 8 4 false", "uastc-ldr linear 16 5 false", "uastc-ldr linear 9 4 true"}) {
			t.Errorf("%s: %q", options.Target, got)
		}
	}
}

// patched sets a 32-bit field of a file.
func patched(file string, offset int, value uint32) string {
	return file[:offset] + string(binary.LittleEndian.AppendUint32(nil, value)) + file[offset+4:]
}

func TestKTX2SourcesPassThrough(t *testing.T) {
	colour := compressed(CutOut(20, 12, 1), texture.Settings{Mode: "etc1s", SRGB: true, Mipmap: true})
	hdr := patched(ktx2File(ktx2.UASTCHDR, make([]byte, 16)), 12, 1000066000)
	files := declare(Files{}, 1, "a.ktx2", colour, Object{"compressionMode": "uastc", "downscaleMaxDimension": 20})
	assets := load(t, declare(files, 2, "b.ktx2", hdr, Object{"mipmap": true}), cook.Options{})
	for n, want := range []struct {
		file, profile string
		payload       Object
	}{
		{colour, "etc1s", Object{"colorSpace": "srgb", "width": 20, "mips": Object{"levelCount": 5}}},
		{hdr, "uastc-hdr", Object{"colorSpace": "linear", "format": "rgba16float", "mips": Object{"kind": "none"}}},
	} {
		asset := assets[GUID(n+1)]
		if string(asset.Artifacts["body"]) != want.file || !Near(asset.Entry, Object{"payload": want.payload, "artifacts": Object{"body": Object{"assetCodec": Object{"profile": want.profile}}}}, 0) {
			t.Errorf("got %v", asset.Entry)
		}
	}
}

func ktx2File(model ktx2.Model, block []byte) string {
	return string(ktx2.Write(ktx2.Header{Model: model, Width: 4, Height: 4}, nil, [][]byte{block}))
}

func TestBadKTX2FilesAreRefused(t *testing.T) {
	good := compressed(Photo(16, 16, 1), texture.Settings{Mode: "uastc"})
	direct := func(file, profile, space string) Files {
		asset := Asset(1, "texture", Object{"colorSpace": space})
		asset["artifacts"] = Object{"body": Object{"path": "x.bin", "mediaType": "image/ktx2", "assetCodec": Object{"name": "basis", "profile": profile}}}
		return Files{"assets/x.pack.json": Pack(asset), "assets/x.bin": file}
	}
	source := func(file string, settings Object) Files { return declare(Files{}, 1, "x.ktx2", file, settings) }
	for text, c := range map[string]struct {
		code  pack.Code
		files Files
	}{
		"ends before its level 0": {pack.CodeImageDecode, source(good[:len(good)-1], Object{})},
		"an invalid block":        {pack.CodeImageDecode, source(ktx2File(ktx2.UASTC, bytes.Repeat([]byte{0x45}, 16)), Object{})},
		"in level 0":              {pack.CodeImageDecode, source(ktx2File(ktx2.ETC1S, []byte("no codebooks")), Object{})},
		"cube map":                {pack.CodeImageFormat, source(patched(good, 36, 6), Object{})},
		"65536×16":                {pack.CodeImageSize, source(patched(good, 20, 65536), Object{})},
		"cannot be resized":       {pack.CodeImageSize, source(good, Object{"downscaleMaxDimension": 8})},
		`colorSpace of "linear"`:  {pack.CodeImportSettings, source(good, Object{"colorSpace": "srgb"})},
		"transfer function":       {pack.CodePayloadMismatch, direct(good, "uastc", "srgb")},
		"the profile uastc-ldr":   {pack.CodePayloadMismatch, direct(good, "uastc-hdr", "linear")},
		"cut short":               {pack.CodePayloadMismatch, direct(good[:40], "uastc", "linear")},
	} {
		_, diagnostics := build(t, c.files, cook.Options{})
		if len(diagnostics) != 1 || diagnostics[0].Code != c.code || !strings.Contains(diagnostics.Text(), text) || !strings.Contains(diagnostics.Text(), "assets/x.") {
			t.Errorf("want %s with %q, got\n%s", c.code, text, diagnostics.Text())
		}
	}
	load(t, direct(good, "uastc", "srgb"), cook.Options{Target: pack.Studio}) // its loader goes by the payload
}

func FuzzPreview(f *testing.F) {
	for _, mode := range []string{"uastc", "etc1s"} {
		f.Add([]byte(compressed(CutOut(9, 6, 1), texture.Settings{Mode: mode, Mipmap: true})))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		source, err := texture.Open("a", data)
		if err != nil || source.Format != texture.KTX2 || source.Width*source.Height > 1<<18 {
			return
		}
		asset, err := source.Asset(context.Background(), 1, texture.Settings{})
		if err == nil && asset.Artifacts[0].Codec.Profile != "uastc-hdr" && texture.Preview(data, math.MaxInt) == nil {
			t.Error("a file that passes has no preview")
		}
	})
}

func TestAReleaseHasTexelsForThumbnails(t *testing.T) {
	picture, files := Photo(600, 40, 1), Files{}
	declare(files, 1, "a.png", asPNG(picture), Object{"compressionMode": "uastc"})
	declare(files, 2, "b.png", asPNG(picture), Object{"compressionMode": "etc1s", "mipmap": true})
	out, _ := build(t, files, cook.Options{})
	r := Must(release.Open(context.Background(), out))
	defer r.Close()
	Check(r.Load(context.Background()))
	for i, want := range mipmap.Chain(picture, false)[:2] {
		width, height, pixels := r.Texels(r.Assets[i])
		if got := (Transcoded{Width: width, Height: height, RGBA: pixels}).Image(); got.Rect != want.Rect || PSNR(want, got) < 28 {
			t.Errorf("texture %d gives %v", i, got.Rect)
		}
	}
}
