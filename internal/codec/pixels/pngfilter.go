package pixels

import (
	"encoding/binary"
	"fmt"
)

// unfilter undoes a row's filter in place. step is the bytes in a pixel, at least 1.
func unfilter(filter byte, row, above []byte, step int) error {
	above = above[:len(row)]
	switch filter {
	case 0:
	case 1:
		for lane := range step {
			var left byte
			for i := lane; i < len(row); i += step {
				left += row[i]
				row[i] = left
			}
		}
	case 2:
		const low = 0x7f7f7f7f7f7f7f7f
		for ; len(row) >= 8; row, above = row[8:], above[8:] { // eight sums at once, with no carry between them
			a, b := binary.LittleEndian.Uint64(row), binary.LittleEndian.Uint64(above)
			binary.LittleEndian.PutUint64(row, (a&low+b&low)^(a^b)&^low)
		}
		for i := range row {
			row[i] += above[i]
		}
	case 3:
		unfilterAverage(row, above, step)
	case 4:
		unfilterPaeth(row, above, step)
	default:
		return fmt.Errorf("the unknown row filter %d", filter)
	}
	return nil
}

// Each sample depends on the one to its left, so the loops below take three
// channels at a time where there are that many, and the processor overlaps them.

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

func unfilterPaeth(row, above []byte, step int) {
	lane := 0
	for ; lane+3 <= step; lane += 3 {
		var r, g, b, cornerR, cornerG, cornerB int32
		for i := lane; i+2 < len(row); i += step {
			sample, up := row[i:i+3:i+3], above[i:i+3:i+3]
			r, cornerR = (int32(sample[0])+paeth(r, int32(up[0]), cornerR))&0xff, int32(up[0])
			g, cornerG = (int32(sample[1])+paeth(g, int32(up[1]), cornerG))&0xff, int32(up[1])
			b, cornerB = (int32(sample[2])+paeth(b, int32(up[2]), cornerB))&0xff, int32(up[2])
			sample[0], sample[1], sample[2] = byte(r), byte(g), byte(b)
		}
	}
	for ; lane < step; lane++ {
		var left, corner int32
		for i := lane; i < len(row); i += step {
			left, corner = (int32(row[i])+paeth(left, int32(above[i]), corner))&0xff, int32(above[i])
			row[i] = byte(left)
		}
	}
}

// paeth returns the neighbour nearest to left + up − corner. It selects with
// masks, because on photographs a branch here cannot be predicted.
func paeth(left, up, corner int32) int32 {
	swap := (up - left) & ((up - left) >> 31)
	low, high := left+swap, up-swap
	pivot := 3*corner - left - up
	nearest := low ^ (low^corner)&((pivot-high)>>31)
	return high ^ (high^nearest)&((low-pivot)>>31)
}
