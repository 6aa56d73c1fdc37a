package uastc

// A head is what fills about the first half of a block, before its weights.
type head struct {
	// mode is nil if no other block can use the head.
	mode          *mode
	secondChannel int
	ends          [2]texel
	colourHints   etcHints
	alphaHints    eacHints
}

func headOf(b *block, texels *[16]texel) head {
	h := head{
		secondChannel: b.secondChannel,
		ends:          b.ends[0],
		colourHints:   chooseETC(texels, !b.mode.fewHints),
		alphaHints:    chooseEAC(texels),
	}
	if b.mode.partitions == nil {
		h.mode = b.mode
	}
	return h
}

// leanOpaque and leanTranslucent have few bits of weights, since those are what zstd cannot shorten.
var (
	leanOpaque      = family{short: &modes[1], long: &modes[5], planes: &modes[6], subsets: &modes[4]}
	leanTranslucent = family{short: &modes[14], long: &modes[12], planes: &modes[11], subsets: &modes[9]}
)

// weightCost is about how many bits zstd spends on the weights of a mode.
func weightCost(m *mode) int64 {
	if m.planes == 2 {
		return 60
	}
	return 16*int64(m.weights.bits) + 4
}

// offerLines fits ever costlier modes, for as long as the error that is left could pay for them.
func (t *trader) offerLines() {
	f := &leanTranslucent
	if t.opacity == allOpaque {
		f = &leanOpaque
	}
	t.offerEnds(1)
	t.offerEnds(t.across)
	main := t.spread.axis()
	const borrowedEndsBits = 18
	mayWin := func(m *mode, loss int64) bool { return loss+t.price*(borrowedEndsBits+weightCost(m)) < t.offer.score }

	// Four weights lose about a twentieth of the spread along their line, and eight a fifth of that.
	if mayWin(f.short, main.off+main.along/32) {
		t.fitLine(f.short, main)
		t.offerFit()
	}
	if mayWin(f.long, main.off+main.along/100) {
		t.fitLine(f.long, main)
		t.offerFit()
	}
	if mayWin(f.planes, (main.along+main.off)/32) {
		if lone, rest := t.loneChannel(f); lone >= 0 && mayWin(f.planes, rest.off+(main.along+main.off)/32) {
			t.loss = 1 << 62
			t.fitPlanes(f.planes, lone, rest)
			t.offerFit()
		}
	}
	if t.offer.loss/2+t.price*plainBits < t.offer.score {
		t.loss = t.offer.score - t.price*plainBits
		before := t.loss
		t.trySubsets(f.subsets, main)
		if t.loss < before {
			t.offerBlock(&t.best, t.loss, plainBits, 0)
		}
	}
}

// offerFit offers the encoder's fit as it is, and with the ends of earlier blocks that are near its own.
func (t *trader) offerFit() {
	t.offerBlock(&t.best, t.loss, endsBits+weightCost(t.best.mode), 0)
	tried := 0
	for _, slot := range t.slotsOf(&t.best) {
		if distance := t.distanceTo(t.byEnds[slot]); distance != tried && distance != 1 && distance != t.across {
			t.offerEnds(distance)
			tried = distance
		}
	}
}

// slotsOf returns the places in byEnds of blocks whose ends are near those of b, on a fine grid and on a coarse one.
func (t *trader) slotsOf(b *block) (slots [2]uint64) {
	shift := t.coarseness()
	kind := uint64(b.mode.code) | uint64(b.secondChannel*(b.mode.planes-1))<<8 | uint64(t.opacity)<<10
	for i := range slots {
		cell := ones * (0xff >> shift << shift)
		slots[i] = mix(mix(kind|uint64(shift)<<12, uint64(b.ends[0][0]&cell)), uint64(b.ends[0][1]&cell)) >> 49
		shift++
	}
	return slots
}

// offerEnds offers to place the texels on the line of an earlier block.
func (t *trader) offerEnds(distance int) {
	lender := t.earlier(distance)
	if lender == nil || lender.head.mode == nil {
		return
	}
	h := &lender.head
	rate := matchCost(distance) + weightCost(h.mode)
	allowed := t.offer.score - rate*t.price
	b := block{mode: h.mode, secondChannel: h.secondChannel}
	b.ends[0] = h.ends
	masks := [2]texel{rgba}
	if h.mode.planes == 2 {
		masks[1] = only(h.secondChannel, 255)
		masks[0] ^= masks[1]
	}
	var loss int64
	for plane := range h.mode.planes {
		if loss >= allowed {
			return
		}
		l := line{low: h.ends[0] & masks[plane], high: h.ends[1] & masks[plane]}
		l.borrow(&t.source, masks[plane], h.mode.weights)
		b.weights[plane] = l.weights
		loss += l.loss
	}
	t.offerBlock(&b, loss, rate, distance)
}

// borrow places some channels of the texels on a line that cannot be turned round.
func (l *line) borrow(source *[16]texel, channels texel, weights *weightScale) {
	var texels [16]texel
	for i, t := range source {
		texels[i] = t & channels
	}
	l.place(texels[:], weights)
	// The first weight is stored without its top bit.
	first := l.weights[0]
	most := weights.last() / 2
	if first > most {
		was := [1]texel{blend(l.low, l.high, weights.value[first&31])}
		is := [1]texel{blend(l.low, l.high, weights.value[most&31])}
		l.loss += squaredDistance(texels[:1], is[:]) - squaredDistance(texels[:1], was[:])
		l.weights[0] = most
	}
}

func (t *trader) offerBlock(b *block, loss, rate int64, endsFrom int) {
	if score := loss + rate*t.price; score < t.offer.score {
		t.offer = offer{score: score, loss: loss, block: *b, endsFrom: endsFrom}
	}
}
