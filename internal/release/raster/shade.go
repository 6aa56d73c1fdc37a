package raster

import (
	"math"

	"github.com/packcook/packcook/internal/codec/geometry"
)

// A Color is linear red, green, blue and alpha.
type Color [4]float32

// A Material is the part of the engine's standard material that can be shown here. Any of its maps may be nil.
type Material struct {
	Color, Emission     Color
	Metallic, Roughness float32
	// Cutoff is the least alpha that is drawn.
	Cutoff                      float32
	Blended, DoubleSided, Unlit bool

	// MetalMap has roughness in green and metalness in blue.
	ColorMap, EmissionMap, MetalMap, NormalMap *Map
}

// lights follow the camera, so that the side of a model which is looked at is never dark.
type lights struct {
	// key points to the main light, and half lies between that and the eye.
	key, half geometry.Vector
}

func lightsFor(l lens) lights {
	key := l.back.Add(l.up.Scale(0.9)).Add(l.right.Scale(-0.6)).Unit()
	return lights{key: key, half: key.Add(l.back).Unit()}
}

// shade returns the colour of a triangle at the point that has some weights of its vertices.
func (c *canvas) shade(t *triangle, weights [3]float32) (color Color, isDrawn bool) {
	material := t.part.Material
	at := texturePoint{footprint: t.footprint}
	if t.part.UVs != nil {
		at.u = t.mix(t.part.UVs, 2, 0, weights)
		at.v = t.mix(t.part.UVs, 2, 1, weights)
	}
	color = material.ColorMap.times(material.Color, at)
	if t.batch.Colors != nil {
		for channel := range color {
			color[channel] *= t.mix(t.batch.Colors, 4, uint32(channel), weights)
		}
	}
	if color[3] < material.Cutoff {
		return color, false
	}
	if material.Unlit {
		return color, true
	}

	normal := t.normalAt(weights, at)
	finish := material.MetalMap.times(Color{0, material.Roughness, material.Metallic}, at)
	roughness, metallic := max(finish[1], 0.2), finish[2]
	facing := max(normal.Dot(c.lights.key), 0)
	diffuse := 0.3 + 0.12*normal.Y + 0.7*facing
	highlight := facing * glint(normal.Dot(c.lights.half), roughness)
	highlight /= 1 + highlight*metallic // A metal's would otherwise burn out one channel after another.
	emission := material.EmissionMap.times(material.Emission, at)
	for channel := range 3 {
		// There is no sky for metal to mirror, so it keeps some diffuse light.
		reflectance := 0.04 + (color[channel]-0.04)*metallic
		color[channel] = color[channel]*diffuse*(1-0.35*metallic) + reflectance*highlight + emission[channel]
	}
	return color, true
}

// glint is the GGX distribution of facets, scaled for a light whose diffuse reflection is 1.
func glint(cosine, roughness float32) float32 {
	spread := roughness * roughness * roughness * roughness
	slope := cosine*cosine*(spread-1) + 1
	return spread / (4 * slope * slope)
}

// normalAt returns the unit normal on the side that is seen.
func (t *triangle) normalAt(weights [3]float32, at texturePoint) geometry.Vector {
	normal := unit(t.mixVector(t.batch.Normals, 3, weights))
	if bumps := t.part.Material.NormalMap; bumps != nil && t.batch.Tangents != nil {
		texel := bumps.sample(at)
		// The engine's shaders derive z from x and y too.
		x, y := 2*texel[0]-1, 2*texel[1]-1
		z := float32(math.Sqrt(float64(max(1-x*x-y*y, 0))))
		tangent := unit(t.mixVector(t.batch.Tangents, 4, weights))
		bitangent := normal.Cross(tangent).Scale(t.batch.Tangents[4*t.vertices[0]+3])
		normal = unit(tangent.Scale(x).Add(bitangent.Scale(y)).Add(normal.Scale(z)))
	}
	if t.isBack {
		return normal.Scale(-1)
	}
	return normal
}

// unit is a quicker geometry.Vector.Unit, which takes care over lengths that no pixel shows.
func unit(v geometry.Vector) geometry.Vector {
	return v.Scale(1 / float32(math.Sqrt(float64(v.Dot(v))+1e-30)))
}

// mix interpolates one component of an attribute that has some size.
func (t *triangle) mix(list []float32, size, component uint32, weights [3]float32) float32 {
	return weights[0]*list[size*t.vertices[0]+component] +
		weights[1]*list[size*t.vertices[1]+component] +
		weights[2]*list[size*t.vertices[2]+component]
}

func (t *triangle) mixVector(list []float32, size uint32, weights [3]float32) geometry.Vector {
	return geometry.Vector{
		X: t.mix(list, size, 0, weights),
		Y: t.mix(list, size, 1, weights),
		Z: t.mix(list, size, 2, weights),
	}
}
