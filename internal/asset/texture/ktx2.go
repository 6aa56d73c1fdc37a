package texture

import (
	"context"
	"errors"
	"fmt"
	"image"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/codec/etc1s"
	"github.com/packcook/packcook/internal/codec/ktx2"
	"github.com/packcook/packcook/internal/codec/pixels"
	"github.com/packcook/packcook/internal/codec/uastc"
	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/pack"
)

// KTX2 is the format of a source that is already compressed.
const KTX2 pixels.Format = "KTX2"

func openKTX2(name string, data []byte) (*Source, error) {
	file, err := ktx2.Open(data)
	switch {
	case errors.Is(err, ktx2.ErrUnsupported):
		return nil, pack.Fault(pack.CodeImageFormat, name, "one two-dimensional ETC1S or UASTC image", err.Error(),
			"import the picture that it was made from, and set importSettings.compressionMode")
	case errors.Is(err, ktx2.ErrTooLarge):
		return nil, tooLarge(name, kind.MaxTextureSide, err.Error(), "export it smaller")
	case err != nil:
		return nil, undecodable(name, false, err)
	}
	memory := 7 * int64(file.Width) * int64(file.Height) // every level, as blocks and as texels
	return &Source{Format: KTX2, Width: file.Width, Height: file.Height, Memory: memory, name: name, container: file, data: data}, nil
}

// passThrough ships a KTX2 source as it is, once every level has decoded.
func (s *Source) passThrough(ctx context.Context, jobs int, settings Settings) (pack.Asset, error) {
	file := s.container
	if settings.SpaceGiven && settings.SRGB != file.SRGB {
		return pack.Asset{}, pack.Fault(pack.CodeImportSettings, s.name, fmt.Sprintf("a colorSpace of %q, as its transfer function says", colorSpace(file.SRGB)),
			fmt.Sprintf("%q", colorSpace(settings.SRGB)), "correct or remove importSettings.colorSpace, or encode the file again")
	}
	if width, height := s.size(settings); width != s.Width || height != s.Height {
		return pack.Asset{}, tooLarge(s.name, settings.MaxDimension, fmt.Sprintf("%d×%d", s.Width, s.Height),
			"a KTX2 file cannot be resized: export it smaller, or remove importSettings.downscaleMaxDimension")
	}
	faults := make([]error, len(file.Stored))
	if err := parallel.Each(ctx, jobs, len(faults), func(level int) error {
		_, faults[level] = decodeLevel(file, level)
		return nil
	}); err != nil {
		return pack.Asset{}, err
	}
	for level, fault := range faults {
		if fault != nil {
			return pack.Asset{}, undecodable(s.name, false, fmt.Errorf("in level %d: %w", level, fault))
		}
	}
	return basisAsset(file.Header, len(file.Stored), s.data)
}

// decodeLevel gives no image for HDR, whose blocks it only counts.
func decodeLevel(file *ktx2.File, level int) (*image.NRGBA, error) {
	width, height := file.Size(level)
	if file.Model == ktx2.ETC1S {
		return etc1s.Decode(etc1s.Encoded{Global: file.Global, Levels: file.Stored, Alpha: file.Alpha}, level, width, height)
	}
	blocks, err := file.Level(level)
	if err != nil || file.Model == ktx2.UASTCHDR {
		return nil, err
	}
	return uastc.Decode(blocks, width, height)
}

// Preview decodes the smallest level of a KTX2 file that has a side of at least
// the given length, or else the largest. It returns nil if it cannot.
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
