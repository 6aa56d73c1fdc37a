package squeeze

import "math/bits"

// oneBit is the price of a bit.
const oneBit = 256

// A tally counts symbols, and prices each by how rare it has been.
type tally struct {
	counts, prices [256]uint32
	size           int
}

// reset starts from counts that fall by half over the given number of symbols, so that small ones are tried first.
func (t *tally) reset(size, halving int) {
	t.size = size
	for symbol := range size {
		t.counts[symbol] = 1 + 4>>(symbol/halving)
	}
}

// reprice also forgets half of the past, once that is enough to go by.
func (t *tally) reprice() {
	const enough = 1 << 12
	var total uint32
	for _, count := range t.counts[:t.size] {
		total += count
	}
	whole := logarithm(total)
	for symbol, count := range t.counts[:t.size] {
		t.prices[symbol] = whole - logarithm(count)
		if total > enough {
			t.counts[symbol] = (count + 1) / 2
		}
	}
}

// logarithm returns that of a count in base 2, as a price. It runs straight between the powers of two.
func logarithm(count uint32) uint32 {
	whole := uint32(bits.Len32(count) - 1)
	return whole*oneBit + count*oneBit>>whole - oneBit
}

// prices estimate the bits that each part of a sequence will take, from the sequences that were chosen before.
type prices struct {
	bytes, literals, lengths, offsets tally
}

func (p *prices) reset() {
	p.bytes.reset(256, 1)
	p.literals.reset(len(literalLengths.widths), 4)
	p.lengths.reset(len(matchLengths.widths), 12)
	p.offsets.reset(mostWindowLog+1, 2)
}

func (p *prices) reprice() {
	p.bytes.reprice()
	p.literals.reprice()
	p.lengths.reprice()
	p.offsets.reprice()
	for symbol, width := range literalLengths.widths {
		p.literals.prices[symbol] += oneBit * uint32(width)
	}
	for symbol, width := range matchLengths.widths {
		p.lengths.prices[symbol] += oneBit * uint32(width)
	}
	for width := range p.offsets.size {
		p.offsets.prices[width] += oneBit * uint32(width)
	}
}

// of returns the price of a sequence, apart from its literal bytes.
func (p *prices) of(s sequence, recent *offsets) uint32 {
	return p.literals.prices[literalLengths.symbolOf(s.literals)] +
		p.lengths.prices[matchLengths.symbolOf(s.length)] +
		p.offsets.prices[offsetCode(recent.valueOf(s.offset, s.literals)).symbol]
}

func (p *prices) count(literals []byte, s sequence, recent *offsets) {
	for _, value := range literals {
		p.bytes.counts[value]++
	}
	p.literals.counts[literalLengths.symbolOf(s.literals)]++
	p.lengths.counts[matchLengths.symbolOf(s.length)]++
	p.offsets.counts[offsetCode(recent.valueOf(s.offset, s.literals)).symbol]++
}
