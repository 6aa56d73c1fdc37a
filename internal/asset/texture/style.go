package texture

import (
	"encoding/binary"
	"image"
	"iter"
)

const (
	// leastCompressedTexels is the area below which compression saves too little to be worth any error.
	leastCompressedTexels = 64 * 64
	// leastCompressedSide keeps strips, such as colour ramps, exact.
	leastCompressedSide = 2 * blockSide
	// leastPhotographTexels is the area below which an image is more likely an icon, which is looked at closely.
	leastPhotographTexels = 256 * 256
	// mostExactTexels is the area up to which a palette or pixel art ships as RGBA8 with no other encoding tried.
	mostExactTexels = 512 * 512
	// mostUnstretchedTexels is the area up to which an image ships as RGBA8 if stretching it to whole blocks would show.
	mostUnstretchedTexels = 512 * 512
)

func isTiny(size image.Point) bool {
	return size.X*size.Y < leastCompressedTexels || min(size.X, size.Y) < leastCompressedSide
}

// A style is how an image was made, as far as compression is concerned.
type style int

const (
	// continuous images, such as photographs, vary from texel to texel.
	continuous style = iota
	// drawn images have flat areas, against which any error shows.
	drawn
	// indexed images are palettes and pixel art. They have few colours, and each was chosen on its own.
	indexed
)

func styleOf(picture *image.NRGBA, alphaIsCoverage bool) style {
	view := colourView{NRGBA: picture, alphaIsCoverage: alphaIsCoverage}
	steps := view.steps()
	switch {
	case view.isIndexed(steps):
		return indexed
	case steps.equal > steps.slight+steps.plain:
		return drawn
	}
	return continuous
}

// isIndexed reports whether the image is a palette or pixel art.
//
// A grey photograph, or one reduced to 256 colours, has few colours too. But its neighbouring texels differ slightly,
// where those of pixel art are either equal or plainly different.
func (v colourView) isIndexed(steps steps) bool {
	const mostColours, fewColours = 256, 64
	changes := steps.slight + steps.plain
	isSharp := 4*steps.slight <= steps.plain
	isSmall := v.Rect.Dx()*v.Rect.Dy() <= 128*128
	switch {
	case steps.equal > 8*changes && v.Opaque():
		return v.hasAtMost(mostColours) // These are swatches, however close their shades are.
	case isSharp && (steps.equal > changes || isSmall && 16*steps.slight <= steps.plain):
		return v.hasAtMost(mostColours)
	}
	return isSharp && v.hasAtMost(fewColours)
}

// A colourView reads texels as packed colours. Where alpha is coverage, all clear texels have one colour.
type colourView struct {
	*image.NRGBA
	alphaIsCoverage bool
}

func (v colourView) colour(x, y int) uint32 {
	colour := binary.LittleEndian.Uint32(v.Pix[y*v.Stride+4*x:])
	if v.alphaIsCoverage && colour>>24 == 0 {
		return 0
	}
	return colour
}

func (v colourView) hasAtMost(limit int) bool {
	previous := v.colour(0, 0)
	colours := map[uint32]bool{previous: true}
	for y := range v.Rect.Dy() {
		for x := range v.Rect.Dx() {
			if colour := v.colour(x, y); colour != previous {
				colours[colour] = true
				previous = colour
			}
		}
		if len(colours) > limit {
			return false
		}
	}
	return true
}

// steps count pairs of neighbouring texels, by how much they differ.
type steps struct{ equal, slight, plain int }

func (v colourView) steps() steps {
	const slightly = 6
	var counts steps
	add := func(a, b uint32) {
		switch {
		case a == b:
			counts.equal++
		case channelGap(a, b) <= slightly:
			counts.slight++
		default:
			counts.plain++
		}
	}
	for x, y := range spread(v.Rect.Size(), sampledTexels) {
		add(v.colour(x, y), v.colour(max(x-1, 0), y))
		add(v.colour(x, y), v.colour(x, max(y-1, 0)))
	}
	return counts
}

// sampledTexels are enough to judge an image by.
const sampledTexels = 1 << 15

// spread yields about count positions of a grid, evenly, or all those of a smaller grid.
func spread(size image.Point, count int) iter.Seq2[int, int] {
	return func(yield func(x, y int) bool) {
		step := size.X*size.Y/count | 1
		for step > 1 && size.X%step == 0 {
			step -= 2 // Such a step would stay in a few columns.
		}
		for i := 0; i < size.X*size.Y; i += step {
			if !yield(i%size.X, i/size.X) {
				return
			}
		}
	}
}

// channelGap returns the greatest difference between two packed colours in any channel.
func channelGap(a, b uint32) int {
	gap := 0
	for shift := 0; shift < 32; shift += 8 {
		gap = max(gap, abs(int(a>>shift&255)-int(b>>shift&255)))
	}
	return gap
}

func abs(n int) int { return max(n, -n) }
