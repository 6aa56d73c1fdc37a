//go:build !purego

package uastc

import "golang.org/x/sys/cpu"

// Three loops have AVX2 versions, which give exactly the results of the portable ones. They read a whole block, and
// ignore the texels past the count.

func (l *line) span(texels []texel, along direction, weights *weightScale) {
	if !cpu.X86.HasAVX2 {
		l.spanPortable(texels, along, weights)
		return
	}
	spanAVX2(l, (*[16]texel)(texels[:16]), len(texels), along.lanes(), weights)
}

func (l *line) snap(texels []texel, start, scale int64, weights *weightScale) {
	if !cpu.X86.HasAVX2 {
		l.snapPortable(texels, start, scale, weights)
		return
	}
	snapAVX2(l, (*[16]texel)(texels[:16]), len(texels), start, scale, weights)
}

func blockDistance(from, to *[16]texel) int64 {
	if !cpu.X86.HasAVX2 {
		return squaredDistance(from[:], to[:])
	}
	return blockDistanceAVX2(from, to)
}

// lanes returns a direction as signed lanes, in the order of a texel's.
func (d direction) lanes() uint64 {
	r, g := uint64(uint16(upperLane(d.br))), uint64(uint16(upperLane(d.ag)))
	b, a := uint64(uint16(d.br)), uint64(uint16(d.ag))
	return r | g<<16 | b<<32 | a<<48
}

//go:noescape
func spanAVX2(l *line, texels *[16]texel, count int, along uint64, weights *weightScale)

//go:noescape
func snapAVX2(l *line, texels *[16]texel, count int, start, scale int64, weights *weightScale)

//go:noescape
func blockDistanceAVX2(from, to *[16]texel) int64
