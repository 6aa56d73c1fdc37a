package squeeze

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// A bitWriter appends bits, the lowest first.
type bitWriter struct {
	data    []byte
	pending uint64
	count   uint8
}

// put takes a value that fits in a width of at most 32 bits.
func (w *bitWriter) put(value uint32, width uint8) {
	w.pending |= uint64(value) << w.count
	w.count += width
	if w.count >= 32 {
		w.data = binary.LittleEndian.AppendUint32(w.data, uint32(w.pending))
		w.pending >>= 32
		w.count -= 32
	}
}

// finish fills the last byte with zeros, and returns the data.
func (w *bitWriter) finish() []byte {
	length := len(w.data) + int(w.count+7)/8
	return binary.LittleEndian.AppendUint32(w.data, uint32(w.pending))[:length]
}

const (
	// symbolCount is enough for the codes of lengths and of offsets.
	symbolCount = 64
	// leastAccuracy is the logarithm of the smallest table.
	leastAccuracy = 5
)

// A stateCoder writes one kind of symbol by finite state entropy (RFC 8878, section 4.1). It takes the symbols from the
// last to the first, since a decoder reads its bits backwards.
type stateCoder struct {
	// accuracy is the logarithm of the number of states. It is 0 if there is only one symbol, which then takes no bits.
	accuracy uint8
	// shares has how many states each symbol has, up to the last symbol that has any.
	shares []uint32
	// statesOf lists the states of each symbol in order.
	statesOf [symbolCount][]uint16
	// state is offset by the number of states.
	state uint32
}

// newStateCoder fits a coder to some codes, and starts it at the last of them.
func newStateCoder(codes []code, mostAccuracy int) *stateCoder {
	var counts [symbolCount]uint32
	var highest uint8
	for _, each := range codes {
		counts[each.symbol]++
		highest = max(highest, each.symbol)
	}
	c := &stateCoder{shares: counts[:highest+1]}
	if int(counts[highest]) == len(codes) {
		return c
	}
	// A finer table would cost more to describe than it saves on so few codes. Each symbol needs a state, though.
	accuracy := max(bits.Len(uint(len(codes)))-2, bits.Len(uint(min(int(highest), len(codes)))), leastAccuracy)
	c.accuracy = uint8(min(accuracy, mostAccuracy))
	c.share(uint32(len(codes)))
	c.spread()
	c.state = 1<<c.accuracy + uint32(c.statesOf[codes[len(codes)-1].symbol][0])
	return c
}

// share turns the counts of the symbols into their shares of the states.
func (c *stateCoder) share(total uint32) {
	spare := 1 << c.accuracy
	for symbol, count := range c.shares {
		if count > 0 {
			c.shares[symbol] = max((count<<c.accuracy+total/2)/total, 1)
			spare -= int(c.shares[symbol])
		}
	}
	// The commonest symbol loses least by making the sum right.
	commonest := func() *uint32 { return &c.shares[slices.Index(c.shares, slices.Max(c.shares))] }
	for ; spare < 0; spare++ {
		*commonest()--
	}
	*commonest() += uint32(spare)
}

// spread deals the states out to the symbols, as a decoder does.
func (c *stateCoder) spread() {
	size := 1 << c.accuracy
	symbols := make([]uint8, size)
	states := make([]uint16, size)
	position := 0
	for symbol, share := range c.shares {
		c.statesOf[symbol] = states[:0:share]
		states = states[share:]
		for range share {
			symbols[position] = uint8(symbol)
			position = (position + size/2 + size/8 + 3) & (size - 1)
		}
	}
	for state, symbol := range symbols {
		c.statesOf[symbol] = append(c.statesOf[symbol], uint16(state))
	}
}

// The ways in which a block gives a table.
const (
	oneSymbolMode = 1
	describedMode = 2
)

// appendTable appends what a decoder needs to make the same table, and returns the mode of that.
func (c *stateCoder) appendTable(data []byte) ([]byte, byte) {
	if c.accuracy == 0 {
		return append(data, byte(len(c.shares)-1)), oneSymbolMode
	}
	w := bitWriter{data: data}
	w.put(uint32(c.accuracy-leastAccuracy), 4)
	remaining := uint32(1) << c.accuracy
	for rest := c.shares; len(rest) > 0; {
		share := rest[0]
		rest = rest[1:]
		w.putBelow(share+1, remaining+2)
		remaining -= share
		if share > 0 {
			continue
		}
		// The number of further symbols with no states follows, in parts of up to 3.
		unused := slices.IndexFunc(rest, func(share uint32) bool { return share > 0 })
		rest = rest[unused:]
		for ; unused >= 3; unused -= 3 {
			w.put(3, 2)
		}
		w.put(uint32(unused), 2)
	}
	return w.finish(), describedMode
}

// putBelow writes a value that is less than a limit. Where the limit leaves codes spare, small values take a bit less.
func (w *bitWriter) putBelow(value, limit uint32) {
	width := uint8(bits.Len32(limit - 1))
	spare := 1<<width - limit
	switch {
	case value < spare:
		w.put(value, width-1)
	case value < 1<<(width-1):
		w.put(value, width)
	default:
		w.put(value+spare, width)
	}
}

// step goes to a state of the symbol before, and writes the bits that lead a decoder back from there.
func (c *stateCoder) step(w *bitWriter, symbol uint8) {
	if c.accuracy == 0 {
		return
	}
	share := c.shares[symbol]
	// The bits that are left of the state lie between the share and twice that. The borrow spares a branch.
	most := c.accuracy + 1 - uint8(bits.Len32(share))
	width := most - uint8((c.state>>most-share)>>31)
	w.put(c.state&(1<<width-1), width)
	c.state = 1<<c.accuracy + uint32(c.statesOf[symbol][c.state>>width-share])
}

// stop writes the state that a decoder starts from.
func (c *stateCoder) stop(w *bitWriter) { w.put(c.state&(1<<c.accuracy-1), c.accuracy) }
