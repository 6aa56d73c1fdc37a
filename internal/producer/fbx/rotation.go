package fbx

import "math"

// sinCos takes degrees. Unlike geometry.SinCos it is exact for quarter turns, which keeps the axes of most models
// clean, and quick enough to run three times for each key of a clip.
func sinCos(degrees float64) (sin, cos float64) {
	if math.Abs(degrees) > 360 {
		degrees = math.Mod(degrees, 360)
	}
	quarters := math.Floor(degrees/90 + 0.5)
	x := times(degrees-times(quarters, 90), math.Pi/180)
	square := times(x, x)
	// These are the two series, from the inside out. The first term that they lack is below 10⁻¹⁴.
	sin, cos = 1, 1
	for _, factors := range seriesFactors {
		cos = 1 - times(times(square, factors.cos), cos)
		sin = 1 - times(times(square, factors.sin), sin)
	}
	sin = times(sin, x)
	switch int(quarters) & 3 {
	case 1:
		return cos, -sin
	case 2:
		return -sin, -cos
	case 3:
		return -cos, sin
	}
	return sin, cos
}

var seriesFactors = []struct{ cos, sin float64 }{
	{cos: 1.0 / (13 * 14), sin: 1.0 / (14 * 15)},
	{cos: 1.0 / (11 * 12), sin: 1.0 / (12 * 13)},
	{cos: 1.0 / (9 * 10), sin: 1.0 / (10 * 11)},
	{cos: 1.0 / (7 * 8), sin: 1.0 / (8 * 9)},
	{cos: 1.0 / (5 * 6), sin: 1.0 / (6 * 7)},
	{cos: 1.0 / (3 * 4), sin: 1.0 / (4 * 5)},
	{cos: 1.0 / (1 * 2), sin: 1.0 / (2 * 3)},
}

// degreesOf stands for math.Atan2. It turns the point towards the X axis by ever smaller angles.
func degreesOf(y, x float64) (degrees float64) {
	const halvings = 40
	step, sin, cos := 90.0, 1.0, 0.0
	for range halvings {
		side := math.Copysign(1, y)
		x, y = times(x, cos)+times(y, side*sin), times(y, cos)-times(x, side*sin)
		degrees += times(side, step)
		cos = math.Sqrt(times(1+cos, 0.5))
		sin /= 2 * cos
		step = times(step, 0.5)
	}
	return degrees
}

// A rotation is a unit quaternion. It has no array in it, so that it can stay in registers.
type rotation struct{ x, y, z, w float64 }

var unturned = rotation{w: 1}

// An order lists the axes as Euler angles turn about them, one after another.
type order [3]int

var xyz = order{0, 1, 2}

// orders are numbered as the property RotationOrder numbers them.
var orders = []order{xyz, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}

func (o *order) rotation(degrees vector) rotation {
	total := unturned
	for _, axis := range o {
		if degrees[axis] == 0 {
			continue
		}
		sin, cos := sinCos(times(degrees[axis], 0.5))
		var along vector
		along[axis] = sin
		total = rotation{x: along[0], y: along[1], z: along[2], w: cos}.after(total)
	}
	return total
}

// angles is the reverse of xyz.rotation.
func (a rotation) angles() vector {
	x, y, z := a.turn(vector{0: 1}), a.turn(vector{1: 1}), a.turn(vector{2: 1})
	level := math.Sqrt(times(x[0], x[0]) + times(x[1], x[1]))
	if level < 1e-7 {
		// The first and the last turn are about one line, so the first does for both.
		return vector{degreesOf(-z[1], y[1]), degreesOf(-x[2], level), 0}
	}
	return vector{degreesOf(y[2], z[2]), degreesOf(-x[2], level), degreesOf(x[1], x[0])}
}

// after returns the rotation that is b and then a.
func (a rotation) after(b rotation) rotation {
	return rotation{
		x: times(a.w, b.x) + times(a.x, b.w) + times(a.y, b.z) - times(a.z, b.y),
		y: times(a.w, b.y) + times(a.y, b.w) + times(a.z, b.x) - times(a.x, b.z),
		z: times(a.w, b.z) + times(a.z, b.w) + times(a.x, b.y) - times(a.y, b.x),
		w: times(a.w, b.w) - times(a.x, b.x) - times(a.y, b.y) - times(a.z, b.z),
	}
}

func (a rotation) inverse() rotation { return rotation{x: -a.x, y: -a.y, z: -a.z, w: a.w} }

func (a rotation) turn(v vector) vector {
	axis := vector{a.x, a.y, a.z}
	twice := axis.cross(v).scaled(2)
	return v.plus(twice.scaled(a.w)).plus(axis.cross(twice))
}

func (a rotation) dot(b rotation) float64 {
	return times(a.x, b.x) + times(a.y, b.y) + times(a.z, b.z) + times(a.w, b.w)
}

// nearest returns the one of a rotation's two quaternions that lies nearer to another.
func (a rotation) nearest(to rotation) rotation {
	if a.dot(to) < 0 {
		return rotation{x: -a.x, y: -a.y, z: -a.z, w: -a.w}
	}
	return a
}

func (a rotation) narrowed() [4]float32 {
	return [4]float32{narrow(a.x), narrow(a.y), narrow(a.z), narrow(a.w)}
}

func halfwayRotation(a, b rotation) rotation {
	b = b.nearest(a)
	sum := rotation{x: a.x + b.x, y: a.y + b.y, z: a.z + b.z, w: a.w + b.w}
	length := math.Sqrt(sum.dot(sum))
	return rotation{x: sum.x / length, y: sum.y / length, z: sum.z / length, w: sum.w / length}
}
