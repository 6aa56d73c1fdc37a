//go:build !amd64 || purego

package uastc

// Only amd64 has vector code.

func (l *line) span(texels []texel, along direction, weights *weightScale) {
	l.spanPortable(texels, along, weights)
}

func (l *line) snap(texels []texel, start, scale int64, weights *weightScale) {
	l.snapPortable(texels, start, scale, weights)
}

func blockDistance(from, to *[16]texel) int64 { return squaredDistance(from[:], to[:]) }
