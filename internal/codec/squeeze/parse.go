package squeeze

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"
)

const (
	// A chunk is the bytes that are parsed at one set of prices. The first ones are short, as their prices are guesses.
	leastChunkBytes, mostChunkBytes = 512, 8192
	// longPiece is the bytes of a vector of three floats.
	longPiece = 12
	// lookAhead is how many bytes before the end of a match the search for the next one starts.
	lookAhead = 2
	// mostTableLog bounds the table of places, so that it stays near the processor.
	mostTableLog = 17
	// mostOffset leaves room for the three values that stand for recent offsets.
	mostOffset = 1<<mostWindowLog - 4
)

// A parser chooses sequences. It holds one match back, until it has seen whether a better one covers the same bytes.
type parser struct {
	data    []byte
	section Section
	// nextNumber is where the next number of the section starts.
	nextNumber int
	prices     prices
	// places has where a piece was last seen, by its hash. A wrong place is harmless.
	places []uint32
	shift  uint8
	// shortMask picks a short piece from eight bytes.
	shortMask uint64

	// The chunk lies between start and end. asLiterals has the price of its bytes up to each position.
	start, end int
	asLiterals [mostChunkBytes + 1]int32

	// sequences are those of the block that are settled. settled is the state after them.
	sequences []sequence
	settled   choice
	// held may follow them. It equals settled if no match is held.
	held choice
	// best is the choice that gains most at the number being searched, and bestFollows says that it comes after held.
	best        choice
	bestFollows bool
}

// A choice is a sequence, and the state after it.
type choice struct {
	sequence
	end    int
	recent offsets
	// gain is how much less the sequence costs than its bytes would as literals.
	gain int32
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

func newParser(data []byte) *parser {
	p := parsers.Get().(*parser)
	tableLog := min(bits.Len(uint(len(data))), mostTableLog)
	p.data = data
	p.shift = uint8(64 - tableLog)
	p.places = slices.Grow(p.places[:0], 1<<tableLog)[:1<<tableLog]
	clear(p.places)
	return p
}

func (p *parser) release() {
	p.data = nil
	parsers.Put(p)
}

func (p *parser) begin(section Section, start int) {
	p.section = section
	p.nextNumber = start
	p.shortMask = 1<<(8*section.Piece) - 1
	p.prices.reset()
}

// parse returns the sequences of a block. They are good until the next call.
func (p *parser) parse(start, end int, recent offsets) []sequence {
	p.sequences = p.sequences[:0]
	p.settled = choice{end: start, recent: recent}
	p.held = p.settled
	for p.start = start; p.start < end; p.start = p.end {
		p.end = min(p.start+min(max(p.start, leastChunkBytes), mostChunkBytes), end)
		p.reprice()
		// No piece is read past the end of the data.
		lastNumber := min(p.end-1, len(p.data)-longPiece)
		for ; p.nextNumber <= lastNumber; p.nextNumber += p.section.Step {
			p.search(p.nextNumber)
		}
		p.settle()
	}
	return p.sequences
}

func (p *parser) reprice() {
	p.prices.reprice()
	var sum int32
	sums := p.asLiterals[1:][:p.end-p.start]
	for i, value := range p.data[p.start:p.end] {
		sum += int32(p.prices.bytes.prices[value])
		sums[i] = sum
	}
}

// settle makes the held match a sequence.
func (p *parser) settle() {
	if p.held.length == 0 {
		return
	}
	p.prices.count(p.data[p.settled.end:][:p.held.literals], p.held.sequence, &p.settled.recent)
	p.sequences = append(p.sequences, p.held.sequence)
	p.settled = choice{end: p.held.end, recent: p.held.recent}
	p.held = p.settled
}

// note records the short and the long piece that start at a position, and returns how far back each was seen last.
func (p *parser) note(at int) (short, long uint32) {
	const multiplier = 0x9e3779b97f4a7c15
	piece := p.data[at:][:longPiece]
	head := binary.LittleEndian.Uint64(piece)
	tail := uint64(binary.LittleEndian.Uint32(piece[8:]))
	ofShort := &p.places[(head&p.shortMask)*multiplier>>(p.shift&63)]
	ofLong := &p.places[(head*multiplier+tail)*multiplier>>(p.shift&63)]
	short = uint32(at) - *ofShort
	long = uint32(at) - *ofLong
	*ofShort = uint32(at)
	*ofLong = uint32(at)
	return short, long
}

// search holds the best match that covers the first byte of a number.
func (p *parser) search(at int) {
	short, long := p.note(at)
	// Nothing is lost by not looking deep inside the held match, since a later one is followed backwards too.
	if at+lookAhead < p.held.end {
		return
	}
	p.best = choice{gain: p.held.gain}
	recent := &p.held.recent
	for _, offset := range recent {
		if p.repeats(at, offset) {
			p.try(at, offset)
		}
	}
	if !recent.has(long) && p.repeats(at, long) {
		p.try(at, long)
	}
	if short != long && !recent.has(short) && p.repeats(at, short) {
		p.try(at, short)
	}
	if p.best.length == 0 {
		return
	}
	if p.bestFollows {
		p.best.gain -= p.held.gain
		p.settle()
	}
	p.held = p.best
}

// repeats reports whether an offset gives the next byte from a position on that the held match does not.
func (p *parser) repeats(at int, offset uint32) bool {
	next := max(at, p.held.end)
	return offset-1 < min(uint32(at), mostOffset) && p.data[next] == p.data[next-int(offset)]
}

// try weighs the match that an offset gives at a position, both after the held match and in its place.
func (p *parser) try(at int, offset uint32) {
	source := at - int(offset)
	end := at + commonPrefix(p.data[at:p.end], p.data[source:])
	if end <= p.held.end {
		return
	}
	earliest := max(p.start, p.settled.end, int(offset))
	first := at - commonSuffix(p.data[earliest:at], p.data[:source])
	if end-first < leastMatch {
		return
	}
	if first < p.held.end {
		p.weigh(&p.settled, first, end, offset)
	}
	p.weigh(&p.held, max(first, p.held.end), end, offset)
}

// weigh makes a match the best choice, if with the choice before it it gains more.
func (p *parser) weigh(before *choice, first, end int, offset uint32) {
	gain := before.gain + p.asLiterals[end-p.start] - p.asLiterals[first-p.start]
	if end-first < leastMatch || gain <= p.best.gain {
		return
	}
	s := sequence{literals: uint32(first - before.end), length: uint32(end - first), offset: offset}
	gain -= int32(p.prices.of(s, &before.recent))
	if gain > p.best.gain {
		p.best = choice{sequence: s, end: end, recent: before.recent.after(offset, s.literals), gain: gain}
		p.bestFollows = before == &p.held
	}
}

// commonPrefix counts the bytes at the start of a that b has too. b is no shorter.
func commonPrefix(a, b []byte) int {
	length := 0
	for ; length+8 <= len(a); length += 8 {
		if difference := binary.LittleEndian.Uint64(a[length:]) ^ binary.LittleEndian.Uint64(b[length:]); difference != 0 {
			return length + bits.TrailingZeros64(difference)/8
		}
	}
	for length < len(a) && a[length] == b[length] {
		length++
	}
	return length
}

// commonSuffix counts the bytes at the end of a that b has too. b is no shorter.
func commonSuffix(a, b []byte) int {
	b = b[len(b)-len(a):]
	rest := len(a)
	for ; rest >= 8; rest -= 8 {
		if difference := binary.LittleEndian.Uint64(a[rest-8:]) ^ binary.LittleEndian.Uint64(b[rest-8:]); difference != 0 {
			return len(a) - rest + bits.LeadingZeros64(difference)/8
		}
	}
	for rest > 0 && a[rest-1] == b[rest-1] {
		rest--
	}
	return len(a) - rest
}
