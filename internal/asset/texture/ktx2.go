package texture

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/codec/ktx2"
	"github.com/packcook/packcook/internal/codec/pixels"
	"github.com/packcook/packcook/internal/codec/resample"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/pack"
)

// KTX2 is the format of a source that is already compressed.
const KTX2 pixels.Format = "KTX2"

func refuseContainer(name string, err error) error {
	switch {
	case errors.Is(err, ktx2.ErrUnsupported):
		const supported = "one two-dimensional ETC1S or UASTC image"
		hint := "import the picture that it was made from, and set importSettings.compressionMode"
		fault := pack.Fault(diag.ImageFormat, name, supported, err.Error(), hint)
		return fault.Saying("%s is %v, but only %s can be imported", name, err, supported)
	case errors.Is(err, ktx2.ErrTooLarge):
		return tooLarge(name, kind.MaxTextureSide, err.Error(), "export it smaller")
	}
	return undecodable(name, KTX2, err)
}

// openBasis opens a .basis file as KTX2, which both targets load.
func openBasis(name string, data []byte) (*Source, error) {
	converted, err := ktx2.FromBasis(data)
	if err != nil {
		return nil, refuseContainer(name, err)
	}
	source, err := openKTX2(name, converted)
	if err == nil {
		source.dropLabel()
	}
	return source, err
}

func (s *Source) dropLabel() {
	s.isUnlabelled = true
	s.inputs = append(s.inputs, []byte("unlabelled"))
}

func openKTX2(name string, data []byte) (*Source, error) {
	file, err := ktx2.Open(data)
	if err != nil {
		return nil, refuseContainer(name, err)
	}
	const bytesPerTexel = 7 // Every level is held, as blocks and as texels.
	return &Source{
		Format:    KTX2,
		Width:     file.Width,
		Height:    file.Height,
		Memory:    bytesPerTexel * int64(file.Width) * int64(file.Height),
		name:      name,
		inputs:    [][]byte{data},
		container: file,
	}, nil
}

// fromKTX2 ships a KTX2 source as it is once every level has decoded, unless the runtime would show it wrongly.
func (r *recipe) fromKTX2(ctx context.Context) (*encoded, error) {
	source, file := r.source, r.source.container
	if source.isUnlabelled && (r.SpaceGiven || r.Use != "") && r.SRGB != file.SRGB {
		return r.relabelKTX2(ctx)
	}
	if err := r.checkKTX2Settings(); err != nil {
		return nil, err
	}
	if needsCorrection(file, r.Settings) {
		return r.correctKTX2(ctx)
	}
	faults := make([]error, len(file.Stored))
	err := parallel.Do(ctx, r.cores, len(faults), func(level int) { _, faults[level] = decodeLevel(file, level) })
	if err != nil {
		return nil, err
	}
	for level, fault := range faults {
		if fault != nil {
			return nil, undecodable(source.name, KTX2, fmt.Errorf("in level %d: %w", level, fault))
		}
	}
	return describeKTX2(file.Header, len(file.Stored), source.inputs[0]), nil
}

func (r *recipe) relabelKTX2(ctx context.Context) (_ *encoded, err error) {
	relabelled := *r
	relabelled.source, err = openKTX2(r.source.name, ktx2.Relabel(r.source.inputs[0], r.SRGB))
	if err != nil {
		return nil, err
	}
	return relabelled.fromKTX2(ctx)
}

func (r *recipe) checkKTX2Settings() error {
	source, file := r.source, r.source.container
	if r.SpaceGiven && r.SRGB != file.SRGB {
		own, named := colorSpace(file.SRGB), colorSpace(r.SRGB)
		expected := fmt.Sprintf("a colorSpace of %q, as its transfer function says", own)
		hint := "correct or remove importSettings.colorSpace, or encode the file again"
		fault := pack.Fault(diag.ImportSettings, source.name, expected, strconv.Quote(named), hint)
		return fault.Saying("%s needs %s, not %q", source.name, expected, named)
	}
	if stored := image.Pt(file.Width, file.Height); file.Model == ktx2.UASTCHDR && source.size(r.Settings) != stored {
		hint := "an HDR KTX2 file cannot be resized: export it smaller, or remove importSettings.downscaleMaxDimension"
		return tooLarge(source.name, r.MaxDimension, sizeText(stored), hint)
	}
	return nil
}

// needsCorrection reports whether a file has a property that the runtime ignores, would not repeat correctly, or is
// larger than the settings allow.
func needsCorrection(file *ktx2.File, settings Settings) bool {
	isSwizzled := file.Swizzle != "rgba" && (file.Swizzle != "rgb1" || file.Alpha)
	slips := !settings.Clamped && (file.Width%blockSide != 0 || file.Height%blockSide != 0)
	isTooLarge := settings.MaxDimension > 0 && max(file.Width, file.Height) > settings.MaxDimension
	return orientationOf(file) != pixels.Upright || isSwizzled || file.Premultiplied && file.Alpha || slips || isTooLarge
}

func orientationOf(file *ktx2.File) pixels.Orientation {
	switch file.Orientation {
	case "ru":
		return pixels.MirrorTopBottom
	case "ld":
		return pixels.MirrorLeftRight
	case "lu":
		return pixels.HalfTurn
	}
	return pixels.Upright
}

// correctedSettings are those with which a corrected file is encoded again.
func correctedSettings(file *ktx2.File, settings Settings) Settings {
	settings.SRGB = file.SRGB
	settings.Mipmap = len(file.Stored) > 1
	settings.Mode = ModeAuto
	return settings
}

// correctKTX2 decodes the largest level, makes it what its author saw, and encodes it again.
func (r *recipe) correctKTX2(ctx context.Context) (*encoded, error) {
	source, file := r.source, r.source.container
	if file.Model == ktx2.UASTCHDR {
		const needs = "sides that are multiples of 4, its top row first, no swizzle and straight alpha"
		hint := `encode it again; if only its size is at fault and it never repeats, set addressMode to "clamp-to-edge"`
		fault := pack.Fault(diag.ImageFormat, source.name, needs, "another layout", hint)
		return nil, fault.Saying("%s would be drawn wrongly: a UASTC HDR file needs %s", source.name, needs)
	}
	picture, err := source.decodeContainer()
	if err != nil {
		return nil, err
	}
	corrected := *r
	corrected.Settings = correctedSettings(file, r.Settings)
	return corrected.fromPixels(ctx, picture)
}

// decodeContainer returns the largest level as its author saw it.
func (s *Source) decodeContainer() (*image.NRGBA, error) {
	file := s.container
	picture, err := decodeLevel(file, 0)
	if err != nil {
		return nil, undecodable(s.name, KTX2, fmt.Errorf("in level 0: %w", err))
	}
	swizzle(picture, file.Swizzle)
	if file.Premultiplied {
		resample.DivideByAlpha(picture, file.SRGB)
	}
	stored := pixels.Image{Width: file.Width, Height: file.Height, Pix: picture.Pix}
	return stored.Orient(orientationOf(file)).NRGBA(), nil
}

// swizzle takes each channel from the source that a KTX2 swizzle names.
func swizzle(picture *image.NRGBA, sources string) {
	var from [4]int
	for channel := range from {
		from[channel] = strings.IndexByte("rgba01", sources[channel])
	}
	for texel := range slices.Chunk(picture.Pix, 4) {
		values := [6]byte{texel[0], texel[1], texel[2], texel[3], 0, 255}
		for channel, source := range from {
			texel[channel] = values[source]
		}
	}
}

// decodeLevel gives no image for HDR, whose blocks it only counts.
func decodeLevel(file *ktx2.File, level int) (*image.NRGBA, error) {
	plain, err := file.Level(level)
	if err != nil || file.Model == ktx2.UASTCHDR {
		return nil, err
	}
	b := blocks{Header: file.Header, global: file.Global, levels: slices.Clone(file.Stored)}
	b.levels[level] = plain
	return b.decode(level)
}

// Preview decodes the smallest level of a KTX2 file that has a side of at least the given length, or else the
// largest. It returns nil if it cannot.
func Preview(data []byte, side int) *image.NRGBA {
	file, err := ktx2.Open(data)
	if err != nil {
		return nil
	}
	level := 0
	for level+1 < len(file.Stored) && max(file.Width, file.Height)>>(level+1) >= side {
		level++
	}
	picture, _ := decodeLevel(file, level)
	return picture
}
