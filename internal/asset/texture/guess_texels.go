package texture

import "image"

// An appearance is counts over a sample of an image's texels.
type appearance struct {
	sampled, clear, partial int
	// The rest count only texels that are not clear.
	seen, grey int
	// packed texels have more occlusion light than metal, and are either metal or not.
	packed int
	// The rest leave out black too, which fills the gaps of a baked normal map.
	lit, unit, upward, blueless int
	sumX, sumY, sumSquares      int64
}

func survey(picture *image.NRGBA) appearance {
	var look appearance
	for x, y := range spread(picture.Rect.Size(), sampledTexels) {
		look.add([4]byte(picture.Pix[picture.PixOffset(x, y):]))
	}
	return look
}

func (a *appearance) add(texel [4]byte) {
	red, green, blue, alpha := int(texel[0]), int(texel[1]), int(texel[2]), texel[3]
	a.sampled++
	if alpha == 0 {
		a.clear++
		return
	}
	a.seen++
	a.partial += count(alpha < 255)
	a.grey += count(max(red, green, blue)-min(red, green, blue) <= 4)
	a.packed += count(red > 160 && (blue < 16 || blue > 240))
	if max(red, green, blue) < 8 {
		return
	}
	// As a vector, each component runs from -255 to 255.
	x, y, z := 2*red-255, 2*green-255, 2*blue-255
	squared := x*x + y*y + z*z
	a.lit++
	a.unit += count(z > 0 && squared > 215*215 && squared < 285*285)
	a.upward += count(z > 0 && blue >= max(red, green)-64)
	a.blueless += count(blue < 8 && x*x+y*y < 265*265)
	a.sumX += int64(x)
	a.sumY += int64(y)
	a.sumSquares += int64(x*x + y*y)
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func isMost(part, whole, percent int) bool { return whole > 0 && 100*part >= percent*whole }

func (a appearance) isGrey() bool   { return isMost(a.grey, a.seen, 98) }
func (a appearance) isOpaque() bool { return a.clear == 0 && a.partial == 0 }
func (a appearance) isPacked() bool { return a.isOpaque() && isMost(a.packed, a.seen, 60) }

// hasHoles reports alpha that is mostly clear or opaque, with enough of both.
func (a appearance) hasHoles() bool {
	return isMost(a.clear, a.sampled, 2) && isMost(a.seen-a.partial, a.seen, 50)
}

// leansLessThan reports whether the mean normal is this near to straight up, out of 255.
func (a appearance) leansLessThan(lean int64) bool {
	return max(a.sumX, -a.sumX, a.sumY, -a.sumY) < lean*int64(a.lit)
}

// isNormals needs no name: nearly every texel is a unit vector, and they lean every way alike.
//
// A plain lavender or blue is a unit vector too. So the mean may lean only by a part of how much the texels vary.
func (a appearance) isNormals() bool {
	if !isMost(a.unit, a.lit, 90) || !a.leansLessThan(40) {
		return false
	}
	lean := max(a.sumX, -a.sumX, a.sumY, -a.sumY) / int64(a.lit)
	return lean <= 6 || 4*lean*lean < a.sumSquares/int64(a.lit)
}

// mayBeNormals allows for what tools and painters do to a normal map, such as leaving blue empty or full.
func (a appearance) mayBeNormals() bool {
	pointsUp := isMost(a.upward, a.lit, 85) && !isMost(a.grey, a.seen, 50) && isMost(a.unit, a.lit, 40)
	return pointsUp && a.leansLessThan(56) || isMost(a.blueless, a.lit, 98) && a.leansLessThan(16)
}
