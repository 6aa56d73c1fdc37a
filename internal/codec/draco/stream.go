package draco

import (
	"encoding/binary"
	"math"
)

// A run of equal symbols takes next to no bytes, so only these bound the numbers that decoding a stream may make.
// A flat grid really comes to some 15,000 for each byte.
const (
	freeNumbers    = 1 << 22
	numbersPerByte = 1 << 17
	mostNumbers    = 1 << 30
)

// A stream is the bytes that are left to read.
type stream struct {
	data []byte
	// allowance is how many more numbers of four bytes may be allocated.
	allowance int
}

func newStream(data []byte) *stream {
	return &stream{data: data, allowance: min(freeNumbers+numbersPerByte*len(data), mostNumbers)}
}

// spend comes before each allocation whose size the stream has claimed.
func (s *stream) spend(numbers int) {
	s.allowance -= numbers
	if s.allowance < 0 {
		fail("a mesh that is too large for its stream, or that needs over %d GiB", mostNumbers>>28)
	}
}

func (s *stream) take(length int) []byte {
	if length > len(s.data) {
		fail("a stream that is cut short")
	}
	taken := s.data[:length]
	s.data = s.data[length:]
	return taken
}

func (s *stream) byte() byte { return s.take(1)[0] }

// word reads an unsigned number of up to four bytes.
func (s *stream) word(length int) uint32 { return littleEndian(s.take(length)) }

func (s *stream) float() float32 { return math.Float32frombits(s.word(4)) }

func littleEndian(data []byte) (value uint32) {
	for i, part := range data {
		value |= uint32(part) << (8 * i)
	}
	return value
}

func (s *stream) varint() int {
	value, length := binary.Uvarint(s.data)
	need(length > 0 && value <= math.MaxUint32, "counts")
	s.data = s.data[length:]
	return int(value)
}

// block reads bytes that follow their own length.
func (s *stream) block() []byte { return s.take(s.varint()) }

// A bitReader reads from the lowest bit of each byte up. Past the end it gives zeros.
type bitReader struct {
	data []byte
	// position counts bits.
	position uint
}

// read takes up to 32 bits.
func (r *bitReader) read(count uint) uint32 {
	rest := r.data[min(r.position/8, uint(len(r.data))):]
	if len(rest) < 8 {
		var padded [8]byte
		copy(padded[:], rest)
		rest = padded[:]
	}
	bits := binary.LittleEndian.Uint64(rest) >> (r.position % 8)
	r.position += count
	return uint32(bits & (1<<count - 1))
}

// skipBits moves past the whole bytes that a reader, which started where the stream stands, has touched.
func (s *stream) skipBits(r *bitReader) { s.take(int(r.position+7) / 8) }
