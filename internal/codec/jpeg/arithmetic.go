package jpeg

import "math/bits"

// A bin is the coder's estimate for one kind of decision. The zero value is the estimate to start from.
type bin struct {
	state  uint8
	likely bool // the outcome that is more likely
}

// A qmCoder decodes binary decisions, by annex D.
type qmCoder struct {
	data []byte
	// interval is the size of the range that the decisions so far allow. offset is how far into that range the data
	// points, with spare more bits of precision.
	interval, offset uint32
	spare            int
}

func newQMCoder(data []byte) qmCoder {
	q := qmCoder{data: data, interval: 0x10000, spare: -16}
	q.load()
	return q
}

// load takes in bytes until offset is as precise as interval. An encoder leaves out the zeros at the end.
func (q *qmCoder) load() {
	for q.spare < 0 {
		q.offset <<= 8
		q.spare += 8
		if len(q.data) > 0 {
			q.offset |= uint32(q.data[0])
			q.data = q.data[1:]
		}
	}
}

// decide returns the next decision, and adapts the bin to it.
func (q *qmCoder) decide(b *bin) bool {
	const leastInterval = 0x8000
	state := b.state & 127
	upper := uint32(lessLikelyShare[state])
	lower := q.interval - upper
	inLower := q.offset < lower<<q.spare
	if inLower {
		q.interval = lower
		if lower >= leastInterval {
			return b.likely
		}
	} else {
		q.offset -= lower << q.spare
		q.interval = upper
	}
	doublings := bits.LeadingZeros16(uint16(q.interval))
	q.interval <<= doublings
	q.spare -= doublings
	q.load()

	// The larger part stands for the more likely outcome, even when that is the upper one.
	if inLower == (lower >= upper) {
		b.state = afterMoreLikely[state]
		return b.likely
	}
	outcome := !b.likely
	if swapsOutcomes[state] {
		b.likely = outcome
	}
	b.state = afterLessLikely[state]
	return outcome
}

// decideEvenly returns a decision that has no bin.
func (q *qmCoder) decideEvenly() bool { return q.decide(&bin{state: evenOdds}) }

// magnitudeBins are for the size of a number and for its lower bits. Both go by the number's count of bits.
type magnitudeBins struct {
	longer, lowBits [16]bin
}

// magnitude finishes reading a number that has at least length bits, by figures F.23 and F.24. It returns -1 for
// one that is too long to be valid.
func (q *qmCoder) magnitude(bins *magnitudeBins, length int) int {
	for q.decide(&bins.longer[length]) {
		length++
		if length == len(bins.longer) {
			return -1
		}
	}
	number := 1
	for range length - 1 {
		number <<= 1
		if q.decide(&bins.lowBits[length]) {
			number++
		}
	}
	return number
}

// A dcClass sorts a DC difference by size and sign. It selects the bins for the next difference.
type dcClass int

const (
	nearZero dcClass = iota
	smallPositive
	smallNegative
	largePositive
	largeNegative
	dcClasses
)

// dcBins are the statistics of table F.4.
type dcBins struct {
	byClass   [dcClasses]struct{ nonzero, negative, abovePlusOne, belowMinusOne bin }
	magnitude magnitudeBins
}

// acBins are the statistics of table F.5. A scan that refines uses the bin called larger for correction bits.
type acBins struct {
	byCoefficient [64]struct{ end, nonzero, larger bin }
	low, high     magnitudeBins
}

// An arithmeticDecoder reads an arithmetic-coded scan, by sections F.2.4 and G.2.
type arithmeticDecoder struct {
	*scan
	qmCoder
	// Members that name the same slot share their statistics.
	dc [16]*dcBins
	ac [16]*acBins
	// previousDC and class describe each member's last DC coefficient.
	previousDC [4]int32
	class      [4]dcClass
}

func newArithmeticDecoder(s *scan) *arithmeticDecoder {
	d := &arithmeticDecoder{scan: s}
	for _, member := range s.members {
		d.dc[member.dcSlot] = new(dcBins)
		d.ac[member.acSlot] = new(acBins)
	}
	return d
}

func (d *arithmeticDecoder) restart(coded []byte) {
	d.qmCoder = newQMCoder(coded)
	for i, member := range d.members {
		*d.dc[member.dcSlot] = dcBins{}
		*d.ac[member.acSlot] = acBins{}
		d.previousDC[i] = 0
		d.class[i] = nearZero
	}
}

func (d *arithmeticDecoder) decode(member int, g *grid, index int) bool {
	b := &g.blocks[index]
	switch {
	case d.first > 0 && d.refines:
		return d.refineAC(b)
	case d.first > 0:
		return d.readAC(b, member)
	case d.refines:
		if d.decideEvenly() {
			b[0] |= 1 << d.shift
		}
		return true
	}
	return d.readDC(b, member) && d.readAC(b, member)
}

func (d *arithmeticDecoder) readDC(b *block, member int) bool {
	slot := d.members[member].dcSlot
	bins := &d.dc[slot].byClass[d.class[member]]
	d.class[member] = nearZero
	if d.decide(&bins.nonzero) {
		negative := d.decide(&bins.negative)
		beyondOne := &bins.abovePlusOne
		if negative {
			beyondOne = &bins.belowMinusOne
		}
		excess := 0 // what the difference has beyond 1
		if d.decide(beyondOne) {
			excess = d.magnitude(&d.dc[slot].magnitude, 1)
		}
		if excess < 0 {
			return false
		}
		d.class[member] = d.tables.conditioning[slot].classify(excess, negative)
		d.previousDC[member] += withSign(excess+1, negative)
	}
	b[0] = int16(d.previousDC[member] << d.shift)
	return true
}

// classify sorts a difference whose size is excess + 1, by section F.1.4.4.1.2.
func (c conditioning) classify(excess int, negative bool) dcClass {
	length := bits.Len(uint(excess))
	switch {
	case length < c.dcLow:
		return nearZero
	case length > c.dcHigh && negative:
		return largeNegative
	case length > c.dcHigh:
		return largePositive
	case negative:
		return smallNegative
	}
	return smallPositive
}

func withSign(size int, negative bool) int32 {
	if negative {
		return int32(-size)
	}
	return int32(size)
}

// readAC reads the AC coefficients of the scan's band. There are none in a progressive scan of DC coefficients.
func (d *arithmeticDecoder) readAC(b *block, member int) bool {
	slot := d.members[member].acSlot
	bins := d.ac[slot]
	for k := max(d.first, 1); k <= d.last && !d.decide(&bins.byCoefficient[k].end); k++ {
		for !d.decide(&bins.byCoefficient[k].nonzero) {
			k++
			if k > d.last {
				return false
			}
		}
		negative := d.decideEvenly()
		excess := d.readACExcess(bins, k, d.tables.conditioning[slot].acSplit)
		if excess < 0 {
			return false
		}
		b[zigzag[k]] = int16(withSign(excess+1, negative) << d.shift)
	}
	return true
}

// readACExcess returns what the size of coefficient k has beyond 1, or -1 if that is invalid.
func (d *arithmeticDecoder) readACExcess(bins *acBins, k, split int) int {
	larger := &bins.byCoefficient[k].larger
	if !d.decide(larger) {
		return 0
	}
	if !d.decide(larger) {
		return 1
	}
	if k <= split {
		return d.magnitude(&bins.low, 2)
	}
	return d.magnitude(&bins.high, 2)
}

// refineAC reads one more bit of each coefficient in the band, by section G.1.3.3.
func (d *arithmeticDecoder) refineAC(b *block) bool {
	bins := &d.ac[d.members[0].acSlot].byCoefficient
	// The block cannot end before its last nonzero coefficient, so no decision about that is coded until then.
	lastKnown := d.last
	for lastKnown > 0 && b[zigzag[lastKnown]] == 0 {
		lastKnown--
	}
	step := 1 << d.shift
	for k := d.first; k <= d.last; k++ {
		if k > lastKnown && d.decide(&bins[k].end) {
			break
		}
		for b[zigzag[k]] == 0 && !d.decide(&bins[k].nonzero) {
			k++
			if k > d.last {
				return false
			}
		}
		coefficient := &b[zigzag[k]]
		if *coefficient == 0 {
			*coefficient = int16(withSign(step, d.decideEvenly()))
		} else if d.decide(&bins[k].larger) {
			*coefficient += int16(withSign(step, *coefficient < 0))
		}
	}
	return true
}
