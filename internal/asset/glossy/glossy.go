// Package glossy converts specular-glossiness surfaces to metallic-roughness ones.
//
// The two models cannot say all the same things: a metallic-roughness surface that is no metal always reflects 4%. So
// the conversion finds the metalness at which both would be as bright, as the Khronos Group's own converter does.
// Results have the same bits on every processor, because each product is converted before it enters a sum.
package glossy

import (
	"image"
	"math"

	"github.com/packcook/packcook/internal/codec/resample"
)

// Version names the conversion in the keys of cached results. Change it when they change.
const Version = "glossy/1"

// dielectric is how much a surface that is no metal reflects head on.
const dielectric = 0.04

// A Surface is a specular-glossiness one. Its colours are linear.
type Surface struct {
	Diffuse, Specular [3]float32
	Glossiness        float32
}

// A Converted surface is a metallic-roughness one.
type Converted struct {
	Color               [3]float32
	Metallic, Roughness float32
}

// IsDielectric reports whether the surface is no metal, whatever its diffuse colour.
func (s Surface) IsDielectric() bool { return brightness(s.Specular) <= dielectric+1e-4 }

// Convert returns the metallic-roughness surface that looks most like this one.
func (s Surface) Convert() Converted {
	converted := Converted{Color: s.Diffuse, Roughness: unit(1 - s.Glossiness)}
	if s.IsDielectric() {
		return converted
	}
	// What the surface does not reflect is left for its diffuse colour, in both models.
	diffuseShare := (1 - max(s.Specular[0], s.Specular[1], s.Specular[2])) / (1 - dielectric)
	metallic := solveMetallic(float32(brightness(s.Diffuse)*diffuseShare), brightness(s.Specular))
	converted.Metallic = metallic

	// Each colour gives an estimate of the base colour. The specular one is the surer, the more of a metal it is.
	const tiny = 1e-6
	trust := float32(metallic * metallic)
	for i := range converted.Color {
		fromDiffuse := float32(s.Diffuse[i]*diffuseShare) / max(1-metallic, tiny)
		fromSpecular := (s.Specular[i] - float32(dielectric*(1-metallic))) / max(metallic, tiny)
		converted.Color[i] = unit(float32(fromDiffuse*(1-trust)) + float32(fromSpecular*trust))
	}
	return converted
}

// solveMetallic finds the metalness m for which one base colour c gives both diffuse = c·(1−m) and
// specular = dielectric·(1−m) + c·m. Taking c out leaves a quadratic in m.
func solveMetallic(diffuse, specular float32) float32 {
	b := diffuse + specular - 2*dielectric
	c := dielectric - specular
	discriminant := float32(b*b) - float32(4*dielectric*c)
	return unit((squareRoot(discriminant) - b) / (2 * dielectric))
}

// brightness is that which the eye sees in a colour.
func brightness(color [3]float32) float32 {
	var sum float32
	for i, weight := range [3]float32{0.299, 0.587, 0.114} {
		sum += float32(weight * float32(color[i]*color[i]))
	}
	return squareRoot(sum)
}

func squareRoot(value float32) float32 { return float32(math.Sqrt(float64(max(value, 0)))) }

// unit limits a value to the range from 0 to 1. Absurd factors can overflow to NaN, which becomes 0.
func unit(value float32) float32 {
	if value > 0 {
		return min(value, 1)
	}
	return 0
}

// Maps are the textures of a metallic-roughness material whose factors are all 1.
type Maps struct {
	// Color is sRGB, with the alpha of the diffuse texture.
	Color *image.NRGBA
	// MetallicRoughness has the roughness in green and the metalness in blue.
	MetallicRoughness *image.NRGBA
}

// Bake converts two textures, with the surface as their factors, to maps of the given size. Both textures are sRGB, and
// the specular one has the glossiness in its alpha. One that is nil counts as white.
func (s Surface) Bake(diffuse, specular *image.NRGBA, size image.Point) Maps {
	bounds := image.Rectangle{Max: size}
	maps := Maps{Color: image.NewNRGBA(bounds), MetallicRoughness: image.NewNRGBA(bounds)}
	diffuseAt := texelsOf(diffuse, size)
	specularAt := texelsOf(specular, size)
	for offset := 0; offset < len(maps.Color.Pix); offset += 4 {
		diffuseTexel := diffuseAt(offset)
		specularTexel := specularAt(offset)
		here := Surface{Glossiness: float32(s.Glossiness*float32(specularTexel[3])) / 255}
		for i := range 3 {
			here.Diffuse[i] = float32(s.Diffuse[i] * resample.LightOf(diffuseTexel[i]))
			here.Specular[i] = float32(s.Specular[i] * resample.LightOf(specularTexel[i]))
		}
		converted := here.Convert()
		for i, light := range converted.Color {
			maps.Color.Pix[offset+i] = resample.ByteOf(unit(light))
		}
		maps.Color.Pix[offset+3] = diffuseTexel[3]
		copy(maps.MetallicRoughness.Pix[offset:], []byte{255, toByte(converted.Roughness), toByte(converted.Metallic), 255})
	}
	return maps
}

// texelsOf returns a function that gives the texel at a byte offset of a texture, once that is of the given size.
func texelsOf(texture *image.NRGBA, size image.Point) func(offset int) [4]byte {
	if texture == nil {
		return func(int) [4]byte { return [4]byte{255, 255, 255, 255} }
	}
	resized := resample.Resize(texture, size, resample.Color)
	return func(offset int) [4]byte { return [4]byte(resized.Pix[offset:]) }
}

func toByte(value float32) byte { return byte(float32(value*255) + 0.5) }
