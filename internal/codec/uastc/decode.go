package uastc

// modeOf returns the mode whose code a block starts with, or nil for the reserved code.
func modeOf(s bitString) *mode {
	for i := range modes {
		if m := &modes[i]; s.low&(1<<m.codeBits-1) == uint64(m.code) {
			return m
		}
	}
	return nil
}

func decodeBlock(s bitString) (texels [16]texel, valid bool) {
	b := block{mode: modeOf(s)}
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
	if !b.unpack(&s) {
		return texels, false
	}
	b.texels(&texels)
	return texels, true
}

// unpack reads what follows the code of the block's mode.
func (b *block) unpack(s *bitString) (valid bool) {
	m := b.mode
	s.take(m.hintBits())
	if m.partitions != nil {
		b.partition = s.take(m.partitions.indexBits)
		if b.partition >= len(m.partitions.list) {
			return false
		}
	}
	b.secondChannel = alpha
	if m.namesItsChannel() {
		b.secondChannel = s.take(2)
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

// unpackEnds is the reverse of packEnds.
func (b *block) unpackEnds(s *bitString) {
	m := b.mode
	scale := m.ends
	var digits [maxEndCodes]int
	for rest := digits[:2*m.channels*m.subsets()]; len(rest) > 0 && scale.radix > 1; {
		count, width := scale.group(len(rest))
		field := s.take(width)
		for i := range count {
			rest[i] = field % scale.radix
			field /= scale.radix
		}
		rest = rest[count:]
	}
	next := digits[:]
	for subset := range m.subsets() {
		for _, c := range m.storedChannels() {
			lanes := only(c, 1)
			if m.channels == 2 && c != alpha {
				lanes = ones & rgb // One value stands for all of grey.
			}
			for end := range 2 {
				code := next[end]<<scale.bits | s.take(scale.bits)
				b.ends[subset][end] |= lanes * texel(scale.value[code])
			}
			next = next[2:]
		}
	}
}
