// Package geometry is the arithmetic of meshes and transforms.
//
// Results have the same bits on every processor. To that end each product is converted explicitly, which stops it from
// being fused with a sum, and no function of package math is used that differs between processors.
//
// Vertices are flat lists of numbers, and no function changes a list that it is given unless it says so. A corner is
// one position in a list of indices.
package geometry

import "math"

// A Vector has three components.
type Vector struct{ X, Y, Z float32 }

// At returns the ith vector of a flat list.
func At(list []float32, i uint32) Vector {
	v := list[3*int(i):][:3]
	return Vector{X: v[0], Y: v[1], Z: v[2]}
}

// Add returns a + b.
func (a Vector) Add(b Vector) Vector { return Vector{X: a.X + b.X, Y: a.Y + b.Y, Z: a.Z + b.Z} }

// Sub returns a − b.
func (a Vector) Sub(b Vector) Vector { return Vector{X: a.X - b.X, Y: a.Y - b.Y, Z: a.Z - b.Z} }

// Scale returns a × factor.
func (a Vector) Scale(factor float32) Vector {
	return Vector{X: float32(a.X * factor), Y: float32(a.Y * factor), Z: float32(a.Z * factor)}
}

// Dot returns the scalar product.
func (a Vector) Dot(b Vector) float32 {
	return float32(a.X*b.X) + float32(a.Y*b.Y) + float32(a.Z*b.Z)
}

// Cross returns the vector product.
func (a Vector) Cross(b Vector) Vector {
	return Vector{
		X: float32(a.Y*b.Z) - float32(a.Z*b.Y),
		Y: float32(a.Z*b.X) - float32(a.X*b.Z),
		Z: float32(a.X*b.Y) - float32(a.Y*b.X),
	}
}

// Length works for components of any size. A float64 holds their squares exactly, so fusing changes nothing here.
func (a Vector) Length() float64 {
	x, y, z := float64(a.X), float64(a.Y), float64(a.Z)
	return math.Sqrt(x*x + y*y + z*z)
}

// IsZero reports whether all the components are 0.
func (a Vector) IsZero() bool { return a == Vector{} }

// HasDirection reports whether a is long enough for a shader to normalise.
func (a Vector) HasDirection() bool { return a.Dot(a) > 1e-12 }

// Crosses reports whether a and b are more than about six degrees from lying along each other. Neither is then zero.
func (a Vector) Crosses(b Vector) bool {
	along := a.Dot(b)
	lengths := float32(a.Dot(a) * b.Dot(b))
	return float32(along*along) < float32(0.99*lengths) && lengths > 1e-24
}

// Unit returns the direction of a, or the zero vector if it has none.
func (a Vector) Unit() Vector {
	if length := a.Length(); length > 1e-37 && length <= math.MaxFloat32 {
		return a.Scale(float32(1 / length))
	}
	return Vector{}
}

// Flattened returns the direction of a within the plane that has the given unit normal.
func (a Vector) Flattened(normal Vector) Vector {
	return a.Sub(normal.Scale(normal.Dot(a))).Unit()
}

// Perpendicular returns some unit vector at right angles to a.
func (a Vector) Perpendicular() Vector {
	normal := a.Unit()
	if normal.X*normal.X > 0.8 {
		return Vector{Z: 1}.Flattened(normal)
	}
	return Vector{X: 1}.Flattened(normal)
}

// Slice returns the components.
func (a Vector) Slice() []float32 { return []float32{a.X, a.Y, a.Z} }

// Normalize scales a list of any length to length 1 in place, and returns the length that it had.
func Normalize(list []float32) float64 {
	var squares float64
	for _, value := range list {
		squares += float64(value) * float64(value)
	}
	length := math.Sqrt(squares)
	if length == 0 {
		return 0
	}
	for i, value := range list {
		list[i] = float32(float64(value) / length)
	}
	return length
}

// SinCos returns the sine and the cosine of an angle, from their series. Go's own differ between processors.
func SinCos(angle float64) (sin, cos float64) {
	x := math.Remainder(angle, 2*math.Pi)
	// Each term is xⁿ/n!. The last is below the precision of a float64.
	term := 1.0
	for n := 0; n < 32; n += 2 {
		cos += term
		term = float64(term*x) / float64(n+1)
		sin += term
		term = -float64(term*x) / float64(n+2)
	}
	return sin, cos
}
