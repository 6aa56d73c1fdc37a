package geometry

import "math"

// A Transform scales, then rotates, then translates.
type Transform struct {
	Translation Vector
	// Rotation is a unit quaternion: x, y, z, w.
	Rotation [4]float32
	Scale    Vector
}

// Identity changes nothing.
var Identity = Transform{Rotation: [4]float32{3: 1}, Scale: Vector{X: 1, Y: 1, Z: 1}}

// Apply transforms a direction, so it does not translate.
func (t Transform) Apply(v Vector) Vector {
	scaled := Vector{X: float32(v.X * t.Scale.X), Y: float32(v.Y * t.Scale.Y), Z: float32(v.Z * t.Scale.Z)}
	axis := At(t.Rotation[:], 0)
	twice := axis.Cross(scaled).Scale(2)
	return scaled.Add(twice.Scale(t.Rotation[3])).Add(axis.Cross(twice))
}

// Mirrors reports whether the transform turns a shape inside out. A scale of 0 counts as positive.
func (t Transform) Mirrors() bool { return (t.Scale.X < 0) != (t.Scale.Y < 0) != (t.Scale.Z < 0) }

// AppendMatrix appends the 16 numbers of the transform, column by column.
func (t Transform) AppendMatrix(list []float32) []float32 {
	for _, axis := range [3]Vector{{X: 1}, {Y: 1}, {Z: 1}} {
		column := t.Apply(axis)
		list = append(list, column.X, column.Y, column.Z, 0)
	}
	return append(list, t.Translation.X, t.Translation.Y, t.Translation.Z, 1)
}

// NormalizeRotation gives a quaternion length 1 in place, and returns the length that it had. One that is already as
// good as float32 makes it keeps its bits, and one of length 0 becomes the identity.
func NormalizeRotation(rotation []float32) float64 {
	unit := [4]float32(rotation)
	length := Normalize(unit[:])
	if length == 0 {
		copy(rotation, Identity.Rotation[:])
	} else if math.Abs(length-1) > 1e-5 {
		copy(rotation, unit[:])
	}
	return length
}

// Decompose splits a column-major matrix. A mirror becomes a negative X scale.
// exact is false if the matrix has a shear, which is lost.
func Decompose(matrix []float32) (t Transform, exact bool) {
	columns := [3]Vector{At(matrix, 0), At(matrix[4:], 0), At(matrix[8:], 0)}
	t.Translation = At(matrix[12:], 0)
	t.Scale = Vector{X: float32(columns[0].Length()), Y: float32(columns[1].Length()), Z: float32(columns[2].Length())}
	x, y, z := unitAxes(columns)
	volume := x.Cross(y).Dot(z)
	if volume < 0 {
		x = x.Scale(-1)
		t.Scale.X = -t.Scale.X
	}
	t.Rotation = rotationOf(x, y, z)
	return t, math.Abs(float64(volume)) > 0.9999
}

// unitAxes returns the directions of a matrix's columns. One that is scaled to nothing follows from the others.
func unitAxes(columns [3]Vector) (x, y, z Vector) {
	axes := [3]Vector{columns[0].Unit(), columns[1].Unit(), columns[2].Unit()}
	for i := range axes {
		next, last := axes[(i+1)%3], axes[(i+2)%3]
		if axes[i].IsZero() {
			axes[i] = next.Cross(last).Unit()
		}
		if axes[i].IsZero() {
			axes[i] = next.Add(last).Perpendicular()
		}
	}
	return axes[0], axes[1], axes[2]
}

// rotationOf returns the quaternion that turns the three axes to x, y and z.
func rotationOf(x, y, z Vector) [4]float32 {
	// Each row is the quaternion times one of its own components. The row of the largest is the most exact.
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
	Normalize(rows[best][:])
	return rows[best]
}
