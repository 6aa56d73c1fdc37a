package uastc

import "math/bits"

// A family is the modes that suit blocks with the same channels.
type family struct {
	// short and long have one line, with fine ends or with fine weights. Long is better where the texels spread past reach.
	short, long *mode
	reach       int64
	// planes and subsets have two lines.
	planes, subsets *mode
}

var (
	opaque      = family{&modes[5], &modes[0], 1000, &modes[6], &modes[4]}
	translucent = family{&modes[12], &modes[10], 8000, &modes[11], &modes[9]}
	// The grey modes with two lines gain almost nothing on these, and zstd packs them worse.
	grey = family{&modes[15], &modes[15], 0, &modes[11], &modes[9]}
)

// tolerated is the loss of a block below which a second line is not worth looking for.
const tolerated = 128

// What two lines lose at least, by the rounding of their coarser ends.
const planesRounding, subsetsRounding = 16, 48

// An encoder holds one block's work.
type encoder struct {
	source [16]texel
	spread spread
	best   block
	loss   int64
}

// encode fits one line. If that loses too much, it estimates what two would
// lose, across the channels or across the texels, and fits those that promise less.
func (e *encoder) encode(colours *[16]uint32) bitString {
	var varying, tinted, seeThrough uint32
	for _, colour := range colours {
		varying, tinted, seeThrough = varying|(colour^colours[0]), tinted|(colour^colour>>8), seeThrough|^colour
	}
	if varying == 0 {
		return packSolid(texelOf(colours[0]))
	}
	f, channels := &translucent, rgba
	if uint16(tinted) == 0 {
		f = &grey
	} else if seeThrough>>24 == 0 {
		f, channels = &opaque, rgb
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
	return e.best.pack(chooseETC(&decoded, !e.best.mode.fewHints), chooseEAC(&decoded))
}

func (e *encoder) fitOneLine(f *family, main axis) {
	m := f.short
	if main.along > f.reach {
		m = f.long
	}
	var l line
	l.fit(e.source[:], main.direction, m)
	e.best.mode, e.best.ends[0], e.best.weights[0], e.loss = m, [2]texel{l.low, l.high}, l.weights, l.loss
}

// promises reports whether two lines of four weights each are likely to beat the best fit.
// Evenly spread texels lose about a sixteenth of their spread to such weights, but
// clustered ones lose none, so lines that pass very close are always worth a try.
func (e *encoder) promises(off, along, rounding int64) bool {
	return off+along/16+rounding < e.loss || (off+rounding)*8 < e.loss
}

// tryPlanes gives a line of its own to the channel that least follows the rest.
func (e *encoder) tryPlanes(f *family) {
	second, least := -1, int64(1<<62)
	var rest axis
	for c := range 4 {
		own := e.spread.covariance[c][c] / e.spread.count
		if own == 0 || c != alpha && f == &grey {
			continue
		}
		others := e.spread.without(c)
		candidate := others.axis()
		if expected := candidate.off + (candidate.along+own)/16; expected < least {
			second, least, rest = c, expected, candidate
		}
	}
	if second < 0 || !e.promises(rest.off, rest.along+e.spread.covariance[second][second]/16, planesRounding) {
		return
	}
	var unit [4]int64
	var planes [2][16]texel
	var lines [2]line
	unit[second] = 1
	for i, t := range e.source {
		planes[1][i] = t & only(second, 255)
		planes[0][i] = t ^ planes[1][i]
	}
	lines[0].fit(planes[0][:], rest.direction, f.planes)
	lines[1].fit(planes[1][:], directionOf(&unit), f.planes)
	if loss := lines[0].loss + lines[1].loss; loss < e.loss {
		e.loss, e.best = loss, block{mode: f.planes, second: second, weights: [2][16]uint8{lines[0].weights, lines[1].weights}}
		e.best.ends[0] = [2]texel{lines[0].low | lines[1].low, lines[0].high | lines[1].high}
	}
}

// trySubsets takes the partition that best follows a cut across the main axis.
func (e *encoder) trySubsets(m *mode, main axis) {
	var beyond uint16
	middle := main.dot(e.spread.sum) / 16
	for i, t := range e.source {
		beyond |= uint16((middle-main.dot(t))>>63&1) << i
	}
	index := m.partitions.closest(beyond)
	masks := m.partitions.list[index].masks[:2]
	var gathered [2][16]texel
	var subsets [2][]texel
	var axes [2]axis
	for n, mask := range masks {
		subsets[n] = gathered[n][:bits.OnesCount16(mask)]
		for i := range subsets[n] {
			subsets[n][i], mask = e.source[bits.TrailingZeros16(mask)&15], mask&(mask-1)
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
	if loss := lines[0].loss + lines[1].loss; loss < e.loss {
		e.loss, e.best.mode, e.best.partition = loss, m, index
		for n, mask := range masks {
			e.best.ends[n] = [2]texel{lines[n].low, lines[n].high}
			for _, weight := range lines[n].weights[:len(subsets[n])] {
				e.best.weights[0][bits.TrailingZeros16(mask)&15], mask = weight, mask&(mask-1)
			}
		}
	}
}
