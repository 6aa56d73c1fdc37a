package jpeg

import "encoding/binary"

// A word can be seen as four lanes of 16 bits. With a sample in each, there is room for their sums, so one
// operation works on four samples.
const (
	laneOnes  = 0x0001000100010001
	laneBytes = 0xff * laneOnes
)

// blendRows writes three parts of near and one part of far. It adds bias before it divides.
func blendRows(dst, near, far []byte, bias int) {
	biases := uint64(bias) * laneOnes
	x := 0
	for ; x+8 <= len(near); x += 8 {
		n, f := binary.LittleEndian.Uint64(near[x:]), binary.LittleEndian.Uint64(far[x:])
		even := (3*(n&laneBytes) + f&laneBytes + biases) >> 2 & laneBytes
		odd := (3*(n>>8&laneBytes) + f>>8&laneBytes + biases) >> 2 & laneBytes
		binary.LittleEndian.PutUint64(dst[x:], even|odd<<8)
	}
	for ; x < len(near); x++ {
		dst[x] = byte((3*int(near[x]) + int(far[x]) + bias) >> 2)
	}
}

// doubleWidth blends two rows as blendRows does, and writes two samples for each of the result's. Each takes three
// parts of that sample and one of the neighbour on its side. The biases are in sixteenths, for the left and the
// right sample of a pair.
func doubleWidth(dst, near, far []byte, leftBias, rightBias int) {
	last := len(near) - 1
	dst[0] = byte((12*int(near[0]) + 4*int(far[0]) + leftBias) >> 4)
	fillGaps(dst[1:], near, far, leftBias, rightBias)
	dst[2*last+1] = byte((12*int(near[last]) + 4*int(far[last]) + rightBias) >> 4)
}

// fillGapsPortable writes the two samples of doubleWidth that lie between each two neighbours.
func fillGapsPortable(dst, near, far []byte, leftBias, rightBias int) {
	far = far[:len(near)]
	blend := func(x int) uint64 { return 3*uint64(near[x]) + uint64(far[x]) }
	leftBiases, rightBiases := uint64(leftBias)*laneOnes, uint64(rightBias)*laneOnes
	// gaps takes the samples on either side of a gap in each lane, and returns the two that fill it.
	gaps := func(before, after uint64) uint64 {
		first := (3*before + after + rightBiases) >> 4 & laneBytes
		second := (before + 3*after + leftBiases) >> 4 & laneBytes
		return first | second<<8
	}

	last := blend(0)
	x := 1
	for ; x+4 <= len(near); x += 4 {
		after := 3*spread(near[x:x+4:x+4]) + spread(far[x:x+4:x+4])
		binary.LittleEndian.PutUint64(dst[2*x-2:2*x+6:2*x+6], gaps(after<<16|last, after))
		last = after >> 48
	}
	for ; x < len(near); x++ {
		binary.LittleEndian.PutUint16(dst[2*x-2:], uint16(gaps(blend(x-1), blend(x))))
	}
}

// spread puts four samples in the four lanes of a word.
func spread(samples []byte) uint64 {
	word := uint64(binary.LittleEndian.Uint32(samples))
	word = (word | word<<16) & 0x0000ffff0000ffff
	return (word | word<<8) & laneBytes
}

// repeatSamples fills dst from a row that has across samples for every maxAcross of dst's.
func repeatSamples(dst, row []byte, across, maxAcross int) {
	source, progress := 0, 0
	for x := range dst {
		dst[x] = row[source]
		progress += across
		if progress >= maxAcross {
			progress -= maxAcross
			source++
		}
	}
}
