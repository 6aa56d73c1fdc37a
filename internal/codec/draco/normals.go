package draco

// A normal is stored as a point on an octahedron that is unfolded into a square. The half where X is positive is the
// diamond in the middle, and the other half is folded out into the corners.

import (
	"math"
	"math/bits"
)

// A spot is a point of the square, counted from its centre.
type spot struct{ s, t int32 }

// An octahedron is the distance from the square's centre to its sides.
type octahedron int32

func abs[T int32 | int64](value T) T { return max(value, -value) }

func (p *predictor) restoreNormals() {
	precision := bits.Len32(p.in.word(4))
	p.in.word(4) // The centre follows from the precision.
	need(2 <= precision && precision <= 30, "normals")
	o := octahedron(1<<(precision-1) - 1)
	switch {
	case p.method == predictPrevious || p.order == nil:
		for number := range p.count() {
			before := p.before(number)
			o.correct(p.entry(number), spot{s: before[0] - int32(o), t: before[1] - int32(o)})
		}
	case p.method == predictFromFaces:
		isFlipped := p.in.flags()
		for number, sum := range p.sumFaceNormals() {
			o.correct(p.entry(int32(number)), o.spotOf(sum, isFlipped.next()))
		}
	default:
		p.refuseMethod()
	}
}

// sumFaceNormals returns, for each entry, the sum of the normals of the faces around it, weighted by their areas.
func (p *predictor) sumFaceNormals() []vector {
	p.needPositions()
	p.in.spend(6*int(p.count()) + len(p.order.entryAt))
	sums := make([]vector, p.count())
	for c := corner(0); int(c) < len(p.order.entryAt); c += 3 {
		origin := p.positionAt(c)
		a, b := p.positionAt(c+1).minus(origin), p.positionAt(c+2).minus(origin)
		normal := vector{x: a.y*b.z - a.z*b.y, y: a.z*b.x - a.x*b.z, z: a.x*b.y - a.y*b.x}
		for _, entry := range p.order.entryAt[c : c+3] {
			sums[entry] = sums[entry].plus(normal)
		}
	}
	return sums
}

func (a vector) taxicabLength() int64 { return abs(a.x) + abs(a.y) + abs(a.z) }

// spotOf returns where a direction, or its reverse, meets the octahedron.
func (o octahedron) spotOf(direction vector, isFlipped bool) spot {
	const longest = 1 << 29
	if length := direction.taxicabLength(); length > longest {
		direction = direction.scaled(1, length/longest)
	}
	half := int32(o)
	x, y, z := half, int32(0), int32(0)
	if length := direction.taxicabLength(); length != 0 {
		x, y = int32(direction.x*int64(half)/length), int32(direction.y*int64(half)/length)
		z = half - abs(x) - abs(y)
		if direction.z < 0 {
			z = -z
		}
	}
	if isFlipped {
		x, y, z = -x, -y, -z
	}
	if x >= 0 {
		return o.canonical(spot{s: y, t: z})
	}
	folded := spot{s: half - abs(z), t: half - abs(y)}
	if y < 0 {
		folded.s = -folded.s
	}
	if z < 0 {
		folded.t = -folded.t
	}
	return o.canonical(folded)
}

// canonical picks one of the spots on the square's sides that stand for the same direction.
func (o octahedron) canonical(at spot) spot {
	half := int32(o)
	switch {
	case abs(at.s) == half && abs(at.t) == half:
		return spot{s: half, t: half}
	case at.s == -half && at.t > 0, at.s == half && at.t < 0:
		return spot{s: at.s, t: -at.t}
	case at.t == half && at.s < 0, at.t == -half && at.s > 0:
		return spot{s: -at.s, t: at.t}
	}
	return at
}

// correct replaces a correction with its entry. It applies with the guess moved into the diamond's lower left quarter.
func (o octahedron) correct(entry []int32, guess spot) {
	half := int32(o)
	isOutside := abs(guess.s)+abs(guess.t) > half
	if isOutside {
		guess = o.insideOut(guess)
	}
	turns := guess.turnsToLowerLeft()
	guess = guess.turned(turns)
	found := spot{s: o.wrap(guess.s + entry[0]), t: o.wrap(guess.t + entry[1])}.turned(-turns)
	if isOutside {
		found = o.insideOut(found)
	}
	entry[0], entry[1] = found.s+half, found.t+half
}

func (o octahedron) wrap(value int32) int32 {
	half := int32(o)
	switch {
	case value > half:
		return value - (2*half + 1)
	case value < -half:
		return value + (2*half + 1)
	}
	return value
}

// insideOut mirrors a spot in the nearest side of the diamond.
func (o octahedron) insideOut(at spot) spot {
	half := int32(o)
	switch {
	case at.s >= 0 && at.t >= 0:
		return spot{s: half - at.t, t: half - at.s}
	case at.s <= 0 && at.t <= 0:
		return spot{s: -half - at.t, t: -half - at.s}
	case at.s > 0:
		return spot{s: at.t + half, t: at.s - half}
	default:
		return spot{s: at.t - half, t: at.s + half}
	}
}

func (at spot) turnsToLowerLeft() int {
	switch {
	case at.s >= 0 && at.t < 0:
		return 1
	case at.s > 0:
		return 2
	case at.t > 0:
		return 3
	}
	return 0
}

// turned turns a spot clockwise by some quarters.
func (at spot) turned(quarters int) spot {
	switch quarters & 3 {
	case 1:
		return spot{s: at.t, t: -at.s}
	case 2:
		return spot{s: -at.s, t: -at.t}
	case 3:
		return spot{s: -at.t, t: at.s}
	}
	return at
}

// unfoldNormals makes a unit vector of each pair of integers.
func unfoldNormals(normals []float32, spots []int32, precision int) {
	step := 2 / float32(int32(1)<<precision-2)
	magnitude := func(value float32) float32 { return math.Float32frombits(math.Float32bits(value) &^ (1 << 31)) }
	for i := range len(spots) / 2 {
		y := float32(float32(spots[2*i])*step) - 1
		z := float32(float32(spots[2*i+1])*step) - 1
		x := 1 - magnitude(y) - magnitude(z)
		if x < 0 {
			y = towardsZero(y, -x)
			z = towardsZero(z, -x)
		}
		square := float32(x*x) + float32(y*y) + float32(z*z)
		scale := 1 / float32(math.Sqrt(float64(square)))
		*(*[3]float32)(normals[3*i:]) = [3]float32{x * scale, y * scale, z * scale}
	}
}

func towardsZero(value, distance float32) float32 {
	if value < 0 {
		return value + distance
	}
	return value - distance
}
