package setting_test

import (
	"strconv"
	"testing"

	"github.com/packcook/packcook/internal/asset/setting"
	"github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

func check(name string) pack.Diagnostics {
	var checker pack.Checker
	setting.CheckNames(&checker, fixture.Must(jsondoc.From(map[string]int{name: 1})), "fontSize")
	return checker.Diagnostics
}

func TestANearMissIsAnErrorWithTheSuggestion(t *testing.T) {
	for name, meant := range map[string]string{
		"compresionMode":         "compressionMode",
		"compression_mode":       "compressionMode",
		"colourSpace":            "colorSpace",
		"mipmaps":                "mipmap",
		"mimpap":                 "mipmap",
		"downscaleMaxDimensions": "downscaleMaxDimension",
		"fontSzie":               "fontSize",
	} {
		if got := check(name); !got.Blocked() || got[0].Expected != strconv.Quote(meant) {
			t.Errorf("%s: want %s, got %s", name, meant, got.Text())
		}
	}
}

func TestOtherNamesPass(t *testing.T) {
	for _, name := range []string{"COLORSPACE", "addressMode", "filterMode", "geometry", "user", "author", "lod", ""} {
		if got := check(name); len(got) > 0 {
			t.Errorf("%q: %s", name, got.Text())
		}
	}
}
