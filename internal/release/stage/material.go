package stage

import (
	"math"
	"strings"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/meshbin"
	"github.com/packcook/packcook/internal/release"
	"github.com/packcook/packcook/internal/release/raster"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A material has one set of texture coordinates for all its maps, which is that of its colour if it has any.
type material struct {
	raster.Material
	uvSet int
}

// A lineage is a material and then its ancestors.
type lineage []*release.Asset

// material returns a plain grey for the zero GUID, and for one that cannot be read.
func (b *builder) material(guid pack.GUID) *material {
	if m, known := b.materials[guid]; known {
		return m
	}
	m := &material{Material: raster.Material{Color: raster.Color{0.6, 0.6, 0.6, 1}, Roughness: 0.8}}
	b.materials[guid] = m
	family := b.lineageOf(guid)
	if len(family) == 0 {
		return m
	}
	m.Color = family.color("baseColor", raster.Color{1, 1, 1, 1})
	m.Emission = family.color("emissive", raster.Color{})
	for channel := range m.Emission {
		m.Emission[channel] *= family.number("emissiveIntensity", 1)
	}
	m.Metallic = family.number("metallic", 0)
	m.Roughness = family.number("roughness", 0.5)
	m.Cutoff = family.number("alphaCutoff", 0)
	b.readPass(m, family)
	m.EmissionMap = b.mapOf(m, family, "emissiveTexture")
	m.MetalMap = b.mapOf(m, family, "metallicRoughnessTexture")
	m.NormalMap = b.mapOf(m, family, "normalTexture")
	m.ColorMap = b.mapOf(m, family, "baseColorTexture")
	return m
}

func (b *builder) lineageOf(guid pack.GUID) (family lineage) {
	const mostAncestors = 16 // A ring of parents must end too.
	for guid != (pack.GUID{}) && len(family) <= mostAncestors {
		a := b.find(guid, kind.Material)
		if a == nil {
			break
		}
		family = append(family, a)
		guid = refOf(a, a.Payload().Get("parent"))
	}
	return family
}

// refOf reads a position among an asset's refs, or the text of a GUID. It returns the zero GUID for anything else.
func refOf(a *release.Asset, value jsondoc.Value) pack.GUID {
	if position, ok := value.Int(); ok && 0 <= position && position < len(a.Refs) {
		return a.Refs[position]
	}
	guid, _ := pack.ParseGUID(value.Text())
	return guid
}

// find returns the first value that is at some path of a payload, and the material that has it.
func (l lineage) find(path ...string) (jsondoc.Value, *release.Asset) {
	for _, a := range l {
		value := a.Payload()
		for _, name := range path {
			value = value.Get(name)
		}
		if value.Exists() {
			return value, a
		}
	}
	return jsondoc.Value{}, nil
}

func (l lineage) number(name string, otherwise float32) float32 {
	value, _ := l.find("values", name)
	return numberOr(value, otherwise)
}

func numberOr(value jsondoc.Value, otherwise float32) float32 {
	if number, ok := value.Float(); ok {
		return float32(number)
	}
	return otherwise
}

// fill replaces the first numbers of a list with those of a JSON array, as far as it has any.
func fill(numbers []float32, array jsondoc.Value) {
	for i, item := range array.Items() {
		if i < len(numbers) {
			numbers[i] = numberOr(item, numbers[i])
		}
	}
}

// color is sRGB in the payload, unless the material says otherwise.
func (l lineage) color(name string, color raster.Color) raster.Color {
	value, _ := l.find("values", name)
	fill(color[:], value)
	if space, _ := l.find("colorSpace"); space.Text() != "linear" {
		for channel := range 3 {
			color[channel] = raster.DecodeSRGB(color[channel])
		}
	}
	return color
}

// readPass takes the state of the first pass, which is the one that draws the colour.
func (b *builder) readPass(m *material, family lineage) {
	passes, _ := family.find("passes")
	for _, pass := range passes.Items() {
		module := pass.Get("program").Get("module").Text()
		if module != "" && !strings.HasPrefix(module, "forgeax") {
			b.lack("The shader %s is not run here, so its material shows only its standard values.", module)
		}
		m.Unlit = strings.HasSuffix(module, "unlit")
		m.DoubleSided = pass.Get("renderState").Get("cullMode").Text() == "none"
		m.Blended = pass.Get("renderState").Get("blend").Exists()
		return
	}
}

var wraps = map[string]raster.Wrap{"clamp-to-edge": raster.Clamp, "mirror-repeat": raster.Mirror}

// mapOf returns nil if the material has no such map, or if it cannot be shown. Otherwise it also sets m.uvSet.
func (b *builder) mapOf(m *material, family lineage, name string) *raster.Map {
	binding, owner := family.find("values", name)
	if owner == nil || binding.Type() == jsondoc.Null {
		return nil
	}
	ref := binding
	if binding.Type() == jsondoc.Object {
		ref = binding.Get("texture")
	}
	texture := b.find(refOf(owner, ref), kind.Texture)
	if texture == nil {
		return nil
	}
	levels, err := b.Textures(texture)
	if err != nil {
		b.lack("%s cannot be shown: %v.", texture.Name, err)
		return nil
	}
	set, _ := binding.Get("coordinates").Get("set").Int()
	m.uvSet = min(max(set, 0), meshbin.MaxUVSets-1)
	sampled := &raster.Map{
		Levels:    levels,
		SRGB:      texture.Payload().Get("colorSpace").Text() != "linear",
		Transform: uvTransform(binding.Get("coordinates").Get("transform")),
	}
	if sampler := b.release.Lookup(refOf(owner, binding.Get("sampler"))); sampler != nil {
		sampled.WrapU = wraps[sampler.Payload().Get("addressModeU").Text()]
		sampled.WrapV = wraps[sampler.Payload().Get("addressModeV").Text()]
		sampled.Nearest = sampler.Payload().Get("magFilter").Text() == "nearest"
	}
	return sampled
}

// uvTransform scales, then turns +U towards +V, and then moves, as the engine's shaders do.
func uvTransform(transform jsondoc.Value) [6]float32 {
	offset, scale := [2]float32{}, [2]float32{1, 1}
	fill(offset[:], transform.Get("offset"))
	fill(scale[:], transform.Get("scale"))
	sin, cos := math.Sincos(float64(numberOr(transform.Get("rotation"), 0)))
	return [6]float32{
		float32(cos) * scale[0], float32(-sin) * scale[1], offset[0],
		float32(sin) * scale[0], float32(cos) * scale[1], offset[1],
	}
}
