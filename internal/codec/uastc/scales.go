package uastc

import "math/bits"

// A weightScale is the weights, of 0 to 64, that an index of some bits selects.
type weightScale struct {
	bits  uint
	value [32]uint8
	terms [32]weightTerms
	// nearest has the index for a weight that is given in halves.
	nearest [129]uint8
}

// weightTerms holds in one word what least squares sums over the weights. An inner weight is neither end.
type weightTerms int64

func (t weightTerms) weight() int64      { return int64(uint16(t)) }
func (t weightTerms) innerWeight() int64 { return int64(uint16(t >> 16)) }
func (t weightTerms) inner() int64       { return int64(uint8(t >> 32)) }
func (t weightTerms) square() int64      { return int64(t >> 40) }

// The scales are named by how many weights they have.
var (
	weights2  = weightScale{bits: 1}
	weights4  = weightScale{bits: 2}
	weights8  = weightScale{bits: 3}
	weights16 = weightScale{bits: 4}
	weights32 = weightScale{bits: 5}
)

func (s *weightScale) prepare() {
	for i := range 1 << s.bits {
		weight := widen(i, s.bits, 6)
		if weight > 32 {
			weight++
		}
		s.value[i] = uint8(weight)
		s.terms[i] = weightTerms(weight) | weightTerms(weight*weight)<<40
		if weight%64 != 0 {
			s.terms[i] |= weightTerms(weight)<<16 | 1<<32
		}
	}
	fillNearest(s.nearest[:], s.value[:1<<s.bits])
}

func (s *weightScale) last() uint8 { return 1<<s.bits - 1 }

// An endScale is the values that a channel of a line's end may take. A code is some low bits under a digit, and a
// block packs several digits together.
type endScale struct {
	bits uint
	// radix is that of the digit: 3, 5, or 1 for none.
	radix int
	// With a digit, ASTC's value is the digit times step, plus the bits as laid out here; "a" is the lowest.
	step   int
	layout string

	// value and code translate into each other.
	value, code [256]uint8
	// nearest has the value of the scale for any other, which is given in halves.
	nearest [511]uint8
}

// The scales are named by how many values they have.
var (
	ends12  = endScale{bits: 2, radix: 3, step: 93, layout: "b000b0bb0"}
	ends16  = endScale{bits: 4, radix: 1}
	ends32  = endScale{bits: 5, radix: 1}
	ends40  = endScale{bits: 3, radix: 5, step: 26, layout: "cb0000cbc"}
	ends48  = endScale{bits: 4, radix: 3, step: 22, layout: "dcb000dcb"}
	ends160 = endScale{bits: 5, radix: 5, step: 6, layout: "edcb0000e"}
	ends192 = endScale{bits: 6, radix: 3, step: 5, layout: "fedcb000f"}
	ends256 = endScale{bits: 8, radix: 1}
)

func (s *endScale) prepare() {
	count := s.radix << s.bits
	for code := range count {
		value := s.unquantize(code)
		s.value[code] = uint8(value)
		s.code[value] = uint8(code)
	}
	fillNearest(s.nearest[:], s.value[:count])
	for i, code := range s.nearest {
		s.nearest[i] = s.value[code]
	}
}

func (s *endScale) unquantize(code int) int {
	if s.radix == 1 {
		return widen(code, s.bits, 8)
	}
	scattered := 0
	for _, letter := range s.layout {
		scattered <<= 1
		if letter != '0' {
			scattered |= code >> (letter - 'a') & 1
		}
	}
	digit := code >> s.bits
	mirror := (code & 1) * 0x1ff // An odd code counts down from the top of the range.
	return mirror&0x80 | ((digit*s.step+scattered)^mirror)>>2
}

// round returns the value nearest to one that is given in halves.
func (s *endScale) round(halves int64) int { return int(s.nearest[confine(halves, 510)]) }

// group returns how many of the remaining digits the next field packs, and its width.
func (s *endScale) group(remaining int) (digits int, width uint) {
	combinations := 1
	for digits < remaining && combinations*s.radix <= 256 {
		digits++
		combinations *= s.radix
	}
	return digits, uint(bits.Len(uint(combinations - 1)))
}

// widen repeats a value's bits until it has more.
func widen(value int, from, to uint) int {
	wide := value << (to - from)
	for filled := from; filled < to; filled *= 2 {
		wide |= wide >> filled
	}
	return wide
}

// fillNearest gives each span of half a unit the position of the value nearest to it.
func fillNearest(nearest, values []uint8) {
	for span := range nearest {
		least := 1 << 30
		for i, value := range values {
			if distance := abs(4*int(value) - 2*span - 1); distance < least {
				least = distance
				nearest[span] = uint8(i)
			}
		}
	}
}
