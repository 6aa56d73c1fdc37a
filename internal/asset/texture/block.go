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
	widest := 0
	for channel := range 4 {
		low, high := b[0][channel], b[0][channel]
		for i := range b {
			low = min(low, b[i][channel])
			high = max(high, b[i][channel])
		}
		widest = max(widest, int(high-low))
	}
	return widest
}

// grain returns the median step between neighbouring texels. An edge between flat areas has none, however sharp.
func (b *block) grain(alphaIsCoverage bool) int {
	const mostGrain = 16
	var counts [mostGrain + 1]int
	count := func(p, q *[4]byte) {
		step := max(abs(int(p[0])-int(q[0])), abs(int(p[1])-int(q[1])), abs(int(p[2])-int(q[2])))
		if alphaIsCoverage {
			step = step * int(min(p[3], q[3])) / math.MaxUint8
		} else {
			step = max(step, abs(int(p[3])-int(q[3])))
		}
		counts[min(step, mostGrain)]++
	}
	for along := range blockSide {
		for across := range blockSide - 1 {
			count(&b[blockSide*along+across], &b[blockSide*along+across+1])
			count(&b[blockSide*across+along], &b[blockSide*(across+1)+along])
		}
	}
	const halfOfThePairs = blockSide * (blockSide - 1)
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
