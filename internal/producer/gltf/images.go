package gltf

import (
	"cmp"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/producer/gltf/document"
)

func (p *parser) images() []model.Image {
	images := convertAll(p.Images, func(index int, source *document.Image) model.Image {
		return model.Image{
			Object: model.Object{Name: source.Name, List: "images", Index: index},
			File:   p.Ref(source.URI),
			Load:   func() ([]byte, error) { return p.ImageData(index) },
		}
	})
	// An image that an extension offers is only an alternative, unless it is the one that some texture uses.
	for _, texture := range p.Textures {
		for _, offer := range texture.Extensions {
			if offer.Source != nil && int(*offer.Source) < len(images) {
				images[*offer.Source].Alternative = true
			}
		}
	}
	for _, texture := range p.Textures {
		if used := texture.Image(); used != nil {
			images[*used].Alternative = false
		}
	}
	return images
}

// The OpenGL constants of a sampler. Any other stands for linear filtering, or for repeating.
const (
	glNearest              = 9728
	glLinear               = 9729
	glNearestMipmapNearest = 9984
	glLinearMipmapNearest  = 9985
	glNearestMipmapLinear  = 9986
	glClampToEdge          = 33071
	glMirroredRepeat       = 33648
)

var (
	wraps = map[document.Int]model.Wrap{glClampToEdge: model.Clamp, glMirroredRepeat: model.Mirror}

	texelFilters = map[document.Int]model.Filter{
		glNearest:              model.Nearest,
		glNearestMipmapNearest: model.Nearest,
		glNearestMipmapLinear:  model.Nearest,
	}
	mipFilters = map[document.Int]model.Filter{
		glNearest:              model.BaseLevel,
		glLinear:               model.BaseLevel,
		glNearestMipmapNearest: model.Nearest,
		glLinearMipmapNearest:  model.Nearest,
	}
)

func sampler(index int, source *document.Sampler) model.Sampler {
	sampler := model.Sampler{
		Object: model.Object{Name: source.Name, List: "samplers", Index: index},
		WrapU:  wraps[source.WrapS],
		WrapV:  wraps[source.WrapT],
	}
	if source.MagFilter != 0 {
		sampler.Magnify = cmp.Or(texelFilters[source.MagFilter], model.Linear)
	}
	if source.MinFilter != 0 {
		sampler.Minify = cmp.Or(texelFilters[source.MinFilter], model.Linear)
		sampler.Mips = cmp.Or(mipFilters[source.MinFilter], model.Linear)
	}
	return sampler
}
