package uastc

// A mode is a layout of a block.
type mode struct {
	// code opens the block, and has codeBits bits.
	code, codeBits uint
	// channels is 2 for grey with alpha, 3 for opaque colour, or 4.
	channels int
	// planes is 2 if one channel has weights of its own.
	planes  int
	weights *weightScale
	ends    *endScale
	// partitions is nil for a mode with one subset.
	partitions *partitionSet
	// fewHints says that the block has no second BC1 hint, and no ETC1 bias.
	fewHints bool
}

const solidMode = 8

// modes is indexed by the specification's mode numbers.
var modes = [...]mode{
	0:  {code: 0x01, codeBits: 4, channels: 3, planes: 1, weights: &weights16, ends: &ends192},
	1:  {code: 0x35, codeBits: 6, channels: 3, planes: 1, weights: &weights4, ends: &ends256},
	2:  {code: 0x1d, codeBits: 5, channels: 3, planes: 1, weights: &weights8, ends: &ends16, partitions: &halves},
	3:  {code: 0x03, codeBits: 5, channels: 3, planes: 1, weights: &weights4, ends: &ends12, partitions: &thirds},
	4:  {code: 0x13, codeBits: 5, channels: 3, planes: 1, weights: &weights4, ends: &ends40, partitions: &halves},
	5:  {code: 0x0b, codeBits: 5, channels: 3, planes: 1, weights: &weights8, ends: &ends256},
	6:  {code: 0x1b, codeBits: 5, channels: 3, planes: 2, weights: &weights4, ends: &ends160},
	7:  {code: 0x07, codeBits: 5, channels: 3, planes: 1, weights: &weights4, ends: &ends40, partitions: &mergedThirds},
	8:  {code: 0x17, codeBits: 5},
	9:  {code: 0x0f, codeBits: 5, channels: 4, planes: 1, weights: &weights4, ends: &ends16, partitions: &halves},
	10: {code: 0x02, codeBits: 3, channels: 4, planes: 1, weights: &weights16, ends: &ends48, fewHints: true},
	11: {code: 0x00, codeBits: 2, channels: 4, planes: 2, weights: &weights4, ends: &ends48, fewHints: true},
	12: {code: 0x06, codeBits: 3, channels: 4, planes: 1, weights: &weights8, ends: &ends192, fewHints: true},
	13: {code: 0x1f, codeBits: 5, channels: 4, planes: 2, weights: &weights2, ends: &ends256},
	14: {code: 0x0d, codeBits: 5, channels: 4, planes: 1, weights: &weights4, ends: &ends256},
	15: {code: 0x05, codeBits: 7, channels: 2, planes: 1, weights: &weights16, ends: &ends256},
	16: {code: 0x15, codeBits: 6, channels: 2, planes: 1, weights: &weights4, ends: &ends256, partitions: &halves},
	17: {code: 0x25, codeBits: 6, channels: 2, planes: 2, weights: &weights4, ends: &ends256},
	18: {code: 0x09, codeBits: 4, channels: 3, planes: 1, weights: &weights32, ends: &ends32},
}

func prepareModes() {
	for _, scale := range []*weightScale{&weights2, &weights4, &weights8, &weights16, &weights32} {
		scale.prepare()
	}
	for _, scale := range []*endScale{&ends12, &ends16, &ends32, &ends40, &ends48, &ends160, &ends192, &ends256} {
		scale.prepare()
	}
	for _, set := range []*partitionSet{&halves, &thirds, &mergedThirds} {
		set.prepare()
	}
}

func (m *mode) subsets() int {
	if m.partitions == nil {
		return 1
	}
	return m.partitions.subsets
}

// hintBits returns the length of the hints for BC1, ETC1 and ETC2's alpha together.
func (m *mode) hintBits() (bits uint) {
	bits = 15
	if m.fewHints {
		bits = 9
	}
	if m.channels != 3 {
		bits += 8
	}
	return bits
}

// storedChannels lists the channels whose ends a block holds. Red stands for grey.
func (m *mode) storedChannels() []int { return storedChannels[m.channels] }

var storedChannels = [...][]int{2: {0, alpha}, 3: {0, 1, 2}, 4: {0, 1, 2, alpha}}

// namesItsChannel reports whether a block says which channel the second plane has. Otherwise it is alpha.
func (m *mode) namesItsChannel() bool { return m.planes == 2 && m.channels > 2 }
