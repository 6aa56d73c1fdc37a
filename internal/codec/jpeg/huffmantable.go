package jpeg

import "errors"

// lookupBits is the length of the longest code that a single look-up finds. Nearly all codes are this short.
const lookupBits = 10

// A code is the meaning of a Huffman code. A symbol gives a run of zero coefficients and a size, and that many bits
// of a value follow the code.
type code struct {
	// length counts the bits of the code and of the value together. It is 0 for bits that are no code.
	length uint8
	run    uint8
	// mask has as many low bits set as the value has bits.
	mask uint16
}

// value reads the value that follows a code, from a cursor that is at the code. A value whose first bit is 0 is
// negative, by section F.2.2.1.
func (c code) value(at cursor) int32 {
	mask := int32(c.mask)
	raw := int32(at.peek(uint(c.length))) & mask
	negative := (2*raw - mask) >> 31
	return raw - mask&negative
}

// A huffmanTable finds the code that some bits start with.
type huffmanTable struct {
	short [1 << lookupBits]code
	// The codes of one length are consecutive numbers. For each length, end is the first 16 bits that lie past them,
	// and offset leads from such a number to its place in codes.
	end    [17]int32
	offset [17]int32
	codes  [256]code
}

// newHuffmanTable assigns the codes as annex C does.
func newHuffmanTable(spec *huffmanSpec) (*huffmanTable, error) {
	if spec == nil {
		return nil, errors.New("a scan whose Huffman table is missing")
	}
	t := new(huffmanTable)
	number, position := 0, 0
	for length := 1; length <= 16; length++ {
		count := int(spec.counts[length-1])
		if number+count > 1<<length {
			return nil, malformed("Huffman table")
		}
		t.offset[length] = int32(position - number)
		for range count {
			run, size := nibbles(spec.symbols[position])
			t.codes[position] = code{length: uint8(length + size), run: uint8(run), mask: 1<<size - 1}
			if spare := lookupBits - length; spare >= 0 {
				fill(t.short[number<<spare:(number+1)<<spare], t.codes[position])
			}
			number++
			position++
		}
		t.end[length] = int32(number << (16 - length))
		number <<= 1
	}
	return t, nil
}

func fill[T any](list []T, value T) {
	for i := range list {
		list[i] = value
	}
}

// findShort returns the code at a cursor. If its length is 0, the caller goes on to findLong. The two are apart so
// that each is small enough to be inlined.
func (t *huffmanTable) findShort(at cursor) code { return t.short[at.bits>>(64-lookupBits)] }

// findLong returns a code of more than lookupBits. Its length is 0 if the table has no such code.
func (t *huffmanTable) findLong(at cursor) code {
	bits := int32(at.bits >> (64 - 16))
	for length := lookupBits + 1; length <= 16; length++ {
		if bits < t.end[length] {
			return t.codes[uint8(bits>>(16-length)+t.offset[length])]
		}
	}
	return code{}
}
