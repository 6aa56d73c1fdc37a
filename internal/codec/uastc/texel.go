package uastc

import "math/bits"

// A texel holds red, green, blue and alpha in four 16-bit lanes, so that one operation on the word serves several
// channels.
type texel uint64

const (
	// alpha is the number of that channel.
	alpha = 3

	ones      texel = 0x0001_0001_0001_0001
	rgba      texel = 0xff * ones
	rgb       texel = rgba >> 16
	evenLanes texel = 0x0000_ffff_0000_ffff
)

// texelOf spreads the four bytes of a colour, red lowest, into their lanes.
func texelOf(colour uint32) texel {
	t := texel(colour)
	t = (t | t<<16) & evenLanes
	return (t | t<<8) & rgba
}

func (t texel) colour() uint32 {
	t = (t | t>>8) & evenLanes
	return uint32(t | t>>16)
}

func (t texel) channel(c int) int { return int(uint16(t >> (16 * uint(c) & 63))) }

// only returns a texel that has one channel.
func only(c, value int) texel { return texel(value) << (16 * uint(c) & 63) }

// halves returns red with blue, and green with alpha, in lanes of 32 bits.
func (t texel) halves() (rb, ga uint64) { return uint64(t & evenLanes), uint64(t >> 16 & evenLanes) }

// blend interpolates as ASTC does, with a weight of 0 to 64: it widens to 16 bits, rounds, and keeps the high byte.
func blend(low, high texel, weight uint8) texel {
	sum := low*texel(64-weight) + high*texel(weight)
	return (sum + (sum+32*ones)>>8&rgba) >> 6 & rgba
}

// upperLane returns the signed upper half of a product of halves, undoing any borrow by the lower.
func upperLane(product uint64) int64 { return int64(product+1<<31) >> 32 }

// A direction is a signed vector, its lanes crossed so that a product's upper lane is a dot product.
type direction struct{ br, ag uint64 }

func directionOf(v *[4]int64) direction {
	return direction{br: uint64(v[2] + v[0]<<32), ag: uint64(v[3] + v[1]<<32)}
}

// between returns the direction from one texel to another.
func between(from, to texel) direction {
	fromRB, fromGA := from.halves()
	toRB, toGA := to.halves()
	return direction{br: cross(toRB) - cross(fromRB), ag: cross(toGA) - cross(fromGA)}
}

// cross swaps two lanes of 32 bits.
func cross(halves uint64) uint64 { return bits.RotateLeft64(halves, 32) }

func (d direction) dot(t texel) int64 {
	rb, ga := t.halves()
	return upperLane(rb*d.br + ga*d.ag)
}

// squaredDistance sums the squared differences of two lists of texels.
func squaredDistance(from, to []texel) int64 {
	var sum uint64
	for i, t := range to[:len(from)] {
		fromRB, fromGA := from[i].halves()
		toRB, toGA := t.halves()
		sum += (toRB-fromRB)*(cross(toRB)-cross(fromRB)) + (toGA-fromGA)*(cross(toGA)-cross(fromGA))
	}
	return upperLane(sum)
}
