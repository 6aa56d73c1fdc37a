package resample

import (
	"image"
	"iter"
)

// A Coverage is the share of a cut-out's texels that pass its alpha test. Averaging alpha changes that share, so that
// grass thins out and holes close with distance.
type Coverage struct {
	cutoff          int // the least alpha that passes
	passing, texels int64
}

// CoverageOf measures an image against the least alpha that passes, from 1 to 255.
func CoverageOf(picture *image.NRGBA, cutoff byte) Coverage {
	return Coverage{cutoff: int(cutoff), passing: alphasOf(picture).atLeast(int(cutoff)), texels: area(picture)}
}

// Restore changes a resampled image's alpha, in place, so that it has this coverage.
// Clear texels stay clear, and opaque ones stay opaque.
func (c Coverage) Restore(picture *image.NRGBA) {
	alphas := alphasOf(picture)
	wanted := c.wantedOf(picture)
	if isWithin(alphas.atLeast(c.cutoff), wanted, 2) {
		return
	}
	// The texels above the boundary will pass, and so will as many at the boundary as are still needed.
	boundary := 254
	for boundary > 1 && alphas.atLeast(boundary) < wanted {
		boundary--
	}
	needed := wanted - alphas.atLeast(boundary+1)
	moved := c.moving(boundary)

	// In a regular pattern such as a fence, all texels of a small level have one alpha. Only scattering them keeps the
	// fence, and the margin lets the result survive compression.
	const margin = 24
	passing := byte(min(c.cutoff+margin, 255))
	failing := byte(max(c.cutoff-margin, 0))
	var scatter uint32
	for alpha := range eachAlpha(picture) {
		if int(*alpha) != boundary {
			*alpha = moved[*alpha]
			continue
		}
		const goldenRatio = 0x9e3779b9
		scatter += goldenRatio
		*alpha = failing
		if int64(scatter)*alphas[boundary]>>32 < needed {
			*alpha = passing
		}
	}
}

// moving returns new alphas that have the cut-off where the boundary was.
func (c Coverage) moving(boundary int) (moved [256]byte) {
	for alpha := range moved {
		scaled := alpha * c.cutoff / boundary
		if alpha > boundary {
			towardsOpaque := c.cutoff + (alpha-boundary)*(255-c.cutoff)/(255-boundary)
			scaled = max(scaled, towardsOpaque)
		}
		moved[alpha] = byte(min(scaled, 255))
	}
	return moved
}

// SurvivesGeneration reports whether the mips that a GPU generates from levels[0] are about as good as the other
// levels, which are cooked. A GPU neither keeps coverage nor keeps the colour of clear texels out of the edges.
func (c Coverage) SurvivesGeneration(levels []*image.NRGBA) bool {
	const leastTexels = 16 * 16 // A smaller level is too coarse to have a coverage.
	const strayTexels = 4       // The corners of any shape may fall either way.
	generated := cascade(levels[0], mipSizes(levels[0].Rect.Size()), color, box)
	for i, level := range generated {
		if i > 0 && area(level) < leastTexels {
			break
		}
		passing, wanted := alphasOf(level).atLeast(c.cutoff), c.wantedOf(level)
		keepsCoverage := isWithin(passing, wanted, 10) || max(passing-wanted, wanted-passing) <= strayTexels
		if !keepsCoverage || c.hasFringe(level, levels[i+1]) {
			return false
		}
	}
	return true
}

// hasFringe reports whether more than one in twenty of the texels that are drawn have a plainly wrong colour.
func (c Coverage) hasFringe(generated, cooked *image.NRGBA) bool {
	const plainly = 24
	drawn, wrong := 0, 0
	for at := 0; at < len(generated.Pix); at += 4 {
		got, want := generated.Pix[at:][:4], cooked.Pix[at:][:4]
		if int(got[3]) < c.cutoff {
			continue
		}
		drawn++
		if got[3] < 255 && max(gap(got[0], want[0]), gap(got[1], want[1]), gap(got[2], want[2])) > plainly {
			wrong++
		}
	}
	return 20*wrong > drawn
}

func gap(a, b byte) byte { return max(a, b) - min(a, b) }

// wantedOf returns how many of an image's texels should pass.
func (c Coverage) wantedOf(picture *image.NRGBA) int64 {
	return (c.passing*area(picture) + c.texels/2) / c.texels
}

func isWithin(got, wanted, percent int64) bool {
	return 100*max(got-wanted, wanted-got) <= percent*wanted
}

func area(picture *image.NRGBA) int64 { return int64(picture.Rect.Dx()) * int64(picture.Rect.Dy()) }

// A histogram counts the texels that have each alpha.
type histogram [256]int64

func alphasOf(picture *image.NRGBA) *histogram {
	counts := new(histogram)
	for alpha := range eachAlpha(picture) {
		counts[*alpha]++
	}
	return counts
}

func (h *histogram) atLeast(alpha int) (total int64) {
	for _, count := range h[alpha:] {
		total += count
	}
	return total
}

func eachAlpha(picture *image.NRGBA) iter.Seq[*byte] {
	return func(yield func(*byte) bool) {
		for y := range picture.Rect.Dy() {
			row := picture.Pix[y*picture.Stride:][:4*picture.Rect.Dx()]
			for at := 3; at < len(row); at += 4 {
				if !yield(&row[at]) {
					return
				}
			}
		}
	}
}
