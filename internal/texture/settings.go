// Package texture turns image files into texture and equirect assets, for any importer that meets one.
package texture

import (
	"slices"
	"strings"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// Settings are the importSettings that concern images.
type Settings struct {
	SRGB         bool
	Mipmap       bool
	MaxDimension int // 0 for no limit
	Zstd         bool
}

// Read overrides s with a sidecar's importSettings. Names and values match in
// any letter case. An unknown name passes; an unknown value of a known one does
// not, since guessing would give a texture that loads and looks wrong.
func (s *Settings) Read(c *pack.Checker, importSettings jsondoc.Value) {
	choose := func(v jsondoc.Value, choices ...string) string {
		choice := strings.ToLower(strings.Trim(v.JSON(), `"`))
		if !slices.Contains(choices, choice) {
			c.Report(pack.Blocking, pack.CodeImportSettings, v, pack.Alternatives(choices), v.Describe(), "correct the setting, or remove it for the default")
		}
		return choice
	}
	for name, v := range importSettings.Members() {
		if v.Type() == jsondoc.Null {
			continue
		}
		switch strings.ToLower(name) {
		case "colorspace":
			s.SRGB = choose(v, "srgb", "linear") == "srgb"
		case "mipmap":
			choice := choose(v, "auto", "true", "none", "false")
			s.Mipmap = choice == "auto" || choice == "true"
		case "compression":
			s.Zstd = choose(v, "none", "zstd") == "zstd"
		case "compressionmode":
			if mode := choose(v, "none", "auto", "etc1s", "uastc"); mode == "auto" || mode == "etc1s" || mode == "uastc" {
				c.Report(pack.Blocking, pack.CodeImportSettings, v, `"none"`, v.Describe(),
					`this release has no Basis encoder; set "none" to ship the texture uncompressed`)
			}
		case "downscalemaxdimension":
			if s.MaxDimension, _ = v.Int(); s.MaxDimension < 1 {
				c.Report(pack.Blocking, pack.CodeImportSettings, v, "a positive integer", v.Describe(), "give the longest side in pixels, or remove the setting")
			}
		}
	}
}
