package fbx

// This file is arithmetic in float64, in which FBX states its transforms. Every product goes through times, so that
// the results are the same on all processors.

import (
	"math"

	"github.com/packcook/packcook/internal/codec/geometry"
)

// times is a product that no processor may fuse with a sum.
func times(a, b float64) float64 { return float64(a * b) }

// isFinite reports whether float32 can hold a number.
func isFinite(number float64) bool { return math.Abs(number) <= math.MaxFloat32 }

func mix(a, b, share float64) float64 { return a + times(b-a, share) }

// sinCos takes degrees, and is exact for quarter turns, so that the axes of most models stay clean.
func sinCos(degrees float64) (sin, cos float64) {
	switch degrees = math.Mod(degrees, 360); degrees {
	case 0:
		return 0, 1
	case 90, -270:
		return 1, 0
	case 180, -180:
		return 0, -1
	case 270, -90:
		return -1, 0
	}
	return geometry.SinCos(times(degrees, math.Pi/180))
}

type vector [3]float64

var ones = vector{1, 1, 1}

func (a vector) plus(b vector) vector  { return vector{a[0] + b[0], a[1] + b[1], a[2] + b[2]} }
func (a vector) minus(b vector) vector { return vector{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }

// by multiplies each component by its counterpart.
func (a vector) by(b vector) vector {
	return vector{times(a[0], b[0]), times(a[1], b[1]), times(a[2], b[2])}
}

func (a vector) scaled(factor float64) vector { return a.by(vector{factor, factor, factor}) }

func (a vector) dot(b vector) float64 {
	return times(a[0], b[0]) + times(a[1], b[1]) + times(a[2], b[2])
}

func (a vector) cross(b vector) vector {
	return vector{
		times(a[1], b[2]) - times(a[2], b[1]),
		times(a[2], b[0]) - times(a[0], b[2]),
		times(a[0], b[1]) - times(a[1], b[0]),
	}
}

func (a vector) narrowed() [3]float32 { return [3]float32{float32(a[0]), float32(a[1]), float32(a[2])} }

// A rotation is a unit quaternion.
type rotation struct {
	axis vector
	w    float64
}

var unturned = rotation{w: 1}

// An order lists the axes as Euler angles turn about them, one after another.
type order [3]int

var xyz = order{0, 1, 2}

// orders are numbered as the property RotationOrder numbers them.
var orders = []order{xyz, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}

func (o order) rotation(degrees vector) rotation {
	total := unturned
	for _, axis := range o {
		if degrees[axis] != 0 {
			var turn rotation
			turn.axis[axis], turn.w = sinCos(times(degrees[axis], 0.5))
			total = turn.after(total)
		}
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

// after returns the rotation that is b and then a.
func (a rotation) after(b rotation) rotation {
	return rotation{
		axis: b.axis.scaled(a.w).plus(a.axis.scaled(b.w)).plus(a.axis.cross(b.axis)),
		w:    times(a.w, b.w) - a.axis.dot(b.axis),
	}
}

func (a rotation) inverse() rotation { return rotation{axis: a.axis.scaled(-1), w: a.w} }

func (a rotation) turn(v vector) vector {
	twice := a.axis.cross(v).scaled(2)
	return v.plus(twice.scaled(a.w)).plus(a.axis.cross(twice))
}

// nearest returns the one of a rotation's two quaternions that lies nearer to another.
func (a rotation) nearest(to rotation) rotation {
	if a.axis.dot(to.axis)+times(a.w, to.w) < 0 {
		return rotation{axis: a.axis.scaled(-1), w: -a.w}
	}
	return a
}

func halfwayRotation(a, b rotation) rotation {
	b = b.nearest(a)
	sum := rotation{axis: a.axis.plus(b.axis), w: a.w + b.w}
	length := math.Sqrt(sum.axis.dot(sum.axis) + times(sum.w, sum.w))
	return rotation{axis: sum.axis.scaled(1 / length), w: sum.w / length}
}

// halfwayScale is the geometric mean, with the signs of b.
func halfwayScale(a, b vector) vector {
	for axis := range a {
		a[axis] = math.Copysign(math.Sqrt(math.Abs(a[axis]*b[axis])), b[axis])
	}
	return a
}

// between goes a share of the way from a to b, by halving it again and again. That needs only square roots, whereas
// angles and powers differ between processors.
func between[T any](a, b T, share float64, halfway func(a, b T) T) T {
	const halvings = 24
	for step := 0; step < halvings && share > 0 && share < 1; step++ {
		share += share
		if share < 1 {
			b = halfway(a, b)
		} else {
			a = halfway(a, b)
			share--
		}
	}
	if share >= 1 {
		return b
	}
	return a
}

// A matrix is the images of the three axes, and of the origin.
type matrix struct {
	axes   [3]vector
	origin vector
}

var unmoved = matrix{axes: [3]vector{{0: 1}, {1: 1}, {2: 1}}}

func compose(translation vector, turn rotation, scale vector) matrix {
	composed := matrix{origin: translation}
	for i, axis := range unmoved.axes {
		composed.axes[i] = turn.turn(axis.scaled(scale[i]))
	}
	return composed
}

func (m *matrix) direction(v vector) vector {
	return m.axes[0].scaled(v[0]).plus(m.axes[1].scaled(v[1])).plus(m.axes[2].scaled(v[2]))
}

// after returns the matrix that is first and then m.
func (m matrix) after(first matrix) matrix {
	product := matrix{origin: m.direction(first.origin).plus(m.origin)}
	for i, axis := range first.axes {
		product.axes[i] = m.direction(axis)
	}
	return product
}

func (m *matrix) mirrors() bool { return m.axes[0].cross(m.axes[1]).dot(m.axes[2]) < 0 }

// forNormals returns the matrix that keeps normals at right angles to a surface, and on its side. Their lengths change.
func (m *matrix) forNormals() matrix {
	var normals matrix
	for i := range normals.axes {
		normals.axes[i] = m.axes[(i+1)%3].cross(m.axes[(i+2)%3])
		if m.mirrors() {
			normals.axes[i] = normals.axes[i].scaled(-1)
		}
	}
	return normals
}

// move transforms a flat list of points in place. With unit it gives each result length 1, unless that has none.
func (m *matrix) move(list []float32, unit bool) {
	for ; len(list) >= 3; list = list[3:] {
		moved := m.direction(vector{float64(list[0]), float64(list[1]), float64(list[2])}).plus(m.origin)
		if square := moved.dot(moved); unit && square > 0 {
			moved = moved.scaled(1 / math.Sqrt(square))
		}
		list[0], list[1], list[2] = float32(moved[0]), float32(moved[1]), float32(moved[2])
	}
}

// appendTo appends the 16 numbers of the matrix, column by column.
func (m *matrix) appendTo(list []float32) []float32 {
	for _, axis := range m.axes {
		list = append(list, float32(axis[0]), float32(axis[1]), float32(axis[2]), 0)
	}
	return append(list, float32(m.origin[0]), float32(m.origin[1]), float32(m.origin[2]), 1)
}
