package geometry

import "math"

// A Transform scales, then rotates, then translates.
type Transform struct {
	Translation Vector
	Rotation    [4]float32 // a unit quaternion: x, y, z, w
	Scale       Vector
}

// Identity changes nothing.
var Identity = Transform{Rotation: [4]float32{3: 1}, Scale: Vector{1, 1, 1}}

// Apply transforms a direction.
func (t Transform) Apply(v Vector) Vector {
	v = Vector{float32(v.X * t.Scale.X), float32(v.Y * t.Scale.Y), float32(v.Z * t.Scale.Z)}
	axis := At(t.Rotation[:], 0)
	twice := axis.Cross(v).Scale(2)
	return v.Add(twice.Scale(t.Rotation[3])).Add(axis.Cross(twice))
}

// AppendMatrix appends the 16 numbers of the transform, column by column.
func (t Transform) AppendMatrix(list []float32) []float32 {
	for _, axis := range [3]Vector{{X: 1}, {Y: 1}, {Z: 1}} {
		column := t.Apply(axis)
		list = append(list, column.X, column.Y, column.Z, 0)
	}
	return append(list, t.Translation.X, t.Translation.Y, t.Translation.Z, 1)
}

// Decompose splits a column-major matrix. A mirror becomes a negative X scale.
// exact is false if the matrix has a shear, which is lost.
func Decompose(matrix []float32) (t Transform, exact bool) {
	x, y, z := At(matrix, 0), At(matrix[4:], 0), At(matrix[8:], 0)
	t = Transform{Translation: At(matrix[12:], 0), Scale: Vector{float32(x.Length()), float32(y.Length()), float32(z.Length())}}
	axes := [3]Vector{x.Unit(), y.Unit(), z.Unit()}
	for i := range axes { // an axis that is scaled to nothing follows from the others
		if axes[i] == (Vector{}) {
			axes[i] = axes[(i+1)%3].Cross(axes[(i+2)%3]).Unit()
		}
		if axes[i] == (Vector{}) {
			axes[i] = axes[(i+1)%3].Add(axes[(i+2)%3]).Perpendicular()
		}
	}
	x, y, z = axes[0], axes[1], axes[2]
	volume := x.Cross(y).Dot(z)
	if volume < 0 {
		x, t.Scale.X = x.Scale(-1), -t.Scale.X
	}
	// Each row is the quaternion times one of its components; the largest is the most exact.
	rows := [4][4]float32{
		{1 + x.X - y.Y - z.Z, x.Y + y.X, z.X + x.Z, y.Z - z.Y},
		{x.Y + y.X, 1 - x.X + y.Y - z.Z, y.Z + z.Y, z.X - x.Z},
		{z.X + x.Z, y.Z + z.Y, 1 - x.X - y.Y + z.Z, x.Y - y.X},
		{y.Z - z.Y, z.X - x.Z, x.Y - y.X, 1 + x.X + y.Y + z.Z},
	}
	best := 3
	for i := range 3 {
		if rows[i][i] > rows[best][best] {
			best = i
		}
	}
	t.Rotation = rows[best]
	Normalize(t.Rotation[:])
	return t, math.Abs(float64(volume)) > 0.9999
}
