package texture

import (
	"image"
	"math"
)

const blockTexels = blockSide * blockSide

// A block is sixteen texels, row by row.
type block [blockTexels][4]byte

// read takes a block from an image. Past the image's edge, it repeats the last texels.
func (b *block) read(picture *image.NRGBA, left, top int) {
	lastX, lastY := picture.Rect.Dx()-1, picture.Rect.Dy()-1
	for y := range blockSide {
		row := picture.Pix[min(top+y, lastY)*picture.Stride:]
		for x := range blockSide {
			b[blockSide*y+x] = [4]byte(row[4*min(left+x, lastX):])
		}
	}
}

func (b *block) isFlat() bool {
	for _, texel := range b {
		if texel != b[0] {
			return false
		}
	}
	return true
}

// strongEdge is the contrast at which an edge hides all that it can.
const strongEdge = 64

// contrast returns the widest range of any channel.
func (b *block) contrast() int {
	low := [4]int32{255, 255, 255, 255}
	var high [4]int32
	for i := range b {
		red, green, blue, alpha := int32(b[i][0]), int32(b[i][1]), int32(b[i][2]), int32(b[i][3])
		low = [4]int32{min(low[0], red), min(low[1], green), min(low[2], blue), min(low[3], alpha)}
		high = [4]int32{max(high[0], red), max(high[1], green), max(high[2], blue), max(high[3], alpha)}
	}
	return int(max(high[0]-low[0], high[1]-low[1], high[2]-low[2], high[3]-low[3]))
}

// neighbours are the pairs of a block's texels that lie side by side, or one above the other.
var neighbours = [...][2]uint8{
	{0, 1}, {1, 2}, {2, 3}, {4, 5}, {5, 6}, {6, 7}, {8, 9}, {9, 10}, {10, 11}, {12, 13}, {13, 14}, {14, 15},
	{0, 4}, {4, 8}, {8, 12}, {1, 5}, {5, 9}, {9, 13}, {2, 6}, {6, 10}, {10, 14}, {3, 7}, {7, 11}, {11, 15},
}

// gap and greater take no branch. The built-in max gets one wherever its result indexes a table, and on texels the
// processor cannot predict that.
func gap(a, b byte) int {
	difference := int32(a) - int32(b)
	sign := difference >> 31
	return int(difference ^ sign - sign)
}

func greater(a, b int) int { return a - (a-b)&int(int32(a-b)>>31) }

// grain returns the median step between neighbouring texels. An edge between flat areas has none, however sharp.
func (b *block) grain(alphaIsCoverage bool) int {
	const mostGrain = 16
	var counts [mostGrain + 1]uint8
	for _, pair := range &neighbours {
		p, q := &b[pair[0]%blockTexels], &b[pair[1]%blockTexels]
		step := greater(greater(gap(p[0], q[0]), gap(p[1], q[1])), gap(p[2], q[2]))
		switch {
		case p[3]&q[3] == math.MaxUint8:
		case alphaIsCoverage:
			step = step * int(min(p[3], q[3])) / math.MaxUint8
		default:
			step = greater(step, gap(p[3], q[3]))
		}
		counts[step+mostGrain-greater(step, mostGrain)]++
	}
	const halfOfThePairs = uint8(len(neighbours) / 2)
	grain := 0
	for seen := counts[0]; seen < halfOfThePairs; seen += counts[grain] {
		grain++
	}
	return grain
}

// hueError sums the squared errors of red and of blue, each taken against green.
func (b *block) hueError(got *block, alphaIsCoverage bool) (sum int) {
	for i, texel := range b {
		green := int(texel[1]) - int(got[i][1])
		red, blue := int(texel[0])-int(got[i][0])-green, int(texel[2])-int(got[i][2])-green
		weight := math.MaxUint8
		if alphaIsCoverage {
			weight = int(texel[3])
		}
		sum += (red*red + blue*blue) * weight / math.MaxUint8 * weight / math.MaxUint8
	}
	return sum
}

// inOneHue returns the block with each texel's own brightness, and the mean hue of those that are seen.
func (b *block) inOneHue(alphaIsCoverage bool) block {
	var sums [3]int
	total := 0
	for _, texel := range b {
		weight := 1
		if alphaIsCoverage {
			weight += int(texel[3])
		}
		for channel := range sums {
			sums[channel] += weight * int(texel[channel])
		}
		total += weight
	}
	mean := [3]int{sums[0] / total, sums[1] / total, sums[2] / total}
	ideal := *b
	for i, texel := range b {
		brighter := (int(texel[0]) + int(texel[1]) + int(texel[2]) - mean[0] - mean[1] - mean[2]) / 3
		for channel, value := range mean {
			ideal[i][channel] = byte(min(max(value+brighter, 0), 255))
		}
	}
	return ideal
}
