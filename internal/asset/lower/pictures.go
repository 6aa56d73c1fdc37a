package lower

import (
	"cmp"
	"context"
	"image"
	"slices"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/asset/texture"
	"github.com/packcook/packcook/internal/format/diag"
)

// A picture is the pixels that textures are made from. The model's own images come first, under their own indices, and
// then those that are computed for converted materials.
type picture struct {
	name   string
	source *texture.Source
	// data is the file of one of the model's own images.
	data []byte
	// needed says that a material samples the picture, or is converted from it.
	needed bool
	// roles has one entry for each use that materials put the picture to.
	roles map[texture.Use]*role
	// main is the use of the picture's first texture. Each other use gets a derived one.
	main texture.Use
}

// planPictures opens the images, converts the materials, and settles the textures that those sample.
func (l *lowering) planPictures(ctx context.Context) error {
	l.pictures = make([]picture, len(l.Images))
	l.materials = make([]model.Material, len(l.Materials))
	log := l.NewLog()
	for i := range l.Materials {
		l.materials[i] = l.drawnLayers(l.Materials[i], log)
		material := &l.materials[i]
		for _, bound := range material.Textures {
			l.pictures[bound.Image].needed = true
		}
		for _, bound := range material.Grays.Textures() {
			l.pictures[bound.Image].needed = true
		}
		if material.Glossy != nil && material.Glossy.Texture != nil {
			l.pictures[material.Glossy.Texture.Image].needed = true
		}
	}
	l.report(log.Warnings...)
	for index := range l.Images {
		if err := l.openPicture(index); err != nil {
			return err
		}
	}
	for index := range l.Materials {
		l.materials[index] = l.metallicRoughness(index)
		l.packGrays(&l.materials[index], index)
	}
	l.planRoles()
	return context.Cause(ctx)
}

// imageLabel names an image by its file, where it has one.
func imageLabel(source *model.Image) string {
	named := source.Object
	named.Name = cmp.Or(source.File, source.Name)
	return named.Label()
}

// openPicture reads the header of one of the model's images.
func (l *lowering) openPicture(index int) error {
	source := &l.Images[index]
	if source.Alternative {
		return nil
	}
	p := &l.pictures[index]
	p.name = source.Name
	failure := l.readImage(p, source)
	if failure == nil {
		return nil
	}
	log := l.NewLog()
	white, err := l.standIn(index, failure, log)
	p.source = white
	l.report(log.Warnings...)
	return err
}

func (l *lowering) readImage(p *picture, source *model.Image) (err error) {
	p.data, err = source.Load()
	if err != nil {
		return err
	}
	p.source, err = texture.Open(l.File+": "+imageLabel(source), p.data)
	if err != nil {
		return err
	}
	if !p.source.UseInModel() {
		return l.Fault(diag.ImageFormat, imageLabel(source), "an image that is not HDR", string(p.source.Format))
	}
	return nil
}

// standIn returns one white texel for an image that could not be read, if no material needs that image. Exporters
// leave such names behind, and their GUIDs must still load. Otherwise it returns the failure.
func (l *lowering) standIn(index int, failure error, log *model.Log) (*texture.Source, error) {
	if l.pictures[index].needed || producer.Retryable(failure) {
		return nil, failure
	}
	label := imageLabel(&l.Images[index])
	log.Repair(label, "an image that can be read", "no readable image, but no material uses it, so it is one white texel")
	white := []byte{255, 255, 255, 255}
	return texture.Computed(label, image.Pt(1, 1), [][]byte{white}, func() (*image.NRGBA, error) {
		return &image.NRGBA{Pix: slices.Clone(white), Stride: 4, Rect: image.Rect(0, 0, 1, 1)}, nil
	}), nil
}

func (t *task) texture(ctx context.Context, o object) error {
	p := &t.pictures[o.index]
	settings := t.textureSettings(o)
	asset, err := p.source.Cook(ctx, t.job, settings)
	if err != nil {
		var white *texture.Source
		white, err = t.standIn(o.index, err, t.log)
		if err != nil {
			return err
		}
		asset, err = white.Cook(ctx, t.job, settings)
	}
	t.asset = asset
	t.asset.Name = p.name
	return err
}
