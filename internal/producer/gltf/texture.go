package gltf

import (
	"cmp"
	"context"

	"github.com/packcook/packcook/internal/asset/texture"
	"github.com/packcook/packcook/internal/producer/gltf/model"
	"github.com/packcook/packcook/pack"
)

func (c *conversion) imageLabel(index int) string {
	return label("images", index, cmp.Or(c.Ref(c.Images[index].URI), c.Images[index].Name))
}

func (c *conversion) openImage(index int) (*texture.Source, error) {
	data, err := c.ImageData(index)
	if err != nil {
		return nil, err
	}
	source, err := texture.Open(c.Name+": "+c.imageLabel(index), data)
	if err == nil && !source.Compressible() {
		return nil, c.Fault(pack.CodeImageFormat, c.imageLabel(index), "a PNG, JPEG or WebP image", string(source.Format))
	}
	return source, err
}

func (c *conversion) imageSettings(index int) texture.Settings {
	settings := c.settings
	settings.SRGB = c.colour[index]
	return settings
}

func (t *task) texture(ctx context.Context, index int) (err error) {
	if t.colour[index] && t.data[index] {
		t.drop(t.imageLabel(index), "an image used either as colour or as data", "both, so its data is read as sRGB too")
	}
	t.asset, err = t.images[index].Cook(ctx, t.job, t.imageSettings(index))
	t.asset.Name = t.Images[index].Name
	return err
}

// The OpenGL constants that are not the linear or repeating default.
const (
	glNearest              = 9728
	glNearestMipmapNearest = 9984
	glLinearMipmapNearest  = 9985
	glNearestMipmapLinear  = 9986
	glClampToEdge          = 33071
	glMirroredRepeat       = 33648
)

func (t *task) sampler(index int) error {
	source := t.Samplers[index]
	filter := map[bool]string{true: "nearest", false: "linear"}
	addressModes := map[model.Int]string{glClampToEdge: "clamp-to-edge", glMirroredRepeat: "mirror-repeat"}
	payload := record{"addressModeU": cmp.Or(addressModes[source.WrapS], "repeat"), "addressModeV": cmp.Or(addressModes[source.WrapT], "repeat")}
	if source.MagFilter != 0 {
		payload["magFilter"] = filter[source.MagFilter == glNearest]
	}
	if minify := source.MinFilter; minify != 0 {
		payload["minFilter"] = filter[minify == glNearest || minify == glNearestMipmapNearest || minify == glNearestMipmapLinear]
		payload["mipmapFilter"] = filter[minify == glNearestMipmapNearest || minify == glLinearMipmapNearest]
	}
	return t.payload(payload)
}
