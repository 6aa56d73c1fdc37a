package draco

// This file has the entropy coders, which are both asymmetric numeral systems. Each reads its bytes from the last.

// startState splits a coder's bytes into its first state and the rest. The top two bits give the state's length.
func startState(data []byte, base uint32) (state uint32, rest []byte) {
	need(len(data) > 0, "symbols")
	length := int(data[len(data)-1]>>6) + 1
	need(length <= len(data), "symbols")
	rest = data[:len(data)-length]
	return base + littleEndian(data[len(rest):])&(1<<(8*length-2)-1), rest
}

// A flagReader decodes bits that all have one probability.
type flagReader struct {
	data  []byte
	state uint32
	// ones is the chance of a 1, out of 256.
	ones uint32
}

const flagBase = 4096

func (s *stream) flags() flagReader {
	ones := 256 - uint32(s.byte())
	state, rest := startState(s.block(), flagBase)
	return flagReader{data: rest, state: state, ones: ones}
}

func (r *flagReader) next() bool {
	state := r.state
	if last := len(r.data) - 1; state < flagBase && last >= 0 {
		state = state<<8 | uint32(r.data[last])
		r.data = r.data[:last]
	}
	share, slot := (state>>8)*r.ones, state&255
	if slot < r.ones {
		r.state = share + slot
		return true
	}
	r.state = state - share - r.ones
	return false
}

// symbols reads numbers that come in groups of the given size.
func (s *stream) symbols(count, size int) []int32 {
	const tagged, raw = 0, 1
	s.spend(count)
	values := make([]int32, count)
	if count == 0 {
		return values
	}
	switch s.byte() {
	case tagged:
		s.fillTagged(values, size)
	case raw:
		s.fillCoded(values, min(max(3*uint(s.byte())/2, leastPrecision), mostPrecision))
	default:
		failDamaged("symbols")
	}
	return values
}

// The probabilities of a table have this many bits.
const (
	leastPrecision = 12
	mostPrecision  = 20
)

// fillTagged reads a coded width for each group, and then the numbers as plain bits.
func (s *stream) fillTagged(values []int32, size int) {
	widths := make([]int32, len(values)/size)
	s.fillCoded(widths, leastPrecision)
	bits := bitReader{data: s.data}
	for group, width := range widths {
		need(width <= 32, "symbols")
		for i := group * size; i < (group+1)*size; i++ {
			values[i] = int32(bits.read(uint(width)))
		}
	}
	s.skipBits(&bits)
}

// A span is the slots of a table that stand for one symbol.
type span struct {
	symbol       int32
	first, count uint32
}

// fillCoded reads a table of probabilities, and then symbols that are coded with it.
func (s *stream) fillCoded(values []int32, precision uint) {
	spans, spanAt := s.table(precision)
	base := uint32(4) << precision
	mask := uint32(1)<<precision - 1
	state, data := startState(s.block(), base)
	left := len(data)
	for i := range values {
		for state < base && left > 0 {
			left--
			state = state<<8 | uint32(data[left])
		}
		slot := state & mask
		found := &spans[spanAt[slot]]
		state = (state>>(precision&31))*found.count + slot - found.first
		values[i] = found.symbol
	}
}

// table returns the spans of the symbols that occur, and the number of the span that each slot is in.
func (s *stream) table(precision uint) (spans []span, spanAt []uint32) {
	const runOfAbsent = 3
	s.spend(1 << precision)
	spanAt = make([]uint32, 1<<precision)
	filled := uint32(0)
	symbolCount := s.varint()
	need(symbolCount < mostNumbers, "probabilities")
	for symbol := 0; symbol < symbolCount; symbol++ {
		first := s.byte()
		moreBytes := int(first & 3)
		if moreBytes == runOfAbsent {
			symbol += int(first >> 2)
			continue
		}
		count := uint32(first>>2) | s.word(moreBytes)<<6
		need(int(filled+count) <= len(spanAt), "probabilities")
		for slot := range spanAt[filled:][:count] {
			spanAt[int(filled)+slot] = uint32(len(spans))
		}
		spans = append(spans, span{symbol: int32(symbol), first: filled, count: count})
		filled += count
	}
	need(int(filled) == len(spanAt), "probabilities")
	return spans, spanAt
}
