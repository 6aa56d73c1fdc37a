package pixels

import (
	"encoding/binary"
	"fmt"
)

// A PNG row stores each byte as its difference from a prediction. The row's filter says which prediction.
const (
	filterNone = iota
	filterLeft
	filterUp
	filterAverage
	filterPaeth
)

// unfilter undoes a row's filter in place. step is the bytes in a pixel, and at least 1.
func unfilter(filter byte, row, above []byte, step int) error {
	above = above[:len(row)]
	switch filter {
	case filterNone:
	case filterLeft:
		unfilterLeft(row, step)
	case filterUp:
		unfilterUp(row, above)
	case filterAverage:
		unfilterAverage(row, above, step)
	case filterPaeth:
		unfilterPaeth(row, above, step)
	default:
		return fmt.Errorf("the unknown row filter %d", filter)
	}
	return nil
}

func unfilterLeft(row []byte, step int) {
	for lane := range step {
		var left byte
		for i := lane; i < len(row); i += step {
			left += row[i]
			row[i] = left
		}
	}
}

// unfilterUp does eight sums at once. It adds the top bits of the bytes apart, so that no carry passes between them.
func unfilterUp(row, above []byte) {
	const lowBits = 0x7f7f7f7f7f7f7f7f
	for len(row) >= 8 {
		own := binary.LittleEndian.Uint64(row)
		up := binary.LittleEndian.Uint64(above)
		lowSums := own&lowBits + up&lowBits
		topSums := (own ^ up) &^ lowBits
		binary.LittleEndian.PutUint64(row, lowSums^topSums)
		row, above = row[8:], above[8:]
	}
	for i := range row {
		row[i] += above[i]
	}
}

// unfilterAverage takes three channels at a time where there are that many. Each sample depends on the one to its
// left, so this gives the processor three chains of work to overlap.
func unfilterAverage(row, above []byte, step int) {
	lane := 0
	for ; lane+3 <= step; lane += 3 {
		var r, g, b uint32
		for i := lane; i+2 < len(row); i += step {
			sample, up := row[i:i+3:i+3], above[i:i+3:i+3]
			r = (uint32(sample[0]) + (r+uint32(up[0]))>>1) & 0xff
			g = (uint32(sample[1]) + (g+uint32(up[1]))>>1) & 0xff
			b = (uint32(sample[2]) + (b+uint32(up[2]))>>1) & 0xff
			sample[0], sample[1], sample[2] = byte(r), byte(g), byte(b)
		}
	}
	for ; lane < step; lane++ {
		var left uint32
		for i := lane; i < len(row); i += step {
			left = (uint32(row[i]) + (left+uint32(above[i]))>>1) & 0xff
			row[i] = byte(left)
		}
	}
}

// unfilterPaethPortable takes three channels at a time, for the same reason as unfilterAverage.
func unfilterPaethPortable(row, above []byte, step int) {
	lane := 0
	for ; lane+3 <= step; lane += 3 {
		var r, g, b, cornerR, cornerG, cornerB int32
		for i := lane; i+2 < len(row); i += step {
			sample, up := row[i:i+3:i+3], above[i:i+3:i+3]
			r = (int32(sample[0]) + paeth(r, int32(up[0]), cornerR)) & 0xff
			cornerR = int32(up[0])
			g = (int32(sample[1]) + paeth(g, int32(up[1]), cornerG)) & 0xff
			cornerG = int32(up[1])
			b = (int32(sample[2]) + paeth(b, int32(up[2]), cornerB)) & 0xff
			cornerB = int32(up[2])
			sample[0], sample[1], sample[2] = byte(r), byte(g), byte(b)
		}
	}
	for ; lane < step; lane++ {
		var left, corner int32
		for i := lane; i < len(row); i += step {
			left = (int32(row[i]) + paeth(left, int32(above[i]), corner)) & 0xff
			corner = int32(above[i])
			row[i] = byte(left)
		}
	}
}

// paeth returns the neighbour nearest to left + up − corner. It selects with masks, because on photographs a branch
// here cannot be predicted.
func paeth(left, up, corner int32) int32 {
	swap := (up - left) & ((up - left) >> 31)
	low, high := left+swap, up-swap
	// The answer is high if pivot ≤ low, else low if pivot ≥ high, else corner.
	pivot := 3*corner - left - up
	nearest := low ^ (low^corner)&((pivot-high)>>31)
	return high ^ (high^nearest)&((low-pivot)>>31)
}
