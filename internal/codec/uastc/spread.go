package uastc

import "math/bits"

// A spread says how some texels vary.
type spread struct {
	count int64
	sum   texel
	// covariance is multiplied by the square of count.
	covariance [4][4]int64
}

func (s *spread) measure(texels []texel) {
	// Sixteen products of bytes fit in 21 bits, so a word sums three of them.
	var sum texel
	var byRed, byGreen, byAlpha, squares uint64
	for _, t := range texels {
		r, g, b := uint64(uint8(t)), uint64(uint8(t>>16)), uint64(uint8(t>>32))
		a := uint64(t >> 48)
		colours := r | g<<21 | b<<42
		sum += t
		byRed += r * colours
		byGreen += g * colours
		byAlpha += a * colours
		squares += b*b + a*a<<21
	}
	s.count = int64(len(texels))
	s.sum = sum
	set := func(i, j int, products uint64) {
		value := s.count*int64(products&(1<<21-1)) - int64(sum.channel(i)*sum.channel(j))
		s.covariance[i][j], s.covariance[j][i] = value, value
	}
	set(0, 0, byRed)
	set(0, 1, byRed>>21)
	set(0, 2, byRed>>42)
	set(1, 1, byGreen>>21)
	set(1, 2, byGreen>>42)
	set(2, 2, squares)
	set(0, alpha, byAlpha)
	set(1, alpha, byAlpha>>21)
	set(2, alpha, byAlpha>>42)
	set(alpha, alpha, squares>>21)
}

// total returns the summed squares of the texels' distances from their mean.
func (s *spread) total() int64 {
	c := &s.covariance
	return (c[0][0] + c[1][1] + c[2][2] + c[3][3]) / s.count
}

// without returns the spread of the other channels.
func (s spread) without(c int) spread {
	for i := range 4 {
		s.covariance[c][i], s.covariance[i][c] = 0, 0
	}
	return s
}

// An axis is the line that texels lie closest to.
type axis struct {
	direction
	// along and off are the summed squares of their distances from their mean, on the line and away from it.
	along, off int64
}

// axis finds the principal axis by power iteration, from the channel that varies most.
func (s *spread) axis() axis {
	c := &s.covariance
	widest := 0
	for i := 1; i < 4; i++ {
		if c[i][i] > c[widest][widest] {
			widest = i
		}
	}
	if c[widest][widest] == 0 {
		return axis{}
	}
	var rough, fine [4]int64
	s.multiply(&rough, &c[widest])
	shorten(&rough)
	s.multiply(&fine, &rough)
	along := dot(&rough, &fine) / (dot(&rough, &rough) * s.count)
	shorten(&fine)
	return axis{direction: directionOf(&fine), along: along, off: s.total() - along}
}

// multiply multiplies a vector by the covariance, which turns it towards the principal axis.
func (s *spread) multiply(product, v *[4]int64) {
	c := &s.covariance
	product[0], product[1], product[2], product[3] = dot(&c[0], v), dot(&c[1], v), dot(&c[2], v), dot(&c[3], v)
}

func dot(a, b *[4]int64) int64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] + a[3]*b[3] }

// shorten scales a vector down to 12 bits.
func shorten(v *[4]int64) {
	magnitude := (v[0] ^ v[0]>>63) | (v[1] ^ v[1]>>63) | (v[2] ^ v[2]>>63) | (v[3] ^ v[3]>>63)
	shift := uint(bits.Len64(uint64(magnitude>>12))) & 63
	v[0], v[1], v[2], v[3] = v[0]>>shift, v[1]>>shift, v[2]>>shift, v[3]>>shift
}
