package jpeg

import "encoding/binary"

// A cursor is a position in coded data, with the next bits at hand. It is small and passed by value, so that the
// compiler keeps it in registers through a loop.
type cursor struct {
	// bits has the next bit of the data as its highest. The top count bits are those that come before the byte at
	// next. Each one below them is either 0 or the bit that the data has there.
	bits  uint64
	count uint
	next  uint
}

// refill makes at least 56 bits available. It does not ask whether they are needed, because that branch could not be
// predicted. The data must go on for eight bytes.
func (c cursor) refill(data []byte) cursor {
	return cursor{
		bits:  c.bits | binary.BigEndian.Uint64(data[c.next:c.next+8])>>(c.count&63),
		count: c.count | 56,
		next:  c.next + (c.count^63)>>3,
	}
}

// peek returns the next n bits, where n is from 1 to 56. The mask tells the compiler that a shift needs no check.
func (c cursor) peek(n uint) uint64 { return c.bits >> (-n & 63) }

// skip passes over n bits, which must be available.
func (c cursor) skip(n uint) cursor {
	return cursor{bits: c.bits << (n & 63), count: c.count - n, next: c.next}
}

// take returns the next n bits and passes over them. Here n may also be 0.
func (c cursor) take(n uint) (uint64, cursor) {
	return c.bits >> 1 >> (^n & 63), c.skip(n)
}

// consumed returns how many bits lie before the cursor.
func (c cursor) consumed() uint { return 8*c.next - c.count }
