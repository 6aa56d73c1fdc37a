package image_test

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/producer/image"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// buildTexels cooks one of the files, under a profile that would compress any picture.
func buildTexels(t *testing.T, source string, files Files) (Loaded, string) {
	dir := t.TempDir()
	files[source+".meta.json"] = Sidecar(1, "image", "texture", nil)
	files.Write(filepath.Join(dir, "assets"))
	options := cook.Options{Project: dir, Profile: "mobile", Producers: []producer.Producer{image.Producer{}}}
	if diagnostics := Must(cook.Build(context.Background(), options)).Diagnostics; len(diagnostics) > 0 {
		return Loaded{}, diagnostics.Text()
	}
	return Load(t, filepath.Join(dir, "dist"))[GUID(1)], ""
}

func TestALookUpTableBecomesAVolume(t *testing.T) {
	lut := "\uFEFFLUT_3D_SIZE 17\r\n" + strings.Repeat("0.5 -0.001 1.2\r\n", 17*17*17)
	asset, faults := buildTexels(t, "warm.CUBE", Files{"warm.CUBE": lut})
	want := Object{
		"payload": Object{
			"shape":  Object{"viewDimension": "3d", "extent": Object{"width": 32, "height": 32, "depth": 32}},
			"format": "rgba16float", "colorSpace": "linear", "mips": Object{"kind": "none"},
		},
		"artifacts": Object{"body": Object{
			"mediaType": "application/x-forgeax-rgba16float", "assetCodec": Object{"name": "rgba16float", "version": "1"},
		}},
	}
	const halves = "\x00\x38\x00\x00\x00\x3c\x00\x3c" // These are 0.5, 0, 1 and 1.
	if !Near(asset.Entry, want, 0) || string(asset.Artifacts["body"]) != strings.Repeat(halves, 32*32*32) {
		t.Error(asset.Entry, faults)
	}
}

func TestADescriptorShipsItsSibling(t *testing.T) {
	shape := Object{"viewDimension": "2d-array", "extent": Object{"width": 2, "height": 1, "layers": 2}}
	descriptor := JSON(Object{
		"schemaVersion": "1", "shape": shape, "format": "r8unorm", "colorSpace": "linear",
		"mips": Object{"kind": "none"}, "rawSibling": "noise.raw",
	})
	build := func(texels string) (Loaded, string) {
		return buildTexels(t, "noise.texture.json", Files{"noise.texture.json": descriptor, "noise.raw": texels})
	}
	asset, faults := build("a\r\nb")
	if !Near(asset.Entry, Object{"payload": Object{"shape": shape}}, 0) || string(asset.Artifacts["body"]) != "a\r\nb" {
		t.Error(asset.Entry, faults)
	}
	if _, faults := build("abc"); !strings.Contains(faults, "4 bytes of r8unorm texels") {
		t.Error(faults)
	}
}
