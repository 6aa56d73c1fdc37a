package uastc

import "math/bits"

// A weightScale is the weights, of 0 to 64, that an index of some bits selects.
type weightScale struct {
	bits    uint
	value   [32]uint8
	terms   [32]weightTerms
	nearest [129]uint8 // the index for a weight, given in halves
}

// weightTerms holds in one word what least squares sums over the weights. An inner weight is neither end.
type weightTerms int64

func (t weightTerms) weight() int64      { return int64(uint16(t)) }
func (t weightTerms) innerWeight() int64 { return int64(uint16(t >> 16)) }
func (t weightTerms) inner() int64       { return int64(uint8(t >> 32)) }
func (t weightTerms) square() int64      { return int64(t >> 40) }

// weightScales is indexed by the number of bits.
var weightScales [6]weightScale

func (s *weightScale) prepare(bits uint) {
	s.bits = bits
	for i := range 1 << bits {
		weight := widen(i, bits, 6)
		if weight > 32 {
			weight++
		}
		s.value[i], s.terms[i] = uint8(weight), weightTerms(weight)|weightTerms(weight*weight)<<40
		if weight%64 != 0 {
			s.terms[i] |= weightTerms(weight)<<16 | 1<<32
		}
	}
	fillNearest(s.nearest[:], s.value[:1<<bits])
}

func (s *weightScale) last() uint8 { return 1<<s.bits - 1 }

// An endScale is the values that a channel of a line's end may take. A code
// is some low bits under a digit, and a block packs several digits together.
type endScale struct {
	bits  uint
	radix int // 3, 5, or 1 for no digit
	// With a digit, ASTC's value is the digit times step, plus the bits as laid out here; "a" is the lowest.
	step   int
	layout string

	value   [256]uint8 // by code
	code    [256]uint8 // by value
	nearest [511]uint8 // the value for any other, given in halves
}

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
		s.value[code], s.code[value] = uint8(value), uint8(code)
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
		if scattered <<= 1; letter != '0' {
			scattered |= code >> (letter - 'a') & 1
		}
	}
	mirror := (code & 1) * 0x1ff
	return mirror&0x80 | (((code>>s.bits)*s.step+scattered)^mirror)>>2
}

// round returns the value nearest to one that is given in halves.
func (s *endScale) round(halves int64) int { return int(s.nearest[confine(halves, 510)]) }

// group returns how many of the remaining digits the next field packs, and its width.
func (s *endScale) group(remaining int) (digits int, width uint) {
	combinations := 1
	for digits < remaining && combinations*s.radix <= 256 {
		digits, combinations = digits+1, combinations*s.radix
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
				least, nearest[span] = distance, uint8(i)
			}
		}
	}
}
