package image_test

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/standard"
	"github.com/packcook/packcook/internal/author/sidecar"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

func flatEXR(width, height int, red float32) string {
	plane := func(value float32) []float32 { return slices.Repeat([]float32{value}, width*height) }
	return EXR(width, height, map[string]any{"R": plane(red), "G": plane(0.25), "B": plane(0)})
}

// importAndBuild returns the assets by the names of their sources.
func importAndBuild(t *testing.T, target pack.Target, files Files) (map[string]Loaded, pack.Diagnostics) {
	options := cook.Options{Project: t.TempDir(), Out: t.TempDir(), Target: target, Producers: standard.Producers()}
	files.Write(options.Project + "/assets")
	_, _, err := sidecar.Import(t.Context(), sidecar.Options{Project: options, Paths: []string{options.Project}})
	Check(err)
	if diagnostics := Must(cook.Build(t.Context(), options)).Diagnostics; diagnostics.Blocked() {
		return nil, diagnostics
	}
	assets := map[string]Loaded{}
	for _, asset := range Load(t, options.Out) {
		name := strings.TrimPrefix(asset.Row["sourcePath"].(string), "assets/")
		assets[strings.TrimSuffix(name, ".meta.json")] = asset
	}
	return assets, nil
}

func TestAnEXRIsASkyOrAFloatTexture(t *testing.T) {
	assets, diagnostics := importAndBuild(t, pack.Current, Files{
		"noon.exr": flatEXR(8, 4, 4), "glow.exr": flatEXR(4, 4, 4), "rock_height.exr": flatEXR(8, 4, 4),
		"strip.exr": flatEXR(8, 4, 4), "strip.exr.meta.json": Sidecar(1, "image", "texture", nil),
	})
	kinds := map[string]string{
		"noon.exr": "equirect", "glow.exr": "texture", "rock_height.exr": "texture", "strip.exr": "texture",
	}
	for name, kind := range kinds {
		asset := assets[name]
		if asset.Row["kind"] != kind || At(asset.Entry, "payload", "format") != "rgba16float" {
			t.Fatalf("%s is %v: %s", name, asset.Entry, diagnostics.Text())
		}
		// The last texel is that of the smallest mip, where there are any.
		body := asset.Artifacts["body"]
		if last := binary.LittleEndian.Uint64(body[len(body)-8:]); last != 0x3c00_0000_3400_4400 {
			t.Errorf("%s ends in %#x", name, last)
		}
	}
	if guid := assets["strip.exr"].Row["guid"]; guid != GUID(1) {
		t.Errorf("an import changed the GUID of a chosen kind to %v", guid)
	}
}

func TestStudioGetsNoFloatTextureThatItWouldMisread(t *testing.T) {
	assets, diagnostics := importAndBuild(t, pack.Studio, Files{"paint.exr": flatEXR(4, 4, 1)})
	// A quarter of the light is 137 in sRGB.
	if body := assets["paint.exr"].Artifacts["body"]; len(body) != 64 || string(body[:4]) != "\xff\x89\x00\xff" {
		t.Errorf("got %v: %s", body, diagnostics.Text())
	}
	_, diagnostics = importAndBuild(t, pack.Studio, Files{"glow.exr": flatEXR(4, 4, 4)})
	if !strings.Contains(diagnostics.Text(), "glow.exr has samples outside 0 to 1") {
		t.Errorf("it said %q", diagnostics.Text())
	}
}
