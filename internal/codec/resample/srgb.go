package resample

// LightOf returns the linear light of an sRGB byte, from 0 to 1. It is the same on every processor.
func LightOf(value byte) float32 { return sRGB().toLight[value] / white }

// ByteOf returns the sRGB byte that is nearest to a linear light from 0 to 1.
func ByteOf(light float32) byte { return sRGB().byteOf(float32(light * white)) }
