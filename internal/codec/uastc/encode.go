package uastc

import "math/bits"

// A family is the modes that suit blocks with the same channels.
type family struct {
	// short and long have one line, with fine ends or with fine weights.
	short, long *mode
	// reach is the spread of the texels along their line from which long is the better of the two.
	reach int64
	// planes and subsets have two lines.
	planes, subsets *mode
}

var (
	opaque      = family{short: &modes[5], long: &modes[0], reach: 1000, planes: &modes[6], subsets: &modes[4]}
	translucent = family{short: &modes[12], long: &modes[10], reach: 8000, planes: &modes[11], subsets: &modes[9]}
	// The grey modes with two lines gain almost nothing on the translucent ones, and zstd packs them worse.
	grey = family{short: &modes[15], long: &modes[15], planes: &modes[11], subsets: &modes[9]}
)

// tolerated is the loss of a block below which a second line is not worth looking for.
const tolerated = 128

// Two lines lose at least this much, by the rounding of their coarser ends.
const (
	planesRounding  = 16
	subsetsRounding = 48
)

// An encoder holds one block's work.
type encoder struct {
	source [16]texel
	spread spread
	// best is the best fit so far, and loss is its summed squared error.
	best block
	loss int64
}

// encode fits one line. If that loses too much, it estimates what two would lose, across the channels or across the
// texels, and fits those that promise less.
func (e *encoder) encode(colours *[16]uint32) bitString {
	var varying, tinted, seeThrough uint32
	for _, colour := range colours {
		varying |= colour ^ colours[0]
		tinted |= colour ^ colour>>8 // The low two bytes compare red with green, and green with blue.
		seeThrough |= ^colour
	}
	if varying == 0 {
		return packSolid(texelOf(colours[0]))
	}
	f := &translucent
	channels := rgba
	switch {
	case uint16(tinted) == 0:
		f = &grey
	case seeThrough>>24 == 0:
		f = &opaque
		channels = rgb
	}
	for i, colour := range colours {
		e.source[i] = texelOf(colour) & channels
	}
	e.spread.measure(e.source[:])
	main := e.spread.axis()
	e.fitOneLine(f, main)
	if e.loss > tolerated {
		e.tryPlanes(f)
	}
	if e.loss > tolerated {
		e.trySubsets(f.subsets, main)
	}
	var decoded [16]texel
	e.best.texels(&decoded)
	colourHints := chooseETC(&decoded, !e.best.mode.fewHints)
	return e.best.pack(colourHints, chooseEAC(&decoded))
}

func (e *encoder) fitOneLine(f *family, main axis) {
	m := f.short
	if main.along > f.reach {
		m = f.long
	}
	e.fitLine(m, main)
}

func (e *encoder) fitLine(m *mode, main axis) {
	var l line
	l.fit(e.source[:], main.direction, m)
	e.best.mode = m
	e.best.ends[0] = [2]texel{l.low, l.high}
	e.best.weights[0] = l.weights
	e.loss = l.loss
}

// promises reports whether two lines of four weights each are likely to beat the best fit. Evenly spread texels lose
// about a sixteenth of their spread to such weights, but clustered ones lose none, so lines that pass very close to the
// texels are always worth a try.
func (e *encoder) promises(off, along, rounding int64) bool {
	return off+along/16+rounding < e.loss || (off+rounding)*8 < e.loss
}

// loneChannel returns the channel that least follows the others, or -1, and the axis of those others.
func (e *encoder) loneChannel(f *family) (lone int, rest axis) {
	lone = -1
	least := int64(1 << 62)
	for c := range 4 {
		own := e.spread.covariance[c][c] / e.spread.count
		if own == 0 || c != alpha && f == &grey {
			continue
		}
		others := e.spread.without(c)
		candidate := others.axis()
		if expected := candidate.off + (candidate.along+own)/16; expected < least {
			lone = c
			rest = candidate
			least = expected
		}
	}
	return lone, rest
}

// tryPlanes gives one channel a line of its own.
func (e *encoder) tryPlanes(f *family) {
	lone, rest := e.loneChannel(f)
	if lone < 0 {
		return
	}
	along := rest.along + e.spread.covariance[lone][lone]/16
	if e.promises(rest.off, along, planesRounding) {
		e.fitPlanes(f.planes, lone, rest)
	}
}

// fitPlanes keeps the fit of two planes if it is the best so far.
func (e *encoder) fitPlanes(m *mode, lone int, rest axis) {
	var planes [2][16]texel
	for i, t := range e.source {
		planes[1][i] = t & only(lone, 255)
		planes[0][i] = t ^ planes[1][i]
	}
	var unit [4]int64
	unit[lone] = 1
	var lines [2]line
	lines[0].fit(planes[0][:], rest.direction, m)
	lines[1].fit(planes[1][:], directionOf(&unit), m)
	loss := lines[0].loss + lines[1].loss
	if loss >= e.loss {
		return
	}
	e.loss = loss
	e.best = block{mode: m, secondChannel: lone, weights: [2][16]uint8{lines[0].weights, lines[1].weights}}
	e.best.ends[0] = [2]texel{lines[0].low | lines[1].low, lines[0].high | lines[1].high}
}

// beyondMiddle returns a mask of the texels that lie past their mean on an axis.
func (e *encoder) beyondMiddle(main axis) (mask uint16) {
	middle := main.dot(e.spread.sum) / 16
	for i, t := range e.source {
		isBeyond := (middle - main.dot(t)) >> 63 & 1
		mask |= uint16(isBeyond) << i
	}
	return mask
}

// trySubsets takes the partition that best follows a cut across the main axis.
func (e *encoder) trySubsets(m *mode, main axis) {
	index := m.partitions.closest(e.beyondMiddle(main))
	masks := m.partitions.list[index].masks[:2]
	var gathered [2][16]texel
	var subsets [2][]texel
	var axes [2]axis
	for n, mask := range masks {
		subsets[n] = gathered[n][:bits.OnesCount16(mask)]
		for i := range subsets[n] {
			subsets[n][i] = e.source[bits.TrailingZeros16(mask)&15]
			mask &= mask - 1
		}
		var s spread
		s.measure(subsets[n])
		axes[n] = s.axis()
	}
	if !e.promises(axes[0].off+axes[1].off, axes[0].along+axes[1].along, subsetsRounding) {
		return
	}
	var lines [2]line
	for n := range lines {
		lines[n].fit(subsets[n], axes[n].direction, m)
	}
	loss := lines[0].loss + lines[1].loss
	if loss >= e.loss {
		return
	}
	e.loss = loss
	e.best.mode = m
	e.best.partition = index
	for n, mask := range masks {
		e.best.ends[n] = [2]texel{lines[n].low, lines[n].high}
		for _, weight := range lines[n].weights[:len(subsets[n])] {
			e.best.weights[0][bits.TrailingZeros16(mask)&15] = weight
			mask &= mask - 1
		}
	}
}
