package typeface

import "github.com/packcook/packcook/internal/codec/cursor"

// readFixed reads a number of four bytes, of which two are the fraction.
func readFixed(r *cursor.Reader) float64 { return float64(float64(r.Signed(4)) / (1 << 16)) }

// fractionUnit is the number of steps to 1 in what readFraction reads.
const fractionUnit = 1 << 14

// readFraction reads a number from -2 to 2, in two bytes.
func readFraction(r *cursor.Reader) float64 { return float64(float64(r.Signed(2)) / fractionUnit) }
