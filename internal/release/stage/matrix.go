package stage

import "github.com/packcook/packcook/internal/codec/geometry"

// A matrix is an affine transform, column by column, as the engine stores one.
type matrix [16]float32

var identity = matrix{0: 1, 5: 1, 10: 1, 15: 1}

// times returns the transform that applies inner first.
func (m *matrix) times(inner *matrix) (product matrix) {
	for column := range 4 {
		for k := range 4 {
			addScaled(product[4*column:][:4], m[4*k:][:4], inner[4*column+k])
		}
	}
	return product
}

// turn transforms the direction that a list starts with.
func (m *matrix) turn(list []float32) {
	x, y, z := list[0], list[1], list[2]
	list[0] = m[0]*x + m[4]*y + m[8]*z
	list[1] = m[1]*x + m[5]*y + m[9]*z
	list[2] = m[2]*x + m[6]*y + m[10]*z
}

// movePoint transforms the point that a list starts with.
func (m *matrix) movePoint(list []float32) {
	m.turn(list)
	list[0] += m[12]
	list[1] += m[13]
	list[2] += m[14]
}

func (m *matrix) axis(column int) geometry.Vector { return geometry.At(m[4*column:], 0) }

func (m *matrix) mirrors() bool { return m.axis(0).Cross(m.axis(1)).Dot(m.axis(2)) < 0 }

// forNormals returns the transform that keeps normals at right angles to their surface, though not at their length.
func (m *matrix) forNormals() (cofactors matrix) {
	for column := range 3 {
		axis := m.axis((column + 1) % 3).Cross(m.axis((column + 2) % 3))
		if m.mirrors() {
			axis = axis.Scale(-1)
		}
		copy(cofactors[4*column:], axis.Slice())
	}
	return cofactors
}
