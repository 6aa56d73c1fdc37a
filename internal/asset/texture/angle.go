package texture

import "math"

// angleUnit is how many of the steps in which angles are summed make a degree.
const angleUnit = 1000

// A direction is a normal whose components run from -255 to 255.
type direction struct{ x, y, z float32 }

// directionsOf returns a texel's normal as it is stored, and as a shader has it that derives z from x and y.
func directionsOf(texel *[4]byte) (stored, derived direction) {
	x, y := 2*int32(texel[0])-255, 2*int32(texel[1])-255
	stored = direction{x: float32(x), y: float32(y), z: float32(2*int32(texel[2]) - 255)}
	derived = stored
	derived.z = root(float32(max(255*255-x*x-y*y, 0)))
	return stored, derived
}

// root is exact on every processor, as IEEE 754 demands.
func root(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func (d direction) dot(e direction) float32 {
	return float32(d.x*e.x) + float32(d.y*e.y) + float32(d.z*e.z)
}

// angleTo returns the angle between two normals, in radians. It errs on the high side.
func (d direction) angleTo(e direction) float32 {
	cosine := d.dot(e) / root(float32(d.dot(d)*e.dot(e)))
	squaredChord := 2 * (1 - cosine)
	if squaredChord <= 0 {
		return 0
	}
	// The arc is longer than its chord by a factor that grows to half of pi.
	return float32(root(squaredChord) * (1 + squaredChord/7))
}

// anglesTo sums the angles by which the normals of a block have turned, in both readings.
func (b *block) anglesTo(got *block) (stored, derived int64) {
	var storedSum, derivedSum float32
	for i := range b {
		if b[i] == got[i] {
			continue
		}
		wantStored, wantDerived := directionsOf(&b[i])
		gotStored, gotDerived := directionsOf(&got[i])
		storedSum += wantStored.angleTo(gotStored)
		derivedSum += wantDerived.angleTo(gotDerived)
	}
	const perRadian = angleUnit * 180 / math.Pi
	return int64(storedSum * perRadian), int64(derivedSum * perRadian)
}
