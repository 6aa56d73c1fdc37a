package resample

import (
	"math/big"
	"sort"
	"sync"
)

// white is the light of the byte 255.
const white = 65535

// A curve relates stored bytes to light.
type curve struct {
	toLight [256]float32
	toByte  [white + 1]byte
}

// byteOf returns the byte whose light is nearest.
func (c *curve) byteOf(light float32) byte { return c.toByte[uint16(rounded(light, white))] }

var sRGB = sync.OnceValue(func() *curve {
	c := new(curve)
	for value := range c.toLight {
		c.toLight[value] = float32(sRGBLight(value))
	}
	value := 0
	for light := range c.toByte {
		if value < 255 && float32(2*light) > c.toLight[value]+c.toLight[value+1] {
			value++
		}
		c.toByte[light] = byte(value)
	}
	return c
})

// sRGBLight is the curve of IEC 61966-2-1, rounded to the nearest step of light.
func sRGBLight(value int) int {
	if value <= 10 {
		const divisor = 255 * 1292
		return (value*white*100 + divisor/2) / divisor
	}
	// The light is ((value/255 + 0.055) / 1.055) to the power of 12/5. Since math.Pow differs between processors,
	// both sides are raised to the fifth power and compared as integers.
	product := func(twelfth, fifth int) *big.Int {
		result := power(twelfth, 12)
		return result.Mul(result, power(fifth, 5))
	}
	exact := product(1000*value+55*255, 2*white)
	return sort.Search(white, func(light int) bool { return product(1055*255, 2*light+1).Cmp(exact) > 0 })
}

func power(base, exponent int) *big.Int {
	result := big.NewInt(int64(base))
	return result.Exp(result, big.NewInt(int64(exponent)), nil)
}
