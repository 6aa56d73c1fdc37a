package fbx

import (
	"math"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/model"
)

// A materialList is the model's materials: those of the file, and then a grey one if that is needed.
type materialList struct {
	model *model.Model
	grey  int
}

// indexOf takes nil for polygons that have no material.
func (l *materialList) indexOf(source *object) int {
	if source != nil {
		return source.Index
	}
	if l.grey == model.None {
		l.grey = len(l.model.Materials)
		grey := model.DefaultMaterial()
		grey.Object = keyed(kind.Material, model.Object{List: "Material", Index: l.grey, Extra: l.grey > 0})
		grey.Color = [4]float32{0.5, 0.5, 0.5, 1}
		grey.Metallic = 0
		grey.Roughness = 0.5
		l.model.Materials = append(l.model.Materials, grey)
	}
	return l.grey
}

func (p *parser) readMaterials(forms []*form) (*materialList, error) {
	// A texture names its set of coordinates, and the first mesh that has the material tells which that is.
	uvNames := map[*object][]string{}
	for _, each := range slices.Backward(forms) {
		for _, material := range each.materials {
			uvNames[material] = each.uvNames
		}
	}
	images := newImageList(p)
	for _, source := range p.byClass["Material"] {
		b := &materialBuilder{object: source, parser: p, images: images, uvNames: uvNames[source]}
		p.model.Materials = append(p.model.Materials, b.build())
	}
	list := &materialList{model: p.model, grey: model.None}
	// The engine's importer gives such a file one, whether it needs that or not.
	if len(p.model.Materials) == 0 {
		list.indexOf(nil)
	}
	return list, nil
}

// A materialBuilder converts one Material.
//
// Every material has the properties of a Lambert or Phong shader. The physically based shaders of Maya and 3ds Max add
// their own, with names such as "3dsMax|Parameters|base_color". Those differ from shader to shader in little but their
// prefixes, case and underscores, so they are looked up without those.
type materialBuilder struct {
	*object
	parser  *parser
	images  *imageList
	uvNames []string

	// shader has the full name of each of a shader's own properties, and maps has the texture on each property.
	// Both go by plain names.
	shader   map[string]string
	maps     map[string]*object
	material model.Material
}

func plainName(property string) string {
	return strings.ToLower(strings.ReplaceAll(property[strings.LastIndexByte(property, '|')+1:], "_", ""))
}

func (b *materialBuilder) build() model.Material {
	b.shader = map[string]string{}
	for _, record := range b.record.Child("Properties70").All() {
		if name := record.Value(0).Text(); strings.Contains(name, "|") {
			b.shader[plainName(name)] = name
		}
	}
	b.maps = map[string]*object{}
	for _, source := range b.sources {
		if name := plainName(source.property); b.maps[name] == nil && b.isSwitchedOn(name) {
			b.maps[name] = source.object
		}
	}
	b.material = model.DefaultMaterial()
	b.material.Object = keyed(kind.Material, b.Object)
	if b.shader["basecolor"] != "" {
		b.readPhysical()
	} else {
		b.readClassic()
	}
	slices.SortFunc(b.material.Textures, func(a, b model.Texture) int { return int(a.Slot - b.Slot) })
	return b.material
}

// isSwitchedOn looks for the check boxes that 3ds Max and Stingray have beside a map.
func (b *materialBuilder) isSwitchedOn(name string) bool {
	return b.factor(1, name+"on", "use"+strings.TrimPrefix(name, "tex")) != 0
}

// factor and color return the first of some of the shader's own properties that it has.
func (b *materialBuilder) factor(absent float64, names ...string) float64 {
	return b.number(b.first(names), absent)
}

func (b *materialBuilder) color(absent vector, names ...string) vector {
	return b.vector(b.first(names), absent)
}

func (b *materialBuilder) first(names []string) string {
	for _, name := range names {
		if full := b.shader[name]; full != "" {
			return full
		}
	}
	return ""
}

// texture returns the one on the first of some properties that has an image, or nil.
func (b *materialBuilder) texture(names ...string) *model.Texture {
	for _, name := range names {
		if texture := b.images.textureOf(b.maps[name], b.uvNames); texture != nil {
			return texture
		}
	}
	return nil
}

func (b *materialBuilder) bind(slot model.Slot, texture *model.Texture) {
	if texture != nil {
		texture.Slot = slot
		b.material.Textures = append(b.material.Textures, *texture)
	}
}

func fraction(number float64) float32 { return float32(min(max(number, 0), 1)) }

// setColor takes a texture that may be nil. In FBX a texture replaces the colour that it is connected to.
func (b *materialBuilder) setColor(color vector, weight float64, texture *model.Texture) {
	if texture != nil {
		color = ones
	}
	for i, channel := range color.scaled(weight) {
		b.material.Color[i] = fraction(channel)
	}
	b.bind(model.BaseColor, texture)
}

func (b *materialBuilder) setEmission(color vector, strength float64, names ...string) {
	texture := b.texture(names...)
	isMapped := slices.ContainsFunc(names, func(name string) bool { return b.maps[name] != nil })
	if texture != nil {
		color = ones
	}
	// Without its map, the colour would light the whole surface.
	if isMapped && texture == nil || strength <= 0 || max(color[0], color[1], color[2]) <= 0 {
		return
	}
	b.material.Emission = &[3]float32{fraction(color[0]), fraction(color[1]), fraction(color[2])}
	b.material.EmissionStrength = float32(strength)
	b.bind(model.Emissive, texture)
}

// setOpacity needs the colour to be set.
func (b *materialBuilder) setOpacity(opacity float64, texture *model.Texture) {
	if texture == nil {
		// Exporters disagree on which way round these numbers go, and nobody models a surface that cannot be seen.
		if opacity > 0 && opacity < 1 {
			b.material.Color[3] = float32(opacity)
			b.material.Alpha = model.Blend
		}
		return
	}
	base := b.material.Texture(model.BaseColor)
	isOwnAlpha := base != nil && base.Image == texture.Image
	b.material.Alpha = b.images.coverage(opacityMap{image: texture.Image, isColor: isOwnAlpha})
	if !isOwnAlpha && b.material.Alpha != model.Opaque {
		b.material.Grays.Opacity = texture
	}
}

// setFinish takes maps that may be nil.
func (b *materialBuilder) setFinish(roughness, metalness float64, roughnessMap, metalnessMap *model.Texture) {
	b.material.Grays.Roughness = roughnessMap
	b.material.Grays.Metalness = metalnessMap
	if roughnessMap == nil {
		b.material.Roughness = fraction(roughness)
	}
	if metalnessMap == nil {
		b.material.Metallic = fraction(metalness)
	}
}

// setNormals also takes a bump map, if that is a normal map. Maya and 3ds Max export many of those as one.
func (b *materialBuilder) setNormals() {
	texture := b.texture("normalmap", "normmap", "texnormalmap", "geometrynormalmap")
	if texture == nil {
		texture = b.texture("normalcamera", "bumpmap", "bump")
		if texture != nil && !b.images.isNormalMap(texture.Image) {
			b.parser.Drop(b.Label(), "a normal map", "a bump map of heights, which the engine lacks, so it is left out")
			return
		}
	}
	b.bind(model.Normal, texture)
}

func (b *materialBuilder) readClassic() {
	const defaultGrey = 0.8
	color := b.vector("DiffuseColor", ones.scaled(defaultGrey))
	b.setColor(color, b.number("DiffuseFactor", 1), b.texture("diffusecolor", "diffusefactor"))
	b.setOpacity(b.classicOpacity(), b.texture("transparentcolor", "transparencyfactor"))
	b.setEmission(b.vector("EmissiveColor", vector{}), b.number("EmissiveFactor", 1), "emissivecolor", "emissivefactor")
	b.setNormals()

	const usualShininess = 20
	shininess := max(b.number("ShininessExponent", b.number("Shininess", usualShininess)), 0)
	if b.parser.fromBlender {
		// This undoes how Blender fits its own shader into these properties.
		roughness := 1 - math.Sqrt(shininess)/10
		b.setFinish(roughness, b.number("ReflectionFactor", 0), b.texture("shininessexponent"), b.texture("reflectionfactor"))
		return
	}
	// This gives a highlight of the same width.
	roughness := math.Sqrt(math.Sqrt(2 / (shininess + 2)))
	highlight := b.vector("SpecularColor", vector{}).scaled(b.number("SpecularFactor", 1))
	isLambert := strings.EqualFold(b.record.Child("ShadingModel").Value(0).Text(), "lambert")
	if isLambert || highlight == (vector{}) && b.maps["specularcolor"] == nil {
		roughness = 1
	}
	b.setFinish(roughness, 0, nil, nil)
}

func (b *materialBuilder) classicOpacity() float64 {
	if b.has("Opacity") {
		return b.number("Opacity", 1)
	}
	transparency := b.number("TransparencyFactor", 0)
	if b.has("TransparentColor") {
		transparency = times(transparency, b.vector("TransparentColor", ones).dot(ones)/3)
	}
	return 1 - transparency
}

func (b *materialBuilder) readPhysical() {
	colorMap := b.texture("basecolor", "basecolormap", "texcolormap", "diffusecolor")
	b.setColor(b.color(ones, "basecolor"), b.factor(1, "base", "baseweight"), colorMap)

	// The engine has no refraction, so glass is drawn as a surface that covers little.
	const mostTransmission = 0.75
	transmission := min(b.factor(0, "transparency", "transmission", "transmissionweight"), mostTransmission)
	opacity := times(b.factor(1, "opacity", "geometryopacity"), 1-transmission)
	b.setOpacity(opacity, b.texture("opacity", "opacitymap", "geometryopacitymap", "cutoutmap", "alphamap"))

	glow := b.color(vector{}, "emissioncolor", "emitcolor", "emissive")
	b.setEmission(glow, b.factor(1, "emission", "emissionweight", "emissiveintensity"),
		"emissioncolor", "emissioncolormap", "emitcolormap", "texemissivemap", "emissionmap")
	b.setNormals()
	b.bind(model.Occlusion, b.texture("aomap", "texaomap", "ambientocclusionmap"))

	roughness := b.factor(0.5, "specularroughness", "roughness", "glossiness")
	b.material.Grays.IsGloss = b.factor(0, "roughnessinv", "useglossiness") == 1
	if b.material.Grays.IsGloss {
		roughness = 1 - roughness
	}
	b.setFinish(roughness, b.factor(0, "metalness", "metallic", "basemetalness"),
		b.texture("specularroughness", "specularroughnessmap", "roughnessmap", "texroughnessmap", "glossinessmap"),
		b.texture("metalness", "metalnessmap", "basemetalnessmap", "texmetallicmap"))
	b.material.DoubleSided = b.factor(0, "doublesided") != 0
	b.material.Unlit = b.factor(0, "unlit") != 0
	if b.material.Unlit {
		needsLight := func(texture model.Texture) bool { return texture.Slot != model.BaseColor }
		b.material.Textures = slices.DeleteFunc(b.material.Textures, needsLight)
		b.material.Grays = model.Grays{Opacity: b.material.Grays.Opacity}
	}
}
