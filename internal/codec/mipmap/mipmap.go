// Package mipmap makes the smaller levels of a texture. It averages in linear
// light, so that fine patterns keep their brightness, and weights colour by
// alpha, so that what cannot be seen does not bleed into what can.
package mipmap

import "image"

// A texel is red, green, blue and straight alpha, linear in 16 bits.
type texel [4]uint16

// Chain returns base and every smaller level, down to 1×1. Each is made from
// the last before that was rounded to bytes, so that errors do not pile up.
func Chain(base *image.NRGBA, srgb bool) []*image.NRGBA {
	colour := linear()
	if srgb {
		colour = sRGB()
	}
	curves := [4]*curve{colour, colour, colour, linear()}
	levels, width, height := []*image.NRGBA{base}, base.Rect.Dx(), base.Rect.Dy()
	buffer := make([]texel, width)
	row := func(y int) []texel {
		pix := base.Pix[y*base.Stride:]
		for x := range buffer {
			p := pix[4*x:][:4]
			buffer[x] = texel{colour.toLight[p[0]], colour.toLight[p[1]], colour.toLight[p[2]], curves[3].toLight[p[3]]}
		}
		return buffer
	}
	for width > 1 || height > 1 {
		texels := halve(row, width, height)
		width, height = half(width), half(height)
		level := image.NewNRGBA(image.Rect(0, 0, width, height))
		for i, t := range texels {
			for c, light := range t {
				level.Pix[4*i+c] = curves[c].toByte[light]
			}
		}
		across := width
		levels, row = append(levels, level), func(y int) []texel { return texels[y*across:][:across] }
	}
	return levels
}

// Memory is about the most that Chain holds at once, its result included.
func Memory(width, height int) int64 { return 4 * int64(width+1) * int64(height+1) }

func half(side int) int { return max(side/2, 1) }

// footprint returns the shares, out of 256, that texel i of the next level takes
// from texel 2i and the two after it. An odd side needs all three.
func footprint(i, side int) [3]uint64 {
	switch {
	case side == 1:
		return [3]uint64{256}
	case side%2 == 0:
		return [3]uint64{128, 128}
	}
	before, after := uint64((256*(side/2-i)+side/2)/side), uint64((256*(i+1)+side/2)/side)
	return [3]uint64{before, 256 - before - after, after}
}

// A blend sums texels.
type blend struct{ red, green, blue, weight uint64 }

// add gives even a clear texel a trace of weight, so that a clear region keeps its colour for the GPU to filter.
func (b *blend) add(t texel, share uint64) {
	weight := share * (uint64(t[3])<<8 + 1)
	b.red, b.green, b.blue, b.weight = b.red+weight*uint64(t[0]), b.green+weight*uint64(t[1]), b.blue+weight*uint64(t[2]), b.weight+weight
}

// mean expects shares that total 256 squared.
func (b *blend) mean() texel {
	divide := func(sum uint64) uint16 { return uint16((sum + b.weight/2) / b.weight) }
	return texel{divide(b.red), divide(b.green), divide(b.blue), uint16((b.weight + 1<<23) >> 24)}
}

func halve(row func(y int) []texel, width, height int) []texel {
	blends, columns := make([]blend, half(width)), make([][3]uint64, half(width))
	for x := range columns {
		columns[x] = footprint(x, width)
	}
	texels := make([]texel, 0, half(width)*half(height))
	for y := range half(height) {
		clear(blends)
		for down, rowShare := range footprint(y, height) {
			if rowShare == 0 {
				continue
			}
			source := row(2*y + down)
			for x := range blends {
				for across, share := range &columns[x] {
					if share > 0 {
						blends[x].add(source[2*x+across], share*rowShare)
					}
				}
			}
		}
		for x := range blends {
			texels = append(texels, blends[x].mean())
		}
	}
	return texels
}
