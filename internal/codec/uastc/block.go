package uastc

// A bitString is the 128 bits of a block, the first lowest.
type bitString struct {
	low, high uint64
	// length counts the bits that have been put.
	length uint
}

func (s *bitString) put(value uint64, width uint) {
	s.low |= value << s.length
	s.high |= value>>(64-s.length) | value<<(s.length-64) // A count that wraps around shifts everything out.
	s.length += width
}

func (s *bitString) take(width uint) int {
	value := s.low & (1<<width - 1)
	s.low = s.low>>width | s.high<<(64-width)
	s.high >>= width
	return int(value)
}

// maxEndCodes is the most codes that a block has for its ends: two for each of three channels in three subsets.
const maxEndCodes = 18

// A block gives each texel a place on a line between two colours.
type block struct {
	mode *mode
	// partition is a position among the mode's partitions.
	partition int
	// secondChannel is the channel that the second plane has to itself.
	secondChannel int
	// ends has the low and the high end of each subset.
	ends [3][2]texel
	// weights has each plane's weights, as indices into the mode's scale.
	weights [2][16]uint8
}

func (b *block) layout() *partition {
	if b.mode.partitions == nil {
		return &whole
	}
	return &b.mode.partitions.list[b.partition]
}

// texels writes what the block decodes to. The masks on indices only spare the checks of their bounds.
func (b *block) texels(out *[16]texel) {
	layout := b.layout()
	weight := &b.mode.weights.value
	var opaque texel
	if b.mode.channels == 3 {
		opaque = only(alpha, 255)
	}
	for i := range out {
		ends := &b.ends[layout.subset[i]]
		out[i] = blend(ends[0], ends[1], weight[b.weights[0][i]&31]) | opaque
	}
	if b.mode.planes == 2 {
		own := only(b.secondChannel, 255) &^ opaque
		for i := range out {
			second := blend(b.ends[0][0], b.ends[0][1], weight[b.weights[1][i]&31])
			out[i] = out[i]&^own | second&own
		}
	}
}

// pack lays a block out. The BC1 hints stay clear: they offer a transcoder a faster and worse way.
func (b *block) pack(colour etcHints, opacity eacHints) (s bitString) {
	m := b.mode
	s.put(uint64(m.code), m.codeBits+1) // The extra bit is the first BC1 hint.
	if m.fewHints {
		s.put(colour.fields(), 8)
	} else {
		s.put(colour.fields()<<1|uint64(colour.bias)<<9, 14)
	}
	if m.channels != 3 {
		s.put(uint64(opacity.table|opacity.multiplier<<4), 8)
	}
	if m.partitions != nil {
		s.put(uint64(b.partition), m.partitions.indexBits)
	}
	if m.namesItsChannel() {
		s.put(uint64(b.secondChannel), 2)
	}
	b.packEnds(&s)
	b.packWeights(&s)
	return s
}

// packWeights gathers a row of weights in one word, since put is costly.
func (b *block) packWeights(s *bitString) {
	m := b.mode
	anchors := b.layout().anchors
	for row := 0; row < 16; row += 4 {
		var fields uint64
		var length uint
		for i := row; i < row+4; i++ {
			width := m.weights.bits - uint(anchors>>i&1)
			for plane := range m.planes {
				fields |= uint64(b.weights[plane][i]) << (length & 63)
				length += width
			}
		}
		s.put(fields, length)
	}
}

// packEnds writes the digits of all the codes first, several to a field, and then the low bits of each.
func (b *block) packEnds(s *bitString) {
	scale := b.mode.ends
	codes := make([]uint8, 0, maxEndCodes)
	for _, ends := range b.ends[:b.mode.subsets()] {
		for _, c := range b.mode.storedChannels() {
			codes = append(codes, scale.code[uint8(ends[0].channel(c))], scale.code[uint8(ends[1].channel(c))])
		}
	}
	for rest := codes; len(rest) > 0 && scale.radix > 1; {
		digits, width := scale.group(len(rest))
		field := 0
		for i := digits - 1; i >= 0; i-- {
			field = field*scale.radix + int(rest[i]>>scale.bits)
		}
		s.put(uint64(field), width)
		rest = rest[digits:]
	}
	var fields uint64 // No mode has more than 64 of these bits.
	for i := len(codes) - 1; i >= 0; i-- {
		fields = fields<<scale.bits | uint64(codes[i])&(1<<scale.bits-1)
	}
	s.put(fields, scale.bits*uint(len(codes)))
}

func packSolid(colour texel) (s bitString) {
	s.put(uint64(modes[solidMode].code), modes[solidMode].codeBits)
	s.put(uint64(colour.colour()), 32)
	s.put(solidETC(colour), 21)
	return s
}
