package msdf

import "math"

// A Point is in texels, with Y growing downward.
type Point struct{ X, Y float64 }

func (p Point) minus(q Point) Point   { return Point{X: p.X - q.X, Y: p.Y - q.Y} }
func (p Point) dot(q Point) float64   { return float64(p.X*q.X) + float64(p.Y*q.Y) }
func (p Point) cross(q Point) float64 { return float64(p.X*q.Y) - float64(p.Y*q.X) }
func (p Point) length() float64       { return math.Sqrt(p.dot(p)) }

func (p Point) over(divisor float64) Point { return Point{X: p.X / divisor, Y: p.Y / divisor} }

func lerp(a, b, t float64) float64 { return a + float64((b-a)*t) }

// toward returns the point that lies a share t of the way to q.
func (p Point) toward(q Point, t float64) Point {
	return Point{X: lerp(p.X, q.X, t), Y: lerp(p.Y, q.Y, t)}
}

// turns reports whether two directions differ by more than the angle with a cosine.
func turns(before, after Point, cosine float64) bool {
	return before.dot(after) < float64(cosine*float64(before.length()*after.length()))
}

// A node is a point on the grid.
type node struct{ x, y int32 }

// snap returns the nearest node.
func snap(p Point) node {
	return node{x: int32(math.Round(p.X * grid)), y: int32(math.Round(p.Y * grid))}
}

func (n node) point() Point {
	return Point{X: float64(float64(n.x) / grid), Y: float64(float64(n.y) / grid)}
}
