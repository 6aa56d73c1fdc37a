package obj

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/asset/modelfile"
)

// A textureMap is a statement that names an image.
type textureMap struct {
	// path has slashes, and is relative to the model unless it is absolute.
	path string
	// options has the arguments of each option, such as "-s".
	options map[string][]string
}

// argumentCounts has the most that each option takes. All but the first are numbers, and may be left out.
var argumentCounts = map[string]int{
	"-blendu": 1, "-blendv": 1, "-bm": 1, "-boost": 1, "-cc": 1, "-clamp": 1, "-colorspace": 1, "-imfchan": 1,
	"-mm": 2, "-o": 3, "-s": 3, "-t": 3, "-texres": 1, "-type": 1,
}

var (
	absolutePath  = regexp.MustCompile(`^([/~]|[^/]*:)`)
	normalMapName = regexp.MustCompile(`(?i)norm|nrm|[-_ ](n|nm|nor|ddn)[-_.]`)
)

// mapOf returns nil if the material has no such statement, or if that names no file.
func (d *definition) mapOf(keyword string) *textureMap {
	found := &textureMap{options: map[string][]string{}}
	rest := d.byKeyword[keyword].name()
	for {
		option, after := modelfile.CutWord(rest)
		if argumentCounts[option] == 0 {
			break
		}
		rest = after
		for i := range argumentCounts[option] {
			argument, after := modelfile.CutWord(rest)
			if _, isNumber := modelfile.Number(argument); i > 0 && !isNumber {
				break
			}
			found.options[option] = append(found.options[option], argument)
			rest = after
		}
	}
	found.path = withSlashes(strings.Trim(rest, " \t\""))
	if strings.Trim(found.path, "./") == "" {
		return nil
	}
	if !absolutePath.MatchString(found.path) {
		found.path = path.Join(path.Dir(withSlashes(d.library)), found.path)
	}
	return found
}

func withSlashes(written string) string { return strings.ReplaceAll(written, `\`, "/") }

// number returns one argument of an option.
func (m *textureMap) number(option string, position int, absent float32) float32 {
	if arguments := m.options[option]; position < len(arguments) {
		if value, ok := modelfile.Number(arguments[position]); ok {
			return value
		}
	}
	return absent
}

// transform returns the map's scale and offset for coordinates whose V is flipped, or nil.
func (m *textureMap) transform() *model.UVTransform {
	scale := [2]float32{m.number("-s", 0, 1), m.number("-s", 1, 1)}
	offset := [2]float32{m.number("-o", 0, 0), 1 - scale[1] - m.number("-o", 1, 0)}
	if scale == [2]float32{1, 1} && offset == [2]float32{} {
		return nil
	}
	return &model.UVTransform{Scale: &scale, Offset: &offset}
}

// shippedPath returns as much of the path as a key may have. One that leads far away tells of the author's machine.
func (m *textureMap) shippedPath() string {
	if absolutePath.MatchString(m.path) || strings.HasPrefix(m.path, "../../") {
		return modelfile.BaseName(m.path)
	}
	return m.path
}

// addMaps binds the maps that the engine can draw, and warns of the rest.
func (b *materialBuilder) addMaps() {
	m := &b.material
	diffuse := b.bind("map_kd", model.BaseColor)
	// Maya writes black for a colour that a map replaces.
	if diffuse != nil && [3]float32(m.Color[:3]) == [3]float32{} {
		m.Color = [4]float32{1, 1, 1, m.Color[3]}
	}
	normalKeyword := b.normalKeyword()
	if normal := b.bind(normalKeyword, model.Normal); normal != nil && normal.number("-bm", 0, 1) != 1 {
		m.Texture(model.Normal).Strength = new(normal.number("-bm", 0, 1))
	}
	if b.bind("map_ke", model.Emissive) != nil && m.Emission == nil {
		m.Emission = &[3]float32{1, 1, 1}
	}
	b.addGrays(diffuse)
	b.warnOfOtherMaps()
}

// addGrays binds the maps of one number each. A map replaces its factor, unless the material gives that too.
func (b *materialBuilder) addGrays(diffuse *textureMap) {
	m := &b.material
	if opacity := b.mapOf("map_d"); opacity != nil {
		isInColor := diffuse != nil && opacity.path == diffuse.path
		if !isInColor {
			m.Grays.Opacity = b.gray("map_d")
		}
		// Most such maps are for leaves and hair, which blending would sort wrongly.
		if m.Alpha == model.Opaque && (isInColor || m.Grays.Opacity != nil) {
			m.Alpha = model.Mask
		}
	}
	roughness, metalness := []string{"map_pr"}, []string{"map_pm"}
	if b.isBlenders {
		roughness = append(roughness, "map_ns")
		metalness = append(metalness, "map_refl", "refl")
	}
	m.Grays.Roughness = b.gray(roughness...)
	if m.Grays.Roughness != nil {
		m.Roughness = b.fraction("pr", 1)
	}
	m.Grays.Metalness = b.gray(metalness...)
	if m.Grays.Metalness != nil {
		m.Metallic = cmp.Or(b.fraction("pm", 1), 1)
	}
}

// gray returns the map of the first keyword that the material has. It returns nil if there is none, or no file for it.
func (b *materialBuilder) gray(keywords ...string) *model.Texture {
	for _, keyword := range keywords {
		if found := b.mapOf(keyword); found != nil {
			texture := b.texture(found, model.MetallicRoughness)
			if b.file.IsMissing(texture.Image) {
				return nil
			}
			return &texture
		}
	}
	return nil
}

// warnOfOtherMaps names those whose images the material does not use.
func (b *materialBuilder) warnOfOtherMaps() {
	for _, keyword := range slices.Sorted(maps.Keys(b.byKeyword)) {
		isMap := strings.HasPrefix(keyword, "map_") || slices.Contains([]string{"bump", "disp", "decal", "refl"}, keyword)
		if other := b.mapOf(keyword); isMap && other != nil && !slices.Contains(b.usedPaths, other.path) {
			b.file.Drop(b.material.Label(), "maps that the engine draws",
				"the map "+modelfile.BaseName(other.path)+" in "+keyword+", which is left out")
		}
	}
}

// normalKeyword returns that of the normal map. MTL had none at first, so exporters put theirs in place of a bump map.
func (d *definition) normalKeyword() string {
	for _, keyword := range []string{"map_bump", "bump"} {
		bump := d.mapOf(keyword)
		if bump != nil && !d.has("norm") && (d.isBlenders || normalMapName.MatchString(path.Base(bump.path))) {
			return keyword
		}
	}
	return "norm"
}

// bind puts a map into a slot, and returns it. It returns nil if the material has no such map.
func (b *materialBuilder) bind(keyword string, slot model.Slot) *textureMap {
	found := b.mapOf(keyword)
	if found == nil {
		return nil
	}
	b.material.Textures = append(b.material.Textures, b.texture(found, slot))
	return found
}

func (b *materialBuilder) texture(found *textureMap, slot model.Slot) model.Texture {
	b.usedPaths = append(b.usedPaths, found.path)
	texture := model.Texture{Slot: slot, Image: b.image(found, slot), Sampler: model.None, Transform: found.transform()}
	if slices.Contains(found.options["-clamp"], "on") {
		object := model.Object{Name: "clamp", List: "samplers"}
		b.parsed.Samplers = []model.Sampler{{Object: object, WrapU: model.Clamp, WrapV: model.Clamp}}
		texture.Sampler = 0
	}
	return texture
}

// image returns the index of a map's image. As in the engine, a file is one image as colour and another as data.
func (b *materialBuilder) image(found *textureMap, slot model.Slot) int {
	space := ":linear"
	if slot.IsColor() {
		space = ":srgb"
	}
	index, isKnown := b.images[found.path+space]
	if !isKnown {
		name := found.shippedPath()
		object := model.Object{Name: name, Key: "texture:" + escape(name) + space, List: "maps", Index: len(b.images)}
		index = b.file.AddImage(b.parsed, object, found.path)
		b.images[found.path+space] = index
	}
	return index
}
