package raster

import (
	"image"
	"math"

	"github.com/packcook/packcook/internal/codec/geometry"
)

// A Sphere holds all that is to be seen.
type Sphere struct {
	Center geometry.Vector
	Radius float32
}

// An Orbit is the place from which a person looks at a model.
type Orbit struct {
	// Yaw turns about +Y from +Z, and Pitch rises from the horizon. Both are in degrees.
	Yaw, Pitch float64
	// Zoom is 1 where the whole model just fits. It narrows the lens, so the camera never enters the model.
	Zoom float64
	// PanRight and PanUp move the point that is looked at, in radii of the model.
	PanRight, PanUp float64
}

// ThreeQuarters is the orbit that shows a model's front, side and top.
var ThreeQuarters = Orbit{Yaw: 30, Pitch: 20, Zoom: 1}

// A Camera looks at a sphere from an orbit.
type Camera struct {
	Subject Sphere
	Orbit
}

// A lens projects the world onto the pixels of one picture.
type lens struct {
	eye geometry.Vector
	// right, up and back are the camera's axes. It looks against back.
	right, up, back  geometry.Vector
	centerX, centerY float32
	// focal is the pixels that a unit spans at a depth of 1, and near is the least depth that is drawn.
	focal, near float32
}

// A corner is a vertex in the picture. Its nearness is the reciprocal of its depth, or 0 if it is too near to draw.
type corner struct{ x, y, nearness float32 }

func (c Camera) lens(size image.Point) lens {
	const radiiAway = 4
	sinYaw, cosYaw := math.Sincos(c.Yaw * math.Pi / 180)
	sinPitch, cosPitch := math.Sincos(c.Pitch * math.Pi / 180)
	radius := c.Subject.Radius
	l := lens{
		right:   geometry.Vector{X: float32(cosYaw), Z: float32(-sinYaw)},
		back:    geometry.Vector{X: float32(sinYaw * cosPitch), Y: float32(sinPitch), Z: float32(cosYaw * cosPitch)},
		centerX: float32(size.X) / 2,
		centerY: float32(size.Y) / 2,
		near:    radius / 10,
	}
	l.up = l.back.Cross(l.right)
	pan := l.right.Scale(float32(c.PanRight)).Add(l.up.Scale(float32(c.PanUp)))
	l.eye = c.Subject.Center.Add(pan.Add(l.back.Scale(radiiAway)).Scale(radius))
	// The sphere's outline then touches the picture's shorter sides.
	l.focal = min(l.centerX, l.centerY) * float32(c.Zoom*math.Sqrt(radiiAway*radiiAway-1))
	return l
}

func (l *lens) project(point geometry.Vector) corner {
	offset := point.Sub(l.eye)
	depth := -offset.Dot(l.back)
	if depth < l.near {
		return corner{}
	}
	nearness := 1 / depth
	return corner{
		x:        l.centerX + l.focal*nearness*offset.Dot(l.right),
		y:        l.centerY - l.focal*nearness*offset.Dot(l.up),
		nearness: nearness,
	}
}
