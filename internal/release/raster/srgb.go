package raster

import "math"

// linearOf and fractionOf give the value of each byte, in sRGB and as a plain number.
var linearOf, fractionOf = func() (linear, fraction [256]float32) {
	for value := range 256 {
		fraction[value] = float32(value) / 255
		linear[value] = DecodeSRGB(fraction[value])
	}
	return linear, fraction
}()

// lightSteps is enough for every byte of sRGB to survive the way there and back.
const lightSteps = 8191

var byteOfLight = func() (bytes [lightSteps + 1]byte) {
	step := 0
	for value := range 256 {
		for end := DecodeSRGB((float32(value)+0.5)/255) * lightSteps; step <= lightSteps && float32(step) <= end; step++ {
			bytes[step] = byte(value)
		}
	}
	return bytes
}()

// DecodeSRGB returns the light of an sRGB value.
func DecodeSRGB(value float32) float32 {
	if value <= 0.04045 {
		return value / 12.92
	}
	return float32(math.Pow((float64(value)+0.055)/1.055, 2.4))
}

// EncodeSRGB returns the byte for some light. What is not a number is black.
func EncodeSRGB(light float32) byte {
	if light > 0 {
		return byteOfLight[int(min(light, 1)*lightSteps+0.5)]
	}
	return 0
}
