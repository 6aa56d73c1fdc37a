package uastc

func decodeBlock(s bitString) (texels [16]texel, valid bool) {
	var b block
	for i := range modes {
		if m := &modes[i]; s.low&(1<<m.codeBits-1) == uint64(m.code) {
			b.mode = m
			break
		}
	}
	if b.mode == nil {
		return texels, false
	}
	s.take(b.mode.codeBits)
	if b.mode == &modes[solidMode] {
		for i := range texels {
			texels[i] = texelOf(uint32(s.low))
		}
		return texels, true
	}
	if valid = b.unpack(&s); valid {
		b.texels(&texels)
	}
	return texels, valid
}

func (b *block) unpack(s *bitString) (valid bool) {
	m := b.mode
	if s.take(9); !m.fewHints {
		s.take(6)
	}
	if m.channels != 3 {
		s.take(8)
	}
	if m.partitions != nil {
		if b.partition = s.take(m.partitions.indexBits); b.partition >= len(m.partitions.list) {
			return false
		}
	}
	if b.second = alpha; m.namesItsChannel() {
		b.second = s.take(2)
	}
	b.unpackEnds(s)
	anchors := b.layout().anchors
	for i := range 16 {
		for plane := range m.planes {
			b.weights[plane][i] = uint8(s.take(m.weights.bits - uint(anchors>>i&1)))
		}
	}
	return true
}

func (b *block) unpackEnds(s *bitString) {
	m, scale := b.mode, b.mode.ends
	var digits [18]int
	for rest := digits[:2*m.channels*m.subsets()]; len(rest) > 0 && scale.radix > 1; {
		count, width := scale.group(len(rest))
		field := s.take(width)
		for i := range count {
			rest[i], field = field%scale.radix, field/scale.radix
		}
		rest = rest[count:]
	}
	next := digits[:]
	for subset := range m.subsets() {
		for _, c := range m.storedChannels() {
			lanes := only(c, 1)
			if m.channels == 2 && c != alpha {
				lanes = ones & rgb
			}
			for end := range 2 {
				b.ends[subset][end] |= lanes * texel(scale.value[next[end]<<scale.bits|s.take(scale.bits)])
			}
			next = next[2:]
		}
	}
}
