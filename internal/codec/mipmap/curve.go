package mipmap

import (
	"math/big"
	"sort"
	"sync"
)

const white = 65535

// A curve relates stored bytes to light.
type curve struct {
	toLight [256]uint16
	toByte  [white + 1]uint8
}

var (
	linear = curveOf(func(value int) int { return value * white / 255 })
	sRGB   = curveOf(sRGBLight)
)

func curveOf(light func(value int) int) func() *curve {
	return sync.OnceValue(func() *curve {
		c := new(curve)
		for value := range c.toLight {
			c.toLight[value] = uint16(light(value))
		}
		value := 0
		for light := range c.toByte {
			if value < 255 && 2*light > int(c.toLight[value])+int(c.toLight[value+1]) {
				value++
			}
			c.toByte[light] = uint8(value)
		}
		return c
	})
}

// sRGBLight is the curve of IEC 61966-2-1. Its power of 12/5 is found by
// comparing whole powers, since math.Pow differs between processors.
func sRGBLight(value int) int {
	if value <= 10 {
		return (value*white*100 + 255*1292/2) / (255 * 1292)
	}
	product := func(twelfth, fifth int) *big.Int {
		a, b := big.NewInt(int64(twelfth)), big.NewInt(int64(fifth))
		return a.Mul(a.Exp(a, big.NewInt(12), nil), b.Exp(b, big.NewInt(5), nil))
	}
	exact := product(1000*value+55*255, 2*white)
	return sort.Search(white, func(light int) bool { return product(1055*255, 2*light+1).Cmp(exact) > 0 })
}
