package font_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"image"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/text/encoding/unicode"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/author/sidecar"
	"github.com/packcook/packcook/internal/format/diag"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	ff "github.com/packcook/packcook/internal/testkit/fontfile"
	"github.com/packcook/packcook/pack"
)

func (f *shipped) chars() string { return string(slices.Sorted(maps.Keys(f.Glyphs))) }

func TestDefaultsAreTheEngines(t *testing.T) {
	for _, target := range []pack.Target{pack.Current, pack.Studio} {
		options := project(t, gomono.TTF, nil, nil)
		options.Target = target
		f := load(t, options)
		for guid, want := range map[string]Object{
			atlasGUID: {
				"payload": Object{
					"width": 1024, "height": 1024, "format": "rgba8unorm", "colorSpace": "linear",
					"mipmap": false, "mips": Object{"kind": "none"},
				},
				"artifacts": Object{"atlas": Object{"mediaType": "application/octet-stream", "byteLength": 4 << 20}},
			},
			samplerGUID: {"payload": Object{"addressModeU": "clamp-to-edge", "minFilter": "linear", "mipmapFilter": "nearest"}},
			fontGUID: {"refs": []string{atlasGUID, samplerGUID}, "payload": Object{
				"atlasGuid": atlasGUID, "samplerGuid": samplerGUID,
				"common": Object{"distanceRange": 4, "pxRange": 4, "base": 48 * 1935.0 / 2048, "lineHeight": 48 * 2367.0 / 2048},
				"glyphs": Object{"32": Object{"advance": 48 * 1229.0 / 2048, "size": Object{"w": 0, "h": 0}}},
			}},
		} {
			if !Near(f.assets[guid].Entry, want, 1e-4) {
				t.Errorf("%s: got %.600s\nwant %v", target, fmt.Sprint(f.assets[guid].Entry), want)
			}
		}
		if chars := f.chars(); len(chars) != 95 || chars[94] != '~' || f.warnings != "" {
			t.Error(chars, f.warnings)
		}
	}
}

func TestWebTrimsAndWrapsTheAtlas(t *testing.T) {
	whole := bake(t, gomono.TTF, nil)
	options := project(t, gomono.TTF, Object{"textureSize": 1024}, nil)
	options.Target = pack.Studio
	options.Profile = "web"
	trimmed := load(t, options)
	kept, cut := whole.atlas.Pix[:len(trimmed.atlas.Pix)], whole.atlas.Pix[len(trimmed.atlas.Pix):]
	if len(kept) > len(cut)/4 || !slices.Equal(kept, trimmed.atlas.Pix) || slices.Max(cut) != 0 {
		t.Errorf("%v is not the part of the atlas that is used", trimmed.atlas.Rect)
	}
	if entry := trimmed.assets[atlasGUID].Entry; At(entry, "artifacts", "atlas", "contentEncoding") != "zstd" {
		t.Error(entry)
	}
}

// The digest holds on every processor. When the atlas is meant to change, so must the producer's version.
func TestSameBytesEverywhere(t *testing.T) {
	for _, jobs := range []int{1, 7} {
		options := project(
			t,
			goregular.TTF,
			Object{"charsetRanges": "U+0-FFFF", "fontSize": 21.3, "textureSize": "auto"},
			nil,
		)
		options.Jobs = jobs
		f := load(t, options)
		got := fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(f.atlas.Pix, f.Glyphs)))
		if got != "b44cd020a451d84a" {
			t.Errorf("with %d jobs the digest is %s", jobs, got)
		}
	}
}

func TestRegionsLieApartInsideTheAtlas(t *testing.T) {
	for _, size := range []any{"auto", []int{200, 2000}} {
		f := bake(t, goregular.TTF, Object{"charsetRanges": "U+20-17F", "fontSize": 24, "textureSize": size})
		regions, area := map[image.Rectangle]bool{}, 0
		for _, m := range f.Glyphs {
			r := m.Region
			regions[image.Rect(int(r.X), int(r.Y), int(r.X+r.W), int(r.Y+r.H))] = true
			area += int(m.Region.W * m.Region.H)
		}
		delete(regions, image.Rectangle{})
		for a := range regions {
			for b := range regions {
				if !a.In(f.atlas.Rect) || a != b && a.Inset(-1).Overlaps(b) {
					t.Fatalf("%v and %v, in %v", a, b, f.atlas.Rect)
				}
			}
		}
		whole := f.atlas.Rect.Size()
		if size == "auto" && 4*area < 3*whole.X*whole.Y || size != "auto" && whole != image.Pt(200, 2000) {
			t.Errorf("%d texels of glyphs in %v", area, whole)
		}
	}
}

func TestCharacterSet(t *testing.T) {
	settings := Object{
		"CharSet":       "ba\n漢b",
		"charsetRanges": []string{"U+30-32, u+20ac", "U+4E00-U+9FFF"},
		"charsetFiles":  []string{"ru.txt", "de.po"},
		"textureSize":   256,
	}
	russian := Must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String("да\r\n"))
	options := project(t, goregular.TTF, settings, Files{"ru.txt": russian, "de.po": "\ufeffß\t"})
	options.BuildCacheRoot = t.TempDir()
	f := load(t, options)
	if f.chars() != "012abßад€" || !strings.Contains(f.warnings, "has no outline for U+6F22 '漢' [font-glyph-missing]") {
		t.Error(f.chars(), f.warnings)
	}
	Files{"assets/ru.txt": "я"}.Write(options.Project)
	if got := load(t, options).chars(); got != "012abßя€" {
		t.Error("after an edit of the text:", got)
	}
}

func TestFaults(t *testing.T) {
	onlyFont := Files{"f.ttf.meta.json": Sidecar(3, "font", "font", nil)}
	blank := ff.TrueType(nil, ff.Box(0, 1, 1)).File() // Its 'A' has no outline.
	for _, c := range []struct {
		settings Object
		files    Files
		code     pack.Code
		words    string
	}{
		{Object{"fontSize": "48"}, nil, diag.ImportSettings, "a number from 8 to 256"},
		{Object{"fontSzie": 32}, nil, diag.ImportSettings, `did you mean "fontSize"`},
		{Object{"charsetFile": "a.txt"}, nil, diag.ImportSettings, `did you mean "charsetFiles"`},
		{Object{"axis": Object{"wght": 700}}, nil, diag.ImportSettings, `did you mean "axes"`},
		{Object{"fieldRange": 0}, nil, diag.ImportSettings, "fieldRange"},
		{Object{"textureSize": []int{64, 99999}}, nil, diag.ImportSettings, "from 1 to 16384"},
		{Object{"charset": ""}, nil, diag.ImportSettings, "charset"},
		{Object{"charsetRanges": "U+7E-20"}, nil, diag.ImportSettings, "U+400-4FF"},
		{Object{"faceIndex": 1}, nil, diag.ImportSettings, "below 1"},
		{Object{"charsetFiles": "gone.txt"}, nil, diag.SourceUnreadable, "gone.txt"},
		{Object{"charsetFiles": "old.txt"}, Files{"old.txt": "caf\xe9"}, diag.SourceInvalid, "UTF-8"},
		{Object{"charsetFiles": "empty.txt"}, Files{"empty.txt": ""}, diag.FontGlyphs, "no outline for any"},
		{Object{"charset": "漢"}, nil, diag.FontGlyphs, "no outline for any"},
		{Object{"charset": "A"}, Files{"f.ttf": string(blank)}, diag.FontGlyphs, "no outline for any"},
		{Object{"textureSize": 128}, nil, diag.FontAtlasFull, `"auto" or 512`},
		{nil, Files{"f.ttf": "wOF2...."}, diag.FontInvalid, "f.ttf cannot be drawn: it is a web font that is cut short"},
		{nil, Files{"f.ttf": string(goregular.TTF[:5000])}, diag.FontInvalid, "cut short"},
		{nil, onlyFont, diag.SidecarOutdated, "a texture for the font"},
	} {
		wantFault(t, project(t, goregular.TTF, c.settings, c.files), c.code, c.words)
	}
}

func wantFault(t *testing.T, options cook.Options, code pack.Code, words string) {
	t.Helper()
	diagnostics := build(options).Diagnostics
	isOneFault := len(diagnostics) == 1 && diagnostics.Blocked()
	if !isOneFault || diagnostics[0].Code != code || !strings.Contains(diagnostics.Text(), words) {
		t.Errorf("want %s with %q, got\n%s", code, words, diagnostics.Text())
	}
}

func TestTheEnginesOwnSettingsRaiseNothing(t *testing.T) {
	settings := Object{"charset": "A", "colorSpace": "linear", "mipmap": "none", "notes": "for the menu"}
	if f := bake(t, goregular.TTF, settings); f.warnings != "" {
		t.Error(f.warnings)
	}
}

func TestImportKeepsGUIDs(t *testing.T) {
	options := project(
		t,
		goregular.TTF,
		nil,
		Files{
			"f.ttf.meta.json": Sidecar(3, "font", "font", Object{"importSettings": Object{"charset": "x"}}),
			"new.OTF":         string(gomono.TTF),
		},
	)
	for _, want := range []string{"updated created", "unchanged unchanged"} {
		changes, faults, err := sidecar.Import(
			context.Background(),
			sidecar.Options{Project: options, Paths: []string{filepath.Join(options.Project, "assets")}},
		)
		if err != nil || len(faults) > 0 || fmt.Sprintf("%s %s", changes[0].Status, changes[1].Status) != want {
			t.Fatal(changes, faults.Text(), err)
		}
	}
	if f := load(t, options); len(f.assets) != 6 || f.chars() != "x" ||
		f.assets[fontGUID].Row["sourceKey"] != "font:font" {
		t.Error(len(f.assets), f.chars(), f.assets[fontGUID].Row)
	}
}

// FuzzImporter overwrites a few bytes of a real font, since a fuzzer gets nowhere with all of one.
func FuzzImporter(f *testing.F) {
	for at := uint32(0); at < 16000; at += 1000 {
		f.Add(at, []byte{0x7f, 0xff})
	}
	options := cook.Options{Project: f.TempDir(), Producers: standard.Producers(), Jobs: 1}
	f.Fuzz(func(t *testing.T, at uint32, damage []byte) {
		file := slices.Clone(goregular.TTF)
		copy(file[at%(1<<15):], damage)
		Files{
			"assets/f.ttf":           string(file),
			"assets/f.ttf.meta.json": sidecarWith(Object{"charsetRanges": "U+20-45", "fontSize": 8, "textureSize": 128}),
		}.Write(
			options.Project,
		)
		for _, d := range build(options).Diagnostics {
			if !strings.Contains(string(d.Code), "font") {
				t.Error(d)
			}
		}
	})
}

func BenchmarkEveryGlyph(b *testing.B) {
	options := project(b, goregular.TTF, Object{"charsetRanges": "U+0-FFFF", "textureSize": "auto"}, nil)
	options.Jobs = 1
	for b.Loop() {
		build(options)
	}
}
