package raster

import (
	"image"
	"math"
)

// A Wrap is what a map shows beyond its edges.
type Wrap int

// The wraps.
const (
	Repeat Wrap = iota
	Clamp
	Mirror
)

// A Map is a texture as a material samples it.
type Map struct {
	// Levels has the largest first. Their rows must be tightly packed.
	Levels       []*image.NRGBA
	SRGB         bool
	Nearest      bool
	WrapU, WrapV Wrap
	// Transform gives u as u·[0] + v·[1] + [2], and v likewise from the rest.
	Transform [6]float32
}

// A texturePoint is the texture coordinates of one pixel, and how much of their unit square the pixel covers.
type texturePoint struct{ u, v, footprint float32 }

// times multiplies a colour by the map, which may be nil.
func (m *Map) times(color Color, at texturePoint) Color {
	if m == nil {
		return color
	}
	texel := m.sample(at)
	return Color{color[0] * texel[0], color[1] * texel[1], color[2] * texel[2], color[3] * texel[3]}
}

func (m *Map) sample(at texturePoint) (color Color) {
	t := &m.Transform
	level := m.levelFor(at.footprint * abs(t[0]*t[4]-t[1]*t[3]))
	width, height := level.Rect.Max.X, level.Rect.Max.Y
	left, across := m.cell((t[0]*at.u + t[1]*at.v + t[2]) * float32(width))
	top, down := m.cell((t[3]*at.u + t[4]*at.v + t[5]) * float32(height))

	columns := [2]int{m.WrapU.apply(left, width), m.WrapU.apply(left+1, width)}
	rows := [2]int{m.WrapV.apply(top, height), m.WrapV.apply(top+1, height)}
	values := &fractionOf
	if m.SRGB {
		values = &linearOf
	}
	for i, weight := range [4]float32{(1 - across) * (1 - down), across * (1 - down), (1 - across) * down, across * down} {
		texel := level.Pix[4*(rows[i/2]*width+columns[i%2]):][:4]
		color[0] += weight * values[texel[0]]
		color[1] += weight * values[texel[1]]
		color[2] += weight * values[texel[2]]
		color[3] += weight * fractionOf[texel[3]]
	}
	return color
}

// levelFor returns the largest level of which a pixel covers only a few texels.
func (m *Map) levelFor(footprint float32) *image.NRGBA {
	const mostTexels = 4
	for _, level := range m.Levels {
		if footprint*float32(level.Rect.Max.X*level.Rect.Max.Y) <= mostTexels {
			return level
		}
	}
	return m.Levels[len(m.Levels)-1]
}

// cell returns the first of the two texels that a coordinate lies between, and the share of the second.
func (m *Map) cell(coordinate float32) (first int, share float32) {
	if m.Nearest {
		return int(math.Floor(float64(coordinate))), 0
	}
	floor := math.Floor(float64(coordinate - 0.5))
	return int(floor), coordinate - 0.5 - float32(floor)
}

func (w Wrap) apply(texel, size int) int {
	switch {
	case uint(texel) < uint(size):
		return texel
	case w == Clamp:
		return min(max(texel, 0), size-1)
	case w == Mirror:
		texel = Repeat.apply(texel, 2*size)
		return min(texel, 2*size-1-texel)
	}
	return (texel%size + size) % size
}
