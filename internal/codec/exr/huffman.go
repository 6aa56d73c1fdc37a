package exr

import (
	"encoding/binary"

	"github.com/packcook/packcook/internal/codec/cursor"
)

const (
	// The format allows 58 bits, but a code of more than 56 needs a block of billions of words.
	longestCode = 56
	// Codes of up to this many bits are found by one look-up.
	tableBits = 12
	// symbolCount is every word, and one symbol more that starts a run.
	symbolCount = 1<<16 + 1
)

// A huffman is the canonical code of one block. Longer codes have the smaller numbers.
type huffman struct {
	lengths []byte
	// These are by the length of a code: the first code, how many there are, and where symbols has theirs.
	first, count, start [longestCode + 1]int
	symbols             []int32
	// table gives, by the next bits, a symbol above the eight bits of its length. It has 0 for a longer code.
	table [1 << tableBits]int32
}

// decode fills words. The highest symbol repeats the last word, as often as the next eight bits say.
func (h *huffman) decode(words []uint16, coded []byte) bool {
	r := cursor.At(coded, 0)
	lowest, highest := r.LittleInt32(), r.LittleInt32()
	r.Take(12) // These are two lengths that the data itself gives, and a spare field.
	if r.Failed || lowest < 0 || lowest > highest || highest >= symbolCount {
		return false
	}
	stream := &bitReader{data: r.Rest}
	if !h.readLengths(stream, highest-lowest+1) || !h.assignCodes(lowest) {
		return false
	}
	stream.position += -stream.position & 7

	for filled := 0; filled < len(words); {
		symbol, length := h.next(stream.peek())
		stream.position += length
		if length == 0 || stream.isPastEnd() {
			return false
		}
		if symbol != highest {
			words[filled] = uint16(symbol)
			filled++
			continue
		}
		run := stream.read(8)
		if filled == 0 || filled+run > len(words) {
			return false
		}
		for range run {
			words[filled] = words[filled-1]
			filled++
		}
	}
	return true
}

// next returns the symbol whose code is at the top of some bits. The length is 0 if there is none.
func (h *huffman) next(ahead uint64) (symbol, length int) {
	if entry := h.table[ahead>>(64-tableBits)]; entry != 0 {
		return int(entry >> 8), int(entry & 0xff)
	}
	for length := tableBits + 1; length <= longestCode; length++ {
		if rank := int(ahead>>(64-length)) - h.first[length]; rank >= 0 && rank < h.count[length] {
			return int(h.symbols[h.start[length]+rank]), length
		}
	}
	return 0, 0
}

// readLengths reads six bits for each symbol. The five highest values stand for runs of unused symbols.
func (h *huffman) readLengths(stream *bitReader, symbols int) bool {
	const shortRun, longRun = 59, 63
	h.lengths = resized(h.lengths, symbols)
	clear(h.lengths)
	clear(h.count[:])
	for i := 0; i < symbols; {
		switch value := stream.read(6); {
		case value == longRun:
			i += stream.read(8) + longRun - shortRun + 2
		case value >= shortRun:
			i += value - shortRun + 2
		case value > longestCode:
			return false
		default:
			h.lengths[i] = byte(value)
			h.count[value]++
			i++
		}
	}
	return !stream.isPastEnd()
}

func (h *huffman) assignCodes(lowest int) bool {
	code, used := 0, 0
	for length := longestCode; length > 0; length-- {
		h.first[length], h.start[length] = code, used
		if code+h.count[length] > 1<<length {
			return false
		}
		code = (code + h.count[length]) >> 1
		used += h.count[length]
	}
	h.symbols = resized(h.symbols, used)
	clear(h.table[:])
	var assigned [longestCode + 1]int
	for i, length := range h.lengths {
		if length == 0 {
			continue
		}
		symbol, rank := int32(lowest+i), assigned[length]
		assigned[length]++
		h.symbols[h.start[length]+rank] = symbol
		if length <= tableBits {
			entries := h.table[(h.first[length]+rank)<<(tableBits-length):][:1<<(tableBits-length)]
			for j := range entries {
				entries[j] = symbol<<8 | int32(length)
			}
		}
	}
	return true
}

// A bitReader reads the highest bit of each byte first. Past the end it gives zeros.
type bitReader struct {
	data     []byte
	position int
}

// peek returns at least the next 57 bits, at the top.
func (b *bitReader) peek() uint64 {
	rest := b.data[min(b.position>>3, len(b.data)):]
	if len(rest) < 8 {
		var padded [8]byte
		copy(padded[:], rest)
		rest = padded[:]
	}
	return binary.BigEndian.Uint64(rest) << (b.position & 7)
}

func (b *bitReader) read(count int) int {
	value := b.peek() >> (64 - count)
	b.position += count
	return int(value)
}

func (b *bitReader) isPastEnd() bool { return b.position > 8*len(b.data) }
