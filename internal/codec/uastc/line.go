package uastc

// A line is a fit to some channels of some texels. The other channels are zero throughout.
type line struct {
	low, high texel
	weights   [16]uint8 // as indices
	loss      int64     // the summed squared error
}

// fit places texels along a direction, solves for the ends that suit those
// places best, and places them again between the ends that the mode can store.
func (l *line) fit(texels []texel, along direction, m *mode) {
	var places [16]int64
	least, most := int64(1<<32), int64(-1<<32)
	for i, t := range texels {
		place := along.dot(t)
		places[i&15], least, most = place, lesser(least, place), greater(most, place)
	}
	scale, nearest := 128<<32/max(most-least, 1), &m.weights.nearest
	for i := range texels {
		l.weights[i&15] = nearest[(places[i&15]-least)*scale>>32]
	}
	l.solve(texels, m)
	l.place(texels, m.weights)
	if last := m.weights.last(); l.weights[0] > last/2 { // the first weight is stored without its top bit
		l.low, l.high = l.high, l.low
		for i := range l.weights {
			l.weights[i] ^= last
		}
	}
}

// shortfall is how far, in 256ths, blend falls below a true interpolation near a value, since it rounds down.
func shortfall(value int64) int64 { return 128 - value }

// solve sets the ends by least squares.
func (l *line) solve(texels []texel, m *mode) {
	var sum texel
	var weightedRB, weightedGA uint64
	var totals weightTerms
	for i, t := range texels {
		terms := m.weights.terms[l.weights[i&15]&31]
		rb, ga := t.halves()
		sum, totals = sum+t, totals+terms
		weightedRB, weightedGA = weightedRB+uint64(terms.weight())*rb, weightedGA+uint64(terms.weight())*ga
	}
	weighted := [4]uint32{uint32(weightedRB), uint32(weightedGA), uint32(weightedRB >> 32), uint32(weightedGA >> 32)}
	count, w, ww := int64(len(texels)), totals.weight(), totals.square()
	l.low, l.high = 0, 0
	// The results are in halves, and in fixed point until they are rounded.
	const point = 48
	reciprocal, perTexel := 2<<(point-8)/max(count*ww-w*w, 1), 1<<16/count
	for c := range 4 {
		p, wp := int64(sum.channel(c)), int64(weighted[c])
		if count*wp == w*p { // equal ends blend exactly, which keeps opaque opaque
			level := only(c, m.ends.round(2*p*perTexel>>16))
			l.low, l.high = l.low|level, l.high|level
			continue
		}
		lift := shortfall(p * perTexel >> 16)
		p, wp = p<<8+lift*totals.inner(), wp<<8+lift*totals.innerWeight()
		low := (ww*p - w*wp) * reciprocal
		high := low + 64*(count*wp-w*p)*reciprocal
		l.low, l.high = l.low|only(c, m.ends.round(low>>point)), l.high|only(c, m.ends.round(high>>point))
	}
}

// place gives each texel the nearest weight, and measures the loss.
func (l *line) place(texels []texel, weights *weightScale) {
	var decoded [16]texel
	low, high := l.low, l.high
	along := between(low, high)
	start, end := along.dot(low), along.dot(high)
	scale := 128 << 32 / max(end-start, 1)
	start -= (along.dot(128*ones) - (start+end)/2) >> 8 // the shortfall of every channel
	for i, t := range texels {
		index := weights.nearest[confine((along.dot(t)-start)*scale>>32, 128)]
		l.weights[i&15], decoded[i&15] = index, blend(low, high, weights.value[index&31])
	}
	l.loss = squaredDistance(texels, decoded[:])
}
