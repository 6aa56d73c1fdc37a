// Package resample resizes textures and makes their mips, with one filter for both.
//
// The filter is a low-pass cubic whose width follows the ratio, so fine patterns do not alias however far an image
// shrinks. What it averages depends on the Content: light, plain numbers, or directions.
//
// Rows stream from one size to the next as floats, so no rounding piles up, and only a few rows are held besides the
// results. The bytes are the same on every processor. No function changes the image that it is given, unless it
// says so.
package resample

import (
	"image"
	"math"
)

// Content says what an image's channels mean.
type Content int

const (
	// Numbers are four independent linear channels.
	Numbers Content = iota
	// Color is sRGB, and is averaged as light. Its alpha is an independent channel.
	Color
	// CoveredColor is Color whose alpha is coverage. Alpha weights the colour, so what cannot be seen does not bleed
	// into what can.
	CoveredColor
	// Normals are unit vectors, of which red and green hold x and y. They are unit vectors again afterwards.
	Normals
)

// Fit returns the size at which neither side exceeds limit. It rounds as the engine does.
func Fit(size image.Point, limit int) image.Point {
	if size.X <= limit && size.Y <= limit {
		return size
	}
	scale := float64(limit) / float64(max(size.X, size.Y))
	side := func(length int) int { return max(1, int(math.Round(float64(length)*scale))) }
	return image.Pt(side(size.X), side(size.Y))
}

// Resize returns the image at another size, or the image itself if it has that size.
func Resize(source *image.NRGBA, size image.Point, content Content) *image.NRGBA {
	if size == source.Rect.Size() {
		return source
	}
	format := formatOf(content, source)
	return cascade(source, []image.Point{size}, format, format.kernel)[0]
}

// Chain returns base and every smaller level, down to 1×1.
func Chain(base *image.NRGBA, content Content) []*image.NRGBA {
	format := formatOf(content, base)
	smaller := cascade(base, mipSizes(base.Rect.Size()), format, format.kernel)
	return append([]*image.NRGBA{base}, smaller...)
}

// Memory is about the most that Chain holds at once, its result included.
func Memory(size image.Point) int64 {
	const rowsHeld, bytesPerTexel = 16, 16
	width, height := int64(size.X+1), int64(size.Y+1)
	return 4*width*height/3 + rowsHeld*bytesPerTexel*width
}

// Wide says what the little-endian 16-bit samples of an image are. There are four to a texel, in tightly packed rows.
type Wide int

const (
	// Integers are Numbers from 0 to 65535.
	Integers Wide = iota
	// Halves are half floats. Their filter has no negative weights, which would put a dark ring around a sun.
	Halves
)

// Resize returns the samples at another size, or themselves if they have that size.
func (w Wide) Resize(samples []byte, from, to image.Point) []byte {
	if from == to {
		return samples
	}
	format := wideNumbers
	if w == Halves {
		format = halves
	}
	source := plane{pix: samples, stride: 8 * from.X, size: from}
	resized := plane{pix: make([]byte, 8*to.X*to.Y), stride: 8 * to.X, size: to}
	run(source, []plane{resized}, format, format.kernel)
	return resized.pix
}

// Chain returns the samples and every smaller level, down to 1×1.
func (w Wide) Chain(samples []byte, size image.Point) [][]byte {
	levels := [][]byte{samples}
	for _, smaller := range mipSizes(size) {
		// Sixteen bits are so fine that rounding each level costs nothing.
		samples = w.Resize(samples, size, smaller)
		size = smaller
		levels = append(levels, samples)
	}
	return levels
}

// mipSizes returns the size of every level below the base.
func mipSizes(size image.Point) []image.Point {
	var sizes []image.Point
	for size.X > 1 || size.Y > 1 {
		size = image.Pt(max(size.X/2, 1), max(size.Y/2, 1))
		sizes = append(sizes, size)
	}
	return sizes
}

// cascade returns the image at each size, each made from the one before.
func cascade(source *image.NRGBA, sizes []image.Point, format format, kernel kernel) []*image.NRGBA {
	images := make([]*image.NRGBA, len(sizes))
	planes := make([]plane, len(sizes))
	for i, size := range sizes {
		images[i] = image.NewNRGBA(image.Rectangle{Max: size})
		planes[i] = planeOf(images[i])
	}
	run(planeOf(source), planes, format, kernel)
	return images
}
