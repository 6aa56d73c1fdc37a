package texture

import (
	"image"

	"github.com/packcook/packcook/internal/codec/resample"
)

// blockSide is the side of a block of either Basis encoding, in texels.
const blockSide = 4

// resized returns the source's pixels at another size. A cut-out keeps its coverage.
func (r *recipe) resized(picture *image.NRGBA, size image.Point) *image.NRGBA {
	result := resample.Resize(picture, size, r.content())
	if cutoff, isTested := r.alphaTest(); isTested && result != picture {
		resample.CoverageOf(picture, cutoff).Restore(result)
	}
	return result
}

// mips returns base and every smaller level. Those of a cut-out keep its coverage.
func (r *recipe) mips(base *image.NRGBA) []*image.NRGBA {
	levels := resample.Chain(base, r.content())
	if cutoff, isTested := r.alphaTest(); isTested {
		coverage := resample.CoverageOf(base, cutoff)
		for _, level := range levels[1:] {
			coverage.Restore(level)
		}
	}
	return levels
}

// neededMips returns the levels of a cut-out whose mips the runtime would generate badly, and otherwise nil.
func (r *recipe) neededMips(base *image.NRGBA) []*image.NRGBA {
	cutoff, isTested := r.alphaTest()
	if !r.Mipmap || !isTested || base.Opaque() {
		return nil
	}
	levels := r.mips(base)
	if resample.CoverageOf(base, cutoff).SurvivesGeneration(levels) {
		return nil
	}
	return levels
}

// blockLevels returns the levels to compress. A GPU cannot generate compressed mips, so they are all cooked.
func (r *recipe) blockLevels(picture *image.NRGBA) []*image.NRGBA {
	base := r.resized(picture, r.source.blockSize(r.Settings))
	if !r.Mipmap {
		return []*image.NRGBA{base}
	}
	return r.mips(base)
}

// blockSize returns the size of the compressed texture.
//
// The runtime pads a texture to whole blocks and scales its coordinates to match, so each repetition would show the
// padding and slip by its width. A texture that may repeat is therefore stretched to whole blocks.
func (s *Source) blockSize(settings Settings) image.Point {
	size := s.size(settings)
	if settings.Clamped {
		return size
	}
	whole := func(side int) int {
		above := (side + blockSide - 1) / blockSide * blockSide
		if settings.MaxDimension > 0 && above > max(settings.MaxDimension, blockSide) {
			return above - blockSide
		}
		return above
	}
	return image.Pt(whole(size.X), whole(size.Y))
}
