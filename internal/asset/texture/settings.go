// Package texture turns image files into texture and equirect assets, for any importer that meets one.
package texture

import (
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/codec/ktx2"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// Settings are the importSettings that concern images.
type Settings struct {
	SRGB         bool
	Mipmap       bool
	MaxDimension int // 0 for no limit
	Zstd         bool
	Mode         string // the compressionMode, or ""

	SpaceGiven bool // whether the sidecar names a colorSpace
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
			s.SRGB, s.SpaceGiven = choose(v, "srgb", "linear") == "srgb", true
		case "mipmap":
			choice := choose(v, "auto", "true", "none", "false")
			s.Mipmap = choice == "auto" || choice == "true"
		case "compression":
			s.Zstd = choose(v, "none", "zstd") == "zstd"
		case "compressionmode":
			s.Mode = choose(v, "none", "auto", "etc1s", "uastc")
		case "downscalemaxdimension":
			if s.MaxDimension, _ = v.Int(); s.MaxDimension < 1 {
				c.Report(pack.Blocking, pack.CodeImportSettings, v, "a positive integer", v.Describe(), "give the longest side in pixels, or remove the setting")
			}
		}
	}
}

// Compresses reports whether they ask for a Basis encoding.
func (s Settings) Compresses() bool { return s.model() != 0 }

// model returns the Basis encoding that the settings ask for, or 0.
func (s Settings) model() ktx2.Model {
	switch {
	case s.Mode == "etc1s" || s.Mode == "auto" && s.SRGB:
		return ktx2.ETC1S
	case s.Mode == "uastc" || s.Mode == "auto":
		return ktx2.UASTC
	}
	return 0
}
