// Package geometry is the arithmetic of meshes and transforms. Every product is
// converted explicitly, which stops a processor from fusing it with a sum, so
// results have the same bits everywhere.
package geometry

import "math"

// A Vector has three components.
type Vector struct{ X, Y, Z float32 }

// At returns the ith vector of a flat list.
func At(list []float32, i uint32) Vector {
	v := list[3*int(i):][:3]
	return Vector{v[0], v[1], v[2]}
}

// Add returns a + b.
func (a Vector) Add(b Vector) Vector { return Vector{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a − b.
func (a Vector) Sub(b Vector) Vector { return Vector{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Scale returns a × factor.
func (a Vector) Scale(factor float32) Vector {
	return Vector{float32(a.X * factor), float32(a.Y * factor), float32(a.Z * factor)}
}

// Dot returns the scalar product.
func (a Vector) Dot(b Vector) float32 {
	return float32(a.X*b.X) + float32(a.Y*b.Y) + float32(a.Z*b.Z)
}

// Cross returns the vector product.
func (a Vector) Cross(b Vector) Vector {
	return Vector{float32(a.Y*b.Z) - float32(a.Z*b.Y), float32(a.Z*b.X) - float32(a.X*b.Z), float32(a.X*b.Y) - float32(a.Y*b.X)}
}

// Length is exact enough for components of any size, since float64 holds their squares exactly.
func (a Vector) Length() float64 {
	x, y, z := float64(a.X), float64(a.Y), float64(a.Z)
	return math.Sqrt(x*x + y*y + z*z)
}

// Unit returns the direction of a, or the zero vector if it has none.
func (a Vector) Unit() Vector {
	if length := a.Length(); length > 1e-37 && length <= math.MaxFloat32 {
		return a.Scale(float32(1 / length))
	}
	return Vector{}
}

// along returns the direction of a within the plane that has this unit normal.
func (a Vector) along(normal Vector) Vector { return a.Sub(normal.Scale(normal.Dot(a))).Unit() }

// Perpendicular returns some unit vector at right angles to a.
func (a Vector) Perpendicular() Vector {
	if a = a.Unit(); a.X*a.X > 0.8 {
		return Vector{Z: 1}.along(a)
	}
	return Vector{X: 1}.along(a)
}

// Slice returns the components.
func (a Vector) Slice() []float32 { return []float32{a.X, a.Y, a.Z} }

// Normalize scales a list of any length to length 1, and returns the length that it had.
func Normalize(list []float32) float64 {
	var squares float64
	for _, value := range list {
		squares += float64(value) * float64(value)
	}
	length := math.Sqrt(squares)
	for i := 0; i < len(list) && length > 0; i++ {
		list[i] = float32(float64(list[i]) / length)
	}
	return length
}
