package lower

import (
	"cmp"
	"context"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/asset/texture"
	"github.com/packcook/packcook/pack"
)

// imageLabel names an image by its file, where it has one.
func imageLabel(image *model.Image) string {
	named := image.Object
	named.Name = cmp.Or(image.File, image.Name)
	return named.Label()
}

// openImages reads the header of each image that ships.
func (l *lowering) openImages() error {
	l.images = map[int]*texture.Source{}
	for i := range l.Images {
		if l.Images[i].Alternative {
			continue
		}
		opened, err := l.openImage(&l.Images[i])
		if err != nil {
			return err
		}
		l.images[i] = opened
	}
	return nil
}

func (l *lowering) openImage(image *model.Image) (*texture.Source, error) {
	data, err := image.Load()
	if err != nil {
		return nil, err
	}
	opened, err := texture.Open(l.File+": "+imageLabel(image), data)
	if err != nil {
		return nil, err
	}
	if !opened.Compressible() {
		return nil, l.Fault(pack.CodeImageFormat, imageLabel(image), "a PNG, JPEG or WebP image", string(opened.Format))
	}
	return opened, nil
}

// imageUses reports whether any material reads an image as colour, and whether any reads it as data.
func (l *lowering) imageUses(index int) (color, data bool) {
	for i := range l.Materials {
		for _, use := range l.Materials[i].Textures {
			color = color || use.Image == index && use.Slot.IsColor()
			data = data || use.Image == index && !use.Slot.IsColor()
		}
	}
	return color, data
}

func (l *lowering) imageSettings(index int) texture.Settings {
	settings := l.settings.images
	settings.SRGB, _ = l.imageUses(index)
	return settings
}

func (t *task) texture(ctx context.Context, index int) error {
	image := &t.Images[index]
	if color, data := t.imageUses(index); color && data {
		t.log.Drop(imageLabel(image), "an image used either as colour or as data",
			"uses as both colour and data, so its data is read as sRGB too")
	}
	asset, err := t.images[index].Cook(ctx, t.job, t.imageSettings(index))
	t.asset = asset
	t.asset.Name = image.Name
	return err
}
