package fbx

// This file and rotation.go are arithmetic in float64, in which FBX states its transforms. Every product goes through
// times, so that the results are the same on all processors.

import "math"

// times is a product that no processor may fuse with a sum.
func times(a, b float64) float64 { return float64(a * b) }

// isFinite reports whether float32 can hold a number.
func isFinite(number float64) bool { return math.Abs(number) <= math.MaxFloat32 }

// narrow returns a number as it ships. Adding 0 turns −0 into 0, so that equal numbers have equal bits.
func narrow(number float64) float32 { return float32(number) + 0 }

func mix(a, b, share float64) float64 { return a + times(b-a, share) }

type vector [3]float64

var ones = vector{1, 1, 1}

func (a vector) plus(b vector) vector  { return vector{a[0] + b[0], a[1] + b[1], a[2] + b[2]} }
func (a vector) minus(b vector) vector { return vector{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }

// by multiplies each component by its counterpart.
func (a vector) by(b vector) vector {
	return vector{times(a[0], b[0]), times(a[1], b[1]), times(a[2], b[2])}
}

func (a vector) scaled(factor float64) vector {
	return vector{times(a[0], factor), times(a[1], factor), times(a[2], factor)}
}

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

func (a vector) narrowed() [3]float32 { return [3]float32{narrow(a[0]), narrow(a[1]), narrow(a[2])} }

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
	x, y, z := &m.axes[0], &m.axes[1], &m.axes[2]
	return vector{
		times(x[0], v[0]) + times(y[0], v[1]) + times(z[0], v[2]),
		times(x[1], v[0]) + times(y[1], v[1]) + times(z[1], v[2]),
		times(x[2], v[0]) + times(y[2], v[1]) + times(z[2], v[2]),
	}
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
		list[0], list[1], list[2] = narrow(moved[0]), narrow(moved[1]), narrow(moved[2])
	}
}

// appendTo appends the 16 numbers of the matrix, column by column.
func (m *matrix) appendTo(list []float32) []float32 {
	for _, axis := range m.axes {
		list = append(list, narrow(axis[0]), narrow(axis[1]), narrow(axis[2]), 0)
	}
	return append(list, narrow(m.origin[0]), narrow(m.origin[1]), narrow(m.origin[2]), 1)
}
