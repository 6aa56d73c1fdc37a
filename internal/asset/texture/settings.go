package texture

import (
	"math"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/codec/resample"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/format/wording"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A Use says what a texture's texels mean to the shader that samples them.
type Use string

// The uses, as the setting `use` spells them.
const (
	// Color is seen. Its alpha is coverage, unless the settings say Opaque.
	Color Use = "color"
	// CutOut is colour whose alpha is tested against a cut-off.
	CutOut Use = "cutout"
	// Normal is a normal map in tangent space.
	Normal Use = "normal"
	// Data is up to four unrelated numbers, such as occlusion, roughness and metalness.
	Data Use = "data"
	// Height is data that needs every bit that its source has.
	Height Use = "height"
	// Exact is pixel art, a palette or a table, in either colour space. No texel of it may change.
	Exact Use = "exact"
)

// IsColor reports whether a texture of this use is seen, and so is sRGB.
func (u Use) IsColor() bool { return u == Color || u == CutOut }

// IsData reports whether a texture of this use holds numbers, and so is linear.
func (u Use) IsData() bool { return u == Normal || u == Data || u == Height }

// The values of the setting compressionMode.
const (
	ModeNone  = "none"
	ModeAuto  = "auto"
	ModeETC1S = "etc1s"
	ModeUASTC = "uastc"
)

// DefaultCutoff is the cut-off of a cut-out that names none. It is the default of glTF too.
const DefaultCutoff = 0.5

// Settings are the importSettings that concern images. They are a sub-action's key, so every field is exported.
type Settings struct {
	// Use may be "". The engine reads only the colour space, so that decides where the two disagree.
	Use  Use
	SRGB bool
	// SpaceGiven reports that the sidecar names a colorSpace.
	SpaceGiven bool
	// Cutoff is the least alpha of a CutOut that is drawn.
	Cutoff float64
	// Opaque says that no material takes the alpha of this colour for coverage.
	Opaque bool
	// Clamped says that the texture never repeats, so that compression may keep any size.
	Clamped bool

	EXIFOrientation bool
	Mipmap          bool
	// MaxDimension is the longest side, or 0 for no limit.
	MaxDimension int
	// Mode is the compressionMode, or "" if none is named.
	Mode string
	// Quality is from 1 to 100, or 0 if none is named.
	Quality int
	Zstd    bool
}

// For returns the settings of an image that materials put to the given use.
func (s Settings) For(use Use) Settings {
	s.Use = use
	if use != Exact {
		s.SRGB = use.IsColor()
	}
	s.Cutoff = 0
	if use == CutOut {
		s.Cutoff = DefaultCutoff
	}
	return s
}

// Compresses reports whether the settings ask for a Basis encoding, or allow one.
func (s Settings) Compresses() bool { return s.Mode != "" && s.Mode != ModeNone }

// use returns the use that holds, given the colour space.
func (s Settings) use() Use {
	switch {
	case s.SRGB && (s.Use == "" || s.Use.IsData()):
		return Color
	case !s.SRGB && (s.Use == "" || s.Use.IsColor()):
		return Data
	}
	return s.Use
}

// content tells the resampler and the measure of error what the channels mean.
func (s Settings) content() resample.Content {
	switch {
	case s.use() == Normal:
		return resample.Normals
	case !s.SRGB:
		return resample.Numbers
	case s.Opaque && s.use() != CutOut:
		return resample.Color
	}
	return resample.CoveredColor
}

// alphaTest returns the least alpha that is drawn. There is no test if it would pass every texel, or none.
func (s Settings) alphaTest() (least byte, isTested bool) {
	if s.use() != CutOut || s.Cutoff <= 0 || s.Cutoff > 1 {
		return 0, false
	}
	return byte(math.Ceil(s.Cutoff * 255)), true
}

// Read overrides s with a sidecar's importSettings. Names and values match in any letter case.
//
// An unknown name passes here; setting.CheckNames finds those that are slips. An unknown value of a known name is an
// error, since a guess would give a texture that loads and looks wrong.
func (s *Settings) Read(checker *pack.Checker, importSettings jsondoc.Value) {
	var use, cutoff jsondoc.Value
	for name, value := range importSettings.Members() {
		if value.Type() == jsondoc.Null {
			continue
		}
		v := settingValue{checker: checker, Value: value}
		switch strings.ToLower(name) {
		case "use":
			use = value
		case "alphacutoff":
			cutoff = value
		case "colorspace":
			s.SRGB = v.oneOf("srgb", "linear") == "srgb"
			s.SpaceGiven = true
		case "opaque":
			s.Opaque = v.oneOf("true", "false") == "true"
		case "exiforientation":
			s.EXIFOrientation = v.oneOf("true", "false") == "true"
		case "addressmode":
			s.Clamped = strings.EqualFold(value.Text(), "clamp-to-edge")
		case "mipmap":
			choice := v.oneOf("auto", "true", "none", "false")
			s.Mipmap = choice == "auto" || choice == "true"
		case "compression":
			s.Zstd = v.oneOf("none", "zstd") == "zstd"
		case "compressionmode":
			s.Mode = v.oneOf(ModeNone, ModeAuto, ModeETC1S, ModeUASTC)
		case "quality":
			s.Quality, _ = value.Int()
			v.need(s.Quality >= 1 && s.Quality <= bestQuality, "an integer from 1 to 100")
		case "downscalemaxdimension":
			s.MaxDimension, _ = value.Int()
			v.need(s.MaxDimension > 0, "a positive integer")
		}
	}
	// The use brings defaults for the colour space and the cut-off, so the order of the members must not matter.
	if use.Exists() {
		s.readUse(settingValue{checker: checker, Value: use})
	}
	if cutoff.Exists() {
		number, isNumber := cutoff.Float()
		settingValue{checker: checker, Value: cutoff}.need(isNumber && number >= 0 && number <= 1, "a number from 0 to 1")
		s.Cutoff = number
	}
}

func (s *Settings) readUse(v settingValue) {
	named := s.SRGB
	use := Use(v.oneOf(string(Color), string(CutOut), string(Normal), string(Data), string(Height), string(Exact)))
	*s = s.For(use)
	if !s.SpaceGiven {
		return
	}
	s.SRGB = named
	if s.SRGB && use.IsData() {
		hint := `set colorSpace to "linear", or use to "color"`
		fault := pack.Fault(diag.ImportSettings, v.Path(), `a colorSpace of "linear"`, `"srgb"`, hint)
		fault = fault.Saying(`the use is %q but the colorSpace is "srgb", so the image is cooked as colour`, use)
		v.checker.Add(fault.AsWarning(), v.Position())
	}
}

// A settingValue is one setting, with the checker that takes its faults.
type settingValue struct {
	jsondoc.Value
	checker *pack.Checker
}

func (v settingValue) need(holds bool, expected string) {
	if holds {
		return
	}
	hint := "correct the setting, or remove it for the default"
	fault := pack.Fault(diag.ImportSettings, v.Path(), expected, v.Describe(), hint)
	v.checker.Add(fault.Saying("%s must be %s, not %s", v.Path(), expected, v.Describe()), v.Position())
}

// oneOf returns the value in lower case. A boolean counts as its name.
func (v settingValue) oneOf(choices ...string) string {
	choice := strings.ToLower(strings.Trim(v.JSON(), `"`))
	v.need(slices.Contains(choices, choice), wording.Alternatives(choices))
	return choice
}
