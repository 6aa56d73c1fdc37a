package uastc

import "math/bits"

// A partition divides a block's texels among subsets. A mask has a bit for each texel, in reading order.
type partition struct {
	subset [16]uint8
	masks  [3]uint16
	// anchors is the mask of each subset's first texel, whose weight is stored without its top bit.
	anchors uint16
}

var whole = partition{masks: [3]uint16{0xffff}, anchors: 1}

// A partitionSet is those of ASTC's partitions that BC7 has too.
type partitionSet struct {
	subsets   int
	indexBits uint
	// seeds are what ASTC knows the partitions by. prepare makes the list from them.
	seeds []uint32
	list  []partition
}

var (
	halves = partitionSet{subsets: 2, indexBits: 5, seeds: []uint32{
		28, 20, 16, 29, 91, 9, 107, 72, 149, 204, 50, 114, 496, 17, 78,
		39, 252, 828, 43, 156, 116, 210, 476, 273, 684, 359, 246, 195, 694, 524,
	}}
	thirds = partitionSet{subsets: 3, indexBits: 4, seeds: []uint32{
		260, 74, 32, 156, 183, 15, 745, 0, 335, 902, 254,
	}}
	// mergedThirds have two subsets in ASTC and three in BC7.
	mergedThirds = partitionSet{subsets: 2, indexBits: 5, seeds: []uint32{
		36, 48, 61, 137, 161, 183, 226, 281, 302, 307, 479, 495, 593, 594, 605, 799, 812, 988, 993,
	}}
)

func (s *partitionSet) prepare() {
	for _, seed := range s.seeds {
		var p partition
		for i := range p.subset {
			p.subset[i] = s.subsetOf(seed, uint32(i%4), uint32(i/4))
			p.masks[p.subset[i]] |= 1 << i
		}
		for _, mask := range p.masks {
			p.anchors |= mask & -mask
		}
		s.list = append(s.list, p)
	}
}

// subsetOf is ASTC's partition function for a small flat block: each subset has a sawtooth, and the highest wins.
func (s *partitionSet) subsetOf(seed, x, y uint32) (winner uint8) {
	random := scramble(seed + 1024*uint32(s.subsets-1))
	shiftX, shiftY := uint32(3+s.subsets), 5-seed>>1&1
	if seed&1 == 1 {
		shiftX, shiftY = shiftY, shiftX
	}
	var highest uint32
	for subset := range s.subsets {
		slopeX, slopeY := random>>(8*subset)&15, random>>(8*subset+4)&15
		phase := random >> (14 - 4*subset)
		height := (slopeX*slopeX>>shiftX*2*x + slopeY*slopeY>>shiftY*2*y + phase) & 63
		if height > highest {
			highest = height
			winner = uint8(subset)
		}
	}
	return winner
}

// scramble is ASTC's hash of a seed.
func scramble(n uint32) uint32 {
	n = (n ^ n>>15) * 0xeede0891
	n = (n ^ n>>5) * 0x10001
	n ^= n >> 7
	n ^= n >> 3
	n ^= n << 6
	return n ^ n>>17
}

// closest returns the partition in two that differs least from a mask or from its complement. The position rides in the
// low byte of each score, so that the search takes no branch and the first of equals wins.
func (s *partitionSet) closest(mask uint16) int {
	best := 0
	for i := range s.list {
		agreement := abs(bits.OnesCount16(s.list[i].masks[0]^mask) - 8)
		best = max(best, agreement<<8|(255-i))
	}
	return 255 - best&255
}
