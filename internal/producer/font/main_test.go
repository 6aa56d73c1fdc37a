package font_test

import (
	"context"
	"encoding/json"
	"image"
	"path/filepath"
	"testing"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/standard"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

var atlasGUID, samplerGUID, fontGUID = GUID(1), GUID(2), GUID(3)

func sidecarWith(settings Object) string {
	var subAssets []Object
	for i, kind := range []string{"texture", "sampler", "font"} {
		subAssets = append(
			subAssets,
			Object{"guid": GUID(i + 1), "kind": kind, "sourceIndex": 0, "sourceKey": "font:" + kind},
		)
	}
	if settings == nil {
		settings = Object{}
	}
	return Sidecar(0, "font", "", Object{"subAssets": subAssets, "importSettings": settings})
}

// project holds a font as f.ttf, and any other files beside it.
func project(t testing.TB, file []byte, settings Object, others Files) cook.Options {
	dir := t.TempDir()
	Files{"f.ttf": string(file), "f.ttf.meta.json": sidecarWith(settings)}.Write(filepath.Join(dir, "assets"))
	others.Write(filepath.Join(dir, "assets"))
	return cook.Options{Project: dir, Producers: standard.Producers()}
}

func build(options cook.Options) *cook.Result { return Must(cook.Build(context.Background(), options)) }

type metrics struct {
	Advance, BearingX, BearingY float64
	Size                        struct{ W, H float64 }
	Region                      struct{ X, Y, W, H float64 }
}

// shipped is a font as the engine has it once it is loaded.
type shipped struct {
	Common struct {
		LineHeight              float64
		AtlasWidth, AtlasHeight int
	}
	Glyphs map[rune]metrics

	atlas         *image.NRGBA
	assets        map[string]Loaded
	dir, warnings string
}

func load(t testing.TB, options cook.Options) *shipped {
	t.Helper()
	diagnostics := build(options).Diagnostics
	if diagnostics.Blocked() {
		t.Fatal(diagnostics.Text())
	}
	f := &shipped{
		assets:   Load(t, filepath.Join(options.Project, "dist")),
		dir:      options.Project,
		warnings: diagnostics.Text(),
	}
	Check(json.Unmarshal(Must(json.Marshal(f.assets[fontGUID].Entry["payload"])), f))
	f.atlas = &image.NRGBA{
		Pix:    f.assets[atlasGUID].Artifacts["atlas"],
		Stride: 4 * f.Common.AtlasWidth,
		Rect:   image.Rect(0, 0, f.Common.AtlasWidth, f.Common.AtlasHeight),
	}
	return f
}

func bake(t testing.TB, file []byte, settings Object) *shipped {
	t.Helper()
	return load(t, project(t, file, settings, nil))
}
