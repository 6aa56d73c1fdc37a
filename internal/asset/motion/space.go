package motion

import (
	"math"

	"github.com/packcook/packcook/internal/codec/geometry"
)

// Errors are small differences of places that may lie far from the origin, so this file works in float64.

// A vector is a point or a direction.
type vector struct{ x, y, z float64 }

func vectorOf(v geometry.Vector) vector {
	return vector{x: float64(v.X), y: float64(v.Y), z: float64(v.Z)}
}

func (a vector) plus(b vector) vector  { return vector{x: a.x + b.x, y: a.y + b.y, z: a.z + b.z} }
func (a vector) minus(b vector) vector { return vector{x: a.x - b.x, y: a.y - b.y, z: a.z - b.z} }
func (a vector) length() float64       { return math.Sqrt(a.dot(a)) }

func (a vector) times(factor float64) vector {
	return vector{x: float64(a.x * factor), y: float64(a.y * factor), z: float64(a.z * factor)}
}

func (a vector) dot(b vector) float64 { return float64(a.x*b.x) + float64(a.y*b.y) + float64(a.z*b.z) }

// An affine is a transform, as the images of the three axes and of the origin.
type affine struct{ x, y, z, origin vector }

var identity = affine{x: vector{x: 1}, y: vector{y: 1}, z: vector{z: 1}}

// affineOf normalises the rotation, as the engine does with those of clips.
func affineOf(t *geometry.Transform) affine {
	x, y, z, w := float64(t.Rotation[0]), float64(t.Rotation[1]), float64(t.Rotation[2]), float64(t.Rotation[3])
	// A float64 holds the product of two float32 exactly, so fusing changes nothing here.
	inverse := 1 / (x*x + y*y + z*z + w*w)
	xAxis := vector{x: w*w + x*x - y*y - z*z, y: 2 * (x*y + z*w), z: 2 * (x*z - y*w)}
	yAxis := vector{x: 2 * (x*y - z*w), y: w*w - x*x + y*y - z*z, z: 2 * (y*z + x*w)}
	zAxis := vector{x: 2 * (x*z + y*w), y: 2 * (y*z - x*w), z: w*w - x*x - y*y + z*z}
	return affine{
		x:      xAxis.times(inverse * float64(t.Scale.X)),
		y:      yAxis.times(inverse * float64(t.Scale.Y)),
		z:      zAxis.times(inverse * float64(t.Scale.Z)),
		origin: vectorOf(t.Translation),
	}
}

// affineOfMatrix reads 16 numbers, column by column.
func affineOfMatrix(matrix []float32) affine {
	column := func(i int) vector { return vectorOf(geometry.At(matrix[4*i:], 0)) }
	return affine{x: column(0), y: column(1), z: column(2), origin: column(3)}
}

func (m *affine) direction(v vector) vector {
	return vector{
		x: float64(m.x.x*v.x) + float64(m.y.x*v.y) + float64(m.z.x*v.z),
		y: float64(m.x.y*v.x) + float64(m.y.y*v.y) + float64(m.z.y*v.z),
		z: float64(m.x.z*v.x) + float64(m.y.z*v.y) + float64(m.z.z*v.z),
	}
}

func (m *affine) point(v vector) vector { return m.direction(v).plus(m.origin) }

// after returns the transform that applies inner first, and then m.
func (m *affine) after(inner *affine) affine {
	return affine{x: m.direction(inner.x), y: m.direction(inner.y), z: m.direction(inner.z), origin: m.point(inner.origin)}
}

// stretch returns a factor that no length grows by more than. It is exact for a rotation with a uniform scale, and at
// most a sixth too large otherwise.
func (m *affine) stretch() float64 {
	// The squared stretches are the eigenvalues of MᵀM. None of three numbers lies further above their mean than the
	// root of two thirds of their squared deviations, and both of those follow from the entries.
	squares := vector{x: m.x.dot(m.x), y: m.y.dot(m.y), z: m.z.dot(m.z)}
	products := vector{x: m.y.dot(m.z), y: m.z.dot(m.x), z: m.x.dot(m.y)}
	mean := (squares.x + squares.y + squares.z) / 3
	spread := squares.minus(vector{x: mean, y: mean, z: mean})
	deviations := spread.dot(spread) + float64(2*products.dot(products))
	return math.Sqrt(mean + math.Sqrt(deviations*(2.0/3)))
}

// distance returns a bound on how far apart two transforms put any point of a ball.
func distance(a, b *affine, within ball) float64 {
	gap := affine{x: a.x.minus(b.x), y: a.y.minus(b.y), z: a.z.minus(b.z), origin: a.origin.minus(b.origin)}
	return gap.point(within.centre).length() + float64(gap.stretch()*within.radius)
}

// A ball holds points. The zero ball holds only the origin.
type ball struct {
	centre vector
	radius float64
}

// with returns the smallest ball that holds both.
func (a ball) with(b ball) ball {
	apart := b.centre.minus(a.centre)
	length := apart.length()
	switch {
	case length+b.radius <= a.radius:
		return a
	case length+a.radius <= b.radius:
		return b
	}
	radius := (length + a.radius + b.radius) / 2
	return ball{centre: a.centre.plus(apart.times((radius - a.radius) / length)), radius: radius}
}

// under returns a ball that holds the image of this one.
func (a ball) under(m *affine) ball {
	return ball{centre: m.point(a.centre), radius: float64(a.radius * m.stretch())}
}

// A box holds points. The zero box is empty.
type box struct {
	least, greatest vector
	filled          bool
}

func (b *box) add(p vector) {
	if !b.filled {
		*b = box{least: p, greatest: p, filled: true}
	}
	b.least = vector{x: min(b.least.x, p.x), y: min(b.least.y, p.y), z: min(b.least.z, p.z)}
	b.greatest = vector{x: max(b.greatest.x, p.x), y: max(b.greatest.y, p.y), z: max(b.greatest.z, p.z)}
}

func (b *box) addBox(other box) {
	if other.filled {
		b.add(other.least)
		b.add(other.greatest)
	}
}

// extent returns the longest side.
func (b *box) extent() float64 {
	sides := b.greatest.minus(b.least)
	return max(sides.x, sides.y, sides.z)
}
