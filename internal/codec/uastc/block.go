package uastc

// A bitString is the 128 bits of a block, the first lowest.
type bitString struct {
	low, high uint64
	length    uint // of what has been put
}

func (s *bitString) put(value uint64, width uint) {
	s.low |= value << s.length
	s.high |= value>>(64-s.length) | value<<(s.length-64) // a shift that wraps around gives 0
	s.length += width
}

func (s *bitString) take(width uint) int {
	value := s.low & (1<<width - 1)
	s.low, s.high = s.low>>width|s.high<<(64-width), s.high>>width
	return int(value)
}

// A block gives each texel a place on a line between two colours.
type block struct {
	mode      *mode
	partition int
	second    int          // the channel of the second plane
	ends      [3][2]texel  // of each subset
	weights   [2][16]uint8 // of each plane, as indices
}

func (b *block) layout() *partition {
	if b.mode.partitions == nil {
		return &whole
	}
	return &b.mode.partitions.list[b.partition]
}

// texels returns what the block decodes to.
func (b *block) texels(out *[16]texel) {
	layout, weight := b.layout(), &b.mode.weights.value
	var opaque texel
	if b.mode.channels == 3 {
		opaque = only(alpha, 255)
	}
	for i := range out {
		ends := &b.ends[layout.subset[i]]
		out[i] = blend(ends[0], ends[1], weight[b.weights[0][i]&31]) | opaque
	}
	if b.mode.planes == 2 {
		own := only(b.second, 255) &^ opaque
		for i := range out {
			out[i] = out[i]&^own | blend(b.ends[0][0], b.ends[0][1], weight[b.weights[1][i]&31])&own
		}
	}
}

// pack lays a block out. The BC1 hints stay clear: they offer a transcoder a faster and worse way.
func (b *block) pack(colour etcHints, opacity eacHints) (s bitString) {
	m := b.mode
	s.put(uint64(m.code), m.codeBits+1)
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
		s.put(uint64(b.second), 2)
	}
	b.packEnds(&s)
	anchors := b.layout().anchors
	for row := 0; row < 16; row += 4 {
		var fields uint64
		var length uint
		for i := row; i < row+4; i++ {
			width := m.weights.bits - uint(anchors>>i&1)
			for plane := range m.planes {
				fields, length = fields|uint64(b.weights[plane][i])<<(length&63), length+width
			}
		}
		s.put(fields, length)
	}
	return s
}

func (b *block) packEnds(s *bitString) {
	scale, codes := b.mode.ends, make([]uint8, 0, 18)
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
	var fields uint64 // no mode has more than 64 of these bits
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
