package stage

import (
	"math"

	"github.com/packcook/packcook/internal/asset/meshbin"
	"github.com/packcook/packcook/internal/codec/geometry"
)

// builtinMesh returns a likeness of one of the meshes that the engine makes itself, or nil.
func builtinMesh(name string) *mesh {
	m := &mesh{submeshes: make([]submesh, 1)}
	x, y, z := geometry.Vector{X: 1}, geometry.Vector{Y: 1}, geometry.Vector{Z: 1}
	switch name {
	case "procedural-cube":
		for _, sign := range []float32{1, -1} {
			m.addSquare(x.Scale(sign), y, 0.5)
			m.addSquare(y.Scale(sign), z.Scale(-sign), 0.5)
			m.addSquare(z.Scale(sign), y, 0.5)
		}
	case "procedural-quad", "procedural-nine-slice-quad":
		m.addSquare(z, y, 0)
	case "procedural-triangle":
		m.addSheet(1, 1, func(u, v float32) (position, normal, tangent geometry.Vector) {
			return geometry.Vector{X: (1.4*u - 0.7) * v, Y: 0.7 - 1.3*v}, z, x
		})
	case "procedural-sphere":
		m.addSphere(16, 12)
	case "procedural-cylinder":
		m.addCylinder()
	default:
		return nil
	}
	return m
}

// ball is what a material is shown on.
func ball() *mesh {
	m := &mesh{submeshes: make([]submesh, 1)}
	m.addSphere(48, 24)
	return m
}

// A surface gives the point at some texture coordinates. Seen from its front, u runs right and v runs down.
type surface func(u, v float32) (position, normal, tangent geometry.Vector)

func (m *mesh) addSheet(columns, rows int, at surface) {
	add := func(attribute int, values ...float32) { m.Floats[attribute] = append(m.Floats[attribute], values...) }
	for row := range rows + 1 {
		for column := range columns + 1 {
			u, v := float32(column)/float32(columns), float32(row)/float32(rows)
			position, normal, tangent := at(u, v)
			add(meshbin.PositionAt, position.Slice()...)
			add(meshbin.NormalAt, normal.Slice()...)
			add(meshbin.TangentAt, tangent.X, tangent.Y, tangent.Z, 1)
			add(meshbin.UVAt(0), u, v)
			if row > 0 && column > 0 {
				this := uint32(m.Count)
				above := this - uint32(columns) - 1
				m.submeshes[0].indices = append(m.submeshes[0].indices, above-1, this-1, this, above-1, this, above)
			}
			m.Count++
		}
	}
}

// addSquare adds a unit square at some distance from the origin.
func (m *mesh) addSquare(facing, up geometry.Vector, distance float32) {
	right := up.Cross(facing)
	m.addSheet(1, 1, func(u, v float32) (position, normal, tangent geometry.Vector) {
		return facing.Scale(distance).Add(right.Scale(u - 0.5)).Add(up.Scale(0.5 - v)), facing, right
	})
}

// around returns the directions out from +Y and along the circle, at a fraction of a turn that starts at the back.
func around(turn float32) (out, along geometry.Vector) {
	sin, cos := math.Sincos(2 * math.Pi * float64(turn-0.5))
	return geometry.Vector{X: float32(sin), Z: float32(cos)}, geometry.Vector{X: float32(cos), Z: float32(-sin)}
}

func (m *mesh) addSphere(columns, rows int) {
	m.addSheet(columns, rows, func(u, v float32) (position, normal, tangent geometry.Vector) {
		out, along := around(u)
		sin, cos := math.Sincos(math.Pi * float64(v))
		position = out.Scale(float32(sin)).Add(geometry.Vector{Y: float32(cos)})
		return position, position, along
	})
}

func (m *mesh) addCylinder() {
	const columns = 16
	// A band runs from one radius and height to another.
	band := func(fromRadius, fromHeight, toRadius, toHeight float32) {
		m.addSheet(columns, 1, func(u, v float32) (position, normal, tangent geometry.Vector) {
			out, along := around(u)
			position = out.Scale(fromRadius + v*(toRadius-fromRadius))
			position.Y = fromHeight + v*(toHeight-fromHeight)
			normal = out.Scale(fromHeight - toHeight).Add(geometry.Vector{Y: toRadius - fromRadius})
			return position, normal.Unit(), along
		})
	}
	band(0, 0.5, 0.5, 0.5)
	band(0.5, 0.5, 0.5, -0.5)
	band(0.5, -0.5, 0, -0.5)
}
