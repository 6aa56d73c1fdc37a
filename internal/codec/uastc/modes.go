package uastc

// A mode is a layout of a block.
type mode struct {
	code, codeBits uint
	channels       int // 2 for grey with alpha, 3 for opaque colour, or 4
	planes         int // 2 if one channel has weights of its own
	weights        *weightScale
	ends           *endScale
	partitions     *partitionSet // nil for one subset
	fewHints       bool          // no second BC1 hint, and no ETC1 bias
}

const solidMode = 8

// modes is indexed by the specification's mode numbers.
var modes = [...]mode{
	0:  {0x01, 4, 3, 1, &weightScales[4], &ends192, nil, false},
	1:  {0x35, 6, 3, 1, &weightScales[2], &ends256, nil, false},
	2:  {0x1d, 5, 3, 1, &weightScales[3], &ends16, &halves, false},
	3:  {0x03, 5, 3, 1, &weightScales[2], &ends12, &thirds, false},
	4:  {0x13, 5, 3, 1, &weightScales[2], &ends40, &halves, false},
	5:  {0x0b, 5, 3, 1, &weightScales[3], &ends256, nil, false},
	6:  {0x1b, 5, 3, 2, &weightScales[2], &ends160, nil, false},
	7:  {0x07, 5, 3, 1, &weightScales[2], &ends40, &mergedThirds, false},
	8:  {code: 0x17, codeBits: 5},
	9:  {0x0f, 5, 4, 1, &weightScales[2], &ends16, &halves, false},
	10: {0x02, 3, 4, 1, &weightScales[4], &ends48, nil, true},
	11: {0x00, 2, 4, 2, &weightScales[2], &ends48, nil, true},
	12: {0x06, 3, 4, 1, &weightScales[3], &ends192, nil, true},
	13: {0x1f, 5, 4, 2, &weightScales[1], &ends256, nil, false},
	14: {0x0d, 5, 4, 1, &weightScales[2], &ends256, nil, false},
	15: {0x05, 7, 2, 1, &weightScales[4], &ends256, nil, false},
	16: {0x15, 6, 2, 1, &weightScales[2], &ends256, &halves, false},
	17: {0x25, 6, 2, 2, &weightScales[2], &ends256, nil, false},
	18: {0x09, 4, 3, 1, &weightScales[5], &ends32, nil, false},
}

func prepareModes() {
	for bits := 1; bits < len(weightScales); bits++ {
		weightScales[bits].prepare(uint(bits))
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

// storedChannels lists the channels whose ends a block holds. Red stands for grey.
func (m *mode) storedChannels() []int { return storedChannels[m.channels] }

var storedChannels = [...][]int{2: {0, alpha}, 3: {0, 1, 2}, 4: {0, 1, 2, alpha}}

// namesItsChannel reports whether a block says which channel the second plane has. Otherwise it is alpha.
func (m *mode) namesItsChannel() bool { return m.planes == 2 && m.channels > 2 }
