package pixels

import "math"

// Half returns the half float that is nearest to a number from 0 to 1.
func Half(number float64) uint16 {
	// A half float is a count of 2^-24. Each time that its exponent rises, it loses the lowest bit of that count.
	count := number * (1 << 24)
	exponent := 0
	for ; count >= 1<<11; exponent++ {
		count /= 2
	}
	return uint16(exponent<<10 + int(math.Round(count)))
}
