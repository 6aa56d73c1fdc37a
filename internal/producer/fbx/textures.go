package fbx

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/asset/modelfile"
	container "github.com/packcook/packcook/internal/codec/fbx"
)

// An imageList adds to the model the images and samplers that materials ask for, each once.
type imageList struct {
	*parser
	// embedded and indices go by the first of an image's paths. A file that is used twice is embedded once.
	embedded map[string]*container.Record
	indices  map[string]int
	samplers map[model.Sampler]int
	// files has the Texture with a file behind each node of a shader that has been looked at, or nil.
	files map[*object]*object

	areNormals map[int]bool
	coverages  map[opacityMap]model.AlphaMode
}

func newImageList(p *parser) *imageList {
	l := &imageList{
		parser:     p,
		embedded:   map[string]*container.Record{},
		indices:    map[string]int{},
		samplers:   map[model.Sampler]int{},
		files:      map[*object]*object{},
		areNormals: map[int]bool{},
		coverages:  map[opacityMap]model.AlphaMode{},
	}
	for _, video := range p.byClass["Video"] {
		if content := video.record.Child("Content"); content.HasBlob() {
			l.embedded[identityOf(video)] = content
		}
	}
	return l
}

// pathsOf returns those that a Texture or a Video gives for its file, the relative one first.
func pathsOf(source *object) []string {
	var paths []string
	for _, name := range []string{"RelativeFilename", "FileName", "Filename"} {
		if path := cleanName(source.record.Child(name).Value(0).Text()); modelfile.BaseName(path) != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// identityOf is the same for all the Textures and Videos of one file.
func identityOf(source *object) string {
	if paths := pathsOf(source); len(paths) > 0 {
		return paths[len(paths)-1]
	}
	return source.Label()
}

// fileBehind finds the Texture with a file in what is connected to a material. That may be layers, of which it takes
// the lowest, or the nodes of a shader, such as one that marks a normal map.
func (l *imageList) fileBehind(source *object, depth int) *object {
	const deepest = 16
	if source == nil || source.List != "Texture" && source.List != "LayeredTexture" || depth > deepest {
		return nil
	}
	if known, seen := l.files[source]; seen {
		return known
	}
	l.files[source] = nil
	if len(pathsOf(source)) > 0 || source.part("Video", "") != nil {
		l.files[source] = source
	}
	for _, input := range source.sources {
		l.files[source] = cmp.Or(l.files[source], l.fileBehind(input.object, depth+1))
	}
	if len(source.parts("Texture", "")) > 1 && source.List == "LayeredTexture" {
		l.Drop(source.Label(), "one layer", "several layers, of which only the first is drawn")
	}
	return l.files[source]
}

// textureOf returns nil unless a file is behind a node of a shader, and the model or the project has that file.
func (l *imageList) textureOf(connected *object, uvNames []string) *model.Texture {
	source := l.fileBehind(connected, 0)
	if source == nil {
		return nil
	}
	image := l.imageOf(source)
	if image == model.None || l.IsMissing(image) {
		return nil
	}
	texture := &model.Texture{Image: image, Sampler: l.samplerOf(source), Transform: uvTransformOf(source)}
	if set := slices.Index(uvNames, source.text("UVSet")); set > 0 {
		texture.Set = &set
	}
	return texture
}

func (l *imageList) imageOf(texture *object) int {
	video := cmp.Or(texture.part("Video", ""), texture)
	identity := identityOf(video)
	if index, known := l.indices[identity]; known {
		return index
	}
	paths := append(pathsOf(texture), pathsOf(video)...)
	content := l.embedded[identity]
	if content == nil && len(paths) == 0 {
		return model.None
	}
	// The names of Textures and Videos are often paths too, so the image is named after its file alone.
	described := model.Object{List: texture.List, Index: texture.Index, Extra: true}
	if len(paths) > 0 {
		described.Name = modelfile.BaseName(paths[0])
	}
	described = keyed(kind.Texture, described)

	l.indices[identity] = len(l.model.Images)
	if content == nil {
		return l.AddImage(l.model, described, paths...)
	}
	l.model.Images = append(l.model.Images, model.Image{Object: described, Load: sync.OnceValues(func() ([]byte, error) {
		data, err := content.Blob()
		if err != nil {
			return nil, l.Invalid(described.Label(), "an embedded file", "text that is not Base64")
		}
		return data, nil
	})})
	return l.indices[identity]
}

// samplerOf returns None for a texture that repeats, as the engine's own sampler does.
func (l *imageList) samplerOf(texture *object) int {
	var sampler model.Sampler
	if texture.integer("WrapModeU", 0) != 0 {
		sampler.WrapU = model.Clamp
	}
	if texture.integer("WrapModeV", 0) != 0 {
		sampler.WrapV = model.Clamp
	}
	if sampler == (model.Sampler{}) {
		return model.None
	}
	index, known := l.samplers[sampler]
	if !known {
		index = len(l.model.Samplers)
		l.samplers[sampler] = index
		name := [2][2]string{{"", "clamp V"}, {"clamp U", "clamp"}}[sampler.WrapU][sampler.WrapV]
		sampler.Object = keyed(kind.Sampler, model.Object{Name: name, List: texture.List, Index: texture.Index})
		l.model.Samplers = append(l.model.Samplers, sampler)
	}
	return index
}

// uvTransformOf returns nil for a texture that has none. The offset makes up for V running the other way.
func uvTransformOf(texture *object) *model.UVTransform {
	move := texture.vector("Translation", vector{})
	scale := texture.vector("Scaling", ones)
	degrees := math.Mod(texture.vector("Rotation", vector{})[2], 360)
	if move[0] == 0 && move[1] == 0 && scale[0] == 1 && scale[1] == 1 && degrees == 0 {
		return nil
	}
	sin, cos := sinCos(degrees)
	return &model.UVTransform{
		Scale:    &[2]float32{float32(scale[0]), float32(scale[1])},
		Rotation: new(float32(times(degrees, math.Pi/180))),
		Offset:   &[2]float32{float32(move[0] - times(sin, scale[1])), float32(1 - times(cos, scale[1]) - move[1])},
	}
}
