package squeeze

import (
	"math/bits"
	"slices"
)

// A sequence is some literal bytes, and then a match: a copy of earlier bytes.
type sequence struct {
	literals, length, offset uint32
}

const leastMatch = 3

// offsets are the three that were used last, which have short codes.
type offsets [3]uint32

var firstOffsets = offsets{1, 4, 8}

func (recent *offsets) has(offset uint32) bool {
	return offset == recent[0] || offset == recent[1] || offset == recent[2]
}

// valueOf returns the number by which a sequence gives its offset.
func (recent *offsets) valueOf(offset, literals uint32) uint32 {
	// With no literals, the last offset would only continue the last match, so the others move up.
	var shift uint32
	if literals == 0 {
		shift = 1
	}
	switch {
	case offset == recent[0] && shift == 0:
		return 1
	case offset == recent[1]:
		return 2 - shift
	case offset == recent[2]:
		return 3 - shift
	}
	return offset + 3
}

// after returns the offsets that a decoder has once it has read a sequence.
func (recent *offsets) after(offset, literals uint32) offsets {
	switch {
	case offset == recent[0] && literals > 0:
		return *recent
	case offset == recent[1]:
		return offsets{offset, recent[0], recent[2]}
	}
	return offsets{offset, recent[0], recent[1]}
}

// A code gives a number as a symbol, and then some plain bits.
type code struct {
	symbol, width uint8
	extra         uint32
}

func offsetCode(value uint32) code {
	width := uint8(bits.Len32(value) - 1)
	return code{symbol: width, width: width, extra: value - 1<<width}
}

// A lengthCoding has a symbol for each range of lengths. Each range starts where the last one ends.
type lengthCoding struct {
	widths []uint8
	starts []uint32
	// ofShort has the symbol of each short length.
	ofShort [256]uint8
}

// The codings of RFC 8878, section 3.1.1.3.2.1.1.
var (
	literalLengths = newLengthCoding(0, 16, 1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16)
	matchLengths   = newLengthCoding(leastMatch, 32, 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16)
)

// newLengthCoding starts with a number of symbols that stand for one length each.
func newLengthCoding(least uint32, single int, widths ...uint8) *lengthCoding {
	c := &lengthCoding{widths: append(make([]uint8, single), widths...)}
	start := least
	for symbol, width := range c.widths {
		c.starts = append(c.starts, start)
		end := start + 1<<width
		for length := start; length < min(end, uint32(len(c.ofShort))); length++ {
			c.ofShort[length] = uint8(symbol)
		}
		start = end
	}
	return c
}

func (c *lengthCoding) symbolOf(length uint32) uint8 {
	if length < uint32(len(c.ofShort)) {
		return c.ofShort[length]
	}
	return c.symbolOfLong(length)
}

func (c *lengthCoding) symbolOfLong(length uint32) uint8 {
	after, _ := slices.BinarySearch(c.starts, length+1)
	return uint8(after - 1)
}

func (c *lengthCoding) codeOf(length uint32) code {
	symbol := c.symbolOf(length)
	return code{symbol: symbol, width: c.widths[symbol], extra: length - c.starts[symbol]}
}
