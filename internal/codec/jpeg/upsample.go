package jpeg

import "encoding/binary"

// blendRows writes three parts of near and one part of far. It adds bias before it divides.
func blendRows(dst, near, far []byte, bias int) {
	// Every other byte of a word leaves room for the sums, so two steps blend eight samples.
	const lanes = 0x00ff00ff00ff00ff
	biases := uint64(bias) * (lanes / 0xff)
	x := 0
	for ; x+8 <= len(near); x += 8 {
		n, f := binary.LittleEndian.Uint64(near[x:]), binary.LittleEndian.Uint64(far[x:])
		even := (3*(n&lanes) + f&lanes + biases) >> 2 & lanes
		odd := (3*(n>>8&lanes) + f>>8&lanes + biases) >> 2 & lanes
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
	before := 3*int(near[0]) + int(far[0])
	for x := 1; x < len(near); x++ {
		after := 3*int(near[x]) + int(far[x])
		gap := dst[2*x-2 : 2*x : 2*x]
		gap[0] = byte((3*before + after + rightBias) >> 4)
		gap[1] = byte((before + 3*after + leftBias) >> 4)
		before = after
	}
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
