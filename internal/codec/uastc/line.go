package uastc

// A line is a fit to some channels of some texels. The other channels are zero throughout.
type line struct {
	low, high texel
	// weights are indices into a weightScale.
	weights [16]uint8
	// loss is the summed squared error.
	loss int64
}

// fit takes texels in a slice that has room for a whole block. It places them along a direction, solves for the
// ends that suit those places best, and places them again between the ends that the mode can store.
func (l *line) fit(texels []texel, along direction, m *mode) {
	l.span(texels, along, m.weights)
	l.solve(texels, m)
	l.place(texels, m.weights)
	// The first weight is stored without its top bit. If it needs that bit, the line is turned round.
	if last := m.weights.last(); l.weights[0] > last/2 {
		l.low, l.high = l.high, l.low
		for i := range l.weights {
			l.weights[i] ^= last
		}
	}
}

// spanPortable gives each texel a weight, on a line from the first of them along a direction to the last.
func (l *line) spanPortable(texels []texel, along direction, weights *weightScale) {
	var places [16]int64
	least, most := int64(1<<32), int64(-1<<32)
	for i, t := range texels {
		place := along.dot(t)
		places[i&15] = place
		least = lesser(least, place)
		most = greater(most, place)
	}
	scale := 128 << 32 / max(most-least, 1) // It turns a place into halves of a weight, with 32 bits of fraction.
	for i := range texels {
		l.weights[i&15] = weights.nearest[(places[i&15]-least)*scale>>32]
	}
}

// shortfall is how far, in 256ths, blend falls below a true interpolation near a value, since it rounds down.
func shortfall(value int64) int64 { return 128 - value }

// solve sets the ends by least squares. Of its sums, w is that of the weights, ww of their squares, p of a channel's
// values, and wp of those values times their weights.
func (l *line) solve(texels []texel, m *mode) {
	var sum texel
	var weightedRB, weightedGA uint64
	var totals weightTerms
	for i, t := range texels {
		terms := m.weights.terms[l.weights[i&15]&31]
		rb, ga := t.halves()
		sum += t
		totals += terms
		weightedRB += uint64(terms.weight()) * rb
		weightedGA += uint64(terms.weight()) * ga
	}
	weighted := [4]uint32{uint32(weightedRB), uint32(weightedGA), uint32(weightedRB >> 32), uint32(weightedGA >> 32)}
	count := int64(len(texels))
	w, ww := totals.weight(), totals.square()
	l.low, l.high = 0, 0
	// The results are in halves, and in fixed point until they are rounded.
	const point = 48
	reciprocal := 2 << (point - 8) / max(count*ww-w*w, 1)
	perTexel := 1 << 16 / count
	for c := range 4 {
		p, wp := int64(sum.channel(c)), int64(weighted[c])
		// A channel with no slope gets equal ends. Those blend exactly, which keeps opaque opaque.
		if count*wp == w*p {
			level := only(c, m.ends.round(2*p*perTexel>>16))
			l.low |= level
			l.high |= level
			continue
		}
		// Texels between the ends aim a little high, to make up for the rounding of blend.
		lift := shortfall(p * perTexel >> 16)
		p = p<<8 + lift*totals.inner()
		wp = wp<<8 + lift*totals.innerWeight()
		low := (ww*p - w*wp) * reciprocal
		high := low + 64*(count*wp-w*p)*reciprocal
		l.low |= only(c, m.ends.round(low>>point))
		l.high |= only(c, m.ends.round(high>>point))
	}
}

// place gives each texel the nearest weight, and measures the loss.
func (l *line) place(texels []texel, weights *weightScale) {
	along := between(l.low, l.high)
	start, end := along.dot(l.low), along.dot(l.high)
	scale := 128 << 32 / max(end-start, 1)
	start -= (along.dot(128*ones) - (start+end)/2) >> 8 // This is the shortfall of all the channels.
	l.snap(texels, start, scale, weights)
}

// snapPortable is the loop of place. start is the place of the weight 0, and scale is as in spanPortable.
func (l *line) snapPortable(texels []texel, start, scale int64, weights *weightScale) {
	along := between(l.low, l.high)
	var decoded [16]texel
	var shades [16]texel // The encoder uses no scale of more weights.
	for i, weight := range weights.value[:1<<weights.bits] {
		shades[i&15] = blend(l.low, l.high, weight)
	}
	for i, t := range texels {
		index := weights.nearest[confine((along.dot(t)-start)*scale>>32, 128)]
		l.weights[i&15] = index
		decoded[i&15] = shades[index&15]
	}
	l.loss = squaredDistance(texels, decoded[:])
}
